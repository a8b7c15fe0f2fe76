//! The engine's stages, each kept until a setting before it changes, and the view of each step.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::{
    CliffGraph, Dataset, Error, Metrics, Optimum, Outcome, Result, Set, Settings, Severity,
    SimilarPairs, Split, SplitDiagnostics, SplitMethod, Structures, Table, stats, suspects,
};
use cliffscope_figures::{cliffs, errors, labels, splits};
use cliffscope_learn::knn::{self, Prediction};
use gloo_timers::future::TimeoutFuture;

use super::pool::PoolRunner;
use crate::protocol::{
    CliffView, Columns, DataView, EvaluationView, METHODS, Order, Report, RunView, SplitView, Step,
};

/// Longer than the gap between two moves of a slider, in milliseconds.
const WAIT_FOR_MORE_CHANGES: u32 = 150;

#[derive(Default)]
pub struct Pipeline {
    table: RefCell<Option<Result<Arc<Table>>>>,
    results: RefCell<Results>,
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
    pub predictions: Option<Rc<Vec<Vec<Prediction>>>>,
}

/// A stage that should have been computed by now.
pub fn ready<T>(stage: &Option<Rc<T>>) -> Result<&T> {
    stage
        .as_deref()
        .ok_or_else(|| Error::internal("a result was asked for before it was there"))
}

fn item_for<T>(method: SplitMethod, items: &[T]) -> Result<&T> {
    let position = METHODS.iter().position(|&other| other == method);
    position
        .and_then(|p| items.get(p))
        .ok_or_else(|| Error::internal("no such split"))
}

impl Results {
    pub fn split(&self, method: SplitMethod) -> Result<&(Split, Severity)> {
        item_for(method, ready(&self.splits)?)
    }

    pub fn predictions(&self, method: SplitMethod) -> Result<&[Prediction]> {
        Ok(item_for(method, ready(&self.predictions)?)?)
    }

    pub fn groups(&self, method: SplitMethod) -> Result<Vec<Option<u8>>> {
        let (split, severity) = self.split(method)?;
        Ok(severity.groups(
            self.settings.grouping,
            ready(&self.graph)?,
            split,
            Set::Test,
        ))
    }

    /// In the order of [`Self::predictions`].
    pub fn outcomes(&self, method: SplitMethod) -> Result<Vec<Outcome>> {
        let (dataset, groups) = (ready(&self.dataset)?, self.groups(method)?);
        let outcome = |&Prediction {
                           molecule, value, ..
                       }: &Prediction| Outcome {
            molecule,
            measured: dataset.value(molecule),
            predicted: value,
            group: groups[molecule as usize].unwrap_or(0),
        };
        Ok(self.predictions(method)?.iter().map(outcome).collect())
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
        }
        if changed <= Step::Data || old.cliffs.threshold != settings.cliffs.threshold {
            results.pairs = None;
        }
        if changed <= Step::Cliffs {
            results.graph = None;
        }
        if changed <= Step::Split {
            (results.optimum, results.splits, results.predictions) = (None, None, None);
        }
    }

    /// Sends the view of each step that the page lacks, or why there is none.
    pub async fn run(&self, order: &Order, runner: &PoolRunner<'_>) {
        for step in Step::ALL.into_iter().filter(|&step| step >= order.from) {
            if step as usize == order.shown as usize + 1 && step > order.from {
                TimeoutFuture::new(WAIT_FOR_MORE_CHANGES).await;
            }
            let view = match step {
                Step::Data => self.data(&order.settings, runner).await,
                Step::Cliffs => self.cliffs(&order.settings, runner).await,
                Step::Split => self.splits(&order.settings, runner).await,
                Step::Evaluate => self.evaluation(&order.settings, runner).await,
            };
            match view {
                Ok(view) => (runner.send)(view),
                Err(error) => return (runner.send)(Report::Failed(error)),
            }
        }
    }

    /// A stage's result: the one that is kept, or else a new one from `make`.
    async fn stage<T>(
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
        for (split, _) in all.iter() {
            let diagnostics = SplitDiagnostics::new(dataset, pairs, split, runner).await?;
            let support = [&diagnostics.train_support, &diagnostics.test_support];
            views.push(SplitView {
                summary: split.summary(dataset, graph, &optimum),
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

    async fn evaluation(&self, settings: &Settings, runner: &PoolRunner<'_>) -> Result<Report> {
        let results = self.results();
        let (dataset, pairs) = (ready(&results.dataset)?, ready(&results.pairs)?);
        let predictions = async {
            let mut predictions = Vec::new();
            for (split, _) in ready(&results.splits)? {
                predictions.push(knn::predict(dataset, pairs, split, runner).await?);
            }
            Ok(predictions)
        };
        self.stage(|r| &mut r.predictions, predictions).await?;

        let results = self.results();
        let mut runs = Vec::new();
        for method in METHODS {
            runner.begin("Resampling the test set").await;
            let ((_, severity), outcomes) = (results.split(method)?, results.outcomes(method)?);
            runs.push(RunView {
                metrics: Metrics::new(&outcomes, settings.split.seed),
                against_severity: errors::against_severity(dataset, severity, &outcomes),
                parity: errors::parity(dataset, severity, &outcomes),
            });
        }
        let rows: Vec<_> = METHODS
            .into_iter()
            .zip(runs.iter().map(|run| &run.metrics))
            .collect();
        let by_group = errors::by_group(dataset, &rows);
        Ok(Report::Evaluate(Box::new(EvaluationView {
            by_group,
            runs,
        })))
    }
}
