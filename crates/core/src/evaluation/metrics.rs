//! A model's errors on a test set, averaged over its seeds, with bootstrap intervals.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::figures::{self, Figure, Figures, Scorer};
use super::{Estimate, Measure, Predictions, TestSet, Undefined};
use crate::{GROUPS, Job, JobKind, Result, Runner, stats};

const RESAMPLES: usize = 2000;
const RESAMPLES_PER_PART: usize = 50;

/// How well predictions match a test set's labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// The mean absolute error.
    pub mae: Measure,
    /// The root mean squared error.
    pub rmse: Measure,
    /// The coefficient of determination.
    pub r2: Measure,
    /// MAE over the population deviation of the test labels.
    pub nmae: Measure,
    /// That deviation. A narrow test set lowers R² and raises nMAE at the same error.
    pub deviation: Measure,
    /// Pearson's correlation of predictions with labels.
    pub pearson: Measure,
    /// Spearman's correlation of predictions with labels.
    pub spearman: Measure,
    /// The number of molecules in Q0 to Q4.
    pub group_sizes: [usize; GROUPS],
    /// The MAE in Q0 to Q4.
    pub group_mae: [Measure; GROUPS],
    /// R: the MAE in Q4 over that in Q1.
    pub ratio: Measure,
    /// The MAE of the molecules with a cliff to train, less that of the others.
    pub cliff_gap: Measure,
    /// Spearman's correlation of the absolute error with difficulty.
    pub error_with_difficulty: Measure,
    /// The same with the similarity to the nearest training molecule.
    pub error_with_similarity: Measure,
    /// Over similar pairs with both ends in test.
    pub test_pairs: PairMetrics,
    /// Over cliffs from test to train, where the training end keeps its measured value.
    pub cliff_pairs: PairMetrics,
}

/// How well the differences within pairs are predicted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PairMetrics {
    /// The number of pairs.
    pub count: usize,
    /// The MAE of the predicted difference.
    pub mae: Measure,
    /// That over the MAE of all test molecules.
    pub relative_mae: Measure,
    /// The share of the pairs that differ whose predicted difference has the right sign.
    pub right_sign: Measure,
}

impl Metrics {
    /// Measures the runs of one model, and 2,000 resamples of the molecules and of the runs. One
    /// `seed` gives every model the same resamples.
    pub async fn new(
        test: &Arc<TestSet>,
        runs: &[Predictions],
        seed: u64,
        runner: &impl Runner,
    ) -> Result<Self> {
        let (test, runs) = test.covered_by(runs);
        let job = BootstrapJob { test, runs, seed };
        Ok(Self::of(&job, &runner.collect(&job).await?.concat()))
    }

    /// The same figures without intervals, for a fold: its uncertainty shows among the others.
    pub fn bare(test: &Arc<TestSet>, runs: &[Predictions]) -> Self {
        let (test, runs) = test.covered_by(runs);
        Self::of(
            &BootstrapJob {
                test,
                runs,
                seed: 0,
            },
            &[],
        )
    }

