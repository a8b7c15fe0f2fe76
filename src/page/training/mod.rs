//! The study's runs: those that are finished, and those under way.

mod line;
mod predicting;
mod queue;

use std::sync::Arc;

use cliffscope_core::{Error, Result};
use cliffscope_learn::{Epoch, Plan, Run, Setup};
use cliffscope_study::stored::RunCard;
use cliffscope_study::{Form, Job, Place, Step};
use cliffscope_web::training_protocol::{DeviceView, Reply, Request};
use futures::future::{AbortHandle, abortable};
use gloo_file::Blob;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::study::{Origin, Study};
use line::Line;
pub use predicting::{ModelFile, Predicting};

/// Leaving the page is confirmed first, where it would end more seconds of training than this.
const WORTH_A_WARNING: f64 = 30.0;

/// The bytes that one run may take, and all of them together. WebAssembly has 4 GB in a worker.
pub const RUN_MEMORY: f64 = 2e9;
const ALL_MEMORY: f64 = 4e9;

/// A finished run. It stays through any change of table or settings, and shows under its own.
#[derive(Clone)]
pub struct Kept {
    pub run: Arc<Run>,
    pub place: Place,
    /// The saved model.
    pub file: Blob,
    pub origin: Origin,
    pub digest: u64,
    /// In milliseconds since 1970.
    pub finished: f64,
    /// Its split in Chemprop's format, unless that is stored already.
    pub sets: Option<Blob>,
}

impl Kept {
    pub fn is_same(&self, other: &Self) -> bool {
        self.digest == other.digest && self.run.plan == other.run.plan
    }

    pub fn card(&self) -> Option<RunCard> {
        let Self {
            place,
            digest,
            finished,
            ..
        } = *self;
        Some(RunCard {
            basis: self.origin.basis()?,
            place,
            digest,
            finished,
            run: Arc::clone(&self.run),
        })
    }
}

/// A run under way.
#[derive(Clone)]
pub struct Live {
    pub plan: Plan,
    pub place: Place,
    pub history: Vec<Epoch>,
    share: f64,
    digest: u64,
}

#[derive(Clone, PartialEq)]
pub enum Phase {
    Idle,
    Preparing,
    Running(Batch),
    Stopped,
    Failed(Error),
    /// All the runs that were asked for had been made before.
    NothingNew,
}

/// The runs of one setup that are being made.
#[derive(Clone, PartialEq)]
pub struct Batch {
    pub setup: Setup,
    pub device: String,
    pub workers: usize,
    pub total: usize,
    pub finished: usize,
    /// Runs of other setups that wait.
    pub later: usize,
    /// In milliseconds, by `Date::now`.
    pub started: f64,
}

#[derive(Clone, Copy)]
pub struct Training {
    pub form: RwSignal<Form>,
    pub phase: RwSignal<Phase>,
    /// The GPU that the browser offers, or the CPU where it offers none.
    pub adapter: RwSignal<Option<Result<DeviceView>>>,
    kept: RwSignal<Vec<Kept>, LocalStorage>,
    live: RwSignal<Vec<Live>>,
    idle: StoredValue<Vec<Line>, LocalStorage>,
    running: StoredValue<Option<AbortHandle>>,
    study: Study,
}

