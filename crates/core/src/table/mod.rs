//! A table as people save it: text with any usual separator, an SD file or a workbook.

mod companion;
mod date;
mod filter;
mod formats;
mod layout;
mod number;
mod records;
mod sdf;
mod stack;
mod target;
mod unit;

use cliffscope_chem::Conformer;
use rustc_hash::FxHashMap;

use crate::text::{counted, quoted};
use crate::{Error, Result, Runner};
use records::{Records, csv_reader};

pub(crate) use date::read_dates;
pub use filter::{Filter, Relation};
pub(crate) use filter::{filter_rows, pooling_notes};
pub(crate) use formats::decode;
pub use number::DecimalMark;
pub(crate) use number::{Numbers, is_number, read_numbers};
pub(crate) use sdf::SdfJob;
pub(crate) use target::has_word;
pub use target::{Candidate, Doubt};

/// The largest file that is read.
pub const MAX_BYTES: usize = 500_000_000;
/// The most rows that a table may have.
pub const MAX_ROWS: usize = 2_000_000;

/// Rows of text under named columns.
///
/// Rows are indexed as Chemprop counts them: from zero, after the header, without blank lines.
pub struct Table {
    columns: Vec<String>,
    records: Records,
    /// How many records stand before the first row.
    first_row: usize,
    separator: u8,
    structure_column: Option<usize>,
    notes: Vec<String>,
    /// The record in which PubChem gives each column's unit.
    unit_record: Option<usize>,
    /// These two are by row: the 3D coordinates of an SD file, and why a record is unreadable.
    conformers: FxHashMap<usize, Conformer>,
    faults: FxHashMap<usize, String>,
    /// The column that names each row's file, where there were several.
    file_column: Option<usize>,
}

impl Table {
    /// Reads a file's bytes. Text is UTF-8, or UTF-16 with a byte-order mark.
    pub async fn read(bytes: &[u8], runner: &impl Runner) -> Result<Self> {
        let (text, note) = formats::text(bytes, runner).await?;
        runner.pause().await;
        let mut table = match sdf::is_sdf(&text) {
            true => sdf::read(&text, runner).await?,
            false => Self::from_text(&text, runner).await?,
        };
        table.notes.extend(note);
        Ok(table)
    }

    fn new(
        columns: Vec<String>,
        records: Records,
        first_row: usize,
        structure_column: Option<usize>,
    ) -> Self {
        Self {
            columns,
            records,
            first_row,
            separator: b',',
            structure_column,
            notes: Vec::new(),
            unit_record: None,
            conformers: FxHashMap::default(),
            faults: FxHashMap::default(),
            file_column: None,
        }
    }

    async fn from_text(text: &str, runner: &impl Runner) -> Result<Self> {
        let found = layout::find_structures(text);
        let separator = found.map_or_else(|| layout::find_separator(text), |found| found.0);
        let column = found.map(|found| found.1);
        let records = match separator {
            b' ' => Records::read(&layout::words_as_cells(text), b'\t', runner).await?,
            _ => Records::read(text, separator, runner).await?,
        };
        let (header, below) = layout::find_header(&records, column);
        let is_tagged = |&record: &usize| layout::pubchem_tag(&records, record).is_some();
        let first_row = below + (below..records.len()).take_while(is_tagged).count();
        if first_row >= records.len() {
            return Err(column.map_or(Error::NoStructures, |_| Error::NoRows));
        }
        let is_units = |&record: &usize| layout::pubchem_tag(&records, record) == Some("UNIT");
        let unit_record = (below..first_row).find(is_units);
        let columns = layout::column_names(&records, header, first_row, column.unwrap_or(0));
        let mut table = Self::new(columns, records, first_row, column);
        (table.separator, table.unit_record) = (separator, unit_record);
        if let titles @ 1.. = below - usize::from(header.is_some()) {
            let lines = counted(titles, "line");
            (table.notes).push(format!("Passed over {lines} above the table."));
        }
        if header.is_none() {
            (table.notes).push("The table has no header, so its columns are numbered.".into());
        }
        // The few rows that fit would be a biased sample, such as the whole numbers.
        let mut overfull = (0..table.rows()).filter(|&row| table.width(row) > table.columns.len());
        match overfull.next() {
            Some(first) if 2 * (1 + overfull.count()) > table.rows() => {
                let row = table.row_number(first);
                Err(column.map_or(Error::NoStructures, |_| Error::Overfull { row }))
            }
            _ => Ok(table),
        }
    }

