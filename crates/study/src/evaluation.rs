//! The view of Evaluate: the reference and every run that fits the splits, scored and compared.

use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::text::number;
use cliffscope_core::{Dataset, Error, Metrics, Named, Result, SplitMethod, TestSet};
use cliffscope_figures::training::{self, Ablated};
use cliffscope_figures::{Figure, Ink, errors};
use cliffscope_learn::{Series, Setup, Standing, knn};

use super::pipeline::{Pipeline, item_for, ready};
use super::pool::PoolRunner;
use crate::protocol::{EvaluationView, METHODS, Order, Report, SeriesView};

/// What every model on one split is held against.
pub struct Bench {
    pub test: Arc<TestSet>,
    digest: u64,
    reference: Series,
}

pub struct Scored {
    pub method: SplitMethod,
    pub series: Series,
    metrics: Metrics,
}

impl Pipeline {
    pub(super) async fn evaluation(
        &self,
        order: &Order,
        runner: &PoolRunner<'_>,
    ) -> Result<Report> {
        let results = self.results();
        let (dataset, pairs) = (ready(&results.dataset)?, ready(&results.pairs)?);
        let benches = async {
            let mut benches = Vec::new();
            for scored in ready(&results.splits)? {
                let test = TestSet::new(
                    dataset,
                    pairs,
                    ready(&results.graph)?,
                    scored,
                    &order.settings,
                    runner,
                );
                benches.push(Bench {
                    test: Arc::new(test.await?),
                    digest: results.digest(&scored.0)?,
                    reference: Series::reference(
                        knn::predict(dataset, pairs, &scored.0, runner).await?,
                    ),
                });
            }
            Ok(benches)
        };
        let benches = self.stage(|r| &mut r.benches, benches).await?;
        let scored = self.score(&benches, order, runner).await?;

        let mut views = Vec::new();
        for Scored {
            method,
            series,
            metrics,
        } in scored.iter().map(Rc::as_ref)
        {
            let outcomes = item_for(*method, &benches)?.test.outcomes(&series.runs);
            let (_, severity) = results.split(*method)?;
            views.push(SeriesView {
                name: series.name.clone(),
                method: *method,
                seeds: series.setup.model.is_network().then_some(series.runs.len()),
                metrics: metrics.clone(),
                against_severity: errors::against_severity(dataset, severity, &outcomes),
                parity: errors::parity(dataset, severity, &outcomes),
            });
        }
        let (cliff, random): (Vec<&Scored>, Vec<&Scored>) = scored
            .iter()
            .map(Rc::as_ref)
            .partition(|own| own.method == SplitMethod::Cliff);
        let series = Vec::from_iter(cliff.iter().map(|own| own.series.clone()));
        let test = &item_for(SplitMethod::Cliff, &benches)?.test;
        let standing = Standing::new(test, &series, order.baseline.as_deref());
        let (split, severity) = results.split(SplitMethod::Cliff)?;
        Ok(Report::Evaluate(Box::new(EvaluationView {
            series: views,
            compared: compared(dataset, &cliff, &standing),
            standing,
            ablation: ablation(dataset, &cliff),
            by_split: by_split(dataset, &cliff, &random)
                .ok_or_else(|| Error::internal("no reference"))?,
            sensitivity: errors::sensitivity(split, severity),
        })))
    }

    /// Each series with its metrics, which are kept from the last time where it has not changed.
    async fn score(
        &self,
        benches: &[Bench],
        order: &Order,
        runner: &PoolRunner<'_>,
    ) -> Result<Vec<Rc<Scored>>> {
        let on = |digest| {
            order
                .runs
                .iter()
                .filter(move |run| run.0 == digest)
                .map(|run| &*run.1)
        };
        let current = order
            .runs
            .iter()
            .filter(|run| benches.iter().any(|bench| bench.digest == run.0));
        let setups = Setup::distinct(current.map(|run| run.1.plan.setup));
        let (kept, mut all) = (self.results().scored, Vec::new());
        for (method, bench) in METHODS.into_iter().zip(benches) {
            let trained = Series::gather(&setups, &Vec::from_iter(on(bench.digest)));
            for series in [bench.reference.clone()].into_iter().chain(trained) {
                all.push(
                    match kept
                        .iter()
                        .find(|own| own.method == method && own.series == series)
                    {
                        Some(same) => Rc::clone(same),
                        None => {
                            let metrics = Metrics::new(
                                &bench.test,
                                &series.runs,
                                order.settings.split.seed,
                                runner,
                            );
                            Rc::new(Scored {
                                method,
                                metrics: metrics.await?,
                                series,
                            })
                        }
                    },
                );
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
                "On the CliffSplit test set.",
                &Vec::from_iter(errors),
            ),
            errors::changes(dataset, name(standing.baseline), &Vec::from_iter(changes)),
        ]
    })
}

fn ablation(dataset: &Dataset, scored: &[&Scored]) -> Option<[Figure; 3]> {
    let setups = scored
        .chunk_by(|a, b| a.series.setup == b.series.setup)
        .filter(|arms| arms.len() > 1);
    let models: Vec<Ablated> = setups
        .map(|arms| {
            let metrics = arms.iter().map(|own| (own.series.arm, &own.metrics));
            (arms[0].series.model_name().into(), metrics.collect())
        })
        .collect();
    (!models.is_empty()).then(|| training::ablation(&dataset.target, &models))
}

/// The last series that is on both splits. The reference always is.
fn by_split(dataset: &Dataset, cliff: &[&Scored], random: &[&Scored]) -> Option<Figure> {
    let twin = |&own: &&'_ Scored| {
        cliff
            .iter()
            .find(|other| other.series.name == own.series.name)
    };
    let both = random
        .iter()
        .rev()
        .find_map(|own| Some([*twin(own)?, *own]))?;
    let [hard, usual] = both.map(|own| {
        own.metrics
            .mae
            .map_or("undefined".into(), |mae| number(mae.value))
    });
    let remark = format!(
        "The MAE of {} is {hard} under CliffSplit, and {usual} under a random split. Each split has its own test set and groups.",
        both[0].series.name
    );
    let rows = both.map(|own| (own.method.label(), Ink::Method(own.method), &own.metrics));
    Some(errors::by_group(
        dataset,
        "What CliffSplit uncovers",
        &remark,
        &rows,
    ))
}
