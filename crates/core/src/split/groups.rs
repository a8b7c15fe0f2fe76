//! Splits that never divide a group of like molecules.

use rustc_hash::FxHashMap;

use super::families::Families;
use super::{Set, Sizes, Split};
use crate::Dataset;

/// Each molecule's scaffold or cluster.
#[derive(Default)]
pub struct Groups {
    /// Equal for the molecules of one group.
    pub keys: Vec<u32>,
}

impl Groups {
    /// The groups to deal out: the forms of a parent go where the first of them does.
    pub(super) fn families(&self, dataset: &Dataset, seed: u64) -> Families {
        let mut firsts = FxHashMap::default();
        let key = |(own, &key)| *firsts.entry(dataset.family(own)).or_insert(key);
        Families::new(dataset.all().zip(&self.keys).map(key), seed)
    }
}

impl Split {
    /// Fills test and then validation with whole groups in a seeded order, as near to their sizes
    /// as they get. `None` where there are fewer groups than sets.
    pub(super) fn dealt(families: &Families, sizes: Sizes) -> Option<Self> {
        let size = |family: &usize| families.sizes[*family];
        let mut sets = vec![Set::Train; families.sizes.len()];
        let mut spare = sets.len().checked_sub(2 + usize::from(sizes.val > 0))?;
        let wishes = [
            (Set::Test, sizes.test, &families.test_order),
            (Set::Val, sizes.val, &families.val_order),
        ];
        for (set, room, order) in wishes.into_iter().filter(|wish| wish.1 > 0) {
            let mut drawn = families.draw(order, room, |family| sets[family] == Set::Train);
            drawn.truncate(spare + 1);
            let missing = room - drawn.iter().map(size).sum::<usize>();
            drawn.iter().for_each(|&family| sets[family] = set);
            let smallest = order
                .iter()
                .filter(|&&own| sets[own] == Set::Train)
                .min_by_key(|own| size(own))?;
            if drawn.is_empty() || (size(smallest) < 2 * missing && drawn.len() <= spare) {
                drawn.push(*smallest);
                sets[*smallest] = set;
            }
            spare -= drawn.len() - 1;
        }
        let sets = families.of_molecule.iter().map(|&own| sets[own]).collect();
        Some(Self { sets })
    }
}

impl Sizes {
    /// How many sets are asked for, as a word.
    pub(super) fn sets(self) -> &'static str {
        if self.val > 0 { "three" } else { "two" }
    }
}
