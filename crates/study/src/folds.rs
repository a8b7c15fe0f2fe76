//! Cross-validation: the folds, and the models compared over them.

use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::text::{count, list, number};
use cliffscope_core::{
    Error, Estimate, FoldScheme, Folds, Metrics, Named, Result, Runner, Set, Severity, Split,
    SplitMethod, TestSet, stats, tukey,
};
use cliffscope_figures::folds::{self, QUANTITIES};
use cliffscope_figures::{Figure, Ink, errors};
use cliffscope_learn::{Run, Series, Setup, Standing, knn};
use serde::{Deserialize, Serialize};

use crate::{Pipeline, Sheet, sheets};

/// Where a run is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// On the split in use, or on the one that it is held against.
    Split(SplitMethod),
    /// On a fold, counted from zero through all repeats.
    Fold(usize),
}

impl Place {
    /// As in `random split` or `fold 1`.
    pub fn label(self) -> String {
        match self {
            Self::Split(method) => method.phrase().trim_start_matches("the ").into(),
            Self::Fold(fold) => format!("fold {}", fold + 1),
        }
    }
}

/// The folds, before anything is trained on them.
#[derive(Clone, Serialize, Deserialize)]
pub struct FoldsView {
    /// What they are, in a sentence.
    pub sentence: String,
    /// Their sizes and their labels.
    pub sheet: Sheet,
    /// As [`crate::SplitView::digest`], for each.
    pub digests: Vec<u64>,
}

/// A fold as a test set.
pub(crate) struct FoldBench {
    /// Its molecules.
    pub test: Arc<TestSet>,
    severity: Severity,
    reference: Series,
}

/// The models over the folds.
#[derive(Serialize, Deserialize)]
pub struct CrossValidation {
    /// The reference, and then each model that has a run on every fold.
    pub models: Vec<Validated>,
    /// The position of the model that the others are compared with.
    pub baseline: usize,
    /// Whether any differs from it by more than noise.
    pub verdict: Option<String>,
    /// MAE, RMSE, R² and nMAE, fold by fold.
    pub by_fold: Vec<Figure>,
}

/// One model over the folds.
#[derive(Serialize, Deserialize)]
pub struct Validated {
    /// With its arm.
    pub name: String,
    /// For each fold, as a mean over any seeds.
    pub metrics: Vec<Metrics>,
    /// For each of [`Self::COMPARED`], its mean less the baseline's, with Tukey's interval.
    pub changes: Vec<Option<Estimate>>,
    /// A gate's α at the end of training, as a mean over the runs.
    pub gate: Option<f64>,
    /// Parity and residuals, with each molecule as predicted in its own fold of the first repeat.
    pub scatter: [Figure; 2],
}

impl Validated {
    /// The figures that models are compared by.
    pub const COMPARED: [folds::Quantity; 5] = {
        let [mae, rmse, r2, nmae, _] = QUANTITIES;
        [
            mae,
            rmse,
            r2,
            nmae,
            ("MAE in Q4", true, |own| own.group_mae[4]),
        ]
    };

    /// A figure on each fold; `None` unless every fold has it.
    pub fn scores(&self, quantity: folds::Quantity) -> Option<Vec<f64>> {
        self.metrics
            .iter()
            .map(|own| Some(quantity.2(own).ok()?.value))
            .collect()
    }
}

impl Pipeline {
    /// The folds; none where cross-validation is off.
    pub async fn folds(&self, runner: &impl Runner) -> Result<Rc<Folds>> {
        let make = async {
            let (dataset, settings) = (self.dataset(runner).await?, self.settings());
            let scaffolds = match (settings.folds.count, settings.folds.scheme) {
                (None, _) => {
                    return Ok(Folds {
                        splits: Vec::new(),
                        largest_groups: Vec::new(),
                    });
                }
                (_, FoldScheme::Random) => None,
                _ => Some(self.scaffolds(runner).await?),
            };
            let deal = async {
                Folds::new(
                    &dataset,
                    scaffolds.as_deref(),
                    &settings.folds,
                    &settings.split,
                )
            };
            runner.named("Dealing out the folds", deal).await
        };
        self.stage(|r| &mut r.folds, make).await
    }

