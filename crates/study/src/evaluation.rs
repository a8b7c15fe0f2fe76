//! The view of Evaluate: the reference and every run that fits the splits, scored and compared.

use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::text::number;
use cliffscope_core::{
    Comparison, Coverage, Dataset, Error, Metrics, Named, Result, Runner, Settings, SplitMethod,
    TestSet,
};
use cliffscope_figures::training::{self, Ablated};
use cliffscope_figures::{Figure, Ink, errors, folds};
use cliffscope_learn::{Arm, Run, Series, Setup, Standing, knn};
use serde::{Deserialize, Serialize};

use crate::{CrossValidation, Pipeline};

/// What every model on one split is held against.
pub(crate) struct Bench {
    pub test: Arc<TestSet>,
    /// The same, grouped by the target alone, where `test` is grouped by components.
    without_components: Option<Arc<TestSet>>,
    method: SplitMethod,
    digest: u64,
    /// The reference, and then any imported models.
    given: Vec<Series>,
}

/// A series with its errors.
#[allow(missing_docs, reason = "see each field's type")]
pub struct Scored {
    pub method: SplitMethod,
    pub series: Series,
    pub metrics: Metrics,
}

/// Where each model fails.
#[derive(Serialize, Deserialize)]
pub struct EvaluationView {
    /// Those on the split in use, and then those on its control. The reference leads each.
    pub series: Vec<SeriesView>,
    /// Of the series on the split in use.
    pub standing: Standing,
    /// The errors of those, and their paired differences, where there are several.
    pub compared: Option<[Figure; 2]>,
    /// Where a model was trained with several arms.
    pub ablation: Option<[Figure; 3]>,
    /// One model on both splits.
    pub by_split: Option<Figure>,
    /// The same model's RMSE, R² and nMAE on both, and their labels' deviation.
    pub spread: Vec<Figure>,
    /// Where cross-validation is on.
    pub folds: Option<CrossValidation>,
    /// Severity against its quantile.
    pub sensitivity: Figure,
}

/// One series in figures and pictures.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct SeriesView {
    pub name: String,
    pub method: SplitMethod,
    /// Whether it is on the split that the one in use is held against.
    pub is_control: bool,
    /// `None` for a model that draws nothing at random.
    pub seeds: Option<usize>,
    pub metrics: Metrics,
    /// Against the `base` arm of its own setup.
    pub against_base: Option<Comparison>,
    /// Where `metrics` are grouped by components.
    pub without_components: Option<Metrics>,
    /// Where it gives intervals.
    pub coverage: Option<Coverage>,
    pub against_severity: Figure,
    pub parity: Figure,
    pub residuals: Figure,
}

impl SeriesView {
    /// Its name, with its split where that is not the one in use.
    pub fn title(&self) -> String {
        match self.is_control {
            false => self.name.clone(),
            true => format!(
                "{}, {}",
                self.name,
                crate::Place::Split(self.method).label()
            ),
        }
    }
}

impl Pipeline {
    pub(crate) async fn benches(&self, runner: &impl Runner) -> Result<Rc<Vec<Bench>>> {
        let make = async {
            let ((dataset, pairs, graph), settings) =
                (&self.cliffs(runner).await?, self.settings());
            let (imports, mut benches) = (self.imports(runner).await?, Vec::new());
            for own in self.chosen(runner).await?.iter() {
                let (method, split) = (own.summary.method, &own.scored.0);
                let test =
                    TestSet::new(dataset, pairs, graph, &own.scored, &settings, runner).await?;
                let mut without_components = None;
                if !settings.components.is_empty() {
                    let plain = Settings {
                        components: Vec::new(),
                        ..settings.clone()
                    };
                    without_components = Some(
                        TestSet::new(dataset, pairs, graph, &own.scored, &plain, runner)
                            .await?
                            .into(),
                    );
                }
                let reference = runner.named(
                    "Predicting from neighbours",
                    knn::predict(dataset, pairs, split, runner),
                );
                let mut given = vec![Series::reference(reference.await?)];
                // On any other split, a model would have been trained on test molecules.
                let is_theirs = method == SplitMethod::Imported;
                given.extend(
                    imports
                        .models
                        .iter()
                        .filter(|_| is_theirs)
                        .map(|model| Series {
                            name: model.name.clone(),
                            trained: None,
                            runs: vec![model.on(dataset, &test)],
                        }),
                );
                let digest = self.results().digest(split)?;
                benches.push(Bench {
                    test: test.into(),
                    without_components,
                    method,
                    digest,
                    given,
                });
            }
            Ok(benches)
        };
        self.stage(|r| &mut r.benches, make).await
    }

