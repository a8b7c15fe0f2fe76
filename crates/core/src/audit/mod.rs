//! What a reviewer should know about a split and the predictions on it, in plain sentences.

mod fairness;
mod leaks;
mod models;
mod rows;

use serde::{Deserialize, Serialize};

use crate::measures::Leakage;
use crate::text::{count, percent};
use crate::{
    CliffGraph, Dataset, Groups, Imports, Metrics, Named, Predictions, Split, SplitDiagnostics,
    SplitSummary, TestMolecule, TestSet,
};

/// How much a finding should weigh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gravity {
    /// The reported errors cannot be taken as they stand.
    Grave,
    /// It limits what they show.
    Caution,
    /// It helps to read them.
    Note,
    /// A check that found nothing.
    Passed,
}

impl Named for Gravity {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Grave, "grave", "Grave"),
        (Self::Caution, "caution", "Caution"),
        (Self::Note, "note", "Note"),
        (Self::Passed, "passed", "Passed"),
    ];
}

impl Gravity {
    fn either(is_serious: bool, serious: Self, otherwise: Self) -> Self {
        if is_serious { serious } else { otherwise }
    }
}

/// The outcome of one check.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// Names the check, for scripts.
    pub check: &'static str,
    /// How much it should weigh.
    pub gravity: Gravity,
    /// What was found.
    pub sentence: String,
    /// What it rests on, the most telling first.
    pub evidence: Vec<Evidence>,
}

/// A molecule, a pair or a row, with what there is to say about it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evidence {
    /// None, one or two. Of a pair across the split, the test molecule is first.
    pub molecules: Vec<u32>,
    /// Each with its label.
    pub facts: Vec<(&'static str, Fact)>,
    /// Q0 to Q4.
    pub group: Option<u8>,
}

/// A figure or a remark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Fact {
    Count(usize),
    Number(f64),
    Text(String),
}

impl std::fmt::Display for Fact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Count(own) => f.write_str(&count(*own)),
            Self::Number(own) => f.write_str(&crate::text::number(*own)),
            Self::Text(own) => f.write_str(own),
        }
    }
}

impl Evidence {
    /// These molecules, with these facts.
    pub fn new<const N: usize>(molecules: &[u32], facts: [(&'static str, Fact); N]) -> Self {
        Self {
            molecules: molecules.into(),
            facts: facts.into(),
            group: None,
        }
    }

    /// Two molecules with their difference, and their similarity where it is known.
    pub fn pair(dataset: &Dataset, [a, b]: [u32; 2], similarity: Option<f64>) -> Self {
        let mut own = Self::new(
            &[a, b],
            [("Difference", Fact::Number(dataset.difference(a, b)))],
        );
        (own.facts).extend(similarity.map(|own| ("Similarity", Fact::Number(own))));
        own
    }

    /// A cliff.
    pub fn edge(dataset: &Dataset, edge: &crate::Edge) -> Self {
        Self {
            group: Some(edge.quartile),
            ..Self::pair(dataset, [edge.a, edge.b], Some(edge.similarity))
        }
    }

    /// A row that was not used.
    pub fn row(skipped: &crate::Skipped) -> Self {
        let (row, reason) = (skipped.row.to_string(), skipped.reason.clone());
        Self::new(
            &[],
            [("Row", Fact::Text(row)), ("Reason", Fact::Text(reason))],
        )
    }

    /// One of [`Dataset::replicate_groups`].
    pub fn replicates(dataset: &Dataset, group: &[(usize, f64)]) -> Self {
        let [rows, values] = dataset.describe_replicates(group).map(Fact::Text);
        let molecule = dataset.rows[group[0].0].map(|row| row.0);
        Self::new(molecule.as_slice(), [("Rows", rows), ("Values", values)])
    }

    /// A test molecule with its prediction, beside its nearest training molecule.
    pub fn error(own: &TestMolecule, predicted: f64) -> Self {
        let nearest = own.nearest.unwrap_or_default();
        let facts = [
            ("Predicted", predicted),
            ("Error", (predicted - own.measured).abs()),
            ("Similarity", nearest.similarity()),
        ];
        let facts = facts.map(|(label, own)| (label, Fact::Number(own)));
        Self {
            group: Some(own.group),
            ..Self::new(&[own.molecule, nearest.molecule], facts)
        }
    }
}

/// A model on the audited test set.
#[allow(missing_docs, reason = "the names say it")]
pub struct Contender<'a> {
    pub name: &'a str,
    pub runs: &'a [Predictions],
    pub metrics: &'a Metrics,
}

/// A split, and all that has been worked out about it.
#[allow(missing_docs, reason = "see each field's type")]
pub struct Audited<'a> {
    pub dataset: &'a Dataset,
    pub graph: &'a CliffGraph,
    pub scaffolds: &'a Groups,
    pub split: &'a Split,
    pub summary: &'a SplitSummary,
    pub diagnostics: &'a SplitDiagnostics,
    pub leakage: Leakage,
    pub test: &'a TestSet,
    pub imports: &'a Imports,
    /// The imported models, and the plain ones that they are held against: `knn` first.
    pub models: Vec<Contender<'a>>,
    pub references: Vec<Contender<'a>>,
}

impl Audited<'_> {
    /// Every check's finding, the gravest first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut all = [self.leaks(), self.standings(), self.rows(), self.fairness()].concat();
        all.sort_by_key(|own| own.gravity);
        all
    }

    /// As in `12 of 400 test molecules (3.0%)`.
    fn of_test(&self, some: usize) -> String {
        let all = crate::text::counted(self.test.molecules.len(), "test molecule");
        format!("{} of {all} ({})", count(some), percent(self.share(some)))
    }

    fn share(&self, some: usize) -> f64 {
        some as f64 / self.test.molecules.len() as f64
    }

    fn beside_nearest(&self, own: &TestMolecule) -> Option<Evidence> {
        let ends = [own.molecule, own.nearest?.molecule];
        Some(Evidence::pair(
            self.dataset,
            ends,
            Some(own.nearest?.similarity()),
        ))
    }

    /// The test molecules, from the one most like a training molecule to the least.
    fn by_similarity(&self) -> Vec<&TestMolecule> {
        let mut all = Vec::from_iter(&self.test.molecules);
        let similarity = |own: &TestMolecule| own.nearest.map_or(0.0, |n| n.similarity());
        all.sort_by(|a, b| similarity(b).total_cmp(&similarity(a)));
        all
    }
}

/// The verb for one, or for any other number.
fn verb(count: usize, [one, many]: [&'static str; 2]) -> &'static str {
    if count == 1 { one } else { many }
}

const IS: [&str; 2] = ["is", "are"];
const HAS: [&str; 2] = ["has", "have"];
