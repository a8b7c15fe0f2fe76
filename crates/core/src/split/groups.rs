//! Splits that never divide a group of like molecules, and Butina's clusters.

use rustc_hash::FxHashMap;

use super::families::Families;
use super::{Set, Sizes, Split};
use crate::text::{count, counted};
use crate::{Dataset, Error, Result, SimilarPairs, SplitSettings};

/// Each molecule's scaffold or cluster.
pub struct Groups {
    /// Equal for the molecules of one group.
    pub keys: Vec<u32>,
}

impl Groups {
    /// Butina's clusters as RDKit makes them, each under its centre. Only similar pairs are held.
    pub fn butina(dataset: &Dataset, pairs: &SimilarPairs) -> Self {
        let mut order = Vec::from_iter(dataset.all());
        order.sort_unstable_by_key(|&own| (pairs.neighbours(own).len(), own));
        let mut centres = vec![None; order.len()];
        for centre in order.into_iter().rev() {
            if centres[centre as usize].is_none() {
                let members = pairs.neighbours(centre).iter().map(|n| n.molecule);
                for member in members.chain([centre]) {
                    centres[member as usize].get_or_insert(centre);
                }
            }
        }
        let keys = centres.into_iter().flatten().collect();
        Self { keys }
    }

    /// The groups to deal out: the forms of a parent go where the first of them does.
    pub(super) fn families(&self, dataset: &Dataset, seed: u64) -> Families {
        let mut firsts = FxHashMap::default();
        let key = |(own, &key)| *firsts.entry(dataset.family(own)).or_insert(key);
        Families::new(dataset.all().zip(&self.keys).map(key), seed)
    }
}

impl Split {
    /// Deals out whole clusters.
    pub fn by_cluster(
        dataset: &Dataset,
        clusters: &Groups,
        settings: &SplitSettings,
    ) -> Result<Self> {
        let sizes = Sizes::new(settings, dataset.molecules.len())?;
        let families = clusters.families(dataset, settings.seed);
        Self::dealt(&families, sizes).ok_or_else(|| {
            Error::Split(format!(
                "The {} molecules form only {}, so {} sets cannot be filled. Raise the cluster \
                 threshold.",
                count(dataset.molecules.len()),
                counted(families.sizes.len(), "cluster"),
                sizes.sets(),
            ))
        })
    }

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
