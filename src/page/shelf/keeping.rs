//! Turning the page's state into entries as it changes.

use std::collections::BTreeSet;
use std::time::Duration;

use cliffscope_core::{Error, Result};
use cliffscope_study::Step;
use cliffscope_study::stored::{self, CONFORMERS, MANIFEST, Manifest, ModelCard, json};
use cliffscope_web::channel::Parcel;
use cliffscope_web::protocol::{Answer, Question};
use gloo_file::Blob;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{CHANGED, Shelf};
use crate::study::Origin;
use crate::training::{Kept, Phase};

const BETWEEN_CONFORMER_WRITES: Duration = Duration::from_secs(10);

impl Shelf {
    pub(super) fn keep_up(self) {
        let manifest = Memo::new(move |_| self.manifest());
        let id = Memo::new(move |_| Some(manifest.read().as_ref()?.basis.id()));
        Effect::new(move || {
            if let Some(id) = id.get() {
                spawn_local(async move { self.report(self.take_up(&id).await) });
            }
        });
        // An example alone is in its link, and is not stored until there is work on it.
        Effect::new(move || {
            let Some(own) = manifest.get() else { return };
            if !own.basis.is_example
                || own.basis.files.len() > 1
                || self.entries.get(&own.basis.id(), MANIFEST).is_some()
            {
                untrack(|| self.keep_view());
            }
        });
        Effect::new(move |before: Option<BTreeSet<String>>| {
            self.keep_runs(before.unwrap_or_default())
        });
        Effect::new(move || self.keep_models());
        let is_preparing = Memo::new(move |_| self.training.phase.get() == Phase::Preparing);
        let exchange =
            move || spawn_local(async move { self.report(self.exchange_conformers().await) });
        Effect::new(move || {
            if !is_preparing.get() && !self.study.columns.read().files.is_empty() {
                exchange();
            }
        });
        // Conformers can take an hour, and the tab may be closed or the worker die meanwhile.
        let meanwhile = move || {
            is_preparing
                .get_untracked()
                .then(exchange)
                .unwrap_or_default()
        };
        set_interval(meanwhile, BETWEEN_CONFORMER_WRITES);
    }

    /// Keeps the files and the view on show, and gives their study.
    pub(super) fn keep_view(self) -> Option<String> {
        let manifest = self.manifest().filter(|own| !own.basis.files.is_empty())?;
        self.keep_files(&manifest.basis.id(), &self.study.origin());
        self.keep_manifest(&manifest);
        Some(manifest.basis.id())
    }

    fn keep_manifest(self, manifest: &Manifest) {
        let id = manifest.basis.id();
        self.entries.put(&id, MANIFEST, Blob::new(&*json(manifest)));
        self.entries
            .put(&id, CHANGED, Blob::new(&*Date::now().to_string()));
    }

    fn keep_files(self, id: &str, origin: &Origin) {
        for (card, file) in origin
            .basis()
            .into_iter()
            .flat_map(|own| own.files)
            .zip(&origin.files)
        {
            self.entries.add(id, &card.path(), || file.blob.clone());
        }
    }

    /// The runs on show, as if they had been made from the open files. They may have come from another
    /// table with the same molecules, whose other columns must not reach this study.
    pub(super) fn shown_runs(self) -> Vec<Kept> {
        let origin = self.study.origin();
        Vec::from_iter(self.training.runs().into_iter().map(|own| Kept {
            origin: origin.clone(),
            ..own
        }))
    }

    /// Keeps each run in its own study, and in the open one if it shows there. Those of `before`
    /// that are gone are deleted. It gives the paths of all.
    fn keep_runs(self, before: BTreeSet<String>) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for run in [self.training.all(), self.shown_runs()].concat() {
            let Some(card) = run.card() else { continue };
            let (id, path) = (card.basis.id(), card.path());
            if self.entries.get(&id, MANIFEST).is_none()
                && let Some(view) = untrack(|| self.manifest())
            {
                match view.basis.id() == id {
                    true => self.keep_manifest(&view),
                    false => self.keep_manifest(&Manifest {
                        basis: card.basis.clone(),
                        step: Step::Train,
                        baseline: None,
                        ..view
                    }),
                }
            }
            self.keep_files(&id, &run.origin);
            self.entries
                .add(&id, &stored::model_path(&path), || run.file.clone());
            self.entries.add(&id, &path, || Blob::new(&*json(&card)));
            if let Some(sets) = run.sets {
                self.entries
                    .add(&id, &stored::split_path(card.digest), || sets);
            }
            paths.insert(path);
        }
        if before.is_empty() && !paths.is_empty() {
            super::database::ask_to_keep();
        }
        let gone = before
            .difference(&paths)
            .flat_map(|path| [path.clone(), stored::model_path(path)]);
        let keys = Vec::from_iter(gone.flat_map(|path| self.entries.keys_of(&path)));
        if !keys.is_empty() {
            spawn_local(
                async move { self.report(self.entries.delete(keys).await.map_err(undeleted)) },
            );
        }
        paths
    }

    /// A loaded model joins the study that is open at the time.
    fn keep_models(self) {
        for (model, about) in self.predicting.loaded.get() {
            let card = ModelCard {
                name: model.name,
                about,
            };
            let path = card.path(model.blob.size());
            if self.entries.keys_of(&path).is_empty()
                && let Some(id) = untrack(|| self.keep_view())
            {
                self.entries
                    .put(&id, &stored::model_path(&path), model.blob);
                self.entries.put(&id, &path, Blob::new(&*json(&card)));
            }
        }
    }

    /// Gives the worker the stored conformers, and stores any that it has besides.
    pub(super) async fn exchange_conformers(self) -> Result<()> {
        let open = || {
            untrack(|| {
                Some(
                    self.manifest()
                        .filter(|_| self.study.worker_has_files())?
                        .basis
                        .id(),
                )
            })
        };
        let Some(id) = open() else { return Ok(()) };
        let known = self.entries.load(&id).await.remove(CONFORMERS).map(Parcel);
        // No study may get the structures of another.
        if open().as_ref() == Some(&id)
            && let Answer::Conformers(Some(all)) =
                self.study.ask(Question::Conformers(known)).await?
            && open().as_ref() == Some(&id)
        {
            untrack(|| self.keep_view());
            self.entries.put(&id, CONFORMERS, all.0);
        }
        Ok(())
    }

    /// Deletes a study from the storage and from this tab.
    pub(super) async fn delete(self, id: String) -> Result<()> {
        let is_own = |origin: &Origin| origin.basis().is_some_and(|own| own.id() == id);
        let paths = self.entries.of(&id);
        if is_own(&self.study.origin()) {
            untrack(|| self.training.is_busy()).then(|| self.training.stop());
            self.study.open_example(&crate::examples::EXAMPLES[0]);
        }
        self.training.forget(|own| is_own(&own.origin));
        self.predicting.loaded.write().retain(|(model, about)| {
            !paths.contains_key(
                &ModelCard {
                    name: model.name.clone(),
                    about: about.clone(),
                }
                .path(model.blob.size()),
            )
        });
        self.entries
            .delete(vec![format!("{id}/")])
            .await
            .map_err(undeleted)
    }
}

fn undeleted(cause: String) -> Error {
    Error::Import(format!("The browser could not delete this: {cause}."))
}
