//! An xlsx sheet as tab-separated text, so that it is read as any other table is.

use std::io::Cursor;

use calamine::{Data, DataType, Reader, Xlsx};

use super::{Content, archive, too_large};
use crate::table::{MAX_BYTES, MAX_ROWS, layout};
use crate::text::{list, quoted};
use crate::{Error, Result, Runner};

/// A sheet of a spreadsheet has no more.
const MAX_COLUMNS: usize = 16_384;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The first sheet that holds structures, or else the first one, and a note if there are others.
pub(super) async fn open(bytes: &[u8], runner: &impl Runner) -> Result<Option<Content>> {
    if archive::directory(bytes)?.is_none_or(|zip| zip.index_for_name("xl/workbook.xml").is_none())
    {
        return Ok(None);
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let text = sheet(&mut workbook, &name, runner).await?;
        sheets.extend((!text.trim().is_empty()).then(|| (quoted(&name), text)));
    }
    if sheets.is_empty() {
        return Err(Error::Empty);
    }
    let has_structures = |sheet: &(String, String)| layout::holds_structures(&sheet.1);
    let (name, text) = sheets.remove(sheets.iter().position(has_structures).unwrap_or(0));
    let others = list(&Vec::from_iter(sheets.into_iter().map(|sheet| sheet.0)));
    let note = format!("Read the sheet {name}, and passed over {others}.");
    Ok(Some(Content::Text(
        text,
        (!others.is_empty()).then_some(note),
    )))
}

/// Cell by cell: one stray cell in a far corner would make a whole range fill the memory.
async fn sheet(workbook: &mut Workbook<'_>, name: &str, runner: &impl Runner) -> Result<String> {
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(String::new()),
        cells => cells.map_err(Error::damaged)?,
    };
    let (mut text, mut row, mut column) = (String::new(), 0, 0);
    while let Some(cell) = cells.next_cell().map_err(Error::damaged)? {
        let content = written(cell.get_value().clone().into());
        let [own_row, own_column] = <[u32; 2]>::from(cell.get_position()).map(|at| at as usize);
        if content.is_empty() {
            continue;
        }
        if own_row > MAX_ROWS || own_column > MAX_COLUMNS || (own_row, own_column) < (row, column) {
            return Err(Error::damaged("its cells are out of order"));
        }
        if own_row > row {
            text += &"\n".repeat(own_row - row);
            (row, column) = (own_row, 0);
            runner.pause().await;
        }
        text += &"\t".repeat(own_column - column);
        text += &format!("\"{}\"", content.replace('"', "\"\"").replace('\r', ""));
        column = own_column;
        if text.len() > MAX_BYTES {
            return Err(too_large());
        }
    }
    Ok(text)
}

fn written(data: Data) -> String {
    match data {
        Data::Float(number) => {
            let text = number.to_string();
            // Beside a typed “0,5”, 1.234 would be taken for a thousand.
            let looks_grouped = text.split_once('.').is_some_and(|own| own.1.len() == 3);
            if looks_grouped { text + "0" } else { text }
        }
        Data::DateTime(_) => data.as_date().map(|d| d.to_string()).unwrap_or_default(),
        other => other.to_string(),
    }
}
