//! Every method's split, the one in use, and the view of Split.

use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::{
    Error, GroupKind, Groups, Materials, Named, Optimum, Result, Runner, Set, Severity, Split,
    SplitDiagnostics, SplitMethod, SplitSettings, SplitSummary, stats,
};
use cliffscope_figures::{Figure, splits};
use cliffscope_learn::Bulk;
use serde::{Deserialize, Serialize};

use crate::pipeline::ready;
use crate::{FoldsView, Pipeline, Results};

/// On more molecules, scaffolds and clusters are compared only when that is asked for.
const QUICK_TO_COMPARE: usize = 20_000;

/// A split that models are trained and judged on.
#[allow(missing_docs, reason = "see each field's type")]
pub struct Chosen {
    pub summary: SplitSummary,
    pub scored: (Split, Severity),
}

/// The splits side by side.
#[derive(Serialize, Deserialize)]
pub struct SplitsView {
    /// Each method that applies, with its split in figures or why it has none.
    pub rows: Vec<(SplitMethod, Result<SplitRow>)>,
    /// Whether some were left out, since they take a while.
    pub is_partial: bool,
    /// The split in use, and then the one that it is held against.
    pub shown: Vec<SplitView>,
    /// Where cross-validation is on.
    pub folds: Option<FoldsView>,
    /// What the cost of training depends on.
    pub bulk: Bulk,
}

/// One split in figures.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "see `SplitDiagnostics`")]
pub struct SplitRow {
    pub summary: SplitSummary,
    pub label_shift: Option<f64>,
    pub label_overlap: Option<f64>,
    /// The median similarity to the nearest training molecule, of train and of test.
    pub median_support: [Option<f64>; 2],
}

/// One split in pictures.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct SplitView {
    pub summary: SplitSummary,
    /// Equal for two splits on which the same run would be made.
    pub digest: u64,
    pub labels: Figure,
    pub support: Figure,
    pub graph: Figure,
}

impl Results {
    /// The position of a method's split among those in use.
    pub(crate) fn position(&self, method: SplitMethod) -> Result<usize> {
        let position = ready(&self.chosen)?
            .iter()
            .position(|own| own.summary.method == method);
        position.ok_or_else(|| Error::Split(format!("{} is not in use.", method.label())))
    }

    pub(crate) fn split(&self, method: SplitMethod) -> Result<&(Split, Severity)> {
        Ok(&ready(&self.chosen)?[self.position(method)?].scored)
    }
}

impl Pipeline {
    /// Each molecule's scaffold.
    pub(crate) async fn scaffolds(&self, runner: &impl Runner) -> Result<Rc<Groups>> {
        let dataset = self.dataset(runner).await?;
        self.stage(|r| &mut r.scaffolds, Groups::scaffolds(&dataset, runner))
            .await
    }

    /// The groups that a method deals out, if it has any.
    pub(crate) async fn groups(
        &self,
        method: SplitMethod,
        runner: &impl Runner,
    ) -> Result<Option<Rc<Groups>>> {
        let clusters = async {
            let pairs = self
                .pairs_at(self.settings().methods.cluster_threshold, runner)
                .await?;
            Ok(Groups::butina(&*self.dataset(runner).await?, &pairs))
        };
        Ok(match method.about().groups {
            Some(GroupKind::Scaffolds) => Some(self.scaffolds(runner).await?),
            Some(GroupKind::Clusters) => Some(self.stage(|r| &mut r.clusters, clusters).await?),
            None => None,
        })
    }

    /// One method's split, and its figures.
    pub async fn split(
        &self,
        method: SplitMethod,
        runner: &impl Runner,
    ) -> Result<(Split, SplitSummary)> {
        let ((dataset, _, graph), settings) = (&self.cliffs(runner).await?, &self.settings());
        let optimum = if method == SplitMethod::Imported {
            // It is held against the best test set of its own size.
            let test = Split::imported(dataset)?.members(Set::Test).len() as f64;
            let sizes = SplitSettings {
                test,
                val: 0.0,
                exposure: None,
                ..settings.split
            };
            Optimum::new(dataset, graph, &sizes, runner).await?.into()
        } else {
            let optimum = Optimum::new(dataset, graph, &settings.split, runner);
            self.stage(|r| &mut r.optimum, optimum).await?
        };
        let make = async {
            let groups = self.groups(method, runner).await?.unwrap_or_default();
            method.split(&Materials {
                dataset,
                graph,
                optimum: &optimum,
                groups: &groups,
                settings,
            })
        };
        runner
            .named(&format!("Making {}", method.phrase()), make)
            .await
    }

