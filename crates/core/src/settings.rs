//! What a user can set, grouped by the first stage that it changes.

use cliffscope_chem::FingerprintKind;
use serde::{Deserialize, Serialize};

use crate::{DecimalMark, Error, Filter, FoldSettings, Named, Result, SplitMethod, Transform};

/// Everything that, with a table, determines every result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Settings {
    pub structures: StructureSettings,
    pub labels: LabelSettings,
    pub cliffs: CliffSettings,
    pub split: SplitSettings,
    pub methods: MethodSettings,
    pub folds: FoldSettings,
    pub grouping: Grouping,
    /// Columns that the target is made of. Difficulty is then the largest of their ranks.
    pub components: Vec<String>,
    /// Columns that hold somebody's predictions; by default, those named so, unless files do.
    pub prediction_columns: Option<Vec<String>>,
}

/// How structures are read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StructureSettings {
    /// The column of SMILES; by default, the one that parses.
    pub column: Option<String>,
    /// The fingerprint that similarity is measured on.
    pub fingerprint: FingerprintKind,
    /// Whether each structure is replaced by its parent: its largest organic part, neutralised.
    pub strip_salts: bool,
}

/// How values are read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LabelSettings {
    /// The target's column; by default, the only one that can be it.
    pub column: Option<String>,
    /// By default, whichever the column's own numbers show.
    pub decimal_mark: Option<DecimalMark>,
    /// Applied to each row, before replicates merge.
    pub transform: Transform,
    /// What becomes of rows with the same structure.
    pub replicates: Replicates,
    /// A column that gives each row's set. Rows are then never merged.
    pub split_column: Option<String>,
    /// Of an imported split with folds or replicates, the one to test on; by default, the first.
    pub fold: Option<u64>,
    /// Conditions that a row must meet.
    pub filters: Vec<Filter>,
}

/// What becomes of rows with the same structure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Replicates {
    /// They are one molecule with their median, and a split keeps the forms of a parent together.
    #[default]
    Merge,
    /// Each row is a molecule, as in the paper.
    Keep,
}

impl Named for Replicates {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Merge, "merge", "Merge into their median"),
        (Self::Keep, "keep", "Keep each row"),
    ];
}

/// What counts as a cliff.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CliffSettings {
    /// τ: the least Tanimoto similarity of a similar pair.
    pub threshold: f64,
    /// The share of similar pairs, by score, that are cliffs.
    pub fraction: f64,
    /// A pair whose difference is not above this is never a cliff.
    pub min_difference: f64,
    /// The most edges that one molecule keeps.
    pub cap: u32,
}

impl Default for CliffSettings {
    fn default() -> Self {
        Self {
            threshold: 0.5,
            fraction: 0.1,
            min_difference: 0.0,
            cap: 50,
        }
    }
}

/// Which split is in use, and what only some methods take.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MethodSettings {
    /// By default the imported split, or CliffSplit where there is none.
    pub chosen: Option<SplitMethod>,
    /// How scaffolds are dealt out.
    pub scaffold_order: ScaffoldOrder,
    /// The least similarity of a cluster's members to its centre.
    pub cluster_threshold: f64,
    /// The column of dates or years; by default, the first.
    pub date_column: Option<String>,
    /// Whether every method is compared even on a large table, where that takes a while.
    pub compare_all: bool,
}

impl MethodSettings {
    /// The method in use, given whether a split was imported.
    pub fn in_use(&self, is_imported: bool) -> SplitMethod {
        let usual = if is_imported {
            SplitMethod::Imported
        } else {
            SplitMethod::Cliff
        };
        let is_there = |&own: &SplitMethod| is_imported || own != SplitMethod::Imported;
        self.chosen.filter(is_there).unwrap_or(usual)
    }
}

impl Default for MethodSettings {
    fn default() -> Self {
        Self {
            chosen: None,
            scaffold_order: ScaffoldOrder::default(),
            cluster_threshold: CliffSettings::default().threshold,
            date_column: None,
            compare_all: false,
        }
    }
}

/// How scaffolds are dealt out to the sets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScaffoldOrder {
    /// In a seeded order, with the forms of a parent together.
    #[default]
    Seeded,
    /// The largest to train first, exactly as DeepChem's `ScaffoldSplitter` does.
    DeepChem,
}

impl Named for ScaffoldOrder {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Seeded, "seeded", "Seeded"),
        (Self::DeepChem, "deepchem", "DeepChem’s"),
    ];
}

/// Sizes and seed of a split. A size below 1 is a share of the molecules; otherwise it is a count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SplitSettings {
    /// The size of the test set.
    pub test: f64,
    /// The size of the validation set.
    pub val: f64,
    /// A coverage for CliffSplit to aim at, in place of the most possible.
    pub exposure: Option<f64>,
    /// Breaks ties, and draws the fill and the validation set.
    pub seed: u64,
}

impl Default for SplitSettings {
    fn default() -> Self {
        Self {
            test: 0.1,
            val: 0.1,
            exposure: None,
            seed: 42,
        }
    }
}

/// How a molecule's severity is scored.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SeveritySettings {
    /// K: how many of the most similar neighbours count.
    pub neighbours: usize,
    /// M: how many of their largest terms are averaged.
    pub terms: usize,
    /// q: the quantile of the training set's Δ that is the unit.
    pub quantile: f64,
}

impl Default for SeveritySettings {
    fn default() -> Self {
        Self {
            neighbours: 32,
            terms: 4,
            quantile: 0.95,
        }
    }
}

/// How test molecules are put into Q0 to Q4.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    /// Quartiles of the largest similarity × difference to a training neighbour.
    #[default]
    Difficulty,
    /// The highest quartile among the cliff edges to training molecules.
    Edge,
}

impl Named for Grouping {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Difficulty, "difficulty", "Difficulty"),
        (Self::Edge, "edge", "Cliff edge"),
    ];
}

/// Refuses a setting unless `holds`, which `range` puts into words.
pub fn require(name: &str, value: f64, holds: bool, range: &str) -> Result<()> {
    if holds && value.is_finite() {
        return Ok(());
    }
    let (name, range) = (name.into(), range.into());
    Err(Error::Setting { name, value, range })
}
