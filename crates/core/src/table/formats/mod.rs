//! The formats that hold a table's text: gzip, a zip archive or a workbook.

mod archive;
mod gzip;
mod workbook;

use std::borrow::Cow;
use std::io::Read;

use super::{MAX_BYTES, Table};
use crate::{Error, Result};

/// The first that takes a file opens it.
const FORMATS: &[Open] = &[gzip::open, workbook::open, archive::open];
/// An archive in an archive may hold itself.
const MAX_DEPTH: usize = 3;

/// Gives `None` for a file of another format.
type Open = fn(&[u8]) -> Result<Option<Content>>;

/// What a file holds.
enum Content {
    /// Another file.
    File(Vec<u8>),
    /// Separated text, with a note if that is not all of the file.
    Text(String, Option<String>),
}

/// The text in a file, with `\n` for line ends, and a note if it is not all of the file.
pub(crate) fn text(bytes: &[u8]) -> Result<(String, Option<String>)> {
    Table::check_size(bytes.len() as u64)?;
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..MAX_DEPTH {
        match FORMATS
            .iter()
            .find_map(|open| open(&bytes).transpose())
            .transpose()?
        {
            Some(Content::File(inner)) => bytes = inner.into(),
            Some(Content::Text(text, note)) => return Ok((text, note)),
            None => break,
        }
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let text = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    };
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    // Other formats are full of NULs; a text table has at most a stray one.
    if text.bytes().take(4096).filter(|&byte| byte == 0).count() > 1 {
        return Err(Error::NotText);
    }
    Ok((text, None))
}

fn unpack(packed: impl Read) -> Result<Content> {
    let mut bytes = Vec::new();
    let mut limited = packed.take(MAX_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(Error::damaged)?;
    match bytes.len() > MAX_BYTES {
        true => Err(too_large()),
        false => Ok(Content::File(bytes)),
    }
}

fn too_large() -> Error {
    Error::too_large("bytes when unpacked", MAX_BYTES)
}