    /// The split in use, and then the one that it is held against, if that can be made.
    pub async fn chosen(&self, runner: &impl Runner) -> Result<Rc<Vec<Chosen>>> {
        let make = async {
            let (dataset, pairs, _) = self.cliffs(runner).await?;
            let method = self.settings().methods.in_use(dataset.assignment.is_some());
            let own = self.split(method, runner).await?;
            let control = self.split(method.control(), runner).await.ok();
            let mut chosen = Vec::new();
            for (split, summary) in [own].into_iter().chain(control) {
                let severity = Severity::new(&dataset, &pairs, &split, runner);
                let severity = runner.named("Scoring severity", severity).await;
                chosen.push(Chosen {
                    summary,
                    scored: (split, severity),
                });
            }
            Ok(chosen)
        };
        self.stage(|r| &mut r.chosen, make).await
    }

    pub(crate) async fn diagnostics(
        &self,
        split: &Split,
        runner: &impl Runner,
    ) -> Result<Rc<SplitDiagnostics>> {
        let kept = self
            .results
            .borrow()
            .diagnostics
            .iter()
            .find(|own| own.0 == *split)
            .map(|own| Rc::clone(&own.1));
        let (dataset, pairs, _) = self.cliffs(runner).await?;
        match kept {
            Some(kept) => Ok(kept),
            None => Ok(SplitDiagnostics::new(&dataset, &pairs, split, runner)
                .await?
                .into()),
        }
    }

    /// The view of Split.
    pub async fn splits_view(&self, runner: &impl Runner) -> Result<Arc<SplitsView>> {
        let (chosen, (dataset, _, graph)) =
            (self.chosen(runner).await?, self.cliffs(runner).await?);
        let settings = self.settings();
        let is_partial =
            dataset.molecules.len() > QUICK_TO_COMPARE && !settings.methods.compare_all;
        let in_use = |method| chosen.iter().find(|own| own.summary.method == method);
        let applies = |&method: &SplitMethod| {
            let is_left_out = is_partial && method.about().groups.is_some();
            in_use(method).is_some()
                || !is_left_out && (method.about().applies)(&dataset, &settings)
        };
        let mut all = Vec::from_iter(SplitMethod::OPTIONS.iter().map(|own| own.0).filter(applies));
        all.sort_by_key(|&method| method != SplitMethod::Imported);

        let (mut rows, mut used) = (Vec::new(), Vec::new());
        for method in all {
            let row = async {
                let (split, summary) = match in_use(method) {
                    Some(own) => (own.scored.0.clone(), own.summary.clone()),
                    None => self.split(method, runner).await?,
                };
                let diagnostics = self.diagnostics(&split, runner).await?;
                let supports = [&diagnostics.train_support, &diagnostics.test_support];
                let row = SplitRow {
                    summary,
                    label_shift: diagnostics.label_shift,
                    label_overlap: diagnostics.label_overlap,
                    median_support: supports.map(|own| stats::quantile(own, 0.5)),
                };
                used.push((split, diagnostics));
                Ok(row)
            };
            rows.push((method, row.await));
        }
        self.results.borrow_mut().diagnostics = used;

        let (layout, mut shown) = (splits::GraphLayout::new(&dataset, &graph), Vec::new());
        for Chosen {
            summary,
            scored: (split, _),
        } in chosen.iter()
        {
            runner.pause().await;
            let diagnostics = self.diagnostics(split, runner).await?;
            shown.push(SplitView {
                summary: summary.clone(),
                digest: self.results().digest(split)?,
                labels: splits::labels(&dataset, &diagnostics),
                support: splits::support(&diagnostics),
                graph: splits::graph(&layout, split),
            });
        }
        splits::share_scale(shown.iter_mut().map(|view| &mut view.labels));
        splits::share_scale(shown.iter_mut().map(|view| &mut view.support));
        let view = Arc::new(SplitsView {
            rows,
            is_partial,
            bulk: *self
                .stage(|r| &mut r.bulk, async { Ok(Bulk::of(&dataset)) })
                .await?,
            shown,
            folds: self.folds_view(runner).await?,
        });
        self.results.borrow_mut().splits = Some(Arc::clone(&view));
        Ok(view)
    }
}

impl SplitsView {
    /// Where a split is not what was asked for, or cannot be made.
    pub fn notes(&self) -> Vec<String> {
        let notes = |(method, row): &(SplitMethod, Result<SplitRow>)| {
            let notes = row.as_ref().map_or_else(
                |error| vec![error.to_string()],
                |row| row.summary.notes.clone(),
            );
            Vec::from_iter(
                notes
                    .iter()
                    .map(|note| format!("{}: {note}", method.label())),
            )
        };
        self.rows.iter().flat_map(notes).collect()
    }
}
