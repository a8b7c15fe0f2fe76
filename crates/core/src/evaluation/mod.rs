//! How well predictions match a test set, and whether two models differ by more than noise.

mod comparison;
mod correlation;
mod coverage;
mod figures;
mod metrics;
mod overall;
mod test_set;
mod tukey;
mod verdict;

use serde::{Deserialize, Serialize};

use crate::text::number;

pub use comparison::{Comparison, Difference};
pub use coverage::Coverage;
pub(crate) use metrics::BootstrapJob;
pub use metrics::{Metrics, PairMetrics};
pub use test_set::{Outcome, TestMolecule, TestSet};
pub use tukey::tukey;
pub use verdict::verdict;

/// A model's predictions for the test molecules, in their order, from one training seed.
///
/// An imported model may lack some: those are NaN, and its figures leave them out.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Predictions {
    pub seed: u64,
    pub values: Vec<f64>,
}

/// Bit for bit, so that a gap equals itself.
impl PartialEq for Predictions {
    fn eq(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|own| own.values.iter().map(|value| value.to_bits()));
        self.seed == other.seed && a.eq(b)
    }
}

/// A figure with its uncertainty.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The figure on the test set as it is.
    pub value: f64,
    /// Its 95% interval; `None` where one molecule decides it.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// In a unit that is `factor` times smaller.
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            interval: self.interval.map(|ends| ends.map(|end| end * factor)),
        }
    }

    /// Whether the interval lies wholly to one side of `value`.
    pub fn excludes(self, value: f64) -> bool {
        (self.interval).is_some_and(|[low, high]| value < low || high < value)
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&number(self.value))?;
        (self.interval).map_or(Ok(()), |ends| {
            write!(f, " ({})", ends.map(number).join(" to "))
        })
    }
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
    #[error("the error is zero")]
    NoError,
    #[error("the values to correlate or scale by are all equal")]
    Constant,
    #[error("there is no such pair")]
    NoPairs,
    #[error("all test molecules, or none, have a cliff to train")]
    OneSided,
    #[error("MoleculeACE flags no test molecule")]
    NoFlag,
}

/// A figure, or why there is none.
pub type Measure = Result<Estimate, Undefined>;
