//! Studies that outlive the tab: in the browser's storage, and in files.

mod database;
mod dialog;
mod entries;
mod keeping;
mod opening;
mod saving;

use cliffscope_core::Result;
use cliffscope_study::stored::{Manifest, VERSION};
use cliffscope_web::channel::Parcel;
use gloo_file::Blob;
use leptos::prelude::*;

use crate::study::Study;
use crate::training::{Predicting, Training};
pub use dialog::{Notices, SaveButton, StudiesButton};
use entries::Entries;

/// The entry that says when a study last changed, in milliseconds since 1970.
const CHANGED: &str = "changed.txt";

#[derive(Clone, Copy)]
pub struct Shelf {
    /// The study's own.
    pub notice: RwSignal<Option<String>>,
    entries: Entries,
    study: Study,
    training: Training,
    predicting: Predicting,
}

impl Shelf {
    pub fn provide() -> Self {
        let shelf = Self {
            notice: Study::current().notice,
            entries: Entries::new(),
            study: Study::current(),
            training: Training::current(),
            predicting: Predicting::current(),
        };
        shelf.keep_up();
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if shelf.entries.failure.read_untracked().is_some() {
                event.prevent_default();
            }
        });
        provide_context(shelf);
        shelf
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// The view on show; `None` until its files have been read.
    pub fn manifest(self) -> Option<Manifest> {
        Some(Manifest {
            version: VERSION,
            basis: self.study.tracked_origin().basis()?,
            form: self.training.form.get(),
            step: self.study.step.get(),
            baseline: self.study.baseline.get(),
        })
    }

    pub fn report(self, result: Result<()>) {
        if let Err(error) = result {
            self.notice.set(Some(error.to_string()));
        }
    }
}

async fn bytes(blob: &Blob) -> Result<Vec<u8>> {
    Parcel(blob.clone()).bytes().await
}
