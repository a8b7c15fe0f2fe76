//! All that evaluation needs to know of a test set.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Predictions;
use crate::{
    CliffGraph, Dataset, Evidence, GROUPS, Neighbour, Result, Runner, Set, Settings, Severity,
    SimilarPairs, Split, nearest, stats,
};

/// The test molecules of a split, and the pairs that they are in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestSet {
    /// In the order of their rows.
    pub molecules: Vec<TestMolecule>,
    /// The similar pairs with both ends in test, as positions in `molecules`.
    pub similar: Vec<[u32; 2]>,
}

/// One molecule of a [`TestSet`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestMolecule {
    /// Its position in the dataset.
    pub molecule: u32,
    /// Its label.
    pub measured: f64,
    /// From 0 to 4.
    pub group: u8,
    /// What the groups by difficulty are quartiles of.
    pub difficulty: Option<f64>,
    /// The most similar training molecule.
    pub nearest: Option<Neighbour>,
    /// The labels of the training molecules that a cliff joins it to.
    pub partners: Vec<f64>,
}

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

impl TestSet {
    /// Gathers the test molecules, grouped as `settings` say.
    pub async fn new(
        dataset: &Dataset,
        pairs: &SimilarPairs,
        graph: &CliffGraph,
        (split, severity): &(Split, Severity),
        settings: &Settings,
        runner: &impl Runner,
    ) -> Result<Self> {
        let severity = severity.by_components(dataset, pairs, split, settings)?;
        let groups = severity.groups(settings.grouping, graph, split, Set::Test);
        let (train, test) = (split.members(Set::Train), split.members(Set::Test));
        let found = nearest(&dataset.fingerprints, Some(pairs), &test, &train, 1, runner).await?;
        let describe = |(&molecule, found): (&u32, Vec<Neighbour>)| TestMolecule {
            molecule,
            measured: dataset.value(molecule),
            group: groups[molecule as usize].unwrap_or(0),
            difficulty: severity.difficulty[molecule as usize],
            nearest: found.first().copied(),
            partners: Vec::new(),
        };
        let mut molecules: Vec<_> = test.iter().zip(found).map(describe).collect();
        for edge in &graph.edges {
            for (own, other) in [(edge.a, edge.b), (edge.b, edge.a)] {
                if let (Ok(position), Set::Train) = (test.binary_search(&own), split.set(other)) {
                    molecules[position].partners.push(dataset.value(other));
                }
            }
        }
        let similar = pairs.within(&test).collect();
        Ok(Self { molecules, similar })
    }

    /// The part that all `runs` predict, and their predictions for it.
    pub(super) fn covered_by(
        self: &Arc<Self>,
        runs: &[Predictions],
    ) -> (Arc<Self>, Vec<Predictions>) {
        let is_covered = |&own: &usize| !runs.iter().any(|run| run.values[own].is_nan());
        let kept = Vec::from_iter((0..self.molecules.len()).filter(is_covered));
        if kept.len() == self.molecules.len() {
            return (Arc::clone(self), runs.to_vec());
        }
        let place = |own: u32| Some(kept.binary_search(&(own as usize)).ok()? as u32);
        let similar = self
            .similar
            .iter()
            .filter_map(|&[a, b]| Some([place(a)?, place(b)?]));
        let part = Self {
            molecules: kept
                .iter()
                .map(|&own| self.molecules[own].clone())
                .collect(),
            similar: similar.collect(),
        };
        let run = |run: &Predictions| Predictions {
            seed: run.seed,
            values: kept.iter().map(|&own| run.values[own]).collect(),
        };
        (part.into(), runs.iter().map(run).collect())
    }

    /// Some of its outcomes from the largest error down, each beside the nearest training molecule.
    pub fn worst_first(&self, mut outcomes: Vec<Outcome>) -> Vec<Evidence> {
        outcomes.sort_by(|a, b| b.error().total_cmp(&a.error()));
        let evidence = |outcome: Outcome| {
            let position =
                (self.molecules).binary_search_by_key(&outcome.molecule, |own| own.molecule);
            Some(Evidence::error(
                &self.molecules[position.ok()?],
                outcome.predicted,
            ))
        };
        outcomes.into_iter().filter_map(evidence).collect()
    }

    /// The number of molecules in Q0 to Q4.
    pub fn group_sizes(&self) -> [usize; GROUPS] {
        let size = |group| {
            self.molecules
                .iter()
                .filter(|m| usize::from(m.group) == group)
                .count()
        };
        std::array::from_fn(size)
    }

    /// Each molecule that has predictions, with their mean.
    pub fn outcomes(&self, runs: &[Predictions]) -> Vec<Outcome> {
        let outcome = |(position, own): (usize, &TestMolecule)| {
            Some(Outcome {
                molecule: own.molecule,
                measured: own.measured,
                predicted: stats::mean(runs.iter().map(|run| run.values[position]))
                    .filter(|own| !own.is_nan())?,
                group: own.group,
            })
        };
        self.molecules
            .iter()
            .enumerate()
            .filter_map(outcome)
            .collect()
    }
}
