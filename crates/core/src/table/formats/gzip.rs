//! A gzipped file.

use flate2::read::MultiGzDecoder;

use super::{Content, unpack};
use crate::Result;

pub(super) fn open(bytes: &[u8]) -> Result<Option<Content>> {
    let is_gzip = bytes.starts_with(b"\x1f\x8b");
    is_gzip
        .then(|| unpack(MultiGzDecoder::new(bytes)))
        .transpose()
}
