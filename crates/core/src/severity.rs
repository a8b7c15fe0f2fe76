//! How sharply each molecule differs from its training neighbours.

use crate::cliffs::quartile;
use crate::{CliffGraph, Dataset, Grouping, Set, SimilarPairs, Split, stats};

/// The number of groups of test molecules: Q0 to Q4.
pub const GROUPS: usize = 5;

/// K: how many of the most similar neighbours count.
const NEIGHBOURS: usize = 32;
/// M: how many of their largest terms are averaged.
const TERMS: usize = 4;
const SCALE_QUANTILE: f64 = 0.95;
/// λ_base: how much an exported weight grows with severity.
const WEIGHT_SLOPE: f64 = 0.1;

/// Each molecule's severity and difficulty under one split.
///
/// A training molecule's figures use training labels alone. Any other's use its own label too, and
/// so must never reach a model.
pub struct Severity {
    /// The mean of the four largest similarity × Δ, in units of the training set's large Δ.
    pub severity: Vec<f64>,
    /// The largest similarity × Δ; `None` without a training neighbour.
    pub difficulty: Vec<Option<f64>>,
}

impl Severity {
    /// Scores every molecule against the training molecules that are similar to it.
    pub fn new(dataset: &Dataset, pairs: &SimilarPairs, split: &Split) -> Self {
        let neighbours = |molecule: u32| {
            let all = pairs.neighbours(molecule).iter();
            (all.filter(|n| split.set(n.molecule) == Set::Train))
                .map(move |n| (n.similarity(), dataset.difference(molecule, n.molecule)))
        };
        let kept = |molecule| neighbours(molecule).take(NEIGHBOURS);
        let train = split.members(Set::Train).into_iter();
        let differences = stats::sorted(train.flat_map(kept).map(|(_, difference)| difference));
        // Where nearly all neighbours agree the quantile is 0, and the largest Δ stands in.
        let scale = [SCALE_QUANTILE, 1.0]
            .into_iter()
            .filter_map(|q| stats::quantile(&differences, q));
        let scale = scale.into_iter().find(|&scale| scale > 0.0);

        let severity = |molecule| {
            let terms = stats::sorted(kept(molecule).map(|(s, difference)| s * difference));
            let largest = terms
                .iter()
                .rev()
                .take(TERMS)
                .fold(0.0, |sum, term| sum + term);
            scale.map_or(0.0, |scale| largest / (TERMS as f64 * scale))
        };
        let difficulty = |molecule| neighbours(molecule).map(|(s, d)| s * d).reduce(f64::max);
        let molecules = 0..dataset.molecules.len() as u32;
        Self {
            severity: molecules.clone().map(severity).collect(),
            difficulty: molecules.map(difficulty).collect(),
        }
    }

    /// The group, from 0 to 4, of each molecule of `set`; `None` for the others.
    pub fn groups(
        &self,
        grouping: Grouping,
        graph: &CliffGraph,
        split: &Split,
        set: Set,
    ) -> Vec<Option<u8>> {
        let mut groups: Vec<_> = split
            .sets
            .iter()
            .map(|&own| (own == set).then_some(0))
            .collect();
        match grouping {
            Grouping::Difficulty => {
                let mut ranked: Vec<(f64, u32)> = (split.members(set).into_iter())
                    .filter_map(|molecule| Some((self.difficulty[molecule as usize]?, molecule)))
                    .collect();
                ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
                for (position, &(_, molecule)) in ranked.iter().enumerate() {
                    groups[molecule as usize] = Some(quartile(position, ranked.len()));
                }
            }
            Grouping::Edge => {
                for edge in &graph.edges {
                    for (own, other) in [(edge.a, edge.b), (edge.b, edge.a)] {
                        if let (Some(group), Set::Train) =
                            (&mut groups[own as usize], split.set(other))
                        {
                            *group = edge.quartile.max(*group);
                        }
                    }
                }
            }
        }
        groups
    }

    /// Each row's loss weight: 1 + 0.1 × severity, scaled to a mean of 1 over the training rows,
    /// and exactly 1 on every other row.
    pub fn row_weights(&self, dataset: &Dataset, split: &Split) -> Vec<f64> {
        let raw = dataset.rows.iter().map(|row| {
            let (molecule, _) = row.filter(|row| split.set(row.0) == Set::Train)?;
            Some(1.0 + WEIGHT_SLOPE * self.severity[molecule as usize])
        });
        let mean = stats::mean(raw.clone().flatten()).unwrap_or(1.0);
        raw.map(|weight| weight.map_or(1.0, |weight| weight / mean))
            .collect()
    }
}
