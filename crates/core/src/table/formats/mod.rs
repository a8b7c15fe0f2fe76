//! The formats that hold a table's text: gzip, a zip archive or a workbook.

mod archive;
mod gzip;
mod workbook;

use std::borrow::Cow;
use std::io::Read;

use super::{MAX_BYTES, Table};
use crate::{Error, Result, Runner};

/// An archive in an archive may hold itself.
const MAX_DEPTH: usize = 3;

/// What a file holds.
enum Content {
    /// Another file.
    File(Vec<u8>),
    /// Separated text, with a note if that is not all of the file.
    Text(String, Option<String>),
}

/// Each format's `open` gives `None` for a file of another, and the first that takes it opens it.
async fn open(bytes: &[u8], runner: &impl Runner) -> Result<Option<Content>> {
    macro_rules! formats {
        ($($format:ident),*) => {$(
            if let Some(content) = $format::open(bytes, runner).await? {
                return Ok(Some(content));
            }
        )*};
    }
    formats!(gzip, workbook, archive);
    Ok(None)
}

/// The text in a file, and a note if it is not all of the file.
pub(super) async fn text<'a>(
    bytes: &'a [u8],
    runner: &impl Runner,
) -> Result<(Cow<'a, str>, Option<String>)> {
    Table::check_size(bytes.len() as u64)?;
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..MAX_DEPTH {
        match open(&bytes, runner).await? {
            Some(Content::File(inner)) => bytes = inner.into(),
            Some(Content::Text(text, note)) => return Ok((text.into(), note)),
            None => break,
        }
    }
    let text = match bytes {
        Cow::Borrowed(given) => decode(given)?,
        Cow::Owned(unpacked) => decode(&unpacked)?.into_owned().into(),
    };
    Ok((text, None))
}

/// Plain text, with `\n` for line ends.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text,
    };
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    // Other formats are full of NULs; a text table has at most a stray one.
    if text.bytes().take(4096).filter(|&byte| byte == 0).count() > 1 {
        return Err(Error::NotText);
    }
    Ok(text)
}

async fn unpack(mut packed: impl Read, runner: &impl Runner) -> Result<Option<Content>> {
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_BYTES {
        let piece = packed.by_ref().take(1 << 20).read_to_end(&mut bytes);
        if piece.map_err(Error::damaged)? == 0 {
            return Ok(Some(Content::File(bytes)));
        }
        runner.pause().await;
    }
    Err(too_large())
}

fn too_large() -> Error {
    Error::too_large("bytes when unpacked", MAX_BYTES)
}
