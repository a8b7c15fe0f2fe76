//! Dates and years.

use chrono::{Datelike, NaiveDate};

use super::{Table, has_word};
use crate::text::quoted;
use crate::{Error, Result};

const DATE_WORDS: &[&str] = &["created", "date", "registered", "timestamp", "year"];
/// Formats that no date fits two of.
const PLAIN: [&str; 10] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d %B %Y",
    "%B %d, %Y",
    "%d%b%Y",
];
/// With the day first, and with the month first.
const DOUBTFUL: [[&str; 3]; 2] = [
    ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"],
    ["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"],
];

/// A time of day after the date is passed over.
fn parse(cell: &str, formats: &[&str]) -> Option<NaiveDate> {
    formats.iter().find_map(|format| {
        let (date, rest) = NaiveDate::parse_and_remainder(cell, format).ok()?;
        let is_whole = rest.is_empty() || rest.starts_with([' ', 'T']);
        (is_whole && (1600..2200).contains(&date.year())).then_some(date)
    })
}

/// A year or a month alone counts as its first day.
fn plain(cell: &str) -> Option<NaiveDate> {
    let start = cell.strip_suffix(".0").unwrap_or(cell);
    let filled = ["-01-01", "-01"].map(|rest| format!("{start}{rest}"));
    (filled.iter().find_map(|own| parse(own, &PLAIN[..1]))).or_else(|| parse(cell, &PLAIN))
}

/// Each row's date, where it has one. The column's other cells say how `01/02/2024` is meant.
pub(crate) fn read_dates(table: &Table, column: usize) -> Result<Vec<Option<NaiveDate>>> {
    let both = |cell| match plain(cell) {
        None => DOUBTFUL.map(|formats| parse(cell, &formats)),
        date => [date; 2],
    };
    let readings = Vec::from_iter(table.column(column).map(both));
    let shows = [0, 1].map(|way| {
        readings
            .iter()
            .any(|own| own[way].is_some() && own[1 - way].is_none())
    });
    let doubtful = readings
        .iter()
        .position(|own| matches!(own, [Some(a), Some(b)] if a != b));
    match doubtful {
        Some(index) if shows[0] == shows[1] => Err(Error::Split(format!(
            "Row {}, {}. Write the dates as 2024-01-31.",
            table.row_number(index),
            table.in_column(
                column,
                &format!(
                    "{} could have the day or the month first",
                    quoted(table.cell(index, column))
                )
            ),
        ))),
        _ => {
            let way = usize::from(shows[1]);
            Ok(Vec::from_iter(
                readings.iter().map(|own| own[way].or(own[1 - way])),
            ))
        }
    }
}

impl Table {
    /// The columns that hold dates or years, those named so first. Bare numbers need such a name.
    pub fn date_columns(&self) -> Vec<usize> {
        let is_named = |column: usize| has_word(&self.columns[column], DATE_WORDS);
        let holds_dates = |&column: &usize| {
            let cells =
                Vec::from_iter(self.column(column).filter(|cell| !cell.is_empty()).take(50));
            let is_date = |cell: &&&str| {
                (is_named(column) || !super::is_number(cell))
                    && plain(cell)
                        .or_else(|| parse(cell, &DOUBTFUL.concat()))
                        .is_some()
            };
            2 * cells.iter().filter(is_date).count() > cells.len()
        };
        let mut columns = Vec::from_iter((0..self.columns.len()).filter(holds_dates));
        columns.sort_by_key(|&column| !is_named(column));
        columns
    }
}
