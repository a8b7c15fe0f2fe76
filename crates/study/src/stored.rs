//! A study as named entries. The browser's storage holds them one by one, and a study file as a zip.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use cliffscope_core::text::{megabytes, quoted};
use cliffscope_core::{Error, Result, Role, Runner, Settings, Shapes};
use cliffscope_learn::{Run, SavedModel};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Form, Place, Step};

/// The version of every entry's format.
pub const VERSION: u32 = 1;
/// The ending of a study file's name.
pub const ENDING: &str = "cliffscope";
/// The entry that holds a [`Manifest`].
pub const MANIFEST: &str = "study.json";
/// The entry that holds the [`Shapes`].
pub const CONFORMERS: &str = "conformers.json";
/// The most bytes in a study file, packed or not.
pub const MAX_BYTES: u64 = 1_000_000_000;

/// Contents by their paths.
pub type Contents = BTreeMap<String, Vec<u8>>;

/// Files with their settings: all that a split follows from.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    /// What the study is called.
    pub name: String,
    /// Whether that names an example.
    pub is_example: bool,
    /// An example with none is fetched.
    pub files: Vec<FileCard>,
    /// The settings.
    pub settings: Settings,
}

/// A file without its content.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct FileCard {
    pub name: String,
    pub role: Role,
    pub checksum: String,
}

/// The view that a study opens with.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Manifest {
    pub version: u32,
    pub basis: Basis,
    pub form: Form,
    pub step: Step,
    /// The series that the others are compared with.
    pub baseline: Option<String>,
}

/// A finished run, under `runs/`. Its model lies beside it.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct RunCard {
    pub basis: Basis,
    pub place: Place,
    /// As [`crate::SplitView::digest`].
    pub digest: u64,
    /// In milliseconds since 1970.
    pub finished: f64,
    pub run: Arc<Run>,
}

/// A model that was loaded from a file, under `models/`. That file lies beside it.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct ModelCard {
    pub name: String,
    pub about: String,
}

/// SHA-256, in hexadecimal.
pub fn checksum(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

/// As [`checksum`], with pauses.
pub(crate) async fn long_checksum(bytes: &[u8], runner: &impl Runner) -> String {
    let mut hasher = Sha256::new();
    for part in bytes.chunks(1 << 20) {
        hasher.update(part);
        runner.pause().await;
    }
    hexadecimal(&hasher.finalize())
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Basis {
    /// Names the study: one for each example, and one for each content of a table.
    pub fn id(&self) -> String {
        match self
            .files
            .iter()
            .find(|file| file.role.is_main())
            .or(self.files.first())
        {
            Some(data) if !self.is_example => data.checksum.clone(),
            _ => self.name.to_lowercase(),
        }
    }
}

impl FileCard {
    /// The entry that holds its content.
    pub fn path(&self) -> String {
        format!("files/{}", self.checksum)
    }
}

impl RunCard {
    /// Its entry. Two tabs that make the same run write the same one.
    pub fn path(&self) -> String {
        let plan = checksum(json(&self.run.plan).as_bytes());
        format!(
            "runs/{}-{:016x}-{}.json",
            self.run.plan.setup.name(),
            self.digest,
            &plan[..16]
        )
    }
}

impl ModelCard {
    /// Its entry, given the length of its file.
    pub fn path(&self, bytes: u64) -> String {
        format!(
            "models/{}.json",
            &checksum(json(&(self, bytes)).as_bytes())[..16]
        )
    }
}

/// The entry of the model beside a card's.
pub fn model_path(card: &str) -> String {
    format!("{}.safetensors", card.trim_end_matches(".json"))
}

/// The entry of a split, in Chemprop's format.
pub fn split_path(digest: u64) -> String {
    format!("splits/{digest:016x}.json")
}

/// Writes a card. None has a map with other keys than strings, which alone could fail.
pub fn json(card: &impl Serialize) -> String {
    serde_json::to_string(card).unwrap_or_default()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Import(format!("This study is damaged: {cause}."))
}

/// Reads the card at `path`.
pub fn read<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes)
        .map_err(|error| damaged(format_args!("in {}, {error}", quoted(path))))
}

impl Manifest {
    /// Refuses a later version for what it is, whatever else has changed in it.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        if read::<Versioned>(MANIFEST, bytes)?.version > VERSION {
            return Err(Error::Import("This study was saved by a later version of cliffscope. Reload the page while online.".into()));
        }
        read(MANIFEST, bytes)
    }
}

/// Refuses a study file past [`MAX_BYTES`].
pub fn check_size(bytes: u64) -> Result<()> {
    match bytes > MAX_BYTES {
        true => Err(Error::Import(format!(
            "A study file holds at most {}.",
            megabytes(MAX_BYTES as f64)
        ))),
        false => Ok(()),
    }
}

/// A study file.
pub fn pack(contents: &Contents) -> Result<Vec<u8>> {
    check_size(contents.values().map(|own| own.len() as u64).sum())?;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    for (path, bytes) in contents {
        archive.start_file(path, options).map_err(Error::internal)?;
        archive.write_all(bytes).map_err(Error::internal)?;
    }
    Ok(archive.finish().map_err(Error::internal)?.into_inner())
}

/// A study file's contents, once every one of them is known to be whole.
pub fn unpack(bytes: &[u8]) -> Result<Contents> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_size(
        archive
            .decompressed_size()
            .unwrap_or(0)
            .min(u64::MAX.into()) as u64,
    )?;
    let (mut contents, mut total) = (Contents::new(), 0);
    for index in 0..archive.len() {
        let (entry, mut bytes) = (archive.by_index(index).map_err(damaged)?, Vec::new());
        let path = entry.name().map_err(damaged)?.to_string();
        total += entry
            .take(MAX_BYTES + 1 - total)
            .read_to_end(&mut bytes)
            .map_err(damaged)? as u64;
        check_size(total)?;
        contents.insert(path, bytes);
    }
    check(&contents).map(|()| contents)
}

fn check(contents: &Contents) -> Result<()> {
    let entry = |path: &str| {
        contents
            .get(path)
            .ok_or_else(|| damaged(format_args!("it lacks {}", quoted(path))))
    };
    let mut files = BTreeMap::new();
    let mut needs =
        |basis: Basis| files.extend(basis.files.into_iter().map(|own| (own.path(), own)));
    needs(Manifest::read(entry(MANIFEST)?)?.basis);
    for (path, bytes) in contents.iter().filter(|own| own.0.ends_with(".json")) {
        match path.split_once('/') {
            Some(("runs", _)) => needs(read::<RunCard>(path, bytes)?.basis),
            Some(("models", _)) => drop(read::<ModelCard>(path, bytes)?),
            _ => continue,
        }
        SavedModel::read(entry(&model_path(path))?)?;
    }
    for (path, file) in files {
        if checksum(entry(&path)?) != file.checksum {
            return Err(damaged(format_args!(
                "{} has been changed",
                quoted(&file.name)
            )));
        }
    }
    contents
        .get(CONFORMERS)
        .map_or(Ok(()), |own| Shapes::default().read(own))
}
