//! Splits by Butina's clusters.

use super::{GroupKind, Groups, Sizes, Split, Splitter};
use crate::text::{count, counted};
use crate::{Dataset, Error, Result, SimilarPairs, SplitSettings};

pub(super) const SPLITTER: Splitter = Splitter {
    name: "cluster",
    label: "Cluster split",
    groups: Some(GroupKind::Clusters),
    applies: |_, _| true,
    constraint: "a cluster is never divided",
    is_rough: true,
    split: |from| {
        let split = Split::by_cluster(from.dataset, from.groups, &from.settings.split)?;
        Ok((split, Vec::new()))
    },
};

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
}
