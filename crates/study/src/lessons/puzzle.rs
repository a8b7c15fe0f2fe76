//! A corner of the cliff graph, small enough to split by hand.

use cliffscope_core::text::counted;
use cliffscope_core::{
    CliffGraph, Dataset, Evidence, Graph, Optimum, Result, Runner, Set, SplitSettings,
};
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::{Entry, Member};

const MOLECULES: usize = 9;
/// About so many edges are legible among them.
const EDGES: usize = 13;

/// Molecules in a ring, some joined by cliffs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Puzzle {
    /// With their drawings.
    pub molecules: Vec<Member>,
    /// Pairs of positions in `molecules`.
    pub edges: Vec<[usize; 2]>,
    /// The test set that CliffSplit chooses.
    pub optimum: Vec<usize>,
}

impl Puzzle {
    /// The most test molecules.
    pub const TEST: usize = 3;

    /// How many ends of each edge are in a test set.
    pub fn ends_in(&self, test: &[usize]) -> Vec<usize> {
        self.edges
            .iter()
            .map(|ends| ends.iter().filter(|own| test.contains(own)).count())
            .collect()
    }

    /// How a test set stands against the optimum.
    pub fn verdict(&self, test: &[usize]) -> String {
        let with = |test: &[usize], ends: usize| {
            self.ends_in(test)
                .into_iter()
                .filter(|&own| own == ends)
                .count()
        };
        let (exposed, most) = (with(test, 1), with(&self.optimum, 1));
        match with(test, 2) {
            0 if exposed == most => format!("You expose {}, which is the optimum.", counted(exposed, "cliff")),
            0 => format!("You expose {}. The optimum is {most}.", counted(exposed, "cliff")),
            _ => "Two of your test molecules share a cliff, so the model would see neither side of it. That is not allowed.".into(),
        }
    }
}

/// Molecules around `root`, a neighbour of each in turn, so that no hub takes all the places.
fn around(graph: &Graph, root: usize) -> Option<Vec<usize>> {
    let mut nodes = vec![root];
    while nodes.len() < MOLECULES {
        let next = nodes
            .iter()
            .rev()
            .flat_map(|&own| graph.neighbours(own))
            .find(|own| !nodes.contains(own))?;
        nodes.push(next);
    }
    Some(nodes)
}

pub(super) async fn puzzle(
    dataset: &Dataset,
    cliffs: &CliffGraph,
    runner: &impl Runner,
) -> Result<Outcome> {
    let graph = Graph::new(
        dataset.molecules.len(),
        cliffs.edges.iter().map(|own| (own.a, own.b)),
    );
    let clutter = |nodes: &Vec<usize>| {
        let degrees = nodes.iter().map(|&own| {
            graph
                .neighbours(own)
                .filter(|other| nodes.contains(other))
                .count()
        });
        degrees.sum::<usize>().abs_diff(2 * EDGES)
    };
    let nodes = graph
        .nodes()
        .filter_map(|root| around(&graph, root))
        .min_by_key(clutter)
        .unwrap_or_default();
    let place = |molecule: u32| nodes.iter().position(|&own| own == molecule as usize);
    let inside = cliffs
        .edges
        .iter()
        .filter_map(|own| Some((*own, [place(own.a)?, place(own.b)?])));
    let (edges, ends) = inside.unzip();
    let corner = CliffGraph {
        edges,
        salt_effects: Vec::new(),
        capped: 0,
    };
    let sizes = SplitSettings {
        test: Puzzle::TEST as f64,
        val: 0.0,
        ..SplitSettings::default()
    };
    let test = Optimum::new(dataset, &corner, &sizes, runner)
        .await?
        .split(&corner)
        .members(Set::Test);
    let drawn = |&own: &usize| {
        Entry::new(dataset, None, &Evidence::new(&[own as u32], []))
            .drawn()
            .members
    };
    Ok(Outcome {
        puzzle: Some(Puzzle {
            molecules: nodes.iter().flat_map(drawn).collect(),
            edges: ends,
            optimum: test.into_iter().filter_map(place).collect(),
        }),
        ..Outcome::default()
    })
}
