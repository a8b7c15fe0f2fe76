//! Training, validation and test sets.

mod cliff;
mod cluster;
mod diagnostics;
mod families;
mod folds;
mod groups;
mod hold_out;
mod imported;
mod method;
mod optimum;
mod random;
mod scaffold;
mod summary;
mod time;

use serde::{Deserialize, Serialize};

use crate::settings::require;
use crate::{CliffGraph, Dataset, Error, Named, Result, SplitSettings};
use families::Families;

pub use cliff::Optimum;
pub use diagnostics::SplitDiagnostics;
pub use folds::{FoldScheme, FoldSettings, Folds};
pub use groups::Groups;
pub use method::{GroupKind, Materials, SplitMethod, Splitter};
pub(crate) use optimum::Problem;
pub(crate) use scaffold::ScaffoldJob;
pub use summary::SplitSummary;

/// One side of a split.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Set {
    Train,
    Val,
    Test,
}

impl Set {
    /// Train, validation and test, in the order in which figures list them.
    pub const ALL: [Self; 3] = [Self::Train, Self::Val, Self::Test];
}

impl Named for Set {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Train, "train", "Train"),
        (Self::Val, "val", "Validation"),
        (Self::Test, "test", "Test"),
    ];
}

/// Each molecule's set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The set of each molecule.
    pub sets: Vec<Set>,
}

/// The sizes asked for, in molecules.
#[derive(Clone, Copy)]
struct Sizes {
    test: usize,
    val: usize,
}

impl Sizes {
    fn new(settings: &SplitSettings, molecules: usize) -> Result<Self> {
        let resolve = |name, size: f64| {
            let is_valid = (0.0..1.0).contains(&size) || (size >= 1.0 && size.fract() == 0.0);
            require(
                name,
                size,
                is_valid,
                "a share below 1 or a whole number of molecules",
            )?;
            Ok(match size {
                0.0 | 1.0.. => size as usize,
                // A share rounds down, as in the paper, but never to nothing.
                _ => ((size * molecules as f64 + 1e-9) as usize).max(1),
            })
        };
        require(
            "The test size",
            settings.test,
            settings.test > 0.0,
            "above 0",
        )?;
        let test = resolve("The test size", settings.test)?;
        let val = resolve("The validation size", settings.val)?;
        match test.saturating_add(val) < molecules {
            true => Ok(Self { test, val }),
            false => Err(Error::Sizes {
                test,
                val,
                molecules,
            }),
        }
    }
}

impl Split {
    /// Completes a split from its test families, drawing validation uniformly from the rest.
    fn around(families: &Families, test: &[usize], sizes: Sizes) -> Self {
        let mut sets = vec![Set::Train; families.sizes.len()];
        test.iter().for_each(|&family| sets[family] = Set::Test);
        let val = families.draw(&families.val_order, sizes.val, |f| sets[f] == Set::Train);
        val.iter().for_each(|&family| sets[family] = Set::Val);
        let sets = families
            .of_molecule
            .iter()
            .map(|&family| sets[family])
            .collect();
        Self { sets }
    }

    /// A molecule's set.
    pub fn set(&self, molecule: u32) -> Set {
        self.sets[molecule as usize]
    }

    /// The molecules of one set, in the order of their rows.
    pub fn members(&self, set: Set) -> Vec<u32> {
        (0..self.sets.len() as u32)
            .filter(|&molecule| self.set(molecule) == set)
            .collect()
    }

    /// The indices of all the rows of one set.
    pub fn rows(&self, dataset: &Dataset, set: Set) -> Vec<usize> {
        let in_set = |&index: &usize| dataset.rows[index].is_some_and(|row| self.set(row.0) == set);
        (0..dataset.rows.len()).filter(in_set).collect()
    }

    /// How many edges join the test set to `other`.
    fn edges_to(&self, graph: &CliffGraph, other: Set) -> usize {
        let ends = graph
            .edges
            .iter()
            .map(|edge| [self.set(edge.a), self.set(edge.b)]);
        ends.filter(|&ends| ends == [Set::Test, other] || ends == [other, Set::Test])
            .count()
    }
}
