//! The engine's stages, each kept until a setting before it changes.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::measures::Leakage;
use cliffscope_core::{
    Assignment, CliffGraph, Dataset, Doubt, Error, Features, Folds, Groups, Imports, Inputs, Join,
    Optimum, Result, Runner, Settings, Shapes, SimilarPairs, Split, SplitDiagnostics, SplitFile,
    Structures,
};
use cliffscope_figures::cliffs::Density;
use cliffscope_learn::Bulk;

use crate::evaluation::Bench;
use crate::folds::FoldBench;
use crate::query::{Matches, Orders};
use crate::{
    Audit, Chosen, EvaluationView, FieldMeasures, File, Scored, Sources, SplitsView, Step,
};

/// A study's files, and what has been computed from them.
#[derive(Default)]
pub struct Pipeline {
    /// Until they have been read.
    files: RefCell<Rc<Vec<File>>>,
    pub(crate) results: RefCell<Results>,
    /// These depend on no setting.
    pub shapes: Shapes,
}

/// What has been computed under some settings.
#[derive(Clone, Default)]
pub struct Results {
    pub(crate) settings: Settings,
    pub(crate) sources: Option<Rc<Sources>>,
    structures: Option<Rc<Structures>>,
    /// One for each file of predictions.
    joins: Option<Rc<Vec<Join>>>,
    pub(crate) dataset: Option<Rc<Dataset>>,
    pub(crate) imports: Option<Rc<Imports>>,
    pub(crate) bulk: Option<Rc<Bulk>>,
    pub(crate) scaffolds: Option<Rc<Groups>>,
    pub(crate) clusters: Option<Rc<Groups>>,
    pub(crate) field: Option<Rc<FieldMeasures>>,
    pub(crate) features: Vec<(Inputs, Rc<Vec<Features>>)>,
    /// Those of the splits last compared. Most stay the same while the cliffs change.
    pub(crate) diagnostics: Vec<(Split, Rc<SplitDiagnostics>)>,
    /// The pairs at the lowest threshold searched, of which any higher one's are a part.
    widest_pairs: Option<Rc<SimilarPairs>>,
    pub(crate) pairs: Option<Rc<SimilarPairs>>,
    pub(crate) density: Option<Rc<Density>>,
    pub(crate) graph: Option<Rc<CliffGraph>>,
    pub(crate) optimum: Option<Rc<Optimum>>,
    /// The split in use, and then the one that it is held against, if that can be made.
    pub(crate) chosen: Option<Rc<Vec<Chosen>>>,
    pub(crate) splits: Option<Arc<SplitsView>>,
    pub(crate) folds: Option<Rc<Folds>>,
    pub(crate) fold_benches: Option<Rc<Vec<FoldBench>>>,
    pub(crate) leakage: Option<Rc<Leakage>>,
    /// One for each of `chosen`.
    pub(crate) benches: Option<Rc<Vec<Bench>>>,
    /// The series of the last evaluation.
    pub(crate) scored: Vec<Rc<Scored>>,
    pub(crate) evaluation: Option<Arc<EvaluationView>>,
    pub(crate) audit: Option<Rc<Audit>>,
    pub(crate) orders: Orders,
    pub(crate) matches: Matches,
}

/// A stage that should have been computed by now.
pub(crate) fn ready<T: std::ops::Deref>(stage: &Option<T>) -> Result<&T::Target> {
    stage
        .as_deref()
        .ok_or_else(|| Error::internal("a result was asked for before it was there"))
}

impl Pipeline {
    /// A study of these files, of which nothing is read yet.
    pub fn new(files: Vec<File>) -> Self {
        let own = Self::default();
        own.files.replace(files.into());
        own
    }

    /// What has been computed so far. Later changes do not reach it.
    pub fn results(&self) -> Results {
        self.results.borrow().clone()
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.results.borrow().settings.clone()
    }