    /// The split of a place.
    pub async fn split_at(&self, place: Place, runner: &impl Runner) -> Result<Split> {
        match place {
            Place::Split(method) => {
                self.chosen(runner).await?;
                Ok(self.results().split(method)?.0.clone())
            }
            Place::Fold(fold) => {
                (self.folds(runner).await?.splits.get(fold).cloned()).ok_or_else(|| {
                    Error::Split("The folds have changed. Start the training again.".into())
                })
            }
        }
    }

    /// The test set of a place.
    pub async fn test_at(&self, place: Place, runner: &impl Runner) -> Result<Arc<TestSet>> {
        let test = match place {
            Place::Split(method) => (self
                .benches(runner)
                .await?
                .get(self.results().position(method)?))
            .map(|own| Arc::clone(&own.test)),
            Place::Fold(fold) => self
                .fold_benches(runner)
                .await?
                .get(fold)
                .map(|own| Arc::clone(&own.test)),
        };
        test.ok_or_else(|| Error::Split("The folds have changed. Start the training again.".into()))
    }

    /// The view of the folds, where cross-validation is on.
    pub async fn folds_view(&self, runner: &impl Runner) -> Result<Option<FoldsView>> {
        let (dataset, folds) = (self.dataset(runner).await?, self.folds(runner).await?);
        let results = self.results();
        let settings = results.settings.folds;
        let Some(each) = settings.count else {
            return Ok(None);
        };
        let sizes = Vec::from_iter(folds.splits.iter().map(|own| own.members(Set::Test).len()));
        let [least, most] =
            [sizes.iter().min(), sizes.iter().max()].map(|own| count(own.copied().unwrap_or(0)));
        let mut sentence = format!(
            "{each} {} of {least} to {most} molecules, where an even share is {}.",
            settings.scheme.label().to_lowercase(),
            count(dataset.molecules.len() / each)
        );
        if settings.scheme != FoldScheme::Random {
            let largest = Vec::from_iter(folds.largest_groups.iter().map(|&own| count(own)));
            sentence += &format!(
                " The two largest scaffolds, which are never divided, have {} molecules.",
                largest.join(" and ")
            );
        }
        Ok(Some(FoldsView {
            sheet: sheets::folds(&dataset, &folds.splits, each).noted(&sentence),
            digests: folds
                .splits
                .iter()
                .map(|own| results.digest(own))
                .collect::<Result<_>>()?,
            sentence,
        }))
    }

    /// Each fold as a test set.
    pub(crate) async fn fold_benches(&self, runner: &impl Runner) -> Result<Rc<Vec<FoldBench>>> {
        let make = async {
            let ((dataset, pairs, graph), mut benches) = (&self.cliffs(runner).await?, Vec::new());
            for split in &self.folds(runner).await?.splits {
                let scored = (
                    split.clone(),
                    Severity::new(dataset, pairs, split, runner).await,
                );
                benches.push(FoldBench {
                    test: TestSet::new(dataset, pairs, graph, &scored, &self.settings(), runner)
                        .await?
                        .into(),
                    reference: Series::reference(
                        knn::predict(dataset, pairs, split, runner).await?,
                    ),
                    severity: scored.1,
                });
            }
            Ok(benches)
        };
        self.stage(|r| &mut r.fold_benches, make).await
    }

