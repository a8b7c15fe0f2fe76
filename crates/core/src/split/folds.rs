//! Folds for cross-validation.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::families::Families;
use super::{Groups, Set, Sizes, Split};
use crate::text::{count, counted};
use crate::{Dataset, Error, Named, Result, SplitSettings, require, stats};

/// The quantile bins of the target that stratified folds are even in.
const BINS: usize = 10;
const MAX_SPLITS: usize = 50;

/// What a fold is made of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FoldScheme {
    /// Whole scaffolds, with each quantile of the target spread evenly.
    #[default]
    Stratified,
    /// Whole scaffolds, with only the sizes even.
    Scaffold,
    /// Any molecules.
    Random,
}

impl Named for FoldScheme {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Stratified, "stratified", "Stratified scaffold folds"),
        (Self::Scaffold, "scaffold", "Plain scaffold folds"),
        (Self::Random, "random", "Random folds"),
    ];
}

/// How models are cross-validated.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FoldSettings {
    /// K; without one, models train on the split in use.
    pub count: Option<usize>,
    /// What a fold is made of.
    pub scheme: FoldScheme,
    /// How many times the folds are dealt, each from the next seed.
    pub repeats: usize,
}

impl Default for FoldSettings {
    fn default() -> Self {
        Self {
            count: None,
            scheme: FoldScheme::default(),
            repeats: 1,
        }
    }
}

impl FoldSettings {
    /// How many splits that makes.
    pub fn splits(&self) -> usize {
        self.count.unwrap_or(0).saturating_mul(self.repeats)
    }

    /// Refuses a setting that is out of its range.
    pub fn check(&self) -> Result<()> {
        let count = self.count.unwrap_or(2);
        require(
            "The number of folds",
            count as f64,
            (2..=MAX_SPLITS).contains(&count),
            "from 2 to 50",
        )?;
        let most = MAX_SPLITS / count;
        require(
            "The number of repeats",
            self.repeats as f64,
            (1..=most).contains(&self.repeats),
            &format!("from 1 to {most}"),
        )
    }
}

/// A split for each fold of each repeat, with that fold as its test set.
pub struct Folds {
    /// A repeat's folds, and then the next one's.
    pub splits: Vec<Split>,
    /// The sizes of the two largest groups, which no fold can divide.
    pub largest_groups: Vec<usize>,
}

impl Folds {
    /// Without `scaffolds` the folds are random. Validation is whole groups from the other folds.
    pub fn new(
        dataset: &Dataset,
        scaffolds: Option<&Groups>,
        folds: &FoldSettings,
        sizes: &SplitSettings,
    ) -> Result<Self> {
        folds.check()?;
        let (folds_each, molecules) = (folds.count.unwrap_or(0), dataset.molecules.len());
        let val = Sizes::new(
            &SplitSettings {
                test: 1.0,
                ..*sizes
            },
            molecules,
        )?
        .val;
        let bins = if folds.scheme == FoldScheme::Stratified {
            BINS
        } else {
            1
        };
        let bin_of = Vec::from_iter(
            stats::ranks(&dataset.values)
                .iter()
                .map(|rank| (rank * bins as f64) as usize),
        );
        let (mut splits, mut largest_groups) = (Vec::new(), Vec::new());
        for seed in (0..folds.repeats as u64).map(|repeat| sizes.seed.wrapping_add(repeat)) {
            let families = scaffolds.map_or_else(
                || Families::of_parents(dataset, seed),
                |own| own.families(dataset, seed),
            );
            // With two folds, the other one must give both a training and a validation group.
            let needed = if folds_each == 2 && val > 0 {
                4
            } else {
                folds_each
            };
            if families.sizes.len() < needed {
                let (noun, remedy) =
                    scaffolds.map_or(("parent", ""), |_| ("scaffold", ", or random ones"));
                return Err(Error::Split(format!(
                    "The {} molecules have only {}, too few for {folds_each} folds. Use fewer folds{remedy}.",
                    count(molecules),
                    counted(families.sizes.len(), noun),
                )));
            }
            let fold_of = deal(&families, &bin_of, folds_each);
            splits.extend((0..folds_each).map(|fold| around(&families, &fold_of, fold, val)));
            largest_groups = families.sizes;
        }
        largest_groups.sort_unstable_by_key(|&size| Reverse(size));
        largest_groups.truncate(2);
        Ok(Self {
            splits,
            largest_groups,
        })
    }
}

/// Each family's fold. From the largest down, each goes where it least raises the summed squared
/// distance of the folds' bins from an even share, which is where it meets the least of its like.
fn deal(families: &Families, bin_of: &[usize], folds: usize) -> Vec<usize> {
    let mut histograms = vec![[0u64; BINS]; families.sizes.len()];
    (families.of_molecule.iter().zip(bin_of))
        .for_each(|(&family, &bin)| histograms[family][bin] += 1);
    let mut order = Vec::from_iter(0..histograms.len());
    order.sort_by_key(|&family| Reverse(families.sizes[family]));
    let (mut filled, mut fold_of) = (vec![[0u64; BINS]; folds], vec![0; order.len()]);
    for family in order {
        let cost = |&fold: &usize| {
            let overlap: u64 = std::iter::zip(filled[fold], histograms[family])
                .map(|(a, b)| a * b)
                .sum();
            (overlap, filled[fold].iter().sum::<u64>())
        };
        fold_of[family] = (0..folds).min_by_key(cost).unwrap_or(0);
        (filled[fold_of[family]].iter_mut().zip(histograms[family]))
            .for_each(|(sum, own)| *sum += own);
    }
    fold_of
}

fn around(families: &Families, fold_of: &[usize], fold: usize, val: usize) -> Split {
    let mut sets = Vec::from_iter(
        fold_of
            .iter()
            .map(|&own| if own == fold { Set::Test } else { Set::Train }),
    );
    let others = Vec::from_iter(
        families
            .val_order
            .iter()
            .copied()
            .filter(|&own| sets[own] == Set::Train),
    );
    let mut drawn = families.draw(&others, val, |_| true);
    if drawn.is_empty() && val > 0 {
        drawn.extend(others.iter().min_by_key(|&&own| families.sizes[own]));
    }
    drawn.truncate(others.len().saturating_sub(1));
    drawn.iter().for_each(|&family| sets[family] = Set::Val);
    Split {
        sets: families.of_molecule.iter().map(|&own| sets[own]).collect(),
    }
}
