//! The entries that this tab knows, written through to the browser's storage.
//!
//! They are held here first, so that a study can be saved to a file even where storage fails. Tabs
//! only add entries, or replace ones that are made again, so neither loses the other's work.

use std::collections::BTreeSet;

use gloo_file::Blob;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::database::{self, Blobs};

#[derive(Clone, Copy)]
pub struct Entries {
    held: StoredValue<Blobs, LocalStorage>,
    unwritten: StoredValue<BTreeSet<String>>,
    /// Whether a write is under way.
    pub is_writing: RwSignal<bool>,
    /// Why the last write failed.
    pub failure: RwSignal<Option<String>>,
}

fn study_of(key: &str) -> &str {
    key.split_once('/').map_or(key, |own| own.0)
}

impl Entries {
    pub fn new() -> Self {
        Self {
            held: StoredValue::new_local(Blobs::new()),
            unwritten: StoredValue::default(),
            is_writing: RwSignal::new(false),
            failure: RwSignal::default(),
        }
    }

    pub fn get(self, study: &str, path: &str) -> Option<Blob> {
        self.held
            .read_value()
            .get(&format!("{study}/{path}"))
            .cloned()
    }

    /// One study's entries, by their paths.
    pub fn of(self, study: &str) -> Blobs {
        let own = |(key, blob): (&String, &Blob)| {
            Some((
                key.strip_prefix(study)?.strip_prefix('/')?.into(),
                blob.clone(),
            ))
        };
        self.held.read_value().iter().filter_map(own).collect()
    }

    /// As [`Self::of`], with those that only the storage had.
    pub async fn load(self, study: &str) -> Blobs {
        // Where storage is refused there is nothing to load, and the first write says so.
        let stored = database::read(&format!("{study}/"))
            .await
            .unwrap_or_default();
        let is_new = |own: &(String, Blob)| !self.unwritten.read_value().contains(&own.0);
        self.held
            .write_value()
            .extend(stored.into_iter().filter(is_new));
        self.of(study)
    }

    pub fn put(self, study: &str, path: &str, blob: Blob) {
        let key = format!("{study}/{path}");
        self.held.write_value().insert(key.clone(), blob);
        self.unwritten.write_value().insert(key);
        self.write();
    }

    /// For an entry whose path tells its content.
    pub fn add(self, study: &str, path: &str, make: impl FnOnce() -> Blob) {
        if self.get(study, path).is_none() {
            self.put(study, path, make());
        }
    }

    /// Writes what has changed, and whatever of those studies another tab has deleted.
    pub fn write(self) {
        if self.is_writing.get_untracked() {
            return;
        }
        self.is_writing.set(true);
        spawn_local(async move {
            // Entries that are put together are written together.
            TimeoutFuture::new(0).await;
            while !self.unwritten.read_value().is_empty() {
                let changed = std::mem::take(&mut *self.unwritten.write_value());
                let mut blobs = self.held.get_value();
                blobs.retain(|key, _| changed.iter().any(|own| study_of(own) == study_of(key)));
                let failure = database::write(&blobs, |key| changed.contains(key))
                    .await
                    .err();
                self.failure.set(failure.clone());
                if failure.is_some() {
                    self.unwritten.write_value().extend(changed);
                    break;
                }
            }
            self.is_writing.set(false);
        });
    }

    /// Deletes the entries whose keys start with one of these.
    pub async fn delete(self, prefixes: Vec<String>) -> Result<(), String> {
        let stays = |key: &String| !prefixes.iter().any(|own| key.starts_with(own));
        self.held.write_value().retain(|key, _| stays(key));
        self.unwritten.write_value().retain(stays);
        if self.unwritten.read_value().is_empty() {
            self.failure.set(None);
        }
        let deleted = database::delete(&prefixes).await;
        // There may be room now.
        self.write();
        deleted
    }

    /// The keys that end with this path, in any study.
    pub fn keys_of(self, path: &str) -> Vec<String> {
        self.held
            .read_value()
            .keys()
            .filter(|key| key.ends_with(path))
            .cloned()
            .collect()
    }

    /// Every study's entries, stored or not.
    pub async fn all(self) -> Blobs {
        let mut all = database::read("").await.unwrap_or_default();
        let (held, unwritten) = (self.held.read_value(), self.unwritten.read_value());
        let is_unwritten =
            |own: &(&String, &Blob)| unwritten.iter().any(|key| study_of(key) == study_of(own.0));
        all.extend(
            held.iter()
                .filter(is_unwritten)
                .map(|(key, blob)| (key.clone(), blob.clone())),
        );
        all
    }
}
