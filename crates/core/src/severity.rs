//! How sharply each molecule differs from its training neighbours.

use crate::cliffs::quartile;
use crate::job::{each_molecule, sort};
use crate::{
    CliffGraph, Dataset, Error, Grouping, Result, Runner, Set, Settings, SeveritySettings,
    SimilarPairs, Split, stats,
};

/// The number of groups of test molecules: Q0 to Q4.
pub const GROUPS: usize = 5;

/// λ_base: how much a molecule's weight grows with its severity, unless the user says otherwise.
pub const BASE_LAMBDA: f64 = 0.1;

/// Each molecule's severity and difficulty under one split.
///
/// A training molecule's figures use training labels alone. Any other's use its own label too, and
/// so must never reach a model.
#[derive(Clone)]
pub struct Severity {
    /// The mean of the four largest similarity × Δ, in units of the training set's large Δ.
    pub severity: Vec<f64>,
    /// The largest similarity × Δ; `None` without a training neighbour.
    pub difficulty: Vec<Option<f64>>,
    /// For each quantile from 0.85 to 1, the factor on every severity if that one were the unit.
    pub factors: Vec<[f64; 2]>,
}

impl Severity {
    /// Scores every molecule against the training molecules that are similar to it.
    pub async fn new(
        dataset: &Dataset,
        pairs: &SimilarPairs,
        split: &Split,
        runner: &impl Runner,
    ) -> Self {
        Self::with(dataset, pairs, split, SeveritySettings::default(), runner).await
    }

    /// As [`Self::new`], with other constants.
    pub async fn with(
        dataset: &Dataset,
        pairs: &SimilarPairs,
        split: &Split,
        settings: SeveritySettings,
        runner: &impl Runner,
    ) -> Self {
        let neighbours = |molecule: u32| {
            let all = pairs.neighbours(molecule).iter();
            (all.filter(|n| split.set(n.molecule) == Set::Train))
                .map(move |n| (n.similarity(), dataset.difference(molecule, n.molecule)))
        };
        let kept = |molecule| neighbours(molecule).take(settings.neighbours);
        let mut differences = Vec::new();
        let gather = |molecule| {
            if split.set(molecule) == Set::Train {
                differences.extend(kept(molecule).map(|(_, difference)| difference));
            }
        };
        each_molecule(split.sets.len(), runner, gather).await;
        sort(&mut differences, f64::total_cmp, runner).await;
        // Where nearly all neighbours agree the quantile is 0, and the largest Δ stands in.
        let unit = |quantile| {
            let mut units = [quantile, 1.0]
                .into_iter()
                .filter_map(|q| stats::quantile(&differences, q));
            units.find(|&unit| unit > 0.0)
        };
        let scale = unit(settings.quantile);
        let factor = |percent| {
            let quantile = f64::from(percent) / 100.0;
            Some([quantile, scale? / unit(quantile)?])
        };

        let severity = |molecule| {
            let terms = stats::sorted(kept(molecule).map(|(s, difference)| s * difference));
            let largest = terms
                .iter()
                .rev()
                .take(settings.terms)
                .fold(0.0, |sum, term| sum + term);
            scale.map_or(0.0, |scale| largest / (settings.terms as f64 * scale))
        };
        let difficulty = |molecule| neighbours(molecule).map(|(s, d)| s * d).reduce(f64::max);
        let mut all = Self {
            severity: Vec::new(),
            difficulty: Vec::new(),
            factors: (85..=100).filter_map(factor).collect(),
        };
        let score = |molecule| {
            all.severity.push(severity(molecule));
            all.difficulty.push(difficulty(molecule));
        };
        each_molecule(split.sets.len(), runner, score).await;
        all
    }

    /// For a target made of others: a test molecule's difficulty becomes the largest of its ranks
    /// by difficulty in each component. Without components, nothing changes.
    pub fn by_components(
        &self,
        dataset: &Dataset,
        pairs: &SimilarPairs,
        split: &Split,
        settings: &Settings,
    ) -> Result<Self> {
        let mut regrouped = self.clone();
        if !settings.components.is_empty() {
            regrouped.difficulty.fill(None);
        }
        for name in &settings.components {
            let values = dataset.other_values(name, settings.labels.decimal_mark)?;
            if values.iter().all(Option::is_none) {
                return Err(Error::NoComponent { name: name.clone() });
            }
            let difficulty = |molecule: u32| {
                let own = values[molecule as usize]?;
                let known = pairs
                    .neighbours(molecule)
                    .iter()
                    .filter(|n| split.set(n.molecule) == Set::Train);
                let terms = known.filter_map(|n| {
                    Some(n.similarity() * (own - values[n.molecule as usize]?).abs())
                });
                Some((molecule, terms.reduce(f64::max)?))
            };
            let (molecules, difficulties): (Vec<_>, Vec<_>) = split
                .members(Set::Test)
                .into_iter()
                .filter_map(difficulty)
                .unzip();
            for (molecule, rank) in molecules.into_iter().zip(stats::ranks(&difficulties)) {
                let largest = &mut regrouped.difficulty[molecule as usize];
                *largest = Some(largest.map_or(rank, |other| other.max(rank)));
            }
        }
        Ok(regrouped)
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
            Some(1.0 + BASE_LAMBDA * self.severity[molecule as usize])
        });
        let mean = stats::mean(raw.clone().flatten()).unwrap_or(1.0);
        raw.map(|weight| weight.map_or(1.0, |weight| weight / mean))
            .collect()
    }
}