    /// Changes the settings, and forgets what depended on the old ones.
    pub fn set(&self, settings: &Settings) {
        let results = &mut *self.results.borrow_mut();
        let old = std::mem::replace(&mut results.settings, settings.clone());
        results.orders = Orders::default();
        let Some(changed) = Step::first_changed(&old, settings) else {
            return;
        };
        if changed <= Step::Data {
            let is_same = old.structures == settings.structures;
            *results = Results {
                settings: settings.clone(),
                sources: results.sources.take(),
                structures: results.structures.take().filter(|_| is_same),
                joins: results.joins.take().filter(|_| is_same),
                ..Results::default()
            };
        }
        if old.cliffs.threshold != settings.cliffs.threshold {
            (results.pairs, results.density) = (None, None);
        }
        if old.methods.cluster_threshold != settings.methods.cluster_threshold {
            results.clusters = None;
        }
        if changed <= Step::Cliffs {
            results.graph = None;
        }
        if changed <= Step::Split {
            (results.optimum, results.chosen) = (None, None);
            (results.splits, results.leakage, results.folds) = (None, None, None);
        }
        (results.benches, results.evaluation, results.audit) = (None, None, None);
        results.fold_benches = None;
        results.scored.clear();
    }

    /// A stage's result: the one that is kept, or else a new one from `make`.
    pub(crate) async fn stage<T>(
        &self,
        slot: fn(&mut Results) -> &mut Option<Rc<T>>,
        make: impl Future<Output = Result<impl Into<Rc<T>>>>,
    ) -> Result<Rc<T>> {
        if let Some(kept) = slot(&mut self.results.borrow_mut()) {
            return Ok(Rc::clone(kept));
        }
        // Boxed, since each stage's future holds those of all the stages before it.
        let made = Box::pin(make).await?.into();
        *slot(&mut self.results.borrow_mut()) = Some(Rc::clone(&made));
        Ok(made)
    }

    /// The files, read.
    pub async fn sources(&self, runner: &impl Runner) -> Result<Rc<Sources>> {
        let files = Rc::clone(&self.files.borrow());
        let read = runner.named("Reading the file", Sources::read(&files, runner));
        let sources = self.stage(|r| &mut r.sources, read).await?;
        self.files.take();
        Ok(sources)
    }

    /// The molecules, under the imported split if there is one.
    pub async fn dataset(&self, runner: &impl Runner) -> Result<Rc<Dataset>> {
        let make = async {
            let (sources, settings) = (self.sources(runner).await?, self.settings());
            // Any question about the target is put at once, and not after the long part.
            let column = sources
                .table
                .structure_column(settings.structures.column.as_deref())?;
            sources
                .table
                .target_column(settings.labels.column.as_deref(), column)?;
            let structures = Structures::read(&sources.table, &settings.structures, runner);
            let structures = self.stage(|r| &mut r.structures, structures).await?;
            let joins = async {
                let mut joins = Vec::new();
                for (name, table) in &sources.predictions {
                    let join = Join::new(&structures, table, runner).await;
                    joins.push(join.map_err(|error| error.in_file(name))?);
                }
                Ok(joins)
            };
            let joins = self.stage(|r| &mut r.joins, joins).await?;
            let assignment = assignment(&sources, (&structures, &joins), &settings, runner).await?;
            let read = Dataset::assigned(&structures, &settings.labels, assignment, runner);
            runner.named("Reading values", read).await
        };
        self.stage(|r| &mut r.dataset, make).await
    }

