//! Separate training and test files as one table.

use super::{Records, Table};
use crate::export::unused_name;
use crate::{Named, Result, Set};

impl Table {
    /// The rows of each named table in turn, with columns matched by name. Two more columns say
    /// which file a row is from, and, last, its set.
    pub fn stack(parts: &[(&str, Set, &Table)]) -> Result<Self> {
        let mut columns: Vec<String> = Vec::new();
        let mut structure_column = None;
        // For each part, the new position of each of its columns.
        let mut places = Vec::new();
        for (_, _, table) in parts {
            let own = table.structure_column(None)?;
            let mut place = |(column, name): (usize, &String)| {
                let same = columns
                    .iter()
                    .position(|other| other.eq_ignore_ascii_case(name));
                let known = if column == own {
                    structure_column
                } else {
                    same
                };
                known.unwrap_or_else(|| {
                    columns.push(name.clone());
                    columns.len() - 1
                })
            };
            let own_places = Vec::from_iter(table.columns.iter().enumerate().map(&mut place));
            structure_column = Some(own_places[own]);
            places.push(own_places);
        }
        let width = columns.len();
        columns.extend(["file", "set"].map(|name| unused_name(name, &columns, "cliffscope")));

        let mut whole = Self::new(columns, Records::default(), 0, structure_column);
        whole.file_column = Some(width);
        for (&(name, set, table), places) in parts.iter().zip(places) {
            for index in 0..table.rows() {
                let mut cells = vec![""; width];
                for (cell, &place) in table.cells(index).zip(&places) {
                    cells[place] = cell;
                }
                let row = whole.rows();
                let fault = table.check_shape(index).err();
                whole.faults.extend(fault.map(|own| (row, own)));
                (whole.conformers).extend(table.conformer(index).map(|own| (row, own.clone())));
                let cells = cells.into_iter().chain([name, set.name()]);
                whole.records.push(cells, table.row_number(index))?;
            }
            whole.separator = table.separator;
            (whole.notes).extend(table.notes.iter().map(|note| format!("{name}: {note}")));
        }
        Ok(whole)
    }
}
