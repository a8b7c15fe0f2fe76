//! The experiments of the Learn article, made on a study's own molecules.

mod memory;
mod noise;
mod pairs;
mod puzzle;

use cliffscope_core::text::{count, number};
use cliffscope_core::{Named, Result, Runner, SplitMethod, stats};
use cliffscope_figures::{Figure, splits};
use serde::{Deserialize, Serialize};

use crate::{Entry, Pipeline};
pub use pairs::Bit;
pub use puzzle::Puzzle;

/// An experiment, with what the reader has set.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Lesson {
    /// The bits of two SMILES.
    Similarity([String; 2]),
    /// The similar pair at this quantile of similarity × difference.
    Pair(f64),
    /// What a method's test set exposes.
    Split(SplitMethod),
    /// A small cliff graph to split by hand.
    Puzzle,
    /// A model that is blind to cliffs, on labels of which some are off by up to so much.
    Noise(f64),
    /// A memory that holds this share of the test molecules.
    Memory(f64),
}

/// What an experiment gave. Each has only some of these.
#[derive(Clone, Default, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Outcome {
    pub sentence: String,
    pub figure: Option<Figure>,
    pub entry: Option<Entry>,
    pub bits: Vec<Bit>,
    pub puzzle: Option<Puzzle>,
}

impl Pipeline {
    /// Makes an experiment.
    pub async fn lesson(&self, lesson: Lesson, runner: &impl Runner) -> Result<Outcome> {
        let (dataset, pairs, graph) = &self.cliffs(runner).await?;
        match lesson {
            Lesson::Similarity(smiles) => pairs::similarity(smiles),
            Lesson::Pair(share) => Ok(pairs::ranked(
                dataset,
                pairs,
                &*self.density(runner).await?,
                graph,
                share,
            )),
            Lesson::Puzzle => puzzle::puzzle(dataset, graph, runner).await,
            Lesson::Noise(most) => noise::noise(dataset, pairs, graph, most, runner).await,
            Lesson::Memory(share) => {
                let features = self.features(memory::inputs(), runner).await?;
                memory::memory(dataset, &features, &self.chosen(runner).await?[0], share)
            }
            Lesson::Split(method) => {
                let (split, summary) = self.split(method, runner).await?;
                let support =
                    stats::quantile(&self.diagnostics(&split, runner).await?.test_support, 0.5);
                Ok(Outcome {
                    sentence: format!(
                        "{}: {} of the {} cliffs lead from a test molecule to a molecule outside the test set. The typical test molecule’s \
                         closest training molecule has a similarity of {}.",
                        method.label(),
                        count(summary.exposed_edges),
                        count(summary.edge_count),
                        support.map_or("–".into(), number),
                    ),
                    figure: Some(splits::graph(
                        &splits::GraphLayout::new(dataset, graph),
                        &split,
                    )),
                    ..Outcome::default()
                })
            }
        }
    }
}
