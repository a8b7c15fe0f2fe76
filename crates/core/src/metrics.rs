//! A model's errors on a test set, overall and by group, with bootstrap intervals.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{GROUPS, stats};

const RESAMPLES: usize = 2000;

/// One test molecule's label and prediction.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Outcome {
    pub molecule: u32,
    pub measured: f64,
    pub predicted: f64,
    /// From 0 to 4.
    pub group: u8,
}

impl Outcome {
    /// The absolute error.
    pub fn error(&self) -> f64 {
        (self.predicted - self.measured).abs()
    }
}

/// A figure with its uncertainty.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The figure on the test set as it is.
    pub value: f64,
    /// The middle 95% of its values over resamples; `None` where one molecule decides it.
    pub interval: Option<[f64; 2]>,
}

/// Why a figure has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum Undefined {
    #[error("no test molecule is in this group")]
    EmptyGroup,
    #[error("Q1 or Q4 has no molecule")]
    EmptyQuartile,
    #[error("the error in Q1 is zero")]
    NoErrorInQ1,
    #[error("the test labels or the predictions are all equal")]
    Constant,
}

/// A figure, or why there is none.
pub type Measure = Result<Estimate, Undefined>;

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
    /// Pearson's correlation of predictions with labels.
    pub pearson: Measure,
    /// Spearman's correlation of predictions with labels, without an interval.
    pub spearman: Measure,
    /// The number of molecules in Q0 to Q4.
    pub group_sizes: [usize; GROUPS],
    /// The MAE in Q0 to Q4.
    pub group_mae: [Measure; GROUPS],
    /// R: the MAE in Q4 over that in Q1.
    pub ratio: Measure,
}

impl Metrics {
    /// Measures the outcomes, and 2,000 resamples of them drawn from `seed`.
    pub fn new(outcomes: &[Outcome], seed: u64) -> Self {
        // Measuring from one label keeps sums of squares exact for a constant, and small otherwise.
        let origin = outcomes
            .first()
            .map_or([0.0; 2], |first| [first.measured, first.predicted]);
        let whole = Sums::of(outcomes.iter(), origin);
        let mut rng = stats::generator(seed, "bootstrap");
        let n = outcomes.len() as u32;
        let resamples: Vec<Sums> = (0..RESAMPLES)
            .map(|_| {
                Sums::of(
                    (0..n).map(|_| &outcomes[rng.random_range(0..n) as usize]),
                    origin,
                )
            })
            .collect();
        let measure = |molecules: f64, figure: &dyn Fn(&Sums) -> Result<f64, Undefined>| {
            let values = stats::sorted(resamples.iter().filter_map(|sums| figure(sums).ok()));
            let interval = Option::zip(
                stats::quantile(&values, 0.025),
                stats::quantile(&values, 0.975),
            );
            Ok(Estimate {
                value: figure(&whole)?,
                interval: interval.filter(|_| molecules > 1.0).map(Into::into),
            })
        };
        let (measured, predicted): (Vec<f64>, Vec<f64>) =
            outcomes.iter().map(|o| (o.measured, o.predicted)).unzip();
        Self {
            mae: measure(whole.n(), &Sums::mae),
            rmse: measure(whole.n(), &|sums| Ok(sums.mean(sums.squared_error)?.sqrt())),
            r2: measure(whole.n(), &|s| {
                Ok(1.0 - s.mean(s.squared_error)? / s.variance(0)?)
            }),
            nmae: measure(
                whole.n(),
                &|s| Ok(s.mae()? / (s.variance(0)?.sqrt() + 1e-8)),
            ),
            pearson: measure(whole.n(), &Sums::pearson),
            spearman: (stats::spearman(&measured, &predicted).ok_or(Undefined::Constant)).map(
                |value| Estimate {
                    value,
                    interval: None,
                },
            ),
            group_sizes: whole.counts.map(|count| count as usize),
            group_mae: std::array::from_fn(|g| measure(whole.counts[g], &|sums| sums.group_mae(g))),
            ratio: measure(whole.counts[1].min(whole.counts[4]), &Sums::ratio),
        }
    }
}

/// All that the figures need of a sample. Pairs hold the measured, then the predicted.
#[derive(Default)]
struct Sums {
    counts: [f64; GROUPS],
    errors: [f64; GROUPS],
    squared_error: f64,
    values: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Sums {
    fn of<'a>(outcomes: impl Iterator<Item = &'a Outcome>, origin: [f64; 2]) -> Self {
        let mut sums = Self::default();
        for outcome in outcomes {
            let values = [outcome.measured - origin[0], outcome.predicted - origin[1]];
            sums.counts[usize::from(outcome.group)] += 1.0;
            sums.errors[usize::from(outcome.group)] += outcome.error();
            sums.squared_error += outcome.error() * outcome.error();
            sums.products += values[0] * values[1];
            for (side, value) in values.into_iter().enumerate() {
                sums.values[side] += value;
                sums.squares[side] += value * value;
            }
        }
        sums
    }

    fn n(&self) -> f64 {
        self.counts.iter().sum()
    }

    fn mean(&self, sum: f64) -> Result<f64, Undefined> {
        (self.n() > 0.0)
            .then(|| sum / self.n())
            .ok_or(Undefined::EmptyGroup)
    }

    fn mae(&self) -> Result<f64, Undefined> {
        self.mean(self.errors.iter().sum())
    }

    fn variance(&self, side: usize) -> Result<f64, Undefined> {
        let mean_square = self.mean(self.squares[side])?;
        let variance = mean_square - self.mean(self.values[side])?.powi(2);
        (variance > 1e-12 * mean_square)
            .then_some(variance)
            .ok_or(Undefined::Constant)
    }

    fn pearson(&self) -> Result<f64, Undefined> {
        let means = self.mean(self.values[0])? * self.mean(self.values[1])?;
        let spread = self.variance(0)?.sqrt() * self.variance(1)?.sqrt();
        Ok((self.mean(self.products)? - means) / spread)
    }

    fn group_mae(&self, group: usize) -> Result<f64, Undefined> {
        let mae = self.errors[group] / self.counts[group];
        (self.counts[group] > 0.0)
            .then_some(mae)
            .ok_or(Undefined::EmptyGroup)
    }

    fn ratio(&self) -> Result<f64, Undefined> {
        match [1, 4].map(|group| self.group_mae(group)) {
            [Ok(0.0), Ok(_)] => Err(Undefined::NoErrorInQ1),
            [Ok(q1), Ok(q4)] => Ok(q4 / q1),
            _ => Err(Undefined::EmptyQuartile),
        }
    }
}
