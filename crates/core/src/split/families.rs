//! The groups of molecules that a split moves as one: the forms of a parent, or larger ones.

use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::{Dataset, stats};

pub(super) struct Families {
    /// Families are numbered in a seeded order, which breaks the ties of every later choice.
    pub of_molecule: Vec<usize>,
    /// Each family's number of molecules.
    pub sizes: Vec<usize>,
    /// Independent shuffles, from which the test and the validation set are drawn.
    pub test_order: Vec<usize>,
    pub val_order: Vec<usize>,
}

impl Families {
    pub fn of_parents(dataset: &Dataset, seed: u64) -> Self {
        Self::new(dataset.all().map(|molecule| dataset.family(molecule)), seed)
    }

    /// Molecules with one key are a family.
    pub fn new(keys: impl Iterator<Item = u32>, seed: u64) -> Self {
        let mut positions = FxHashMap::default();
        let mut position = |key| {
            let next = positions.len();
            *positions.entry(key).or_insert(next)
        };
        let in_row_order: Vec<usize> = keys.map(&mut position).collect();
        let shuffled = |purpose| {
            let mut order: Vec<usize> = (0..positions.len()).collect();
            order.shuffle(&mut stats::generator(seed, purpose));
            order
        };
        let numbers = shuffled("ties");
        let of_molecule: Vec<usize> = in_row_order.into_iter().map(|p| numbers[p]).collect();
        let mut sizes = vec![0; numbers.len()];
        of_molecule.iter().for_each(|&family| sizes[family] += 1);
        Self {
            of_molecule,
            sizes,
            test_order: shuffled("test"),
            val_order: shuffled("validation"),
        }
    }

    /// Takes families in `order` that fit `room`, offering each to `accept` first.
    pub fn draw(
        &self,
        order: &[usize],
        mut room: usize,
        mut accept: impl FnMut(usize) -> bool,
    ) -> Vec<usize> {
        let mut drawn = Vec::new();
        for &family in order {
            if self.sizes[family] <= room && accept(family) {
                room -= self.sizes[family];
                drawn.push(family);
            }
        }
        drawn
    }
}