    /// The imported models: those in files, and those in the data's own columns.
    pub async fn imports(&self, runner: &impl Runner) -> Result<Rc<Imports>> {
        let make = async {
            let (dataset, results) = (self.dataset(runner).await?, self.results());
            let (sources, mark) = (
                ready(&results.sources)?,
                results.settings.labels.decimal_mark,
            );
            let mut imports = Imports::default();
            for ((name, table), join) in sources.predictions.iter().zip(ready(&results.joins)?) {
                imports.add_file(&dataset, (name, table, join), mark)?;
            }
            let usual = || {
                let is_wanted = sources.predictions.is_empty() && dataset.assignment.is_some();
                let candidates = is_wanted
                    .then(|| sources.table.candidates())
                    .into_iter()
                    .flatten();
                let named = candidates.filter(|own| own.doubt == Some(Doubt::Prediction));
                named
                    .map(|own| own.name)
                    .filter(|name| name != dataset.target_name())
                    .collect()
            };
            for name in results
                .settings
                .prediction_columns
                .clone()
                .unwrap_or_else(usual)
            {
                imports.add_column(&dataset, &name, mark)?;
            }
            Ok(imports)
        };
        self.stage(|r| &mut r.imports, make).await
    }

    /// The similar pairs.
    pub async fn pairs(&self, runner: &impl Runner) -> Result<Rc<SimilarPairs>> {
        let make = self.pairs_at(self.settings().cliffs.threshold, runner);
        self.stage(|r| &mut r.pairs, make).await
    }

    pub(crate) async fn pairs_at(
        &self,
        threshold: f64,
        runner: &impl Runner,
    ) -> Result<Rc<SimilarPairs>> {
        let dataset = self.dataset(runner).await?;
        let widest = self.results.borrow().widest_pairs.clone();
        if let Some(same) = widest.clone().filter(|own| own.threshold() == threshold) {
            return Ok(same);
        }
        if let Some(widest) = widest
            && let Some(pairs) = widest.narrowed(threshold, runner).await
        {
            return Ok(pairs.into());
        }
        let pairs = Rc::new(SimilarPairs::search(&dataset, threshold, runner).await?);
        self.results.borrow_mut().widest_pairs = Some(Rc::clone(&pairs));
        Ok(pairs)
    }

    /// The cliffs, with the stages that they rest on.
    pub async fn cliffs(
        &self,
        runner: &impl Runner,
    ) -> Result<(Rc<Dataset>, Rc<SimilarPairs>, Rc<CliffGraph>)> {
        let (dataset, pairs) = (self.dataset(runner).await?, self.pairs(runner).await?);
        let settings = self.settings().cliffs;
        let make = runner.named(
            "Scoring the pairs",
            CliffGraph::new(&dataset, &pairs, &settings, runner),
        );
        let graph = self.stage(|r| &mut r.graph, make).await?;
        Ok((dataset, pairs, graph))
    }
}

/// The split that was asked for by name, or else the one that came with any predictions.
async fn assignment(
    sources: &Sources,
    (structures, joins): (&Structures, &[Join]),
    settings: &Settings,
    runner: &impl Runner,
) -> Result<Option<Assignment>> {
    let (table, fold) = (&sources.table, settings.labels.fold);
    if let Some(name) = &settings.labels.split_column {
        return Assignment::of_column(table, name, fold).map(Some);
    }
    if let Some((name, file)) = &sources.split {
        return Assignment::of_file(structures, (name, file), fold, runner)
            .await
            .map(Some);
    }
    if let Some(name) = sources.parts_column() {
        let mut own = Assignment::of_column(table, name, fold)?;
        own.origin = "the separate files".into();
        own.notes
            .push("Rows are numbered within their own files.".into());
        return Ok(Some(own));
    }
    if joins.is_empty()
        && settings
            .prediction_columns
            .as_ref()
            .is_none_or(Vec::is_empty)
    {
        return Ok(None);
    }
    if let Some(column) = table.set_column() {
        return Assignment::of_column(table, &table.columns()[column], fold).map(Some);
    }
    for (name, own) in &sources.predictions {
        let file = SplitFile::Table(Arc::clone(own));
        let found = Assignment::of_file(structures, (name, &file), fold, runner).await;
        if let Some(found) = found.ok().filter(Assignment::is_split) {
            return Ok(Some(found));
        }
    }
    Ok(Assignment::implied(table.rows(), joins.iter()))
}
