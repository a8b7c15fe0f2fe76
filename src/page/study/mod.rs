//! The study: a table, its settings, and the results that the worker has sent for them.

mod files;

use std::sync::Arc;
use std::time::Duration;

use cliffscope_core::{Error, Named, Settings, SplitMethod};
use cliffscope_learn::{Run, Setup};
use cliffscope_study::{
    AuditView, CliffView, Columns, DataView, EvaluationView, Export, Place, SplitsView, Step,
};
use cliffscope_web::protocol::{Answer, Order, PackedTask, Progress, Question, Report, Request};
use futures::channel::oneshot;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::download;
use crate::engine::Engine;
pub use files::{Attached, Origin, Source, copy_of};

/// An outdated view stays this long, marked as busy, so that a dragged slider does not flicker.
pub const GRACE: Duration = Duration::from_millis(350);
const MAX_WORKERS: usize = 8;

/// How many workers may be busy at once.
pub fn cores() -> usize {
    (window().navigator().hardware_concurrency() as usize).clamp(1, MAX_WORKERS)
}

/// Tasks for the training workers, and what they were made from.
type Prepared = (Result<Vec<PackedTask>, Error>, Origin);

#[derive(Clone, PartialEq)]
pub enum Status {
    Working,
    Done,
    Stopped,
    Failed(Error),
    /// The file could not be had, or the worker died.
    Broken(String),
}

/// The view of one step.
pub struct Slot<T: 'static>(RwSignal<Option<Arc<T>>>);

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

impl<T: Send + Sync> Slot<T> {
    pub fn get(self) -> Option<Arc<T>> {
        self.0.get()
    }

    fn fill(self, view: impl Into<Arc<T>>, step: Step) -> Step {
        self.0.set(Some(view.into()));
        step
    }

    /// A part of the view, which follows it.
    pub fn part<U: Send + Sync + 'static>(
        self,
        pick: impl Fn(&T) -> U + Send + Sync + 'static,
    ) -> Signal<Option<U>> {
        Signal::derive(move || self.get().map(|view| pick(&view)))
    }
}

#[derive(Clone, Copy)]
pub struct Study {
    pub step: RwSignal<Step>,
    pub source: RwSignal<Source>,
    pub status: RwSignal<Status>,
    /// What went wrong with a link, a download or a stored study, until it is dismissed.
    pub notice: RwSignal<Option<String>>,
    pub progress: RwSignal<Option<Progress>>,
    pub columns: RwSignal<Columns>,
    pub data: Slot<DataView>,
    pub cliffs: Slot<CliffView>,
    pub splits: Slot<SplitsView>,
    pub evaluation: Slot<EvaluationView>,
    pub audit: Slot<AuditView>,
    /// The series that the others are compared with, where the user has named one.
    pub baseline: RwSignal<Option<String>>,
    /// Kept to start a new worker with.
    pub files: RwSignal<Vec<Attached>, LocalStorage>,
    settings: RwSignal<Settings>,
    /// The first step whose view does not answer the settings.
    outdated: RwSignal<Option<Step>>,
    link: StoredValue<Link, LocalStorage>,
}

#[derive(Default)]
struct Link {
    engine: Option<Engine>,
    /// Rises with every order, so that replies to older ones are known.
    revision: u32,
    /// The revision that each step's view answered.
    answered: [u32; Step::OPTIONS.len()],
    /// Counts the files opened, so that a slow one cannot replace a later one.
    opened: u32,
    /// The last step that the running order computes.
    last: Option<Step>,
    worker_has_file: bool,
    /// As in [`Order`].
    tasks: Vec<(Setup, Place)>,
    runs: Vec<(u64, Arc<Run>)>,
    /// Who waits for `tasks`.
    trainer: Option<oneshot::Sender<Prepared>>,
}

