//! Keeping only some rows, and saying where a table pools what might be kept apart.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::target::is_missing;
use super::{DecimalMark, Table, read_numbers};
use crate::text::{count, list, quoted};
use crate::{Error, Named, Result};

/// How a cell must stand to a filter's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see the labels")]
pub enum Relation {
    Is,
    IsNot,
    AtLeast,
    AtMost,
    Above,
    Below,
}

impl Named for Relation {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Is, "=", "is"),
        (Self::IsNot, "!=", "is not"),
        (Self::AtLeast, ">=", "is at least"),
        (Self::AtMost, "<=", "is at most"),
        (Self::Above, ">", "is above"),
        (Self::Below, "<", "is below"),
    ];
}

/// A condition on a column. A row must meet every one, but of several `=` on one column, any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Filter {
    pub column: String,
    pub relation: Relation,
    pub value: String,
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let signs = Relation::OPTIONS.iter();
        let found =
            signs.filter_map(|&(relation, sign, _)| Some((text.find(sign)?, sign, relation)));
        let first = found.min_by_key(|own| (own.0, usize::MAX - own.1.len()));
        let (at, sign, relation) = first.ok_or("write COLUMN=VALUE, or use !=, <, <=, > or >=")?;
        Ok(Self {
            column: text[..at].trim().into(),
            relation,
            value: text[at + sign.len()..].trim().into(),
        })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [column, value] = [&self.column, &self.value].map(|own| quoted(own));
        write!(f, "{column} {} {value}", self.relation.label())
    }
}

impl Filter {
    /// Whether each row meets it.
    fn test(&self, table: &Table, column: usize, mark: Option<DecimalMark>) -> Result<Vec<bool>> {
        let holds: fn(&f64, &f64) -> bool = match self.relation {
            Relation::Is | Relation::IsNot => {
                let folded = |text: &str| match text.trim_matches('\'').parse::<f64>() {
                    _ if is_missing(text) => String::new(),
                    Ok(number) => number.to_string(),
                    Err(_) => text.trim_matches('\'').to_lowercase(),
                };
                let (value, wanted) = (folded(&self.value), self.relation == Relation::Is);
                let cells = table.column(column);
                return Ok(cells
                    .map(|cell| (folded(cell) == value) == wanted)
                    .collect());
            }
            Relation::AtLeast => f64::ge,
            Relation::AtMost => f64::le,
            Relation::Above => f64::gt,
            Relation::Below => f64::lt,
        };
        let limit = self.value.parse().map_err(|_| Error::Filter {
            filter: self.to_string(),
        })?;
        let numbers = read_numbers(table, column, mark)?.into_iter();
        Ok(numbers
            .map(|own| own.is_ok_and(|own| holds(&own, &limit)))
            .collect())
    }
}

/// For each row, why the filters take it out, if they do.
pub(crate) fn filter_rows(
    table: &Table,
    filters: &[Filter],
    mark: Option<DecimalMark>,
) -> Result<Vec<Option<String>>> {
    let mut tests = Vec::new();
    for filter in filters {
        let column = table.find_column(&filter.column)?;
        let is_choice = filter.relation == Relation::Is;
        tests.push((column, is_choice, filter.test(table, column, mark)?));
    }
    let reason = |index: usize| {
        let is_chosen = |column| (tests.iter()).any(|own| own.0 == column && own.1 && own.2[index]);
        let fails = |own: &&(usize, bool, Vec<bool>)| !(own.2[index] || own.1 && is_chosen(own.0));
        let column = tests.iter().find(fails)?.0;
        let cell = quoted(table.cell(index, column));
        Some(table.in_column(column, &format!("{cell} is filtered out")))
    };
    Ok((0..table.rows()).map(reason).collect())
}

/// Each distinct text with its count, the commonest first.
pub(super) fn tally<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = FxHashMap::default();
    cells.for_each(|cell| *counts.entry(cell).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by_key(|&(cell, count)| (usize::MAX - count, cell));
    counts
}

impl Table {
    /// The commonest cells of a column, to choose a filter's value from.
    pub fn levels(&self, column: usize) -> Vec<String> {
        const MOST: usize = 200;
        let counts = tally(self.sample(column).into_iter()).into_iter();
        counts.take(MOST).map(|own| own.0.into()).collect()
    }
}

/// Notes that name the assays, kinds of measurement and targets that the given rows pool.
pub(crate) fn pooling_notes(table: &Table, rows: &[usize]) -> Vec<String> {
    let kinds: [(&str, &[&str]); 3] = [
        (
            "assays",
            &[
                "assay chembl id",
                "assay id",
                "aid",
                "pubchem aid",
                "assay",
                "assay name",
            ],
        ),
        ("kinds of measurement", &["standard type"]),
        ("targets", &["target chembl id", "target name"]),
    ];
    let is_named = |column: usize, name: &str| {
        let letters = |text: &str| text.to_lowercase().replace([' ', '_', '-'], "");
        letters(&table.columns[column]) == letters(name)
    };
    let note = |(kind, names): (&str, &[&str])| {
        let find = |name: &&str| (0..table.columns.len()).find(|&column| is_named(column, name));
        let column = names.iter().find_map(find)?;
        let cells = rows.iter().map(|&index| table.cell(index, column));
        let counts = tally(cells.filter(|cell| !is_missing(cell)));
        let named = counts
            .iter()
            .map(|&(cell, rows)| format!("{cell} ({})", count(rows)));
        (counts.len() > 1).then(|| {
            format!(
                "Rows from {} {kind} are pooled, so a cliff may be a difference between them. In \
                 column {}: {}. A filter on that column keeps them apart.",
                count(counts.len()),
                quoted(&table.columns[column]),
                list(&Vec::from_iter(named)),
            )
        })
    };
    kinds.into_iter().filter_map(note).collect()
}
