//! Fingerprints laid out for search.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How many features the search takes at a step.
pub(super) const STEP: usize = 8;
/// Fills up a fingerprint's last step. No molecule lacks it.
pub(super) const PADDING: u16 = 0;

/// The fingerprints of a dataset's molecules.
///
/// Features are renumbered from the rarest to the commonest, so that a search meets first those
/// that rule out the most candidates.
#[derive(Serialize, Deserialize)]
pub struct Fingerprints {
    steps: Vec<[u16; STEP]>,
    /// For each molecule, its first step and its number of features.
    spans: Vec<(u32, u16)>,
    columns: usize,
}

impl Fingerprints {
    /// Lays out one set of features for each molecule.
    pub fn new(sets: &[&[u32]]) -> Result<Self> {
        let features = || {
            sets.iter()
                .copied()
                .flatten()
                .map(|&feature| feature as usize)
        };
        let mut frequency = vec![0u32; features().max().map_or(0, |last| last + 1)];
        features().for_each(|feature| frequency[feature] += 1);
        let mut by_rarity: Vec<usize> =
            (0..frequency.len()).filter(|&f| frequency[f] > 0).collect();
        if by_rarity.len() >= usize::from(u16::MAX) {
            return Err(Error::too_large(
                "distinct features",
                usize::from(u16::MAX) - 1,
            ));
        }
        by_rarity.sort_by_key(|&feature| frequency[feature]);
        let mut column_of = vec![PADDING; frequency.len()];
        for (&feature, column) in by_rarity.iter().zip(PADDING + 1..) {
            column_of[feature] = column;
        }

        let (mut steps, mut spans, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        for set in sets {
            spans.push((steps.len() as u32, set.len() as u16));
            columns.clear();
            columns.extend(set.iter().map(|&feature| column_of[feature as usize]));
            columns.sort_unstable();
            columns.resize(set.len().next_multiple_of(STEP), PADDING);
            steps.extend_from_slice(columns.as_chunks().0);
        }
        let columns = by_rarity.len() + 1;
        Ok(Self {
            steps,
            spans,
            columns,
        })
    }

    /// Those of some molecules, numbered and laid out in the order given.
    pub(super) fn select(&self, molecules: impl Iterator<Item = u32>) -> Self {
        let (mut steps, mut spans) = (Vec::new(), Vec::new());
        for molecule in molecules {
            spans.push((steps.len() as u32, self.size(molecule)));
            steps.extend_from_slice(self.steps(molecule));
        }
        Self {
            steps,
            spans,
            columns: self.columns,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn columns(&self) -> usize {
        self.columns
    }

    /// How many features a molecule has.
    pub(super) fn size(&self, molecule: u32) -> u16 {
        self.spans[molecule as usize].1
    }

    pub(super) fn steps(&self, molecule: u32) -> &[[u16; STEP]] {
        let (start, size) = self.spans[molecule as usize];
        &self.steps[start as usize..][..usize::from(size).div_ceil(STEP)]
    }

    /// The molecules from the fewest features to the most, ties by row.
    pub(super) fn by_size(&self, molecules: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut molecules: Vec<u32> = molecules.collect();
        molecules.sort_unstable_by_key(|&molecule| (self.size(molecule), molecule));
        molecules
    }
}
