//! Splits by Murcko scaffold.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{GroupKind, Groups, Set, Sizes, Split, Splitter};
use crate::smiles_parts;
use crate::text::{count, counted};
use crate::{Dataset, Error, Job, JobKind, Result, Runner, ScaffoldOrder, SplitSettings};

pub(super) const SPLITTER: Splitter = Splitter {
    name: "scaffold",
    label: "Scaffold split",
    groups: Some(GroupKind::Scaffolds),
    applies: |_, _| true,
    constraint: "a scaffold is never divided",
    is_rough: true,
    split: |from| {
        let (order, sizes) = (from.settings.methods.scaffold_order, &from.settings.split);
        let split = Split::by_scaffold(from.dataset, from.groups, order, sizes)?;
        Ok((split, Vec::new()))
    },
};

impl Groups {
    /// The key that all molecules without a ring share.
    pub const ACYCLIC: u32 = u32::MAX;

    /// Murcko scaffolds without stereochemistry, each under its first molecule.
    pub async fn scaffolds(dataset: &Dataset, runner: &impl Runner) -> Result<Self> {
        let smiles = dataset.all_smiles();
        let scaffolds = runner.collect(&ScaffoldJob { smiles }).await?;
        let mut firsts = FxHashMap::from_iter([(String::new(), Self::ACYCLIC)]);
        let key = |(scaffold, own): (Option<String>, u32)| {
            scaffold.map_or(own, |scaffold| *firsts.entry(scaffold).or_insert(own))
        };
        let keys = scaffolds.into_iter().flatten().zip(0..).map(key).collect();
        Ok(Self { keys })
    }
}

impl Split {
    /// Deals out whole scaffolds.
    pub fn by_scaffold(
        dataset: &Dataset,
        scaffolds: &Groups,
        order: ScaffoldOrder,
        settings: &SplitSettings,
    ) -> Result<Self> {
        let sizes = Sizes::new(settings, dataset.molecules.len())?;
        let families = scaffolds.families(dataset, settings.seed);
        let split = match order {
            ScaffoldOrder::Seeded => Self::dealt(&families, sizes),
            ScaffoldOrder::DeepChem => Self::as_deepchem(dataset, scaffolds, settings),
        };
        let (molecules, groups) = (count(dataset.molecules.len()), families.sizes.len());
        split.ok_or_else(|| Error::TooFewScaffolds {
            sets: sizes.sets().into(),
            cause: if scaffolds.keys.iter().all(|&key| key == Groups::ACYCLIC) {
                format!(
                    "None of the {molecules} molecules has a ring: they share the empty scaffold"
                )
            } else if groups < 2 + usize::from(sizes.val > 0) {
                format!(
                    "The {molecules} molecules have only {}",
                    counted(groups, "scaffold")
                )
            } else {
                format!(
                    "In DeepChem’s order, the {} scaffolds leave a set empty",
                    count(groups)
                )
            },
        })
    }

    /// DeepChem counts rows, those that do not parse included. `None` where a set stays empty.
    fn as_deepchem(
        dataset: &Dataset,
        scaffolds: &Groups,
        settings: &SplitSettings,
    ) -> Option<Self> {
        let mut groups = FxHashMap::default();
        for (own, key) in dataset.molecules.iter().zip(&scaffolds.keys) {
            groups.entry(key).or_insert((0, own.rows[0])).0 += own.rows.len();
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_unstable_by_key(|group| Reverse(group.1));

        let rows = dataset.rows.len() as f64;
        let share = |size: f64| if size < 1.0 { size } else { size / rows };
        let (test, val) = (share(settings.test), share(settings.val));
        // As a user of DeepChem would type it: 0.7, and not 1 − 0.2 − 0.1.
        let train = ((1.0 - test - val) * 1e12).round() / 1e12;
        let (mut in_train, mut in_val, mut sets) = (0, 0, FxHashMap::default());
        for (key, (size, _)) in groups {
            let set = if (in_train + size) as f64 <= train * rows {
                in_train += size;
                Set::Train
            } else if val > 0.0 && (in_train + in_val + size) as f64 <= (train + val) * rows {
                in_val += size;
                Set::Val
            } else {
                Set::Test
            };
            sets.insert(key, set);
        }
        let sets = Vec::from_iter(scaffolds.keys.iter().map(|key| sets[key]));
        let is_filled = in_train > 0 && (in_val > 0 || val == 0.0) && sets.contains(&Set::Test);
        is_filled.then_some(Self { sets })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ScaffoldJob {
    smiles: Vec<String>,
}

impl Job for ScaffoldJob {
    type Output = Vec<Option<String>>;
    const KIND: JobKind = JobKind::Scaffolds;

    fn parts(&self) -> usize {
        smiles_parts::count(&self.smiles)
    }

    fn is_brief(&self) -> bool {
        smiles_parts::are_brief(&self.smiles)
    }

    fn run(&self, part: usize) -> Self::Output {
        let scaffolds =
            smiles_parts::skim(&self.smiles, part, |molecule| Ok(molecule.scaffold_key()));
        scaffolds.into_iter().map(|own| own.ok()).collect()
    }
}
