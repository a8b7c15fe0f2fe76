//! Why a stage gives no result, in words for the user.

use serde::{Deserialize, Serialize};

use crate::table::Candidate;
use crate::text::{count, list};

/// The result of a stage.
pub type Result<T> = std::result::Result<T, Error>;

/// A refusal, with its cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum Error {
    #[error("The file is empty.")]
    Empty,
    #[error("This is not a text table, an SD file or an xlsx workbook. Save it as one of those.")]
    NotText,
    #[error("The file is damaged: {0}.")]
    Damaged(String),
    #[error("The archive holds several files: {names}. Unpack it, and give the one to read.")]
    SeveralFiles { names: String },
    #[error("{name}: {cause}")]
    InFile { name: String, cause: Box<Error> },
    #[error("The filter {filter} needs a number.")]
    Filter { filter: String },
    #[error("{0}")]
    Import(String),
    #[error("{0}")]
    Split(String),
    #[error(
        "{cause}, so {sets} sets cannot be filled. A split by clusters does not depend on scaffolds."
    )]
    TooFewScaffolds { cause: String, sets: String },
    #[error("The table has a header but no rows.")]
    NoRows,
    #[error("Row {row} opens a quotation mark that is never closed.")]
    OpenQuote { row: u32 },
    #[error(
        "Row {row} has more cells than the header, as most rows do. A decimal comma in a \
         comma-separated file needs quotation marks, and every column needs a name."
    )]
    Overfull { row: u32 },
    #[error("No column holds SMILES: no cell that was tried parses as a structure.")]
    NoStructures,
    #[error(
        "There is no column named “{name}”. The columns are {}.",
        list(columns)
    )]
    UnknownColumn { name: String, columns: Vec<String> },
    #[error("No column holds numbers, so there is no target.{}", example.as_deref().unwrap_or(""))]
    NoTarget { example: Option<String> },
    #[error("Which column is the target? It could be {}.", list(candidates))]
    WhichTarget { candidates: Vec<Candidate> },
    #[error(
        "Row {row}, column “{column}”: “{text}” could have a decimal mark or a thousands \
         separator. Say which mark is the decimal one."
    )]
    WhichDecimalMark {
        row: u32,
        column: String,
        text: String,
    },
    #[error("No row has both a structure and a value. Row {row}: {reason}.")]
    NoMolecules { row: u32, reason: String },
    #[error("{name} is {value}, but must be {range}.")]
    Setting {
        name: String,
        value: f64,
        range: String,
    },
    #[error(
        "{} for test and {} for validation leave no molecule to train on: there {} only {}.",
        count(*test), count(*val), if *molecules == 1 { "is" } else { "are" }, count(*molecules)
    )]
    Sizes {
        test: usize,
        val: usize,
        molecules: usize,
    },
    #[error("The table has more than {} {what}, which is the limit.", count(*limit))]
    TooLarge { what: String, limit: usize },
    #[error(
        "More than {} pairs have a similarity of {threshold} or more, which is the limit. {}",
        count(*limit),
        fitting.map_or("Too many fingerprints are identical: use counts, or merge replicates.".into(), |own| format!("A threshold of {own} would fit."))
    )]
    TooManyPairs {
        threshold: f64,
        limit: usize,
        fitting: Option<f64>,
    },
    #[error("Column “{name}” holds no numbers, so it is no component of the target.")]
    NoComponent { name: String },
    #[error("{0}")]
    Training(String),
    #[error("This is no model that cliffscope can read: {0}.")]
    BadModel(String),
    #[error("{0}")]
    Device(String),
    #[error("cliffscope failed, which is a bug: {0}")]
    Internal(String),
}

impl Error {
    pub(crate) fn too_large(what: &str, limit: usize) -> Self {
        let what = what.into();
        Self::TooLarge { what, limit }
    }

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// This error, under the name of the file that it is about.
    pub fn in_file(self, name: &str) -> Self {
        let (name, cause) = (name.into(), Box::new(self));
        Self::InFile { name, cause }
    }

    /// Wraps a failure that no input should be able to cause.
    pub fn internal(cause: impl ToString) -> Self {
        Self::Internal(cause.to_string())
    }
}
