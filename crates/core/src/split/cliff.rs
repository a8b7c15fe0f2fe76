//! CliffSplit: a test set that touches as many cliff edges as possible, and holds none.

use super::families::Families;
use super::optimum::Problem;
use super::{Set, Sizes, Split, Splitter};
use crate::settings::require;
use crate::{CliffGraph, Dataset, Error, Graph, Result, Runner, SplitSettings};

/// How many families are tried, one by one, to bring coverage nearer to `exposure`.
const FINE_TRIES: usize = 48;
/// How many orders of the chosen families are tried: one may have only hubs left to add.
const ORDERS: usize = 12;
/// Edges are whole, so no miss can be smaller.
const ON_TARGET: f64 = 0.5;

pub(super) const SPLITTER: Splitter = Splitter {
    name: "cliff",
    label: "CliffSplit",
    groups: None,
    applies: |_, _| true,
    constraint: "no cliff may join two test molecules, and the forms of a parent stay together",
    is_rough: false,
    split: |from| Ok((from.optimum.split(from.graph), Vec::new())),
};

/// The most edges that a test set of the given size was found to expose.
pub struct Optimum {
    /// How many edges the best test set found exposes.
    pub exposed_edges: usize,
    /// No test set of this size, without a test–test edge, exposes more.
    pub bound: usize,
    pub(super) families: Families,
    pub(super) sizes: Sizes,
    pub(super) exposure: Option<f64>,
    /// The cliff graph between families.
    conflicts: Graph,
    /// The families of the best test set, in a seeded order.
    chosen: Vec<usize>,
}

impl Optimum {
    /// Searches for the best test set, within a fixed amount of work.
    pub async fn new(
        dataset: &Dataset,
        graph: &CliffGraph,
        settings: &SplitSettings,
        runner: &impl Runner,
    ) -> Result<Self> {
        let sizes = Sizes::new(settings, dataset.molecules.len())?;
        if let Some(exposure) = settings.exposure {
            let is_share = (0.0..=1.0).contains(&exposure);
            require("The exposure", exposure, is_share, "a share from 0 to 1")?;
        }
        let families = Families::of_parents(dataset, settings.seed);
        Self::among(families, graph, sizes, settings.exposure, runner).await
    }

    pub(super) async fn among(
        families: Families,
        graph: &CliffGraph,
        sizes: Sizes,
        exposure: Option<f64>,
        runner: &impl Runner,
    ) -> Result<Self> {
        let family = |molecule: u32| families.of_molecule[molecule as usize] as u32;
        let edges = || {
            graph
                .edges
                .iter()
                .map(|edge| (family(edge.a), family(edge.b)))
        };
        let conflicts = Graph::new(families.sizes.len(), edges());
        let mut degrees = vec![0; families.sizes.len()];
        edges()
            .flat_map(<[u32; 2]>::from)
            .for_each(|end| degrees[end as usize] += 1);

        let nodes: Vec<usize> = conflicts
            .nodes()
            .filter(|&family| degrees[family] > 0)
            .collect();
        let problem = Problem {
            graph: conflicts.induced(&nodes),
            weights: nodes.iter().map(|&family| degrees[family]).collect(),
            sizes: nodes
                .iter()
                .map(|&family| families.sizes[family] as i64)
                .collect(),
            limit: sizes.test as i64,
        };
        let solved = runner.collect(&problem).await?.pop();
        let (choice, bound) = solved.ok_or_else(|| Error::internal("a part was lost"))?;
        let mut chosen: Vec<usize> = choice.nodes.iter().map(|&node| nodes[node]).collect();
        chosen.sort_unstable();
        Ok(Self {
            exposed_edges: choice.weight as usize,
            bound: bound as usize,
            families,
            sizes,
            exposure,
            conflicts,
            chosen,
        })
    }

    /// CliffSplit: the best test set, or the part of it that comes nearest to the exposure.
    pub fn split(&self, graph: &CliffGraph) -> Split {
        let (quiet, on_cliffs): (Vec<usize>, Vec<usize>) = (self.families.test_order.iter())
            .partition(|&&family| self.conflicts.neighbours(family).len() == 0);
        let fill = [quiet, on_cliffs].concat();
        let Some(exposure) = self.exposure else {
            return self.filled(&self.chosen, &fill);
        };

        let target = exposure * graph.edges.len() as f64;
        let excess =
            |kept: &[usize]| self.filled(kept, &fill).edges_to(graph, Set::Train) as f64 - target;
        let (mut order, mut best) = (self.chosen.clone(), (f64::INFINITY, Vec::new()));
        for _ in 0..ORDERS {
            let found = nearest_subset(&order, excess);
            if found.0 < best.0 {
                best = found;
            }
            if best.0 <= ON_TARGET || best.1.len() == order.len() {
                break;
            }
            order.rotate_left(self.chosen.len().div_ceil(ORDERS));
        }
        self.filled(&best.1, &fill)
    }

    /// The split whose test set is `kept`, filled up with families that join none of its own.
    fn filled(&self, kept: &[usize], fill: &[usize]) -> Split {
        let mut blocked = vec![false; self.families.sizes.len()];
        let test = self
            .families
            .draw(&[kept, fill].concat(), self.sizes.test, |family| {
                let is_free = !std::mem::replace(&mut blocked[family], true);
                if is_free {
                    self.conflicts
                        .neighbours(family)
                        .for_each(|other| blocked[other] = true);
                }
                is_free
            });
        Split::around(&self.families, &test, self.sizes)
    }
}

/// The longest start of `order` without `excess`, improved one family at a time, and its miss.
fn nearest_subset(order: &[usize], excess: impl Fn(&[usize]) -> f64) -> (f64, Vec<usize>) {
    let lengths: Vec<usize> = (1..=order.len()).collect();
    let within = lengths.partition_point(|&length| excess(&order[..length]) <= 0.0);
    let mut kept = order[..within].to_vec();
    let mut miss = excess(&kept).abs();
    for &family in order[within..].iter().take(FINE_TRIES) {
        if miss <= ON_TARGET {
            break;
        }
        kept.push(family);
        match excess(&kept).abs() {
            nearer if nearer < miss => miss = nearer,
            _ => kept.truncate(kept.len() - 1),
        }
    }
    (miss, kept)
}
