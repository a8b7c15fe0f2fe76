//! The model in use, and its predictions. A worker of its own holds both.

use cliffscope_core::{Error, Result, Table};
use cliffscope_learn::{DeviceChoice, SavedModel};
use cliffscope_web::channel::Parcel;
use cliffscope_web::training_protocol::{Molecules, PredictionPage, Reply, Request};
use futures::future::{AbortHandle, abortable};
use gloo_file::Blob;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::line::{Line, out_of_turn};
use crate::download;

/// A saved model, under the name that the page lists it by.
#[derive(Clone)]
pub struct ModelFile {
    pub name: String,
    pub blob: Blob,
}

impl PartialEq for ModelFile {
    fn eq(&self, other: &Self) -> bool {
        self.blob == other.blob
    }
}

/// A worker, and the model that it holds.
struct Holder(Line, Option<ModelFile>);

#[derive(Clone, Copy)]
pub struct Predicting {
    /// The models that the user has loaded, each with what it is.
    pub loaded: RwSignal<Vec<(ModelFile, String)>>,
    /// The model that the user picked, if any.
    pub chosen: RwSignal<Option<ModelFile>>,
    /// The last predictions, and the model that made them.
    pub page: RwSignal<Option<(ModelFile, PredictionPage)>>,
    pub failure: RwSignal<Option<Error>>,
    /// There is one while the worker is busy.
    pub running: RwSignal<Option<AbortHandle>>,
    holder: StoredValue<Option<Holder>, LocalStorage>,
}

impl Predicting {
    pub(super) fn provide() {
        provide_context(Self {
            loaded: RwSignal::default(),
            chosen: RwSignal::default(),
            page: RwSignal::default(),
            failure: RwSignal::default(),
            running: RwSignal::default(),
            holder: StoredValue::new_local(None),
        });
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn load(self, name: String, file: Blob) {
        self.page.set(None);
        self.with_worker(async move |holder| {
            SavedModel::check_size(file.size())?;
            let model = ModelFile {
                blob: crate::study::copy_of(&file, &name)
                    .await
                    .map_err(Error::Device)?,
                name,
            };
            let about = holder.hold(&model).await?;
            self.loaded.write().push((model.clone(), about));
            self.chosen.set(Some(model));
            Ok(())
        });
    }

    pub fn predict(self, model: ModelFile, molecules: Molecules, device: DeviceChoice) {
        self.page.set(None);
        self.with_worker(async move |holder| {
            if let Molecules::Table(file) = &molecules {
                Table::check_size(file.0.size())?;
            }
            if holder.1.as_ref() != Some(&model) {
                holder.hold(&model).await?;
            }
            self.show(holder, Request::Predict(molecules, device)).await
        });
    }

    pub fn turn_to(self, skip: usize) {
        self.with_worker(async move |holder| self.show(holder, Request::Page(skip)).await);
    }

    pub fn save_csv(self, name: String) {
        self.with_worker(async move |holder| {
            let Reply::File(csv) = holder.0.ask(Request::Csv).await? else {
                return Err(out_of_turn());
            };
            download::blob(&name, csv.0);
            Ok(())
        });
    }

    /// Ends the worker, and with it the predictions that it holds.
    pub fn stop(self) {
        if let Some(running) = self.running.write().take() {
            running.abort();
            self.page.set(None);
        }
    }

    async fn show(self, holder: &mut Holder, request: Request) -> Result<()> {
        let (Reply::Page(page), Some(model)) = (holder.0.ask(request).await?, &holder.1) else {
            return Err(out_of_turn());
        };
        self.page.set(Some((model.clone(), page)));
        Ok(())
    }

    /// Runs `work` in place of any other. After a failure the worker is not trusted again.
    fn with_worker(self, work: impl AsyncFnOnce(&mut Holder) -> Result<()> + 'static) {
        self.stop();
        self.failure.set(None);
        let (work, handle) = abortable(async move {
            let holder = self.holder.write_value().take();
            let done = async {
                let mut holder =
                    holder.map_or_else(|| Line::start().map(|line| Holder(line, None)), Ok)?;
                work(&mut holder).await.map(|()| holder)
            };
            match done.await {
                Ok(holder) => self.holder.set_value(Some(holder)),
                Err(error) => {
                    self.page.set(None);
                    self.failure.set(Some(error));
                }
            }
            self.running.set(None);
        });
        self.running.set(Some(handle));
        spawn_local(async move { work.await.unwrap_or_default() });
    }
}

impl Holder {
    /// Hands the worker a model, and says what that is.
    async fn hold(&mut self, model: &ModelFile) -> Result<String> {
        let Reply::Text(about) = self
            .0
            .ask(Request::Load(Parcel(model.blob.clone())))
            .await?
        else {
            return Err(out_of_turn());
        };
        self.1 = Some(model.clone());
        Ok(about)
    }
}
