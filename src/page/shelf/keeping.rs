//! Turning the page's state into entries as it changes, and entries into a file.

use std::collections::BTreeSet;

use cliffscope_core::{Error, Result};
use cliffscope_study::stored::{
    self, CONFORMERS, Contents, ENDING, MANIFEST, Manifest, ModelCard, json,
};
use cliffscope_study::{Export, Step};
use cliffscope_web::protocol::{Answer, Question};
use gloo_file::Blob;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{CHANGED, Shelf, bytes};
use crate::download;
use crate::study::Origin;
use crate::training::{Kept, Phase};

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
        Effect::new(move || {
            if !is_preparing.get() && !self.study.columns.read().files.is_empty() {
                spawn_local(async move { self.report(self.exchange_conformers().await) });
            }
        });
    }

    /// Keeps the files and the view on show, and gives their study.
    fn keep_view(self) -> Option<String> {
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
    fn shown_runs(self) -> Vec<Kept> {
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
                .add(&id, &stored::model_path(&path), || Blob::new(&*run.file));
            self.entries.add(&id, &path, || Blob::new(&*json(&card)));
            if let Some(sets) = &run.sets {
                self.entries
                    .add(&id, &stored::split_path(card.digest), || Blob::new(&**sets));
            }
            paths.insert(path);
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
            let path = card.path(model.bytes.len());
            if self.entries.keys_of(&path).is_empty()
                && let Some(id) = untrack(|| self.keep_view())
            {
                self.entries
                    .put(&id, &stored::model_path(&path), Blob::new(&*model.bytes));
                self.entries.put(&id, &path, Blob::new(&*json(&card)));
            }
        }
    }

    /// Gives the worker the stored conformers, and stores any that it has besides.
    async fn exchange_conformers(self) -> Result<()> {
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
        let known = match self.entries.load(&id).await.get(CONFORMERS) {
            Some(blob) => Some(bytes(blob).await?.into()),
            None => None,
        };
        // No study may get the structures of another.
        if open().as_ref() == Some(&id)
            && let Answer::Conformers(Some(all)) =
                self.study.try_ask(Question::Conformers(known)).await?
            && open().as_ref() == Some(&id)
        {
            untrack(|| self.keep_view());
            self.entries.put(&id, CONFORMERS, Blob::new(&*all));
        }
        Ok(())
    }

    /// Hands the user the open study as one file.
    pub async fn save(self) -> Result<()> {
        let unread =
            || Error::Import("There is no study to save until its table has been read.".into());
        let (id, name) = (
            untrack(|| self.keep_view()).ok_or_else(unread)?,
            self.study.file_name(&format!("study.{ENDING}")),
        );
        let mut contents = Contents::new();
        if let Some(view) = untrack(|| {
            self.study
                .splits
                .get()
                .filter(|_| self.study.is_fresh(Step::Split))
        }) && let Answer::File(sets) = self
            .study
            .try_ask(Question::File(Export::ChempropSplits(
                view.shown[0].summary.method,
            )))
            .await?
        {
            contents.insert(
                stored::split_path(view.shown[0].digest),
                sets.into_bytes().into(),
            );
        }
        self.exchange_conformers().await?;
        // Of the files, only the open ones travel, and those that a hidden run was made from.
        let (mut runs, mut used) = (
            untrack(|| self.shown_runs()),
            Vec::from_iter(self.study.origin().basis()),
        );
        for run in untrack(|| self.training.all()) {
            if !runs.iter().any(|own| own.is_same(&run)) {
                runs.push(run);
            }
        }
        for (card, model) in runs
            .iter()
            .filter_map(|own| Some((own.card()?, &own.file)))
            .filter(|own| own.0.basis.id() == id)
        {
            contents.insert(stored::model_path(&card.path()), model.to_vec().into());
            contents.insert(card.path(), json(&card).into_bytes().into());
            used.push(card.basis);
        }
        let is_wanted = |path: &String| match path.split_once('/') {
            Some(("files", _)) => used
                .iter()
                .flat_map(|own| &own.files)
                .any(|own| own.path() == *path),
            Some(("runs", _)) => false,
            _ => path != CHANGED,
        };
        let blobs = self.entries.of(&id);
        stored::check_size(blobs.values().map(Blob::size).sum())?;
        for (path, blob) in blobs.into_iter().filter(|own| is_wanted(&own.0)) {
            contents.insert(path, bytes(&blob).await?.into());
        }
        if let Answer::Packed(file) = self.study.try_ask(Question::Pack(contents)).await? {
            download::bytes(&name, &file);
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
                .path(model.bytes.len()),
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