impl Training {
    pub fn provide(study: Study) {
        let training = Self {
            form: RwSignal::default(),
            phase: RwSignal::new(Phase::Idle),
            adapter: RwSignal::default(),
            kept: RwSignal::new_local(Vec::new()),
            live: RwSignal::default(),
            idle: StoredValue::new_local(Vec::new()),
            running: StoredValue::default(),
            study,
        };
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if matches!(&*training.phase.read_untracked(), Phase::Running(own) if js_sys::Date::now() - own.started > 1000.0 * WORTH_A_WARNING)
            {
                event.prevent_default();
            }
        });
        provide_context(training);
        Predicting::provide();
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// Fetches the training code, and asks it for the browser's GPU.
    pub fn wake(self) {
        if matches!(*self.adapter.read_untracked(), Some(Ok(_))) {
            return;
        }
        spawn_local(async move {
            let probe = async {
                let mut line = self.line()?;
                let Reply::Device(adapter) = line.ask(Request::Probe).await? else {
                    return Err(line::out_of_turn());
                };
                self.idle.write_value().push(line);
                Ok(adapter)
            };
            self.adapter.set(Some(probe.await));
        });
    }

    fn line(self) -> Result<Line> {
        let idle = self.idle.write_value().pop();
        idle.map_or_else(Line::start, Ok)
    }

    pub fn is_busy(self) -> bool {
        matches!(*self.phase.read(), Phase::Preparing | Phase::Running(_))
    }

    pub fn start(self, jobs: Result<Vec<Job>>) {
        let (work, handle) = abortable(async move {
            let phase = async { self.work_through(jobs?).await }.await;
            self.end(phase.unwrap_or_else(Phase::Failed));
        });
        self.running.set_value(Some(handle));
        self.phase.set(Phase::Preparing);
        spawn_local(async move { work.await.unwrap_or_default() });
    }

    /// The work holds its workers' lines, so that dropping it ends them.
    pub fn stop(self) {
        self.running.get_value().iter().for_each(AbortHandle::abort);
        self.study.abandon_tasks();
        self.end(Phase::Stopped);
    }

    fn end(self, phase: Phase) {
        self.live.set(Vec::new());
        self.phase.set(phase);
        self.evaluate();
    }

    fn evaluate(self) {
        let runs = self
            .kept
            .read_untracked()
            .iter()
            .map(|own| (own.digest, Arc::clone(&own.run)))
            .collect();
        self.study.evaluate(runs);
    }

    fn is_current(self, digest: u64) -> bool {
        let splits = self
            .study
            .splits
            .get()
            .filter(|_| self.study.is_fresh(Step::Split));
        splits.is_some_and(|splits| {
            let is_fold = splits
                .folds
                .as_ref()
                .is_some_and(|own| own.digests.contains(&digest));
            is_fold || splits.shown.iter().any(|split| split.digest == digest)
        })
    }

    /// The finished runs that belong to the splits on show.
    pub fn runs(self) -> Vec<Kept> {
        self.kept
            .read()
            .iter()
            .filter(|own| self.is_current(own.digest))
            .cloned()
            .collect()
    }

    /// The runs under way that belong to the splits on show.
    pub fn live(self) -> Vec<Live> {
        self.live
            .read()
            .iter()
            .filter(|own| self.is_current(own.digest))
            .cloned()
            .collect()
    }

    /// The share of the present batch that is done.
    pub fn share(self, batch: &Batch) -> f64 {
        let under_way: f64 = self.live.read().iter().map(|own| own.share).sum();
        (batch.finished as f64 + under_way) / batch.total as f64
    }

    /// The setups of [`Self::runs`] and [`Self::live`], in the order that numbers them.
    pub fn setups(self) -> Vec<Setup> {
        let finished = self.runs().into_iter().map(|own| own.run.plan.setup);
        Setup::distinct(finished.chain(self.live().into_iter().map(|own| own.plan.setup)))
    }

    /// For each other table or split that has runs, how to get back to it and how many it has.
    pub fn elsewhere(self) -> Vec<(Origin, usize)> {
        let mut places: Vec<(Origin, usize)> = Vec::new();
        for own in self
            .kept
            .read()
            .iter()
            .filter(|own| !self.is_current(own.digest))
        {
            match places.iter_mut().find(|place| place.0.is_same(&own.origin)) {
                Some(place) => place.1 += 1,
                None => places.push((own.origin.clone(), 1)),
            }
        }
        places
    }

    /// Deletes the runs of one setup on the splits on show.
    pub fn remove(self, setup: Setup) {
        self.forget(|own| own.run.plan.setup == setup && untrack(|| self.is_current(own.digest)));
    }

    pub fn forget(self, is_gone: impl Fn(&Kept) -> bool) {
        self.kept.update(|kept| kept.retain(|own| !is_gone(own)));
        self.evaluate();
    }

    /// Every finished run, of any table or split.
    pub fn all(self) -> Vec<Kept> {
        self.kept.get()
    }

    /// Takes in runs that were made before, or in another tab.
    pub fn adopt(self, mut runs: Vec<Kept>) {
        runs.retain(|run| {
            !self
                .kept
                .read_untracked()
                .iter()
                .any(|own| own.is_same(run))
        });
        if !runs.is_empty() {
            self.kept.update(|kept| {
                kept.append(&mut runs);
                kept.sort_by(|a, b| a.finished.total_cmp(&b.finished));
            });
            self.evaluate();
        }
    }
}