    fn of(job: &BootstrapJob, resamples: &[Figures]) -> Self {
        let (test, runs) = (&job.test, &job.runs);
        let once = vec![1.0; test.molecules.len()];
        let whole = mean_figures(&job.scorers(), &vec![1.0; runs.len()], &once);

        let measure = |items: usize, figure: &dyn Fn(&Figures) -> Figure| {
            let values = stats::sorted(resamples.iter().filter_map(|own| figure(own).ok()));
            let ends = stats::quantile(&values, 0.025).zip(stats::quantile(&values, 0.975));
            Ok(Estimate {
                value: figure(&whole)?,
                interval: ends.filter(|_| items > 1).map(Into::into),
            })
        };
        let overall = |position: usize| measure(once.len(), &|own| own[position]);
        let pairs = |position: usize, count: usize| PairMetrics {
            count,
            mae: measure(count, &|own| own[position]),
            relative_mae: measure(count, &|own| match (own[position]?, own[figures::MAE]?) {
                (_, 0.0) => Err(Undefined::NoError),
                (of_pairs, of_all) => Ok(of_pairs / of_all),
            }),
            right_sign: measure(count, &|own| own[position + 1]),
        };
        let sizes = test.group_sizes();
        let cliffs = test.molecules.iter().map(|own| own.partners.len()).sum();
        Self {
            mae: overall(figures::MAE),
            rmse: overall(figures::RMSE),
            r2: overall(figures::R2),
            nmae: overall(figures::NMAE),
            deviation: overall(figures::DEVIATION),
            pearson: overall(figures::PEARSON),
            spearman: overall(figures::SPEARMAN),
            group_sizes: sizes,
            group_mae: std::array::from_fn(|g| {
                measure(sizes[g], &|own| own[figures::GROUP_MAE + g])
            }),
            ratio: measure(sizes[1].min(sizes[4]), &ratio),
            cliff_gap: overall(figures::CLIFF_GAP),
            error_with_difficulty: overall(figures::ERROR_WITH_DIFFICULTY),
            error_with_similarity: overall(figures::ERROR_WITH_SIMILARITY),
            test_pairs: pairs(figures::TEST_PAIRS, test.similar.len()),
            cliff_pairs: pairs(figures::CLIFF_PAIRS, cliffs),
        }
    }

    /// The finding about one model, to follow its name.
    pub fn sentence(&self) -> String {
        let overall = (self.mae).map_or_else(|reason| reason.to_string(), |mae| mae.to_string());
        let ratio = match self.ratio {
            Ok(ratio) if ratio.excludes(1.0) => {
                format!("its error in Q4 is {ratio} times that in Q1")
            }
            Ok(ratio) => format!("Q4/Q1 is {ratio}, which this test set cannot tell from 1"),
            Err(reason) => format!("Q4/Q1 is undefined, as {reason}"),
        };
        format!("has an MAE of {overall}; {ratio}.")
    }
}

fn ratio(own: &Figures) -> Figure {
    match [1, 4].map(|group| own[figures::GROUP_MAE + group]) {
        [Ok(0.0), Ok(_)] => Err(Undefined::NoErrorInQ1),
        [Ok(q1), Ok(q4)] => Ok(q4 / q1),
        _ => Err(Undefined::EmptyQuartile),
    }
}

/// The mean of the runs' figures, where runs and molecules each count as often as is given.
fn mean_figures(scorers: &[Scorer], of_runs: &[f64], of_molecules: &[f64]) -> Figures {
    let mut mean: Figures = [Ok(0.0); _];
    for (scorer, &count) in scorers.iter().zip(of_runs).filter(|run| *run.1 > 0.0) {
        for (sum, figure) in mean.iter_mut().zip(scorer.figures(of_molecules)) {
            *sum = sum.and_then(|sum| Ok(sum + figure? * (count / scorers.len() as f64)));
        }
    }
    mean
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BootstrapJob {
    test: Arc<TestSet>,
    runs: Vec<Predictions>,
    seed: u64,
}

impl BootstrapJob {
    fn scorers(&self) -> Vec<Scorer<'_>> {
        self.runs
            .iter()
            .map(|run| Scorer::new(&self.test, &run.values))
            .collect()
    }
}

impl Job for BootstrapJob {
    type Output = Vec<Figures>;
    const KIND: JobKind = JobKind::Bootstrap;

    fn parts(&self) -> usize {
        RESAMPLES / RESAMPLES_PER_PART
    }

    fn run(&self, part: usize) -> Self::Output {
        let resampler = |what: &str, n: usize| {
            let mut rng = stats::generator(self.seed, &format!("resample {what} {part}"));
            move || {
                let mut counts = vec![0.0; n];
                (0..n).for_each(|_| counts[rng.random_range(0..n as u32) as usize] += 1.0);
                counts
            }
        };
        let mut of_runs = resampler("runs", self.runs.len());
        let mut of_molecules = resampler("molecules", self.test.molecules.len());
        let scorers = self.scorers();
        (0..RESAMPLES_PER_PART)
            .map(|_| mean_figures(&scorers, &of_runs(), &of_molecules()))
            .collect()
    }
}
