//! The ways to choose a test set. Each has a file of its own, and a line here.

use serde::{Deserialize, Serialize};

use super::{Groups, Optimum, Split, SplitSummary};
use crate::{CliffGraph, Dataset, Named, Result, Settings};

crate::choices! {
    /// How a test set is chosen.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum SplitMethod: Splitter {
        Cliff = super::cliff::SPLITTER,
        Random = super::random::SPLITTER,
        Scaffold = super::scaffold::SPLITTER,
        Cluster = super::cluster::SPLITTER,
        Time = super::time::SPLITTER,
        Imported = super::imported::SPLITTER,
    }
}

/// What there is to know of a [`SplitMethod`].
pub struct Splitter {
    pub(super) name: &'static str,
    pub(super) label: &'static str,
    /// The groups that it deals out, which take a while to find.
    pub groups: Option<GroupKind>,
    /// Whether a table has what it takes.
    pub applies: fn(&Dataset, &Settings) -> bool,
    /// Why a set may not have the size that was asked for.
    pub(super) constraint: &'static str,
    /// Whether it meets those sizes only roughly even on a large table.
    pub(super) is_rough: bool,
    pub(super) split: fn(&Materials) -> Result<Noted>,
}

/// A split, with any notes on it.
type Noted = (Split, Vec<String>);

/// What molecules are grouped by.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "see `Groups`")]
pub enum GroupKind {
    Scaffolds,
    Clusters,
}

/// All that a split is made from.
#[allow(missing_docs, reason = "see each field's type")]
pub struct Materials<'a> {
    pub dataset: &'a Dataset,
    pub graph: &'a CliffGraph,
    pub optimum: &'a Optimum,
    /// Those that [`Splitter::groups`] names, or none.
    pub groups: &'a Groups,
    pub settings: &'a Settings,
}

impl SplitMethod {
    /// Its split, and that in figures.
    pub fn split(self, from: &Materials) -> Result<(Split, SplitSummary)> {
        let (split, notes) = (self.about().split)(from)?;
        let mut summary = split.summary(self, from.dataset, from.graph, from.optimum);
        summary.notes.extend(notes);
        Ok((split, summary))
    }

    /// Its label, as it stands within a sentence.
    pub fn phrase(self) -> String {
        match self {
            Self::Cliff => self.label().into(),
            _ => format!("the {}", self.label().to_lowercase()),
        }
    }

    /// The method that it is held against.
    pub fn control(self) -> Self {
        if self == Self::Random {
            Self::Cliff
        } else {
            Self::Random
        }
    }
}
