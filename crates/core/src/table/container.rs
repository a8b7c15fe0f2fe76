//! What a file is packed in: gzip, a zip archive or a workbook.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use super::{MAX_BYTES, Table, workbook};
use crate::text::{list, quoted};
use crate::{Error, Result};

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
/// An archive in an archive may hold itself.
const MAX_DEPTH: usize = 3;

/// The text in a file, with `\n` for line ends, and a note if it is not all of the file.
pub(crate) fn text(bytes: &[u8]) -> Result<(String, Option<String>)> {
    Table::check_size(bytes.len() as u64)?;
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..MAX_DEPTH {
        if bytes.starts_with(GZIP) {
            bytes = unpack(flate2::read::MultiGzDecoder::new(&*bytes))?.into();
        } else if bytes.starts_with(ZIP) {
            match only_file(&bytes)? {
                Some(inner) => bytes = inner.into(),
                None => return workbook::text(&bytes),
            }
        }
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    // Other formats are full of NULs; a text table has at most a stray one.
    if text.bytes().take(4096).filter(|&byte| byte == 0).count() > 1 {
        return Err(Error::NotText);
    }
    Ok((text, None))
}

/// The one file in a zip archive; `None` for a workbook.
fn only_file(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    if archive.decompressed_size() > Some(MAX_BYTES as u128) {
        return Err(too_large());
    }
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return Ok(None);
    }
    let is_content = |name: &String| !name.ends_with('/') && !name.starts_with("__MACOSX");
    let names = archive.file_names().flatten().map(String::from);
    match &Vec::from_iter(names.filter(is_content))[..] {
        [] => Err(Error::Empty),
        [only] => unpack(archive.by_name(only).map_err(Error::damaged)?).map(Some),
        names => Err(Error::SeveralFiles {
            names: list(&Vec::from_iter(names.iter().map(|name| quoted(name)))),
        }),
    }
}

fn unpack(packed: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut limited = packed.take(MAX_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(Error::damaged)?;
    match bytes.len() > MAX_BYTES {
        true => Err(too_large()),
        false => Ok(bytes),
    }
}

pub(super) fn too_large() -> Error {
    Error::too_large("bytes when unpacked", MAX_BYTES)
}
