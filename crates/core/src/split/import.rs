//! A split that the table brings along in a column.

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::{Set, Split};
use crate::text::quoted;
use crate::{Dataset, Error, Named, Result, stats};

/// The share of train that stands in for a missing validation set.
const HELD_OUT: f64 = 0.1;

impl Set {
    /// The set that a cell names, or why it names none.
    pub(crate) fn read(cell: &str) -> std::result::Result<Self, String> {
        match cell.to_lowercase().as_str() {
            "train" | "training" => Ok(Self::Train),
            "val" | "valid" | "validation" | "dev" => Ok(Self::Val),
            "test" | "testing" => Ok(Self::Test),
            "" => Err("the cell is empty, so the row is in no set".into()),
            _ => Err(format!("{} is not train, val or test", quoted(cell))),
        }
    }
}

impl Split {
    /// The split in the column that the dataset was read with, if there was one.
    pub fn imported(dataset: &Dataset) -> Result<Option<Self>> {
        let Some(column) = dataset.split_column else {
            return Ok(None);
        };
        let set = |molecule| Set::read(dataset.table.cell(dataset.index(molecule), column));
        let sets = (0..dataset.molecules.len() as u32).map(set);
        let sets = sets
            .collect::<std::result::Result<Vec<_>, _>>()
            .map_err(Error::internal)?;
        match [Set::Train, Set::Test]
            .into_iter()
            .find(|set| !sets.contains(set))
        {
            None => Ok(Some(Self { sets })),
            Some(set) => Err(Error::EmptySet {
                column: dataset.table.columns()[column].clone(),
                set: set.name().into(),
            }),
        }
    }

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
