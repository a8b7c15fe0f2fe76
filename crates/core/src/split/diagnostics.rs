//! Whether a test set is fair: like the training set in its labels, and supported by it.

use super::{Set, Split};
use crate::stats::{self, Bins};
use crate::{Dataset, Result, Runner, SimilarPairs, nearest};

/// How a split's sets compare.
pub struct SplitDiagnostics {
    /// The ascending labels of train, validation and test.
    pub labels: [Vec<f64>; 3],
    /// The Wasserstein-1 distance of test labels from training labels, over the deviation of all.
    pub label_shift: Option<f64>,
    /// The area that the kernel densities of training and test labels share.
    pub label_overlap: Option<f64>,
    /// Each training molecule's similarity to the nearest other one, ascending.
    pub train_support: Vec<f64>,
    /// Each test molecule's similarity to the nearest training molecule, ascending.
    pub test_support: Vec<f64>,
}

impl SplitDiagnostics {
    /// Compares the sets of a split.
    pub async fn new(
        dataset: &Dataset,
        pairs: &SimilarPairs,
        split: &Split,
        runner: &impl Runner,
    ) -> Result<Self> {
        let members = Set::ALL.map(|set| split.members(set));
        let labels =
            (members.each_ref()).map(|set| stats::sorted(set.iter().map(|&m| dataset.value(m))));
        let [train, _, test] = &members;
        let queries = [train.as_slice(), test].concat();
        let found = nearest(
            &dataset.fingerprints,
            Some(pairs),
            &queries,
            train,
            1,
            runner,
        )
        .await?;
        let [train_support, test_support] = <[_; 2]>::from(found.split_at(train.len()))
            .map(|found| stats::sorted(found.iter().flatten().map(|n| n.similarity())));

        let spread = stats::deviation(&dataset.values).filter(|&spread| spread > 0.0);
        let [train, _, test] = &labels;
        Ok(Self {
            label_shift: spread.and_then(|spread| Some(stats::wasserstein(train, test)? / spread)),
            label_overlap: spread.and_then(|spread| overlap(train, test, spread)),
            labels,
            train_support,
            test_support,
        })
    }
}

fn overlap(a: &[f64], b: &[f64], spread: f64) -> Option<f64> {
    let bins = Bins {
        low: a.first()?.min(*b.first()?) - 2.0 * spread,
        high: a.last()?.max(*b.last()?) + 2.0 * spread,
        count: 512,
    };
    let shared = std::iter::zip(bins.density(a)?, bins.density(b)?).map(|(a, b)| a.min(b));
    Some(shared.sum::<f64>() * bins.width())
}
