//! A study's files, read and sorted by what they give.

use std::sync::Arc;

use cliffscope_core::{Candidate, Error, Named, Result, Role, Runner, SplitFile, Table};
use serde::{Deserialize, Serialize};

use crate::stored;

/// A file as it was given.
pub struct File {
    /// Without its folder.
    pub name: String,
    /// By default, the one that its name and content suggest.
    pub role: Option<Role>,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// What the files hold.
pub struct Sources {
    /// The data: one file, or the parts of a split one after another.
    pub table: Arc<Table>,
    /// Each file's name, role and SHA-256 checksum.
    pub files: Vec<(String, Role, String)>,
    pub(crate) split: Option<(String, SplitFile)>,
    pub(crate) predictions: Vec<(String, Arc<Table>)>,
}

/// What there is to choose from, before anything is chosen.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Columns {
    /// Each file's role and checksum, in the order in which they were given.
    pub files: Vec<(Role, String)>,
    /// Every column of the data.
    pub names: Vec<String>,
    /// Each column's commonest cells.
    pub levels: Vec<Vec<String>>,
    /// The column that parses as structures.
    pub structures: Option<String>,
    /// The columns of numbers.
    pub candidates: Vec<Candidate>,
    /// The column that looks like a split.
    pub sets: Option<String>,
    /// The columns of dates or years.
    pub dates: Vec<String>,
}

impl Sources {
    pub(crate) async fn read(files: &[File], runner: &impl Runner) -> Result<Self> {
        let mut contents = Vec::new();
        for file in files {
            let content = match SplitFile::json(&file.bytes) {
                Some(json) => json,
                None => {
                    (Table::read(&file.bytes, runner).await).map(|own| SplitFile::Table(own.into()))
                }
            };
            let named = |error: Error| {
                if files.len() > 1 {
                    error.in_file(&file.name)
                } else {
                    error
                }
            };
            contents.push(content.map_err(named)?);
        }
        let tables = Vec::from_iter(contents.iter().map(|content| match content {
            SplitFile::Table(table) => Some(Arc::clone(table)),
            SplitFile::Indices(_) => None,
        }));
        let described = files
            .iter()
            .zip(&tables)
            .map(|(file, table)| (&*file.name, table.as_deref(), file.role));
        let roles = Role::assign(&Vec::from_iter(described));

        let (mut data, mut parts, mut splits, mut predictions) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for ((file, role), (content, table)) in files
            .iter()
            .zip(&roles)
            .zip(contents.into_iter().zip(&tables))
        {
            match (*role, table) {
                (Role::Split, _) => splits.push((file.name.clone(), content)),
                (Role::Data, Some(table)) => data.push(table),
                (Role::Part(set), Some(table)) => parts.push((&*file.name, set, &**table)),
                (Role::Predictions, Some(table)) => {
                    predictions.push((file.name.clone(), Arc::clone(table)))
                }
                (_, None) => {
                    let cause =
                        "This is JSON, which can hold a split but no molecules or predictions.";
                    return Err(Error::Import(cause.into()).in_file(&file.name));
                }
            }
        }
        parts.sort_by_key(|part| part.1);
        let table = match (&data[..], &parts[..], splits.len()) {
            ([only], [], 0 | 1) => Arc::clone(only),
            ([], [_, ..], 0) => Table::stack(&parts)?.into(),
            _ => {
                let given = files.iter().zip(&roles).map(|(file, role)| {
                    format!("{} as {}", file.name, role.label().to_lowercase())
                });
                return Err(Error::Import(format!(
                    "A study takes one data file with at most one split, or else training and test \
                     data. It was given {}.",
                    cliffscope_core::text::list(&Vec::from_iter(given))
                )));
            }
        };
        let mut described = Vec::new();
        for (file, role) in files.iter().zip(roles) {
            let checksum = stored::long_checksum(&file.bytes, runner).await;
            described.push((file.name.clone(), role, checksum));
        }
        Ok(Self {
            table,
            files: described,
            split: splits.pop(),
            predictions,
        })
    }

    /// The column that says which set's file a row is from, where the data came in parts.
    pub(crate) fn parts_column(&self) -> Option<&String> {
        let has_parts = self
            .files
            .iter()
            .any(|file| matches!(file.1, Role::Part(_)));
        self.table.columns().last().filter(|_| has_parts)
    }

    /// What there is to choose from.
    pub fn columns(&self) -> Columns {
        let table = &self.table;
        let name = |column: usize| table.columns()[column].clone();
        Columns {
            files: self
                .files
                .iter()
                .map(|file| (file.1, file.2.clone()))
                .collect(),
            names: table.columns().to_vec(),
            levels: (0..table.columns().len())
                .map(|column| table.levels(column))
                .collect(),
            structures: table.structure_column(None).ok().map(name),
            candidates: table.candidates(),
            sets: table.set_column().map(name),
            dates: table.date_columns().into_iter().map(name).collect(),
        }
    }
}