    /// Refuses a file past [`MAX_BYTES`], so that callers need not load it first.
    pub fn check_size(bytes: u64) -> Result<()> {
        match bytes > MAX_BYTES as u64 {
            true => Err(Error::too_large("bytes", MAX_BYTES)),
            false => Ok(()),
        }
    }

    /// The columns' names, made unique.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The number of data rows.
    pub fn rows(&self) -> usize {
        self.records.len() - self.first_row
    }

    /// A cell without the spaces around it; empty past the end of its row.
    pub fn cell(&self, index: usize, column: usize) -> &str {
        self.records.cell(self.first_row + index, column)
    }

    /// A row's cells as they were written.
    pub fn cells(&self, index: usize) -> impl Iterator<Item = &str> {
        self.records.cells(self.first_row + index)
    }

    /// How many cells a row has, up to its last that is not empty.
    pub(crate) fn width(&self, index: usize) -> usize {
        let cells = self.cells(index).zip(1..);
        let filled = cells.filter(|(cell, _)| !cell.trim().is_empty());
        filled.last().map_or(0, |(_, width)| width)
    }

    /// Refuses a row that is empty or unreadable, or has cells past the header: it has then
    /// shifted, and its columns hold other things than they say.
    pub fn check_shape(&self, index: usize) -> std::result::Result<(), String> {
        if let Some(fault) = self.faults.get(&index) {
            return Err(fault.clone());
        }
        match self.width(index) {
            0 => Err("the row is empty".into()),
            cells if cells > self.columns.len() => Err(format!(
                "it has {cells} cells, but the table has {}; a separator inside a cell needs \
                 quotation marks",
                counted(self.columns.len(), "column")
            )),
            _ => Ok(()),
        }
    }

    /// The number that a spreadsheet shows beside a row.
    pub fn row_number(&self, index: usize) -> u32 {
        self.records.row_numbers[self.first_row + index]
    }

    /// The column with this name; letter case counts only where it must.
    pub fn find_column(&self, name: &str) -> Result<usize> {
        let name = name.trim();
        let folded = |column: &String| column.to_lowercase() == name.to_lowercase();
        (self.columns.iter().position(|column| column == name))
            .or_else(|| self.columns.iter().position(folded))
            .ok_or_else(|| Error::UnknownColumn {
                name: name.into(),
                columns: self.columns.iter().map(|c| quoted(c)).collect(),
            })
    }

    /// The named column, or else the one whose cells parse as structures.
    pub fn structure_column(&self, name: Option<&str>) -> Result<usize> {
        let found = || self.structure_column.ok_or(Error::NoStructures);
        name.map_or_else(found, |name| self.find_column(name))
    }

    /// A row's 3D coordinates, where an SD file gave them.
    pub fn conformer(&self, index: usize) -> Option<&Conformer> {
        self.conformers.get(&index)
    }

    /// A fault of a row, after its file's name where the table was made of several.
    pub(crate) fn in_file(&self, index: usize, fault: String) -> String {
        match self.file_column {
            Some(column) => format!("in {}, {fault}", quoted(self.cell(index, column))),
            None => fault,
        }
    }

    /// A fault of a cell, after its column's name.
    pub fn in_column(&self, column: usize, fault: &str) -> String {
        format!("in column {}, {fault}", quoted(&self.columns[column]))
    }

    /// A column's cells, from the first row to the last.
    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.rows()).map(move |index| self.cell(index, column))
    }

    /// What was assumed about the file's layout, where it is not plain.
    pub fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}

/// At most `limit` evenly spaced positions below `len`.
fn spread(len: usize, limit: usize) -> impl Iterator<Item = usize> + Clone {
    (0..len).step_by(len.div_ceil(limit).max(1))
}
