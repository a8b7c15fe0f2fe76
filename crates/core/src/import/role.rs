//! What each of several files is, where nobody said.

use serde::{Deserialize, Serialize};

use crate::table::has_word;
use crate::{Doubt, Named, Set, Table};

/// What a file gives to a study.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// Molecules with their measured values.
    Data,
    /// The same, for one set of a split.
    Part(Set),
    /// Each row's set.
    Split,
    /// One or more models' predictions.
    Predictions,
}

impl Named for Role {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Data, "data", "Data"),
        (Self::Part(Set::Train), "train", "Training data"),
        (Self::Part(Set::Val), "val", "Validation data"),
        (Self::Part(Set::Test), "test", "Test data"),
        (Self::Split, "split", "Split"),
        (Self::Predictions, "predictions", "Predictions"),
    ];
}

impl Role {
    /// Whether a file in this role is the one that a study is named after.
    pub fn is_main(self) -> bool {
        matches!(self, Self::Data | Self::Part(Set::Train))
    }

    /// The role that a file's name gives away, where it cannot be the data.
    pub fn by_name(name: &str) -> Option<Self> {
        let words = ["pred", "preds", "predicted", "prediction", "predictions"];
        let is_json = name.to_lowercase().ends_with(".json");
        (is_json.then_some(Self::Split)).or(has_word(name, &words).then_some(Self::Predictions))
    }

    /// A role for each file, from its name, its table if it is one, and any role that it was given.
    pub fn assign(files: &[(&str, Option<&Table>, Option<Self>)]) -> Vec<Self> {
        let mut roles = Vec::from_iter(files.iter().map(|file| file.2.or(Self::by_name(file.0))));
        let table = |file: usize| {
            files[file]
                .1
                .filter(|own| own.structure_column(None).is_ok())
        };
        let part = |file: usize| {
            let is_named = |set: &Set| has_word(files[file].0, set.spellings());
            match Vec::from_iter(Set::ALL.into_iter().filter(is_named))[..] {
                [only] => table(file).map(|_| Self::Part(only)),
                _ => None,
            }
        };
        // The data turn into the training set once a test set joins them.
        let has_test = roles.contains(&Some(Self::Part(Set::Test)));
        let as_part = |file: usize| match roles[file] {
            Some(Self::Data) if has_test => Some(Self::Part(Set::Train)),
            Some(Self::Data) => part(file).or(roles[file]),
            role => role.or(part(file)),
        };
        let parts = Vec::from_iter((0..files.len()).map(as_part));
        let has = |set| parts.contains(&Some(Self::Part(set)));
        if has(Set::Train) && has(Set::Test) {
            roles = parts;
        }
        if !roles
            .iter()
            .any(|own| matches!(own, Some(Self::Data | Self::Part(_))))
        {
            let merit = |&file: &usize| {
                let is_measured = |own: &Table| own.candidates().iter().any(|c| c.doubt.is_none());
                let size =
                    table(file).map(|own| (is_measured(own), own.rows(), own.columns().len()));
                (roles[file].is_none(), size, usize::MAX - file)
            };
            let best = (0..files.len())
                .filter(|&file| files[file].2.is_none())
                .max_by_key(merit);
            best.into_iter()
                .for_each(|file| roles[file] = Some(Self::Data));
        }
        let by_content = |table: &Table| {
            let predicts = table
                .candidates()
                .iter()
                .any(|c| c.doubt == Some(Doubt::Prediction));
            match table.set_column().is_some() && !predicts {
                true => Self::Split,
                false => Self::Predictions,
            }
        };
        let role = |(role, file): (Option<Self>, &(_, Option<&Table>, _))| {
            role.or(file.1.map(by_content)).unwrap_or(Self::Split)
        };
        roles.into_iter().zip(files).map(role).collect()
    }
}
