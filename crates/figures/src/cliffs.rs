//! Where the cliffs lie: the paper's figures 2 and 6.

use cliffscope_core::stats::Bins;
use cliffscope_core::{CliffGraph, CliffSummary, Dataset, Edge, Pair, Runner, SimilarPairs};
use serde::{Deserialize, Serialize};

use crate::figure::dots_by_group;
use crate::{Axis, Dot, Figure, Ink, Layer, Marks, Region, Subject};

const SIMILARITY: &str = "Tanimoto similarity";
const DENSITY_CELLS: [usize; 2] = [40, 36];

/// The two ways in which a cliff is a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Plane {
    /// Similarity against difference.
    Difference,
    /// One molecule's value against the other's.
    Values,
}

impl Plane {
    /// Where an edge lies.
    pub fn point(self, dataset: &Dataset, edge: &Edge) -> [f64; 2] {
        match self {
            Self::Difference => [edge.similarity, edge.difference],
            Self::Values => [dataset.value(edge.a), dataset.value(edge.b)],
        }
    }

    fn dots(self, dataset: &Dataset, graph: &CliffGraph) -> (Vec<Layer>, String) {
        dots_by_group(&graph.edges, 1..=4, |edge| {
            let (at, subject) = (self.point(dataset, edge), Subject::Pair(edge.a, edge.b));
            (edge.quartile, Dot { at, subject })
        })
    }
}

fn difference_label(dataset: &Dataset) -> String {
    format!("Difference in {}", dataset.target)
}

/// How many similar pairs lie in each cell of similarity and difference.
pub struct Density {
    x: Axis,
    y: Axis,
    cells: Vec<(Region, f64)>,
}

impl Density {
    /// Counts the pairs.
    pub async fn new(dataset: &Dataset, pairs: &SimilarPairs, runner: &impl Runner) -> Self {
        let mut largest = 0.0;
        pairs
            .visit(runner, |pair| {
                largest = dataset.difference(pair.a, pair.b).max(largest)
            })
            .await;
        let y = Axis::from_zero(difference_label(dataset), [largest]);
        let low = pairs.threshold().min(0.95);
        let across = Bins {
            low,
            high: 1.0,
            count: DENSITY_CELLS[0],
        };
        let up = Bins {
            low: 0.0,
            high: y.range[1],
            count: DENSITY_CELLS[1],
        };
        let mut counts = vec![0.0; across.count * up.count];
        let count = |pair: Pair| {
            let row = up.index(dataset.difference(pair.a, pair.b));
            counts[row * across.count + across.index(pair.similarity)] += 1.0;
        };
        pairs.visit(runner, count).await;
        let cell = |(index, count): (usize, f64)| {
            let span = |bins: Bins, bin: usize| [bin, bin + 1].map(|edge| bins.edge(edge as f64));
            let (x, y) = (
                span(across, index % across.count),
                span(up, index / across.count),
            );
            (count > 0.0).then_some((Region { x, y }, count))
        };
        let cells = counts.into_iter().enumerate().filter_map(cell).collect();
        Self {
            x: Axis::around(SIMILARITY, [low, 1.0]),
            y,
            cells,
        }
    }
}

/// All similar pairs as a density, and the cliffs over them (figure 2, a to c).
pub fn landscape(dataset: &Dataset, density: &Density, graph: &CliffGraph) -> Figure {
    let (mut layers, thinned) = Plane::Difference.dots(dataset, graph);
    layers.insert(
        0,
        Layer::new(
            "All similar pairs",
            Ink::Muted,
            Marks::Density(density.cells.clone()),
        ),
    );
    Figure {
        title: "Similarity against difference".into(),
        caption: format!(
            "Most similar pairs differ little; cliffs fill the upper right. Stronger shading means \
             more pairs, on a log scale. Paper, figure 2a.{thinned}"
        ),
        x: density.x.clone(),
        y: density.y.clone(),
        layers,
    }
}

/// Each cliff's two values against each other (figure 2, d to f).
pub fn endpoints(dataset: &Dataset, graph: &CliffGraph) -> Figure {
    let axis = |which| {
        Axis::around(
            format!("{}, {which} row", dataset.target),
            dataset.values.iter().copied(),
        )
    };
    let (mut layers, thinned) = Plane::Values.dots(dataset, graph);
    layers.insert(0, Layer::diagonal(&axis("")));
    Figure {
        title: "The two ends of each cliff".into(),
        caption: format!(
            "On the diagonal a pair would agree. A row or column of dots is one molecule with many \
             cliffs. Paper, figure 2d.{thinned}"
        ),
        x: axis("earlier"),
        y: axis("later"),
        layers,
    }
}

/// The cliffs alone, with each quartile's mean (figure 6).
pub fn quartile_layout(dataset: &Dataset, graph: &CliffGraph, summary: &CliffSummary) -> Figure {
    let (mut layers, thinned) = Plane::Difference.dots(dataset, graph);
    let means = summary
        .quartiles
        .iter()
        .filter_map(|q| Some([q.mean_similarity?, q.mean_difference?]));
    layers.push(Layer::new(
        "Means",
        Ink::Text,
        Marks::Rings(means.collect()),
    ));
    Figure {
        title: "The quartiles".into(),
        caption: format!(
            "A cliff's score is its similarity times the rank of its difference; Q4 scores highest. \
             Paper, figure 6.{thinned}"
        ),
        x: Axis::around(SIMILARITY, graph.edges.iter().map(|edge| edge.similarity)),
        y: Axis::around(
            difference_label(dataset),
            graph.edges.iter().map(|edge| edge.difference),
        ),
        layers,
    }
}
