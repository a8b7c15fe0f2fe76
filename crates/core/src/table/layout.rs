//! Finding a table's separator, structure column and header, by what parses.

use std::collections::BTreeSet;
use std::io::SeekFrom;

use cliffscope_chem::Molecule;

use super::number::is_value;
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
        // Each line is read alone, so that an open quote swallows no other. Building a reader takes
        // longer than all else here, so one serves them all.
        let mut reader = csv_reader(String::new(), separator);
        let split = |&line: &usize| {
            *reader.get_mut().get_mut() = match separator {
                b' ' => Vec::from_iter(lines[line].split_whitespace()).join(" "),
                _ => lines[line].into(),
            };
            reader
                .seek_raw(SeekFrom::Start(0), csv::Position::new())
                .ok()?;
            reader.records().next()?.ok()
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
            let distinct_cells = distinct.len();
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
            // Among many ids one may parse, such as CO.
            let is_chance = !is_named && 10 * structures < distinct_cells;
            if !is_prose && !is_chance && score > best.map_or(0, |(score, _)| score) {
                best = Some((score, (separator, column)));
            }
        }
    }
    best.map(|(_, found)| found)
}

/// Whether tab-separated text has a column of structures, and not just a word that parses.
pub(super) fn holds_structures(text: &str) -> bool {
    let Some((separator, column)) = find_structures(text) else {
        return false;
    };
    let rows = csv_reader(text, separator).into_records().flatten();
    let found = Vec::from_iter(
        (rows.take(MAX_TITLES)).map(|row| row.get(column).is_some_and(is_structure)),
    );
    4 * found.iter().filter(|&&found| found).count() > found.len()
}

/// For a table without structures: the separator that the most lines have.
pub(super) fn find_separator(text: &str) -> u8 {
    let lines = |&separator: &u8| {
        let lines = text.lines().take(MAX_TITLES);
        lines
            .filter(|line| line.contains(separator as char))
            .count()
    };
    // The last of equals wins: a comma or a space may be part of a cell.
    let separators = b" ,|;\t".iter().copied();
    separators.max_by_key(lines).unwrap_or(b',')
}

/// Lines of words as tab-separated cells. In a `.smi` file, the name after the structure may have
/// any number of words, and only the numbers after it are further cells.
pub(super) fn words_as_cells(text: &str) -> String {
    let words = |line| Vec::from_iter(str::split_whitespace(line));
    let lines = Vec::from_iter(text.lines().map(words));
    let rows = || {
        let sample = spread(lines.len(), MAX_TITLES).map(|line| &lines[line]);
        sample.filter(|words| words.first().is_some_and(|first| is_structure(first)))
    };
    let at_end = |words: &Vec<&str>| words.iter().rev().take_while(|w| is_value(w)).count();
    let numbers = crate::stats::median(rows().map(|words| at_end(words) as f64));
    let numbers = numbers.unwrap_or(0.0) as usize;
    let widths = rows()
        .filter(|words| at_end(words) >= numbers)
        .map(Vec::len);
    let has_names = BTreeSet::from_iter(widths).len() > 1;
    let line = |words: &Vec<&str>| match words.len().saturating_sub(numbers) {
        end @ 3.. if has_names => {
            let name = words[1..end].join(" ");
            [&[words[0], &name], &words[end..]].concat().join("\t")
        }
        _ => words.join("\t"),
    };
    Vec::from_iter(lines.iter().map(line)).join("\n")
}

/// What one of the further header rows of a PubChem export gives, such as `UNIT`.
pub(super) fn pubchem_tag(records: &Records, record: usize) -> Option<&str> {
    records.cell(record, 0).strip_prefix("RESULT_")
}

/// The header's record, if there is one, and the record below it.
pub(super) fn find_header(records: &Records, column: Option<usize>) -> (Option<usize>, usize) {
    let limit = records.len().min(MAX_TITLES);
    let filled = |record| {
        records
            .cells(record)
            .filter(|cell| !cell.trim().is_empty())
            .count()
    };
    let Some(column) = column else {
        let header = (0..limit).find(|&record| filled(record) > 1).unwrap_or(0);
        let is_data = records.cells(header).skip(1).all(is_number) && filled(header) > 1;
        return ((!is_data).then_some(header), header + usize::from(!is_data));
    };
    let first_structure = (0..limit).find(|&record| is_structure(records.cell(record, column)));
    let above = 0..first_structure.unwrap_or(limit);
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
    let mut written: Vec<&str> = match header {
        Some(header) => records.cells(header).collect(),
        None => {
            let mut widths: Vec<usize> = (first_row..records.len()).map(width).collect();
            widths.sort_unstable();
            vec![""; widths[widths.len() / 2]]
        }
    };
    written.resize(written.len().max(structure_column + 1), "");
    unique_names(&written)
}

pub(super) fn unique_names(written: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let mut taken = BTreeSet::new();
    for (column, name) in written.iter().enumerate() {
        let words: Vec<&str> = name.split_whitespace().collect();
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
    Molecule::skim(cell).is_ok()
}

fn names_structures(cell: &str) -> bool {
    !cell.contains([',', ';', '\t', '|']) && cell.to_lowercase().contains("smiles")
}
