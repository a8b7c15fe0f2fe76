//! A zip archive of one file.

use std::io::Cursor;

use zip::ZipArchive;

use super::{Content, MAX_BYTES, too_large, unpack};
use crate::text::{list, quoted};
use crate::{Error, Result, Runner};

pub(super) async fn open(bytes: &[u8], runner: &impl Runner) -> Result<Option<Content>> {
    let Some(mut archive) = directory(bytes)? else {
        return Ok(None);
    };
    let is_content = |name: &String| !name.ends_with('/') && !name.starts_with("__MACOSX");
    let names = archive.file_names().flatten().map(String::from);
    match &Vec::from_iter(names.filter(is_content))[..] {
        [] => Err(Error::Empty),
        [only] => unpack(archive.by_name(only).map_err(Error::damaged)?, runner).await,
        names => Err(Error::SeveralFiles {
            names: list(&Vec::from_iter(names.iter().map(|name| quoted(name)))),
        }),
    }
}

/// The entries of a zip archive, unless they are too large together.
pub(super) fn directory(bytes: &[u8]) -> Result<Option<ZipArchive<Cursor<&[u8]>>>> {
    if !bytes.starts_with(b"PK\x03\x04") {
        return Ok(None);
    }
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    match archive.decompressed_size() > Some(MAX_BYTES as u128) {
        true => Err(too_large()),
        false => Ok(Some(archive)),
    }
}
