//! The engine's stages, each kept until a setting before it changes, and the view of each step.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::{
    CliffGraph, Dataset, Error, Features, Inputs, Optimum, Result, Set, Settings, Severity,
    SimilarPairs, Split, SplitDiagnostics, SplitMethod, Structures, Table, stats, suspects,
};
use cliffscope_figures::{cliffs, labels, splits};
use gloo_timers::future::TimeoutFuture;

use super::evaluation::{Bench, Scored};
use super::pool::PoolRunner;
use crate::protocol::{CliffView, Columns, DataView, METHODS, Order, Report, SplitView, Step};

/// Longer than the gap between two moves of a slider, in milliseconds.
const WAIT_FOR_MORE_CHANGES: u32 = 150;

#[derive(Default)]
pub struct Pipeline {
    table: RefCell<Option<Result<Arc<Table>>>>,
    pub(super) results: RefCell<Results>,
}

/// What has been computed under `settings`.
#[derive(Clone, Default)]
pub struct Results {
    pub settings: Settings,
    structures: Option<Rc<Structures>>,
    pub dataset: Option<Rc<Dataset>>,
    /// The pairs at the lowest threshold searched, of which any higher one's are a part.
    widest_pairs: Option<Rc<SimilarPairs>>,
    pub pairs: Option<Rc<SimilarPairs>>,
    pub graph: Option<Rc<CliffGraph>>,
    optimum: Option<Rc<Optimum>>,
    /// These two have an item for each of [`METHODS`].
    pub splits: Option<Rc<Vec<(Split, Severity)>>>,
    pub benches: Option<Rc<Vec<Bench>>>,
    pub features: Vec<(Inputs, Rc<Vec<Features>>)>,
    /// The series of the last evaluation.
    pub scored: Vec<Rc<Scored>>,
}

/// A stage that should have been computed by now.
pub fn ready<T>(stage: &Option<Rc<T>>) -> Result<&T> {
    stage
        .as_deref()
        .ok_or_else(|| Error::internal("a result was asked for before it was there"))
}

pub fn item_for<T>(method: SplitMethod, items: &[T]) -> Result<&T> {
    let position = METHODS.iter().position(|&other| other == method);
    position
        .and_then(|p| items.get(p))
        .ok_or_else(|| Error::internal("no such split"))
}

impl Results {
    pub fn split(&self, method: SplitMethod) -> Result<&(Split, Severity)> {
        item_for(method, ready(&self.splits)?)
    }

    pub fn groups(&self, method: SplitMethod) -> Result<Vec<Option<u8>>> {
        let (split, severity) = self.split(method)?;
        let severity = severity.by_components(
            ready(&self.dataset)?,
            ready(&self.pairs)?,
            split,
            &self.settings,
        )?;
        Ok(severity.groups(
            self.settings.grouping,
            ready(&self.graph)?,
            split,
            Set::Test,
        ))
    }
}

impl Pipeline {
    pub fn open(&self, bytes: &[u8]) {
        self.table.replace(Some(Table::read(bytes).map(Arc::new)));
    }

    pub fn results(&self) -> Results {
        self.results.borrow().clone()
    }

    pub fn forget_what_changes(&self, settings: &Settings) {
        let results = &mut *self.results.borrow_mut();
        let old = std::mem::replace(&mut results.settings, settings.clone());
        let Some(changed) = Step::first_changed(&old, settings) else {
            return;
        };
        if old.structures != settings.structures {
            results.structures = None;
        }
        if changed <= Step::Data {
            (results.dataset, results.widest_pairs) = (None, None);
            results.features.clear();
        }
        if changed <= Step::Data || old.cliffs.threshold != settings.cliffs.threshold {
            results.pairs = None;
        }
        if changed <= Step::Cliffs {
            results.graph = None;
        }
        if changed <= Step::Split {
            (results.optimum, results.splits) = (None, None);
        }
        results.benches = None;
        results.scored.clear();
    }

    /// Sends the view of each step that the page lacks, or why there is none.
    pub async fn run(&self, order: &Order, runner: &PoolRunner<'_>) {
        let after_shown = Step::COMPUTED.into_iter().find(|&step| step > order.shown);
        for step in Step::COMPUTED
            .into_iter()
            .filter(|&step| step >= order.from)
        {
            if Some(step) == after_shown && step > order.from {
                TimeoutFuture::new(WAIT_FOR_MORE_CHANGES).await;
            }
            let view = match step {
                Step::Data => self.data(&order.settings, runner).await,
                Step::Cliffs => self.cliffs(&order.settings, runner).await,
                Step::Split => self.splits(&order.settings, runner).await,
                Step::Train | Step::Evaluate => {
                    if !order.tasks.is_empty() {
                        (runner.send)(Report::Tasks(self.tasks(order, runner).await));
                    }
                    self.evaluation(order, runner).await
                }
            };
            match view {
                Ok(view) => (runner.send)(view),
                Err(error) => return (runner.send)(Report::Failed(error)),
            }
        }
    }

