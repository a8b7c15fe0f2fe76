//! The browser's storage: blobs under keys of the form `study/path`.

use std::collections::BTreeMap;

use cliffscope_study::stored::VERSION;
use gloo_file::Blob;
use idb::{Database, KeyRange, ObjectStore, Query, TransactionMode};
use wasm_bindgen::prelude::*;

const STORE: &str = "entries";

pub type Blobs = BTreeMap<String, Blob>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"])]
    fn persist() -> Result<(), JsValue>;
}

/// Unless it is asked not to, a browser that is short of room may clear the storage.
pub fn ask_to_keep() {
    // Only a secure page can ask.
    persist().unwrap_or_default();
}

fn starting_with(prefix: &str) -> Result<Query, idb::Error> {
    KeyRange::bound(
        &prefix.into(),
        &format!("{prefix}\u{ffff}").into(),
        None,
        None,
    )
    .map(Query::from)
}

/// Does all of `work` or none of it. The database is closed in between, so that a later release can
/// upgrade it; this one is then refused, and overwrites nothing that it cannot read.
async fn transact<T>(
    mode: TransactionMode,
    work: impl AsyncFnOnce(&ObjectStore) -> Result<T, idb::Error>,
) -> Result<T, String> {
    let done = async {
        let builder = Database::builder("cliffscope").version(VERSION);
        let database = builder
            .add_object_store(ObjectStore::builder(STORE))
            .build()
            .await?;
        let transaction = database.transaction(&[STORE], mode);
        database.close();
        let transaction = transaction?;
        let store = transaction.object_store(STORE)?;
        let ending = transaction.into_future();
        let result = work(&store).await?;
        Ok::<_, idb::Error>(ending.await?.is_committed().then_some(result))
    };
    match done.await {
        Ok(Some(result)) => Ok(result),
        Ok(None) => Err("its storage is full".into()),
        Err(idb::Error::DomException(error)) => Err(error.message().trim_end_matches('.').into()),
        Err(error) => Err(error.to_string()),
    }
}

/// Every entry whose key starts so. A blob's bytes are read only when they are asked for.
pub async fn read(prefix: &str) -> Result<Blobs, String> {
    transact(TransactionMode::ReadOnly, async |store| {
        let keys = store
            .get_all_keys(Some(starting_with(prefix)?), None)?
            .await?;
        let blobs = store.get_all(Some(starting_with(prefix)?), None)?.await?;
        let entry = |(key, blob): (JsValue, JsValue)| {
            Some((
                key.as_string()?,
                blob.dyn_into::<web_sys::Blob>().ok()?.into(),
            ))
        };
        Ok(keys.into_iter().zip(blobs).filter_map(entry).collect())
    })
    .await
}

/// Writes the entries that are missing, and those that `has_changed` names.
pub async fn write(blobs: &Blobs, has_changed: impl Fn(&str) -> bool) -> Result<(), String> {
    transact(TransactionMode::ReadWrite, async |store| {
        let there = Vec::from_iter(
            store
                .get_all_keys(None, None)?
                .await?
                .iter()
                .filter_map(JsValue::as_string),
        );
        for (key, blob) in blobs
            .iter()
            .filter(|own| has_changed(own.0) || !there.contains(own.0))
        {
            store.put(blob.as_ref(), Some(&key.into()))?.await?;
        }
        Ok(())
    })
    .await
}

/// Deletes every entry whose key starts with one of these.
pub async fn delete(prefixes: &[String]) -> Result<(), String> {
    transact(TransactionMode::ReadWrite, async |store| {
        for prefix in prefixes {
            store.delete(starting_with(prefix)?)?.await?;
        }
        Ok(())
    })
    .await
}
