//! A text table as people save it: any usual separator, with or without a title or a header.

mod layout;
mod number;
mod target;

use crate::{Error, Result};

pub use number::DecimalMark;
pub(crate) use number::{is_number, read_numbers};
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
    has_header: bool,
    separator: u8,
    structure_column: usize,
}

impl Table {
    /// Reads a file's bytes: UTF-8, or UTF-16 with a byte-order mark.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::check_size(bytes.len() as u64)?;
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if text.trim().is_empty() {
            return Err(Error::Empty);
        }
        // Workbooks and archives are full of NULs; a text table has at most a stray one.
        if text.bytes().take(4096).filter(|&byte| byte == 0).count() > 1 {
            return Err(Error::NotText);
        }
        let (separator, structure_column) =
            layout::find_structures(&text).ok_or(Error::NoStructures)?;
        let records = Records::read(&text, separator)?;
        let (header, first_row) = layout::find_header(&records, structure_column);
        if first_row >= records.len() {
            return Err(Error::NoRows);
        }
        let table = Self {
            columns: layout::column_names(&records, header, first_row, structure_column),
            records,
            first_row,
            has_header: header.is_some(),
            separator,
            structure_column,
        };
        // The few rows that fit would be a biased sample, such as the whole numbers.
        let mut overfull = (0..table.rows()).filter(|&row| table.width(row) > table.columns.len());
        match overfull.next() {
            Some(first) if 2 * (1 + overfull.count()) > table.rows() => {
                let row = table.row_number(first);
                Err(Error::Overfull { row })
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

    /// Refuses a row that is empty, or has cells past the header: it has then shifted, and its
    /// columns hold other things than they say.
    pub fn check_shape(&self, index: usize) -> std::result::Result<(), String> {
        match self.width(index) {
            0 => Err("the row is empty".into()),
            cells if cells > self.columns.len() => Err(format!(
                "it has {cells} cells, but the table has {}; a separator inside a cell needs \
                 quotation marks",
                crate::text::counted(self.columns.len(), "column")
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
                columns: self
                    .columns
                    .iter()
                    .map(|c| crate::text::quoted(c))
                    .collect(),
            })
    }

    /// The named column, or else the one whose cells parse as structures.
    pub fn structure_column(&self, name: Option<&str>) -> Result<usize> {
        name.map_or(Ok(self.structure_column), |name| self.find_column(name))
    }

    /// What was assumed about the file's layout, where it is not plain.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let titles = self.first_row - usize::from(self.has_header);
        if titles > 0 {
            let lines = crate::text::counted(titles, "line");
            notes.push(format!("Passed over {lines} above the table."));
        }
        if !self.has_header {
            notes.push("The table has no header, so its columns are numbered.".into());
        }
        notes
    }
}

/// Every line of a file that is not blank, cut into cells.
struct Records {
    text: String,
    /// Cell `c` is `text[cell_starts[c]..cell_starts[c + 1]]`.
    cell_starts: Vec<u32>,
    /// Record `r` has the cells `record_starts[r]..record_starts[r + 1]`.
    record_starts: Vec<u32>,
    row_numbers: Vec<u32>,
}

impl Records {
    fn read(text: &str, separator: u8) -> Result<Self> {
        let mut records = Self {
            text: String::with_capacity(text.len()),
            cell_starts: vec![0],
            record_starts: vec![0],
            row_numbers: Vec::new(),
        };
        let mut reader = csv_reader(text, separator);
        let mut record = csv::StringRecord::new();
        let (mut row, mut start) = (0, 0);
        while reader.read_record(&mut record).map_err(Error::internal)? {
            let end = reader.position().byte() as usize;
            let written = &text.as_bytes()[start..end];
            start = end;
            row += 1 + written.iter().take_while(|&&byte| byte == b'\n').count() as u32;
            // An open quote would swallow the rows after it without a trace.
            let quotes = || written.iter().filter(|&&byte| byte == b'"').count();
            if record.as_slice().contains('\n') && quotes() % 2 == 1 {
                return Err(Error::OpenQuote { row });
            }
            if record.len() == 1 && record[0].trim().is_empty() {
                continue;
            }
            if records.len() > MAX_ROWS {
                return Err(Error::too_large("rows", MAX_ROWS));
            }
            for cell in &record {
                records.text += cell;
                records.cell_starts.push(records.text.len() as u32);
            }
            records
                .record_starts
                .push(records.cell_starts.len() as u32 - 1);
            records.row_numbers.push(row);
        }
        Ok(records)
    }

    fn len(&self) -> usize {
        self.row_numbers.len()
    }

    fn cells(&self, record: usize) -> impl Iterator<Item = &str> {
        let cells = self.record_starts[record] as usize..self.record_starts[record + 1] as usize;
        cells.map(|cell| self.text_of(cell))
    }

    fn cell(&self, record: usize, column: usize) -> &str {
        let cell = self.record_starts[record] as usize + column;
        match cell < self.record_starts[record + 1] as usize {
            true => self.text_of(cell).trim(),
            false => "",
        }
    }

    fn text_of(&self, cell: usize) -> &str {
        &self.text[self.cell_starts[cell] as usize..self.cell_starts[cell + 1] as usize]
    }
}

fn csv_reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// At most `limit` evenly spaced positions below `len`.
fn spread(len: usize, limit: usize) -> impl Iterator<Item = usize> + Clone {
    (0..len).step_by(len.div_ceil(limit).max(1))
}
