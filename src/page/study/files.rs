//! A study's files: opening them, adding to them, and handing them to the worker.

use cliffscope_core::{Role, Settings, Table};
use cliffscope_study::stored::{Basis, FileCard};
use cliffscope_study::{Columns, Step};
use cliffscope_web::channel::Parcel;
use cliffscope_web::protocol::Request;
use gloo_file::Blob;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use super::{Status, Study};
use crate::engine::Engine;
use crate::examples::Example;

/// What the study is called, and whether it is an example.
#[derive(Clone, Default)]
pub struct Source {
    pub name: String,
    pub example: Option<&'static Example>,
}

#[derive(Clone, PartialEq)]
pub struct Attached {
    pub name: String,
    pub blob: Blob,
    /// `None` until the worker has guessed it, or the user has said it.
    pub role: Option<Role>,
    /// `None` until the worker has read it.
    pub checksum: Option<String>,
}

/// Files with their settings, to come back to.
#[derive(Clone)]
pub struct Origin {
    pub source: Source,
    pub settings: Settings,
    pub files: Vec<Attached>,
}

/// A file on disk may change or go, and a study must not. The browser streams the copy, so that a
/// large one does not hold up the page.
pub async fn copy_of(file: &Blob, name: &str) -> Result<Blob, String> {
    let stream = AsRef::<web_sys::Blob>::as_ref(file).stream();
    let copy = async {
        JsFuture::from(Response::new_with_opt_readable_stream(Some(&stream))?.blob()?).await
    };
    let copy = copy
        .await
        .map_err(|_| format!("{name} cannot be read. Choose it again."))?;
    Ok(web_sys::Blob::from(copy).into())
}

impl Attached {
    pub fn new(name: String, blob: Blob) -> Self {
        Self {
            name,
            blob,
            role: None,
            checksum: None,
        }
    }

    pub fn all(files: Option<web_sys::FileList>) -> Vec<Self> {
        let files = files
            .iter()
            .flat_map(|all| (0..all.length()).filter_map(|own| all.get(own)));
        Vec::from_iter(files.map(|own| Self::new(own.name(), web_sys::Blob::from(own).into())))
    }

    /// With a copy of its content, unless that is one already.
    async fn secured(self) -> Result<Self, String> {
        Table::check_size(self.blob.size()).map_err(|error| error.to_string())?;
        if self.checksum.is_some() {
            return Ok(self);
        }
        Ok(Self {
            blob: copy_of(&self.blob, &self.name).await?,
            ..self
        })
    }
}

impl Origin {
    pub fn is_same(&self, other: &Self) -> bool {
        self.basis() == other.basis()
    }

    /// `None` until the worker has read every file.
    pub fn basis(&self) -> Option<Basis> {
        let card = |own: &Attached| {
            Some(FileCard {
                name: own.name.clone(),
                role: own.role?,
                checksum: own.checksum.clone()?,
            })
        };
        let is_example = self.source.example.is_some();
        let files = self.files.iter().map(card).collect::<Option<Vec<_>>>();
        let files = files.or((is_example && self.files.len() == 1).then(Vec::new))?;
        (is_example || !files.is_empty()).then(|| Basis {
            name: self.source.name.clone(),
            is_example,
            files,
            settings: self.settings.clone(),
        })
    }
}

impl Study {
    pub fn open_example(self, example: &'static Example) {
        let source = Source {
            name: example.name.into(),
            example: Some(example),
        };
        self.open(source, Settings::default(), Vec::new());
    }

    pub fn open_files(self, files: Vec<Attached>) {
        if self.step.get_untracked() == Step::Learn {
            self.step.set(Step::Cliffs);
        }
        let name = files
            .first()
            .map(|own| own.name.clone())
            .unwrap_or_default();
        self.open(
            Source {
                name,
                example: None,
            },
            Settings::default(),
            files,
        );
    }

    /// Adds a split or predictions to the open data. A file replaces one of the same name, unless
    /// both are predictions: Chemprop gives every model's the same.
    pub fn add_files(self, mut new: Vec<Attached>) {
        self.step.set(Step::Audit);
        self.change_files(|files| {
            let is_replaced = |own: &Attached| {
                own.role != Some(Role::Predictions)
                    && new.iter().any(|other| other.name == own.name)
            };
            files.retain(|own| !is_replaced(own));
            files.append(&mut new);
        });
    }

    pub fn change_files(self, change: impl FnOnce(&mut Vec<Attached>)) {
        let mut origin = self.origin();
        change(&mut origin.files);
        origin.settings.methods.chosen = None;
        if origin
            .files
            .iter()
            .all(|own| own.name != origin.source.name)
        {
            origin.source.example = None;
        }
        self.return_to(origin);
    }

    pub fn return_to(self, origin: Origin) {
        self.open(origin.source, origin.settings, origin.files);
    }

    pub fn origin(self) -> Origin {
        untrack(|| self.tracked_origin())
    }

    pub fn tracked_origin(self) -> Origin {
        Origin {
            source: self.source.get(),
            settings: self.settings.get(),
            files: self.files.get(),
        }
    }

    pub fn worker_has_files(self) -> bool {
        self.link.with_value(|link| link.worker_has_file)
    }

    /// Goes on after a stop, or starts again after a failure.
    pub fn resume(self) {
        match self.worker_has_files() {
            true => self.analyse(),
            false => self.return_to(self.origin()),
        }
    }

    /// Without files, those of the source's example are fetched.
    fn open(self, source: Source, settings: Settings, mut files: Vec<Attached>) {
        let example = source.example.filter(|_| files.is_empty());
        self.source.set(source);
        self.settings.set(settings);
        self.files.set(files.clone());
        self.columns.set(Columns::default());
        self.outdated.set(Some(Step::Data));
        self.end(Status::Working);
        self.link.update_value(|link| {
            link.worker_has_file = false;
            link.opened += 1;
        });
        if self.link.with_value(|link| link.engine.is_none()) {
            let on_report = move |revision, report| self.receive(revision, report);
            match Engine::start(on_report, move |cause| self.lose_engine(cause)) {
                Ok(engine) => self.link.write_value().engine = Some(engine),
                Err(cause) => return self.lose_engine(cause),
            }
        }
        let opened = self.link.with_value(|link| link.opened);
        spawn_local(async move {
            let read = async {
                if let Some(example) = example {
                    files.push(Attached::new(example.name.into(), example.fetch().await?));
                }
                futures::future::try_join_all(files.into_iter().map(Attached::secured)).await
            };
            match read.await {
                _ if self
                    .link
                    .with_value(|link| link.opened != opened || link.engine.is_none()) => {}
                Err(message) => self.end(Status::Broken(message)),
                Ok(files) => {
                    let given =
                        |file: &Attached| (file.name.clone(), file.role, Parcel(file.blob.clone()));
                    self.send(Request::Open(files.iter().map(given).collect()));
                    self.files.set(files);
                    self.link.update_value(|link| link.worker_has_file = true);
                    if self.status.get_untracked() == Status::Working {
                        self.analyse();
                    }
                }
            }
        });
    }

    /// Once a file's role has been guessed it stays, whatever is added later.
    pub(super) fn show_columns(self, columns: Columns) {
        let mut files = self.files.get_untracked();
        for (file, (role, checksum)) in files.iter_mut().zip(columns.files.clone()) {
            (file.role, file.checksum) = (Some(role), Some(checksum));
        }
        if let Some(data) = files
            .iter()
            .find(|file| file.role.is_some_and(Role::is_main))
        {
            self.source.write().name.clone_from(&data.name);
        }
        self.files.set(files);
        self.columns.set(columns);
    }
}