impl Study {
    pub fn provide() -> Self {
        let study = Self {
            step: RwSignal::new(Step::Cliffs),
            source: RwSignal::default(),
            status: RwSignal::new(Status::Working),
            notice: RwSignal::default(),
            progress: RwSignal::default(),
            columns: RwSignal::default(),
            data: Slot(RwSignal::default()),
            cliffs: Slot(RwSignal::default()),
            splits: Slot(RwSignal::default()),
            evaluation: Slot(RwSignal::default()),
            audit: Slot(RwSignal::default()),
            baseline: RwSignal::default(),
            files: RwSignal::new_local(Vec::new()),
            settings: RwSignal::default(),
            outdated: RwSignal::new(Some(Step::Data)),
            link: StoredValue::new_local(Link::default()),
        };
        Effect::new(move || {
            let is_waiting = study.status.get() == Status::Done && !study.is_fresh(Step::Audit);
            if is_waiting && study.step.get() == Step::Audit {
                study.analyse();
            }
        });
        provide_context(study);
        study
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn settings(self) -> Settings {
        self.settings.get()
    }

    /// Whether a step's view answers the settings.
    pub fn is_fresh(self, step: Step) -> bool {
        self.outdated.get().is_none_or(|outdated| step < outdated)
    }

    /// Where new runs are made: on every fold, or else on the split in use.
    pub fn places(self) -> Vec<Place> {
        match self
            .splits
            .get()
            .and_then(|view| Some(view.folds.as_ref()?.digests.len()))
        {
            Some(folds) => (0..folds).map(Place::Fold).collect(),
            None => vec![Place::Split(self.method())],
        }
    }

    /// The method of the split in use.
    pub fn method(self) -> SplitMethod {
        let is_imported = self
            .data
            .get()
            .is_some_and(|view| view.split_origin.is_some());
        self.settings.read().methods.in_use(is_imported)
    }

    /// Whether a step has a view to show, be it fresh or not.
    pub fn has_view(self, step: Step) -> bool {
        match step {
            Step::Learn => true,
            Step::Data => self.data.get().is_some(),
            Step::Cliffs => self.cliffs.get().is_some(),
            Step::Split | Step::Train => self.splits.get().is_some(),
            Step::Evaluate => self.evaluation.get().is_some(),
            Step::Audit => self.audit.get().is_some(),
        }
    }

    /// Makes the running effect depend on a step's view.
    pub fn track_view(self, step: Step) {
        self.has_view(step);
    }

    /// Changes the settings, and recomputes what depends on the change.
    pub fn edit(self, change: impl FnOnce(&mut Settings)) {
        let old = self.settings.get_untracked();
        self.settings.update(change);
        if let Some(changed) = Step::first_changed(&old, &self.settings.read_untracked()) {
            self.redo(changed);
        }
    }

    fn redo(self, step: Step) {
        self.outdated
            .update(|outdated| *outdated = Some(outdated.map_or(step, |o| o.min(step))));
        self.analyse();
    }

    /// Evaluates these runs, in place of any others.
    pub fn evaluate(self, runs: Vec<(u64, Arc<Run>)>) {
        if std::mem::replace(&mut self.link.write_value().runs, runs.clone()) != runs {
            self.redo(Step::Evaluate);
        }
    }

    pub fn compare_with(self, baseline: Option<String>) {
        if self.baseline.get_untracked() != baseline {
            self.baseline.set(baseline);
            self.redo(Step::Evaluate);
        }
    }

    /// A task for each setup and split; `None` if the analysis is stopped first.
    pub async fn prepare(self, tasks: Vec<(Setup, Place)>) -> Option<Prepared> {
        let (trainer, prepared) = oneshot::channel();
        self.link
            .update_value(|link| (link.tasks, link.trainer) = (tasks, Some(trainer)));
        // The views on show hold until the runs are there, and stay.
        self.compare_with(None);
        self.analyse();
        prepared.await.ok()
    }

    /// Ends the preparation of tasks, whose conformers may take long, and goes on without them.
    pub fn abandon_tasks(self) {
        if !std::mem::take(&mut self.link.write_value().tasks).is_empty() {
            self.redo(Step::Evaluate);
        }
    }

    fn hand_over(self, tasks: Result<Vec<PackedTask>, Error>) {
        let link = &mut *self.link.write_value();
        link.tasks.clear();
        if let Some(trainer) = link.trainer.take() {
            // The trainer may have been stopped.
            trainer.send((tasks, self.origin())).unwrap_or_default();
        }
    }

    /// The worker has died, as it does when it runs out of memory.
    fn lose_engine(self, cause: Error) {
        self.link
            .update_value(|link| (link.engine, link.worker_has_file) = (None, false));
        self.outdated.set(Some(Step::Data));
        self.end(Status::Broken(cause.to_string()));
    }

    pub fn stop(self) {
        self.end(Status::Stopped);
    }

    /// Ends the running order, and takes down what it had not replaced.
    fn end(self, status: Status) {
        self.send(Request::Stop);
        self.link.update_value(|link| {
            link.revision += 1;
            (link.tasks, link.trainer) = (Vec::new(), None);
        });
        self.take_down_before(u32::MAX);
        self.progress.set(None);
        self.status.set(status);
    }

    fn analyse(self) {
        let (has_file, has_tasks) = self
            .link
            .with_value(|link| (link.worker_has_file, !link.tasks.is_empty()));
        let from = self
            .outdated
            .get_untracked()
            .or(has_tasks.then_some(Step::Evaluate));
        let Some(from) = from.filter(|_| has_file) else {
            return;
        };
        // An order that ends with Evaluate must have something to answer, and tasks come with it.
        let from = if self.step.get_untracked() == Step::Audit && !has_tasks {
            from
        } else {
            from.min(Step::Evaluate)
        };
        let shown = self.step.get_untracked();
        self.link.update_value(|link| {
            link.revision += 1;
            link.last = Some(shown.max(Step::Evaluate));
        });
        let revision = self.link.with_value(|link| link.revision);
        let order = self.link.with_value(|link| Order {
            revision,
            settings: self.settings.get_untracked(),
            from,
            shown,
            helpers: cores() - 1,
            tasks: link.tasks.clone(),
            runs: link.runs.clone(),
            baseline: self.baseline.get_untracked(),
        });
        self.send(Request::Analyse(Box::new(order)));
        self.status.set(Status::Working);
        set_timeout(move || self.take_down_before(revision), GRACE);
    }

    /// Removes the outdated views that answer a revision before this one.
    fn take_down_before(self, revision: u32) {
        let answered = self.link.with_value(|link| link.answered);
        for step in Step::COMPUTED {
            if untrack(|| !self.is_fresh(step) && self.has_view(step))
                && answered[step as usize] < revision
            {
                match step {
                    Step::Learn => {}
                    Step::Data => self.data.0.set(None),
                    Step::Cliffs => self.cliffs.0.set(None),
                    Step::Split | Step::Train => self.splits.0.set(None),
                    Step::Evaluate => self.evaluation.0.set(None),
                    Step::Audit => self.audit.0.set(None),
                }
            }
        }
    }

    fn receive(self, revision: u32, report: Report) {
        if revision != self.link.with_value(|link| link.revision) {
            return;
        }
        let step = match report {
            Report::Progress(progress) => return self.progress.set(Some(progress)),
            Report::Columns(columns) => return self.show_columns(columns),
            Report::Tasks(tasks) => return self.hand_over(tasks),
            Report::Failed(error) => return self.end(Status::Failed(error)),
            Report::Data(view) => self.data.fill(view, Step::Data),
            Report::Cliffs(view) => self.cliffs.fill(view, Step::Cliffs),
            Report::Split(view) => self.splits.fill(view, Step::Split),
            Report::Evaluate(view) => self.evaluation.fill(view, Step::Evaluate),
            Report::Audit(view) => self.audit.fill(view, Step::Audit),
        };
        self.link
            .update_value(|link| link.answered[step as usize] = revision);
        let next = Step::COMPUTED.into_iter().find(|&other| other > step);
        self.outdated.set(next);
        if self.link.with_value(|link| link.last) == Some(step) {
            self.progress.set(None);
            self.status.set(Status::Done);
        }
    }

    fn send(self, request: Request) {
        self.link
            .with_value(|link| link.engine.as_ref().map(|engine| engine.send(request)));
    }

    /// The worker's answer, from its results as they are now.
    pub async fn ask(self, question: Question) -> Result<Answer, Error> {
        let ended = || Error::Device("The analysis has ended. Press “Try again” first.".into());
        let answer = self
            .link
            .with_value(|link| link.engine.as_ref().map(|own| own.ask(question)));
        answer.ok_or_else(ended)?.await.map_err(|_| ended())?
    }

    /// The name for a download: the table's own, with `ending`.
    pub fn file_name(self, ending: &str) -> String {
        let source = self.source.read_untracked();
        let stem = source
            .name
            .rsplit_once('.')
            .map_or(&*source.name, |(stem, _)| stem);
        format!("{stem}-{ending}").to_lowercase().replace(' ', "-")
    }

    pub fn export(self, export: Export, ending: &str) {
        let name = self.file_name(ending);
        spawn_local(async move {
            match self.ask(Question::File(export)).await {
                Ok(Answer::File(content)) => download::blob(&name, content.0),
                Ok(_) => {}
                Err(error) => self.notice.set(Some(error.to_string())),
            }
        });
    }
}
