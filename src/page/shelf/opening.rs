//! Turning entries back into the page's state.

use std::collections::BTreeSet;

use cliffscope_core::{Error, Result};
use cliffscope_study::stored::{self, Basis, MANIFEST, Manifest, ModelCard, RunCard};
use cliffscope_web::channel::Parcel;
use cliffscope_web::protocol::{Answer, Question};
use gloo_file::Blob;
use leptos::prelude::*;

use super::{CHANGED, Shelf, bytes};
use crate::examples::Example;
use crate::study::{Attached, Origin, Source};
use crate::training::{Kept, ModelFile};

fn gone(name: &str) -> Error {
    Error::Import(format!(
        "{name} is no longer stored in this browser. Open its file again."
    ))
}

impl Shelf {
    /// The files of `basis`, from among the entries of the study `id`. An example's is fetched.
    fn origin(self, id: &str, basis: Basis) -> Result<Origin> {
        let example = Example::named(&basis.name).filter(|_| basis.is_example);
        let attach = |card: &stored::FileCard| {
            let blob = self.entries.get(id, &card.path())?;
            Some(Attached {
                name: card.name.clone(),
                blob,
                role: Some(card.role),
                checksum: Some(card.checksum.clone()),
            })
        };
        let files = match basis.files.iter().map(attach).collect::<Option<Vec<_>>>() {
            Some(files) if example.is_some() || !files.is_empty() => files,
            None if example.is_some() && basis.files.len() == 1 => Vec::new(),
            _ => return Err(gone(&basis.name)),
        };
        Ok(Origin {
            source: Source {
                name: basis.name,
                example,
            },
            settings: basis.settings,
            files,
        })
    }

    /// Shows a view again, reading its files anew only if they are not the open ones.
    pub async fn show(self, manifest: Manifest) -> Result<()> {
        let Manifest {
            basis,
            form,
            step,
            baseline,
            ..
        } = manifest;
        let is_bare = |own: &Basis| own.is_example && own.files.len() <= 1;
        let is_open = |open: Basis| {
            open.id() == basis.id()
                && (open.files == basis.files || is_bare(&open) && is_bare(&basis))
        };
        if self.study.origin().basis().is_some_and(is_open) {
            self.study.step.set(step);
            self.study.edit(|own| *own = basis.settings);
        } else {
            let id = basis.id();
            if !basis.files.is_empty() {
                self.entries.load(&id).await;
            }
            let origin = self.origin(&id, basis)?;
            self.study.step.set(step);
            self.study.return_to(origin);
        }
        self.training.form.set(form);
        self.study.compare_with(baseline);
        Ok(())
    }

    /// Opens a stored study as it was left.
    pub(super) async fn open(self, id: &str) -> Result<()> {
        let blobs = self.entries.load(id).await;
        let manifest = blobs.get(MANIFEST).ok_or_else(|| gone("This study"))?;
        self.show(Manifest::read(&bytes(manifest).await?)?).await?;
        self.take_up(id).await
    }

    /// Adds a study's stored runs and models to this tab's.
    pub(super) async fn take_up(self, id: &str) -> Result<()> {
        let (blobs, mut runs) = (self.entries.load(id).await, Vec::new());
        let known = untrack(|| self.training.all());
        let known = BTreeSet::from_iter(known.iter().filter_map(|run| Some(run.card()?.path())));
        let mut take = async |path: &String, blob: &Blob| {
            let model = || {
                blobs
                    .get(&stored::model_path(path))
                    .cloned()
                    .ok_or_else(|| gone("A model"))
            };
            if path.starts_with("runs/") && !known.contains(path) {
                let RunCard {
                    basis,
                    place,
                    digest,
                    finished,
                    run,
                } = stored::read(path, &bytes(blob).await?)?;
                runs.push(Kept {
                    run,
                    place,
                    digest,
                    finished,
                    origin: self.origin(id, basis)?,
                    file: model()?,
                    sets: None,
                });
            } else if path.starts_with("models/") {
                let ModelCard { name, about } = stored::read(path, &bytes(blob).await?)?;
                let model = ModelFile {
                    name,
                    blob: model()?,
                };
                if !self.predicting.loaded.read_untracked().iter().any(|own| {
                    (&own.0.name, own.0.blob.size(), &own.1)
                        == (&model.name, model.blob.size(), &about)
                }) {
                    self.predicting.loaded.write().push((model, about));
                }
            }
            Ok(())
        };
        // One damaged entry must not hide the others.
        let mut result = Ok(());
        for (path, blob) in blobs.iter().filter(|own| own.0.ends_with(".json")) {
            result = result.and(take(path, blob).await);
        }
        self.training.adopt(runs);
        result
    }

    /// Opens a study file. Nothing changes unless all of it is whole.
    pub async fn open_file(self, file: Attached) -> Result<()> {
        let unpacked = async {
            stored::check_size(file.blob.size())?;
            self.study.ask(Question::Unpack(Parcel(file.blob))).await
        };
        let Answer::Unpacked(contents) =
            unpacked.await.map_err(|error| error.in_file(&file.name))?
        else {
            return Ok(());
        };
        let manifest = contents.get(MANIFEST).ok_or_else(|| gone("This study"))?;
        let id = Manifest::read(&manifest.bytes().await?)?.basis.id();
        let known = self.entries.load(&id).await;
        // Runs that are here stay as they are. Conformers are only ever added to.
        for (path, content) in contents {
            if path == MANIFEST
                || known
                    .get(&path)
                    .is_none_or(|own| path == stored::CONFORMERS && own.size() < content.0.size())
            {
                self.entries.put(&id, &path, content.0);
            }
        }
        self.entries
            .put(&id, CHANGED, Blob::new(&*js_sys::Date::now().to_string()));
        self.notice.set(None);
        self.open(&id).await?;
        self.study.columns.notify();
        Ok(())
    }
}
