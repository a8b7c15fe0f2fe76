//! The views of Data and Cliffs.

use std::rc::Rc;

use cliffscope_core::{CliffSummary, DataSummary, Named, Result, Runner, SplitMethod, suspects};
use cliffscope_figures::cliffs::Density;
use cliffscope_figures::{Figure, cliffs, labels};
use serde::{Deserialize, Serialize};

use crate::Pipeline;

/// What was read.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct DataView {
    pub summary: DataSummary,
    pub histogram: Figure,
    /// Where an imported split came from.
    pub split_origin: Option<String>,
    /// The splits that this table allows.
    pub methods: Vec<SplitMethod>,
    /// The names of the imported models.
    pub models: Vec<String>,
}

/// Where the cliffs are.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct CliffView {
    pub summary: CliffSummary,
    pub suspects: usize,
    pub salt_effects: usize,
    pub landscape: Figure,
    pub endpoints: Figure,
    pub quartiles: Figure,
}

impl Pipeline {
    /// The view of Data.
    pub async fn data_view(&self, runner: &impl Runner) -> Result<DataView> {
        let (dataset, imports) = (self.dataset(runner).await?, self.imports(runner).await?);
        let (settings, methods) = (
            self.settings(),
            SplitMethod::OPTIONS.iter().map(|option| option.0),
        );
        Ok(DataView {
            methods: methods
                .filter(|method| (method.about().applies)(&dataset, &settings))
                .collect(),
            summary: dataset.summary(),
            histogram: labels::histogram(&dataset),
            split_origin: dataset.assignment.as_ref().map(|own| own.origin.clone()),
            models: imports.models.iter().map(|own| own.name.clone()).collect(),
        })
    }

    pub(crate) async fn density(&self, runner: &impl Runner) -> Result<Rc<Density>> {
        let (dataset, pairs) = (self.dataset(runner).await?, self.pairs(runner).await?);
        let count = async { Ok(Density::new(&dataset, &pairs, runner).await) };
        self.stage(|r| &mut r.density, count).await
    }

    /// The view of Cliffs.
    pub async fn cliff_view(&self, runner: &impl Runner) -> Result<CliffView> {
        let (dataset, pairs, graph) = &self.cliffs(runner).await?;
        let summary = graph.summary(dataset, pairs);
        let landscape = cliffs::landscape(dataset, &*self.density(runner).await?, graph);
        Ok(CliffView {
            suspects: suspects(dataset, pairs, graph).len(),
            salt_effects: graph.salt_effects.len(),
            landscape,
            endpoints: cliffs::endpoints(dataset, graph),
            quartiles: cliffs::quartile_layout(dataset, graph, &summary),
            summary,
        })
    }
}
