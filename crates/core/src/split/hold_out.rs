//! Validation sets other than a split's own.

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::families::Families;
use super::{Groups, Optimum, Set, Sizes, Split};
use crate::{CliffGraph, Dataset, Neighbour, Result, Runner, Settings, SimilarPairs, stats};

/// The share of train that stands in for a missing validation set.
const HELD_OUT: f64 = 0.1;
/// An ensemble draws one in so many labelled molecules, since it divides them once more.
const ONE_IN: usize = 5;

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

    /// With its validation set in train.
    pub fn without_validation(&self) -> Self {
        self.validating(|_| false)
    }

    /// Validation is drawn anew, as CliffSplit draws a test set. No test label has a say in it.
    pub async fn validating_on_cliffs(
        &self,
        dataset: &Dataset,
        pairs: &SimilarPairs,
        settings: &Settings,
        runner: &impl Runner,
    ) -> Result<Self> {
        let is_known = |own: u32| self.set(own) != Set::Test;
        let are_known = |own, other: &Neighbour| is_known(own) && is_known(other.molecule);
        let known = pairs.only(pairs.threshold(), are_known, runner).await;
        let graph = CliffGraph::new(dataset, &known, &settings.cliffs, runner).await?;
        let families = self.barring_test(Families::of_parents(dataset, settings.split.seed));
        let test = self.members(Set::Test).len();
        let sizes = Sizes {
            test: test.min((self.sets.len() - test) / 3),
            val: 0,
        };
        let optimum = Optimum::among(families, &graph, sizes, settings.split.exposure, runner);
        let drawn = optimum.await?.split(&graph);
        Ok(self.validating(|own| drawn.set(own) == Set::Test))
    }

    /// Validation is drawn anew, from whole `groups` or else from whole parents.
    pub fn validating_on_groups(
        &self,
        dataset: &Dataset,
        groups: Option<&Groups>,
        seed: u64,
    ) -> Self {
        let families = groups.map_or_else(
            || Families::of_parents(dataset, seed),
            |own| own.families(dataset, seed),
        );
        let (families, room) = (
            self.barring_test(families),
            (self.sets.len() - self.members(Set::Test).len()) / ONE_IN,
        );
        let drawn = FxHashSet::from_iter(families.draw(&families.val_order, room, |_| true));
        self.validating(|own| drawn.contains(&families.of_molecule[own as usize]))
    }

    /// A family with a test molecule becomes too large for any draw.
    fn barring_test(&self, mut families: Families) -> Families {
        for own in self.members(Set::Test) {
            families.sizes[families.of_molecule[own as usize]] = self.sets.len();
        }
        families
    }

    fn validating(&self, is_held: impl Fn(u32) -> bool) -> Self {
        let set = |(&set, molecule)| match set {
            Set::Test => set,
            _ if is_held(molecule) => Set::Val,
            _ => Set::Train,
        };
        Self {
            sets: self.sets.iter().zip(0..).map(set).collect(),
        }
    }
}