    /// The view of Evaluate. Each run comes with the digest of the split that it was trained on.
    pub async fn evaluation_view(
        &self,
        runs: &[(u64, Arc<Run>)],
        baseline: Option<&str>,
        runner: &impl Runner,
    ) -> Result<Arc<EvaluationView>> {
        let (dataset, benches) = (&*self.dataset(runner).await?, self.benches(runner).await?);
        let (scored, results) = (self.score(&benches, runs, runner).await?, self.results());
        let Bench {
            test,
            method: in_use,
            ..
        } = benches.first().ok_or_else(|| Error::internal("no split"))?;

        let base_of = |own: &Scored| {
            let (setup, _) = own
                .series
                .trained
                .filter(|trained| trained.1 != Arm::BASE)?;
            scored.iter().find(|other| {
                other.method == own.method && other.series.trained == Some((setup, Arm::BASE))
            })
        };
        let changes = scored
            .iter()
            .filter(|own| own.method == *in_use && base_of(own).is_some())
            .count();
        let mut views = Vec::new();
        for own @ Scored {
            method,
            series,
            metrics,
        } in scored.iter().map(Rc::as_ref)
        {
            let bench = &benches[results.position(*method)?];
            let outcomes = bench.test.outcomes(&series.runs);
            let (_, severity) = results.split(*method)?;
            let its_runs = runs.iter().filter(|run| {
                run.0 == bench.digest && series.trained == Some((run.1.plan.setup, run.1.plan.arm))
            });
            views.push(SeriesView {
                name: series.name.clone(),
                method: *method,
                is_control: method != in_use,
                seeds: series.depends_on_seed().then_some(series.runs.len()),
                metrics: metrics.clone(),
                against_base: base_of(own).map(|base| {
                    Comparison::new(&bench.test, &base.series.runs, &series.runs, changes)
                }),
                without_components: bench
                    .without_components
                    .as_ref()
                    .map(|test| Metrics::bare(test, &series.runs)),
                coverage: Coverage::new(
                    &bench.test,
                    &Vec::from_iter(its_runs.map(|run| [&*run.1.predictions, &run.1.half_widths])),
                ),
                against_severity: errors::against_severity(dataset, severity, &outcomes),
                parity: errors::parity(dataset, severity, &outcomes),
                residuals: errors::residuals(dataset, severity, &outcomes),
            });
        }
        let (own, control): (Vec<&Scored>, Vec<&Scored>) = scored
            .iter()
            .map(Rc::as_ref)
            .partition(|own| own.method == *in_use);
        let series = Vec::from_iter(own.iter().map(|own| own.series.clone()));
        let standing = Standing::new(test, &series, baseline);
        let (split, severity) = results.split(*in_use)?;
        let twins = twins(&own, &control);
        let view = Arc::new(EvaluationView {
            series: views,
            compared: compared(dataset, &own, &standing),
            standing,
            ablation: ablation(dataset, &own),
            by_split: twins.map(|both| by_split(dataset, both)),
            spread: twins.map_or(Vec::new(), |both| spread(dataset, both)),
            folds: self.cross_validation(runs, baseline, runner).await?,
            sensitivity: errors::sensitivity(split, severity),
        });
        self.results.borrow_mut().evaluation = Some(Arc::clone(&view));
        Ok(view)
    }