    /// The runs on the folds, compared; `None` where cross-validation is off.
    pub async fn cross_validation(
        &self,
        runs: &[(u64, Arc<Run>)],
        baseline: Option<&str>,
        runner: &impl Runner,
    ) -> Result<Option<CrossValidation>> {
        let Some(FoldsView { digests, .. }) = self.folds_view(runner).await? else {
            return Ok(None);
        };
        let (dataset, benches) = (
            self.dataset(runner).await?,
            self.fold_benches(runner).await?,
        );
        let setups = Setup::distinct(
            runs.iter()
                .filter(|run| digests.contains(&run.0))
                .map(|run| run.1.plan.setup),
        );
        let on_fold = |(digest, bench): (&u64, &FoldBench)| {
            let own = runs
                .iter()
                .filter(|run| run.0 == *digest)
                .map(|run| &*run.1);
            [
                vec![bench.reference.clone()],
                Series::gather(&setups, &Vec::from_iter(own)),
            ]
            .concat()
        };
        let all = Vec::from_iter(digests.iter().zip(benches.iter()).map(on_fold));
        let each = self.settings().folds.count.unwrap_or(0);
        let (mut complete, mut models) = (Vec::new(), Vec::new());
        for first in &all[0] {
            let found = all
                .iter()
                .map(|fold| fold.iter().find(|own| own.name == first.name));
            let Some(series) = Option::<Vec<_>>::from_iter(found) else {
                continue;
            };
            runner.pause().await;
            let both = || benches.iter().zip(&series);
            let outcomes = Vec::from_iter(
                both()
                    .take(each)
                    .flat_map(|(bench, own)| bench.test.outcomes(&own.runs)),
            );
            let own_runs = runs.iter().filter(|(digest, run)| {
                digests.contains(digest) && first.trained == Some((run.plan.setup, run.plan.arm))
            });
            complete.push(first.clone());
            models.push(Validated {
                name: first.name.clone(),
                metrics: both()
                    .map(|(bench, own)| Metrics::bare(&bench.test, &own.runs))
                    .collect(),
                changes: Vec::new(),
                gate: stats::mean(own_runs.filter_map(|run| run.1.history.last()?.gate)),
                scatter: [errors::parity, errors::residuals]
                    .map(|figure| figure(&dataset, &benches[0].severity, &outcomes)),
            });
        }
        let baseline = Standing::baseline(&complete, baseline);
        compare(&mut models, baseline);

        let rows = (0..)
            .zip(&models)
            .map(|(ink, own)| (&*own.name, Ink::Series(ink), own.metrics.iter().collect()));
        let (rows, numbers) = (
            Vec::from_iter(rows),
            Vec::from_iter((1..=benches.len()).map(|own| own.to_string())),
        );
        let figure =
            |&quantity| folds::compared(quantity, &dataset.target, "Fold", &numbers, &rows);
        Ok(Some(CrossValidation {
            by_fold: QUANTITIES[..4].iter().map(figure).collect(),
            verdict: verdict(&models, baseline),
            models,
            baseline,
        }))
    }
}

/// Fills in each model's changes. The reference takes part only as the baseline: its errors vary
/// far more from fold to fold, and would widen every interval.
fn compare(models: &mut [Validated], baseline: usize) {
    let first = baseline.min(1);
    for quantity in Validated::COMPARED {
        let scores =
            Option::<Vec<_>>::from_iter(models[first..].iter().map(|own| own.scores(quantity)));
        let half = scores.as_deref().and_then(tukey);
        let mean = |model: usize| {
            stats::mean(
                scores
                    .as_ref()?
                    .get(model.checked_sub(first)?)?
                    .iter()
                    .copied(),
            )
        };
        for (position, own) in models.iter_mut().enumerate() {
            let value = mean(position)
                .zip(mean(baseline))
                .map(|(own, other)| own - other);
            let estimate = |value: f64| Estimate {
                value,
                interval: half.map(|half| [value - half, value + half]),
            };
            own.changes
                .push(value.filter(|_| position != baseline).map(estimate));
        }
    }
}

fn verdict(models: &[Validated], baseline: usize) -> Option<String> {
    let changes = Vec::from_iter(
        models
            .iter()
            .filter_map(|own| Some((&own.name, own.changes[0]?))),
    );
    let named = |side: f64| {
        let clear = changes
            .iter()
            .filter(|own| own.1.excludes(0.0) && own.1.value * side > 0.0);
        list(&Vec::from_iter(clear.map(|own| {
            format!("{} by {}", own.0, number(own.1.value.abs()))
        })))
    };
    let (own, folds) = (&models[baseline], models[baseline].metrics.len());
    let mae = number(stats::mean(own.scores(Validated::COMPARED[0])?)?);
    let sides = [("better", named(-1.0)), ("worse", named(1.0))]
        .into_iter()
        .filter(|own| !own.1.is_empty());
    let sides = Vec::from_iter(sides.map(|(side, names)| format!("{side} beyond noise: {names}")));
    let finding = if sides.is_empty() {
        "no other model differs from it by more than noise".into()
    } else {
        sides.join("; ")
    };
    (!changes.is_empty()).then(|| {
        format!(
            "Over {folds} folds, {} has an MAE of {mae}; {finding}.",
            own.name
        )
    })
}
