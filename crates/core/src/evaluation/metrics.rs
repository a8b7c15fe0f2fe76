//! A model's errors on a test set, averaged over its seeds, with bootstrap intervals.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::figures::{
    CLIFF_GAP, CLIFF_PAIRS, Figure, Figures, GROUP_MAE, Resample, Scorer, TEST_PAIRS,
};
use super::{Estimate, Measure, Predictions, TestSet, Undefined, overall};
use crate::{GROUPS, Job, JobKind, Result, Runner, stats};

const RESAMPLES: usize = 2000;
const RESAMPLES_PER_PART: usize = 50;
/// So many molecules and pairs, over all runs, are resampled within a moment.
const BRIEF: usize = 20_000;

/// Declares [`Metrics`]. Each line is a field, a column of the table Overall and a field of the JSON.
macro_rules! metrics {
    ($($(#[$doc:meta])* $name:ident, $label:literal = $figure:path;)*) => {
        pub(super) const OVERALL: [fn(&Resample) -> Figure; [$($label),*].len()] = [$($figure),*];

        /// How well predictions match a test set's labels.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        pub struct Metrics {
            $(#[doc = $label] $(#[$doc])* pub $name: Measure,)*
            /// The number of molecules in Q0 to Q4.
            pub group_sizes: [usize; GROUPS],
            /// The MAE in Q0 to Q4.
            pub group_mae: [Measure; GROUPS],
            /// R: the MAE in Q4 over that in Q1.
            pub ratio: Measure,
            /// The MAE of the molecules with a cliff to train, less that of the others.
            pub cliff_gap: Measure,
            /// Over similar pairs with both ends in test.
            pub test_pairs: PairMetrics,
            /// Over cliffs from test to train, where the training end keeps its measured value.
            pub cliff_pairs: PairMetrics,
        }

        impl Metrics {
            /// The name and the label of each of [`Self::overall`].
            pub const NAMES: [(&str, &str); OVERALL.len()] = [$((stringify!($name), $label)),*];

            /// The figures of the whole test set.
            pub fn overall(&self) -> [Measure; OVERALL.len()] {
                [$(self.$name),*]
            }

            fn of(job: &BootstrapJob, resamples: &[Figures]) -> Self {
                let (spread, sizes) = (Spread::new(job, resamples), job.test.group_sizes());
                let [$($name),*] = std::array::from_fn(|position| spread.overall(position));
                let cliffs = job.test.molecules.iter().map(|own| own.partners.len()).sum();
                Self {
                    $($name,)*
                    group_sizes: sizes,
                    group_mae: std::array::from_fn(|g| spread.measure(sizes[g], |own| own[GROUP_MAE + g])),
                    ratio: spread.measure(sizes[1].min(sizes[4]), ratio),
                    cliff_gap: spread.overall(CLIFF_GAP),
                    test_pairs: spread.pairs(TEST_PAIRS, job.test.similar.len()),
                    cliff_pairs: spread.pairs(CLIFF_PAIRS, cliffs),
                }
            }
        }
    };
}

metrics! {
    mae, "MAE" = overall::mae;
    rmse, "RMSE" = overall::rmse;
    r2, "R²" = overall::r2;
    /// is the MAE over the population deviation of the test labels.
    nmae, "nMAE" = overall::nmae;
    /// is that deviation. A narrow test set lowers R² and raises nMAE at the same error.
    deviation, "Label deviation" = overall::deviation;
    pearson, "Pearson" = overall::pearson;
    spearman, "Spearman" = overall::spearman;
    /// is Spearman's correlation of the absolute error with difficulty.
    error_with_difficulty, "Error with difficulty" = overall::error_with_difficulty;
    /// is the same with the similarity to the nearest training molecule.
    error_with_similarity, "Error with similarity" = overall::error_with_similarity;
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

/// The figures of a test set, beside those of its resamples.
struct Spread<'a> {
    molecules: usize,
    whole: Figures,
    resamples: &'a [Figures],
}

impl<'a> Spread<'a> {
    fn new(job: &BootstrapJob, resamples: &'a [Figures]) -> Self {
        let molecules = job.test.molecules.len();
        let whole = mean_figures(
            &job.scorers(),
            &vec![1.0; job.runs.len()],
            &vec![1.0; molecules],
        );
        Self {
            molecules,
            whole,
            resamples,
        }
    }

    /// A figure of so many `items`.
    fn measure(&self, items: usize, figure: impl Fn(&Figures) -> Figure) -> Measure {
        let values = stats::sorted(self.resamples.iter().filter_map(|own| figure(own).ok()));
        let ends = stats::quantile(&values, 0.025).zip(stats::quantile(&values, 0.975));
        Ok(Estimate {
            value: figure(&self.whole)?,
            interval: ends.filter(|_| items > 1).map(Into::into),
        })
    }

    fn overall(&self, position: usize) -> Measure {
        self.measure(self.molecules, |own| own[position])
    }

    fn pairs(&self, position: usize, count: usize) -> PairMetrics {
        PairMetrics {
            count,
            mae: self.measure(count, |own| own[position]),
            relative_mae: self.measure(count, |own| match (own[position]?, own[0]?) {
                (_, 0.0) => Err(Undefined::NoError),
                (of_pairs, of_all) => Ok(of_pairs / of_all),
            }),
            right_sign: self.measure(count, |own| own[position + 1]),
        }
    }
}

fn ratio(own: &Figures) -> Figure {
    match [1, 4].map(|group| own[GROUP_MAE + group]) {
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

    fn is_brief(&self) -> bool {
        (self.test.molecules.len() + self.test.similar.len()) * self.runs.len() <= BRIEF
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
