//! A gzipped file.

use flate2::read::MultiGzDecoder;

use super::{Content, unpack};
use crate::{Result, Runner};

pub(super) async fn open(bytes: &[u8], runner: &impl Runner) -> Result<Option<Content>> {
    match bytes.starts_with(b"\x1f\x8b") {
        true => unpack(MultiGzDecoder::new(bytes), runner).await,
        false => Ok(None),
    }
}
