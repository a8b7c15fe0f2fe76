//! Signs that a cliff lies in the labels, not in the chemistry.

use crate::text::{counted, percent, value};
use crate::{CliffGraph, Dataset, Named, SimilarPairs, Transform, stats};

/// With fewer neighbours, nobody can tell which end of a cliff is the odd one.
const MIN_NEIGHBOURS: usize = 3;
/// How many values at an extreme, and what share of all, make a pile.
const PILE: (usize, f64) = (5, 0.01);

/// A molecule that disagrees with most of its neighbours.
#[derive(Debug, Clone, PartialEq)]
pub struct Suspect {
    /// The molecule.
    pub molecule: u32,
    /// How many molecules are similar to it.
    pub neighbours: usize,
    /// How many of those lie across a cliff, all above it or all below.
    pub cliffs: usize,
    /// The median value of all its neighbours.
    pub neighbour_median: f64,
}

/// The suspects, those with the most cliffs first.
pub fn suspects(dataset: &Dataset, pairs: &SimilarPairs, graph: &CliffGraph) -> Vec<Suspect> {
    let mut cliffs = vec![[0, 0]; dataset.molecules.len()];
    for edge in &graph.edges {
        let a_is_higher = dataset.value(edge.a) > dataset.value(edge.b);
        cliffs[edge.a as usize][usize::from(a_is_higher)] += 1;
        cliffs[edge.b as usize][usize::from(!a_is_higher)] += 1;
    }
    let mut suspects = Vec::new();
    for (molecule, [up, down]) in (0..).zip(cliffs) {
        let (neighbours, cliffs) = (pairs.neighbours(molecule), usize::max(up, down));
        let values = neighbours.iter().map(|n| dataset.value(n.molecule));
        if neighbours.len() >= MIN_NEIGHBOURS
            && 2 * cliffs > neighbours.len()
            && let Some(neighbour_median) = stats::median(values)
        {
            let neighbours = neighbours.len();
            suspects.push(Suspect {
                molecule,
                neighbours,
                cliffs,
                neighbour_median,
            });
        }
    }
    suspects.sort_by_key(|suspect| (std::cmp::Reverse(suspect.cliffs), suspect.neighbours));
    suspects
}

/// The logarithm to take of ascending `values`: the one that their unit calls for, or else the
/// plain one where they span orders of magnitude.
pub(crate) fn proposal(values: &[f64], of_unit: Option<Transform>) -> Option<Transform> {
    let [low, high] = [0.05, 0.95].map(|q| stats::quantile(values, q));
    let is_wide = values[0] > 0.0 && high? > 300.0 * low?;
    (of_unit.filter(|_| values[0] >= 0.0)).or(is_wide.then_some(Transform::Log10))
}

/// Remarks on the distribution of ascending `values`.
pub(crate) fn notes(values: &[f64], proposal: Option<Transform>) -> Vec<String> {
    let runs: Vec<&[f64]> = values.chunk_by(|a, b| a == b).collect();
    let [lowest, inner @ .., highest] = &runs[..] else {
        let is_constant = values.len() > 1;
        let note = || format!("Every molecule has the value {}.", value(values[0]));
        return is_constant.then(note).into_iter().collect();
    };
    let mut notes = Vec::new();
    let ends = [
        (lowest, inner.first(), "lowest", "floor"),
        (highest, inner.last(), "highest", "ceiling"),
    ];
    for (pile, beside, end, limit) in ends {
        let share = pile.len() as f64 / values.len() as f64;
        let stands_out = beside.is_some_and(|beside| pile.len() >= 3 * beside.len());
        if pile.len() >= PILE.0 && share >= PILE.1 && stands_out {
            notes.push(format!(
                "{} ({}) have exactly the {end} value, {}. If that is the assay's {limit}, their \
                 true values lie beyond it.",
                counted(pile.len(), "molecule"),
                percent(share),
                value(pile[0]),
            ));
        }
    }
    notes.extend(proposal.map(|transform| {
        format!(
            "The values look like raw concentrations. If they are, apply the transform {}: otherwise \
             the largest ones make all the cliffs.",
            transform.name()
        )
    }));
    notes
}
