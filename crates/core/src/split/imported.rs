//! A split that a column or a file gives.

use super::{Set, Split, Splitter};
use crate::{Dataset, Error, Named, Result};

pub(super) const SPLITTER: Splitter = Splitter {
    name: "imported",
    label: "Imported split",
    groups: None,
    applies: |dataset, _| dataset.assignment.is_some(),
    constraint: "it is taken as it was given",
    is_rough: false,
    split: |from| Ok((Split::imported(from.dataset)?, Vec::new())),
};

impl Split {
    /// The split that the dataset was read under.
    pub fn imported(dataset: &Dataset) -> Result<Self> {
        let missing = || Error::Split("No split was imported.".into());
        let assignment = dataset.assignment.as_ref().ok_or_else(missing)?;
        let sets = dataset.all().map(|own| assignment.set(dataset.index(own)));
        let sets = Vec::from_iter(sets.flatten());
        match [Set::Train, Set::Test]
            .iter()
            .find(|set| !sets.contains(set))
        {
            None => Ok(Self { sets }),
            Some(set) => Err(Error::Split(format!(
                "The split in {} puts no molecule in {}.",
                assignment.origin,
                set.name()
            ))),
        }
    }
}