    /// Each series with its metrics, which are kept from the last time where it has not changed.
    async fn score(
        &self,
        benches: &[Bench],
        runs: &[(u64, Arc<Run>)],
        runner: &impl Runner,
    ) -> Result<Vec<Rc<Scored>>> {
        let current = runs
            .iter()
            .filter(|run| benches.iter().any(|bench| bench.digest == run.0));
        let setups = Setup::distinct(current.map(|run| run.1.plan.setup));
        let (kept, mut all) = (self.results().scored, Vec::new());
        for &Bench {
            ref test,
            method,
            digest,
            ref given,
            ..
        } in benches
        {
            let own = runs.iter().filter(|run| run.0 == digest).map(|run| &*run.1);
            let trained = Series::gather(&setups, &Vec::from_iter(own));
            for series in given.iter().cloned().chain(trained) {
                let same = kept
                    .iter()
                    .find(|own| own.method == method && own.series == series);
                all.push(match same {
                    Some(same) => Rc::clone(same),
                    None => {
                        let metrics =
                            Metrics::new(test, &series.runs, self.settings().split.seed, runner)
                                .await?;
                        Rc::new(Scored {
                            method,
                            metrics,
                            series,
                        })
                    }
                });
            }
        }
        self.results.borrow_mut().scored.clone_from(&all);
        Ok(all)
    }
}

fn compared(dataset: &Dataset, scored: &[&Scored], standing: &Standing) -> Option<[Figure; 2]> {
    let name = |position: usize| scored[position].series.name.as_str();
    let errors = scored
        .iter()
        .enumerate()
        .map(|(i, own)| (name(i), Ink::Series(i), &own.metrics));
    let changes = standing
        .comparisons
        .iter()
        .map(|(i, own)| (name(*i), Ink::Series(*i), own));
    (!standing.comparisons.is_empty()).then(|| {
        [
            errors::by_group(
                dataset,
                "Error by group",
                &format!("On the test set of {}.", scored[0].method.phrase()),
                &Vec::from_iter(errors),
            ),
            errors::changes(dataset, name(standing.baseline), &Vec::from_iter(changes)),
        ]
    })
}

fn ablation(dataset: &Dataset, scored: &[&Scored]) -> Option<[Figure; 3]> {
    let setups = scored
        .chunk_by(|a, b| a.series.setup().is_some() && a.series.setup() == b.series.setup())
        .filter(|arms| arms.len() > 1);
    let models: Vec<Ablated> = setups
        .map(|arms| {
            let metrics = arms
                .iter()
                .filter_map(|own| Some((own.series.trained?.1, &own.metrics)));
            (arms[0].series.model_name().into(), metrics.collect())
        })
        .collect();
    (!models.is_empty()).then(|| training::ablation(&dataset.target, &models))
}

/// The last series that is on both splits. The reference always is.
fn twins<'a>(in_use: &[&'a Scored], control: &[&'a Scored]) -> Option<[&'a Scored; 2]> {
    let twin = |own: &Scored| {
        in_use
            .iter()
            .find(|other| other.series.name == own.series.name)
    };
    control
        .iter()
        .rev()
        .find_map(|&own| Some([*twin(own)?, own]))
}

fn spread(dataset: &Dataset, both: [&Scored; 2]) -> Vec<Figure> {
    let rows = both.map(|own| {
        (
            own.method.label(),
            Ink::Method(own.method),
            vec![&own.metrics],
        )
    });
    let name = [both[0].series.name.clone()];
    let figure = |&quantity| folds::compared(quantity, &dataset.target, "Split", &name, &rows);
    folds::QUANTITIES[1..].iter().map(figure).collect()
}

fn by_split(dataset: &Dataset, both: [&Scored; 2]) -> Figure {
    let [hard, usual] = both.map(|own| {
        own.metrics
            .mae
            .map_or("undefined".into(), |mae| number(mae.value))
    });
    let remark = format!(
        "The MAE of {} is {hard} under {}, and {usual} under {}. Each split has its own test set and groups.",
        both[0].series.name,
        both[0].method.phrase(),
        both[1].method.phrase()
    );
    let rows = both.map(|own| (own.method.label(), Ink::Method(own.method), &own.metrics));
    errors::by_group(
        dataset,
        &match both[0].method {
            SplitMethod::Random => "What CliffSplit uncovers".into(),
            method => format!("What {} uncovers", method.phrase()),
        },
        &remark,
        &rows,
    )
}
