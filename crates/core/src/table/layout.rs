//! Finding a table's separator, structure column and header, by what parses.

use std::collections::BTreeSet;

use cliffscope_chem::Molecule;

use super::{Records, csv_reader, is_number, spread};

/// In order of preference, where two serve equally.
const SEPARATORS: [u8; 5] = *b",\t;| ";
const FIRST_LINES: usize = 12;
const SAMPLED_LINES: usize = 32;
/// A header is not looked for below this many lines of titles.
const MAX_TITLES: usize = 200;

/// The separator and the column that give the most distinct structures in a sample of lines.
///
/// Counting distinct ones keeps a column of flags (`N`, `B`, `F`) or of solvents from winning.
pub(super) fn find_structures(text: &str) -> Option<(u8, usize)> {
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let sample: BTreeSet<usize> = (0..lines.len().min(FIRST_LINES))
        .chain(spread(lines.len(), SAMPLED_LINES))
        .collect();
    let mut best = None;
    for separator in SEPARATORS {
        let split = |&line: &usize| {
            csv_reader(lines[line], separator)
                .into_records()
                .next()?
                .ok()
        };
        let records: Vec<csv::StringRecord> = sample.iter().filter_map(split).collect();
        for column in 0..records
            .iter()
            .map(csv::StringRecord::len)
            .max()
            .unwrap_or(0)
        {
            let cells = || records.iter().filter_map(|record| record.get(column));
            let distinct: BTreeSet<&str> = cells().collect();
            let structures = distinct
                .into_iter()
                .filter(|cell| is_structure(cell))
                .count();
            let is_named = cells().take(FIRST_LINES).any(names_structures);
            let score = if is_named {
                2 * structures + 1
            } else {
                structures
            };
            // Prose has words that parse, such as "I", so a space must prove itself.
            let is_prose = separator == b' ' && 2 * structures < records.len();
            if !is_prose && score > best.map_or(0, |(score, _)| score) {
                best = Some((score, (separator, column)));
            }
        }
    }
    best.map(|(_, found)| found)
}

/// The header's record, if there is one, and the first record of data.
pub(super) fn find_header(records: &Records, column: usize) -> (Option<usize>, usize) {
    let limit = records.len().min(MAX_TITLES);
    let first_structure = (0..limit).find(|&record| is_structure(records.cell(record, column)));
    let above = 0..first_structure.unwrap_or(limit);
    let filled = |record| {
        records
            .cells(record)
            .filter(|cell| !cell.trim().is_empty())
            .count()
    };
    let has_number = |&record: &usize| records.cells(record).any(is_number);
    let is_wide = |&record: &usize| {
        let usual = first_structure.map_or(1, filled);
        2 * filled(record) >= usual && filled(record) >= usual.min(2)
    };

    let named = |&record: &usize| names_structures(records.cell(record, column));
    let header = (above
        .clone()
        .filter(named)
        .max_by_key(|&record| filled(record)))
    .or_else(|| {
        (above.clone().filter(is_wide))
            .filter(|record| !has_number(record) && !records.cell(*record, column).is_empty())
            .max_by_key(|&record| filled(record))
    });
    let first_row = match header {
        Some(header) => header + 1,
        None => (above.clone().filter(is_wide).find(has_number)).unwrap_or(above.end),
    };
    (header, first_row)
}

pub(super) fn column_names(
    records: &Records,
    header: Option<usize>,
    first_row: usize,
    structure_column: usize,
) -> Vec<String> {
    let width = |record| records.cells(record).count();
    let written: Vec<&str> = match header {
        Some(header) => records.cells(header).collect(),
        None => {
            let mut widths: Vec<usize> = (first_row..records.len()).map(width).collect();
            widths.sort_unstable();
            vec![""; widths[widths.len() / 2]]
        }
    };
    let mut names: Vec<String> = Vec::new();
    let mut taken = BTreeSet::new();
    for column in 0..written.len().max(structure_column + 1) {
        let words: Vec<&str> = written
            .get(column)
            .unwrap_or(&"")
            .split_whitespace()
            .collect();
        let mut name = match words.is_empty() {
            true => format!("column {}", column + 1),
            false => words.join(" "),
        };
        while !taken.insert(name.clone()) {
            name = format!("{name} (column {})", column + 1);
        }
        names.push(name);
    }
    names
}

fn is_structure(cell: &str) -> bool {
    Molecule::parse(cell).is_ok()
}

fn names_structures(cell: &str) -> bool {
    !cell.contains([',', ';', '\t', '|']) && cell.to_lowercase().contains("smiles")
}
