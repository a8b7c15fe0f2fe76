//! A validation set for a split that has none.

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::{Set, Split};
use crate::{Dataset, stats};

/// The share of train that stands in for a missing validation set.
const HELD_OUT: f64 = 0.1;

impl Split {
    /// This split if it has a validation set. Otherwise a seeded tenth of the parents in train
    /// becomes one, so that no replicate or salt of it stays behind.
    pub fn with_validation(&self, dataset: &Dataset, seed: u64) -> Self {
        if self.sets.contains(&Set::Val) {
            return self.clone();
        }
        let parent = |molecule: u32| dataset.molecules[molecule as usize].parent;
        let mut parents: Vec<u32> = self.members(Set::Train).into_iter().map(parent).collect();
        parents.sort_unstable();
        parents.dedup();
        parents.shuffle(&mut stats::generator(seed, "hold-out"));
        let count = (HELD_OUT * parents.len() as f64).ceil() as usize;
        let held: FxHashSet<u32> = parents.into_iter().take(count).collect();
        let set = |(&set, molecule)| match set {
            Set::Train if held.contains(&parent(molecule)) => Set::Val,
            _ => set,
        };
        Self {
            sets: self.sets.iter().zip(0..).map(set).collect(),
        }
    }
}