    /// A stage's result: the one that is kept, or else a new one from `make`.
    pub(super) async fn stage<T>(
        &self,
        slot: fn(&mut Results) -> &mut Option<Rc<T>>,
        make: impl Future<Output = Result<impl Into<Rc<T>>>>,
    ) -> Result<Rc<T>> {
        if let Some(kept) = slot(&mut self.results.borrow_mut()) {
            return Ok(Rc::clone(kept));
        }
        let made = make.await?.into();
        *slot(&mut self.results.borrow_mut()) = Some(Rc::clone(&made));
        Ok(made)
    }

    async fn data(&self, settings: &Settings, runner: &PoolRunner<'_>) -> Result<Report> {
        let table = self.table.borrow().clone().unwrap_or(Err(Error::Empty))?;
        let column = table.structure_column(settings.structures.column.as_deref())?;
        (runner.send)(Report::Columns(Columns {
            names: table.columns().to_vec(),
            structures: table.columns()[column].clone(),
            candidates: table.candidates(),
        }));
        // Any question about the target is put at once, and not after the long part.
        table.target_column(settings.labels.column.as_deref(), column)?;
        let structures = Structures::read(&table, &settings.structures, runner);
        let structures = self.stage(|r| &mut r.structures, structures).await?;
        runner.begin("Reading values").await;
        let dataset = async { Dataset::new(&structures, &settings.labels) };
        let dataset = self.stage(|r| &mut r.dataset, dataset).await?;
        Ok(Report::Data(Box::new(DataView {
            summary: dataset.summary(),
            histogram: labels::histogram(&dataset),
        })))
    }

    async fn cliffs(&self, settings: &Settings, runner: &PoolRunner<'_>) -> Result<Report> {
        let results = self.results();
        let (dataset, threshold) = (ready(&results.dataset)?, settings.cliffs.threshold);
        let pairs = async {
            if let Some(pairs) = results
                .widest_pairs
                .as_ref()
                .and_then(|p| p.narrowed(threshold))
            {
                return Ok(Rc::new(pairs));
            }
            let pairs = Rc::new(SimilarPairs::search(dataset, threshold, runner).await?);
            self.results.borrow_mut().widest_pairs = Some(Rc::clone(&pairs));
            Ok(pairs)
        };
        let pairs = self.stage(|r| &mut r.pairs, pairs).await?;
        runner.begin("Scoring the pairs").await;
        let graph = async { CliffGraph::new(dataset, &pairs, &settings.cliffs) };
        let graph = self.stage(|r| &mut r.graph, graph).await?;
        let summary = graph.summary(dataset, &pairs);
        Ok(Report::Cliffs(Box::new(CliffView {
            suspects: suspects(dataset, &pairs, &graph).len(),
            salt_effects: graph.salt_effects.len(),
            landscape: cliffs::landscape(dataset, &pairs, &graph),
            endpoints: cliffs::endpoints(dataset, &graph),
            quartiles: cliffs::quartile_layout(dataset, &graph, &summary),
            summary,
        })))
    }

    async fn splits(&self, settings: &Settings, runner: &PoolRunner<'_>) -> Result<Report> {
        let results = self.results();
        let (dataset, pairs) = (ready(&results.dataset)?, ready(&results.pairs)?);
        let graph = ready(&results.graph)?;
        runner.begin("Choosing the test set").await;
        let optimum = async { Optimum::new(dataset, graph, &settings.split) };
        let optimum = self.stage(|r| &mut r.optimum, optimum).await?;
        runner.begin("Scoring severity").await;
        let scored = |split| {
            let severity = Severity::new(dataset, pairs, &split);
            (split, severity)
        };
        let all = async {
            Ok(Vec::from(
                METHODS.map(|method| scored(Split::new(method, graph, &optimum))),
            ))
        };
        let all = self.stage(|r| &mut r.splits, all).await?;

        let layout = splits::GraphLayout::new(dataset, graph);
        let mut views = Vec::new();
        for (method, (split, _)) in METHODS.into_iter().zip(all.iter()) {
            let diagnostics = SplitDiagnostics::new(dataset, pairs, split, runner).await?;
            let support = [&diagnostics.train_support, &diagnostics.test_support];
            views.push(SplitView {
                summary: split.summary(method, dataset, graph, &optimum),
                digest: results.digest(split)?,
                label_shift: diagnostics.label_shift,
                label_overlap: diagnostics.label_overlap,
                median_support: support.map(|support| stats::quantile(support, 0.5)),
                labels: splits::labels(dataset, &diagnostics),
                support: splits::support(&diagnostics),
                graph: splits::graph(&layout, split),
            });
        }
        splits::share_scale(views.iter_mut().map(|view| &mut view.labels));
        splits::share_scale(views.iter_mut().map(|view| &mut view.support));
        Ok(Report::Split(views))
    }
}
