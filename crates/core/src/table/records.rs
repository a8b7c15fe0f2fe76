//! The cells of a table, in one buffer.

use std::io::Cursor;

use super::{MAX_BYTES, MAX_ROWS};
use crate::{Error, Result, Runner};

/// Every line of a file that is not blank, cut into cells.
pub(super) struct Records {
    text: String,
    /// Cell `c` is `text[cell_starts[c]..cell_starts[c + 1]]`.
    cell_starts: Vec<u32>,
    /// Record `r` has the cells `record_starts[r]..record_starts[r + 1]`.
    record_starts: Vec<u32>,
    pub row_numbers: Vec<u32>,
}

impl Default for Records {
    fn default() -> Self {
        Self {
            text: String::new(),
            cell_starts: vec![0],
            record_starts: vec![0],
            row_numbers: Vec::new(),
        }
    }
}

impl Records {
    pub async fn read(text: &str, separator: u8, runner: &impl Runner) -> Result<Self> {
        let mut records = Self::default();
        records.text.reserve(text.len());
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
            records.push(record.iter(), row)?;
            if records.len() % 256 == 0 {
                runner.pause().await;
            }
        }
        Ok(records)
    }

    pub fn push<'a>(&mut self, cells: impl Iterator<Item = &'a str>, row: u32) -> Result<()> {
        if self.len() > MAX_ROWS {
            return Err(Error::too_large("rows", MAX_ROWS));
        }
        if self.text.len() + self.cell_starts.len() > MAX_BYTES + MAX_ROWS {
            return Err(Error::too_large("bytes", MAX_BYTES));
        }
        for cell in cells {
            self.text += cell;
            self.cell_starts.push(self.text.len() as u32);
        }
        self.record_starts.push(self.cell_starts.len() as u32 - 1);
        self.row_numbers.push(row);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.row_numbers.len()
    }

    pub fn cells(&self, record: usize) -> impl Iterator<Item = &str> {
        let cells = self.record_starts[record] as usize..self.record_starts[record + 1] as usize;
        cells.map(|cell| self.text_of(cell))
    }

    pub fn cell(&self, record: usize, column: usize) -> &str {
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

pub(super) fn csv_reader<T: AsRef<[u8]>>(text: T, separator: u8) -> csv::Reader<Cursor<T>> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(Cursor::new(text))
}
