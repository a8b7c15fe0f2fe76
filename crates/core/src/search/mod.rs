//! Exact Tanimoto search: all pairs above a threshold, and each molecule's nearest others.

mod block;
mod fingerprints;
mod lanes;
mod nearest;
mod pairs;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

pub(crate) use block::LANES;
pub use fingerprints::Fingerprints;
pub(crate) use nearest::NearestJob;
pub use nearest::nearest;
pub(crate) use pairs::PairJob;
pub use pairs::{Pair, SimilarPairs, max_pairs};

/// Another molecule, with its similarity as an exact fraction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    /// The other molecule.
    pub molecule: u32,
    shared: u16,
    union: u16,
}

impl Neighbour {
    /// The Tanimoto similarity.
    pub fn similarity(self) -> f64 {
        f64::from(self.shared) / f64::from(self.union)
    }

    /// The most similar first, ties by row.
    fn nearest_first(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| u32::from(a.shared) * u32::from(b.union);
        (cross(other, self).cmp(&cross(self, other))).then(self.molecule.cmp(&other.molecule))
    }
}
