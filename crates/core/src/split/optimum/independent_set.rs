//! The heaviest independent set of a graph, by branch and reduce.
//!
//! Cliff graphs join high values to low ones, so they are nearly bipartite, and the linear
//! relaxation settles most of them at once.

use std::cmp::Reverse;

use super::relaxation;
use crate::Graph;

/// Bounds the stack, which is small in a browser.
const MAX_DEPTH: u32 = 100;
/// Larger neighbourhoods are seldom cliques, and cost more to check.
const MAX_CLIQUE: usize = 6;
const CROSSOVER_ROUNDS: usize = 3;

/// An independent set, and a proven limit on the weight of any.
#[derive(Default)]
pub(super) struct Solution {
    pub nodes: Vec<usize>,
    pub weight: i64,
    pub bound: i64,
}

/// Work is counted in arcs visited, never by the clock, so that every machine finds the same set.
pub(super) struct Search {
    pub work: u64,
    /// Branching stops when `work` reaches this.
    limit: u64,
    /// What one call of [`Self::heaviest`] may spend on branching.
    allowance: u64,
}

impl Search {
    pub fn new(allowance: u64) -> Self {
        Self {
            work: 0,
            limit: 0,
            allowance,
        }
    }

    /// Nodes whose weight is not positive are never chosen. The result is no lighter than any of
    /// the independent sets that are `known`.
    pub fn heaviest(&mut self, graph: &Graph, weights: &[i64], known: &[&[usize]]) -> Solution {
        let mut best = self.solve(graph, weights.to_vec(), -1, 0);
        for other in known {
            if best.weight < best.bound {
                let bound = best.bound;
                best = Solution {
                    bound,
                    ..self.recombine(graph, weights, [&best.nodes, other])
                };
            }
        }
        best
    }

    /// May give up, with a true bound, on a set that cannot weigh more than `floor`.
    fn solve(&mut self, graph: &Graph, weights: Vec<i64>, floor: i64, depth: u32) -> Solution {
        let mut reduced = Reduction::new(graph, weights);
        reduced.run(&mut self.work);
        let mut kernels = graph.components(|node| reduced.weights[node] > 0);
        kernels.sort_by_key(Vec::len);

        let half = |kernel: &[usize]| kernel.iter().map(|&n| reduced.weights[n]).sum::<i64>() / 2;
        let mut weight = reduced.gained;
        let mut bound = weight + kernels.iter().map(|kernel| half(kernel)).sum::<i64>();
        let mut chosen = vec![false; graph.nodes().len()];
        let mut unsolved: usize = kernels.iter().map(Vec::len).sum();
        let end = self.work + self.allowance;
        for mut kernel in kernels {
            if bound <= floor {
                break;
            }
            if depth == 0 {
                let share = kernel.len() as f64 / unsolved as f64;
                self.limit = self.work + (end.saturating_sub(self.work) as f64 * share) as u64;
                unsolved -= kernel.len();
            }
            kernel.sort_unstable();
            let weights: Vec<i64> = kernel.iter().map(|&node| reduced.weights[node]).collect();
            let others = bound - half(&kernel);
            let part = self.branch(&graph.induced(&kernel), &weights, floor - others, depth);
            part.nodes
                .iter()
                .for_each(|&node| chosen[kernel[node]] = true);
            weight += part.weight;
            bound = others + part.bound;
        }
        for &node in reduced.folded.iter().rev() {
            chosen[node] = !graph.neighbours(node).any(|other| chosen[other]);
        }
        let nodes = graph.nodes().filter(|&node| chosen[node]).collect();
        Solution {
            nodes,
            weight,
            bound,
        }
    }

    /// Solves a connected graph whose relaxation gives every node ½.
    fn branch(&mut self, graph: &Graph, weights: &[i64], floor: i64, depth: u32) -> Solution {
        let half = weights.iter().sum::<i64>() / 2;
        let solution = |nodes: Vec<usize>| Solution {
            weight: nodes.iter().map(|&node| weights[node]).sum(),
            bound: half,
            nodes,
        };
        if let Some(side) = one_side(graph) {
            return solution(side);
        }
        let mut best = match depth {
            0 => solution(self.crossover(graph, weights)),
            _ => Solution::default(),
        };
        let pivot = graph
            .nodes()
            .max_by_key(|&node| (graph.neighbours(node).len(), weights[node]));
        let Some(pivot) = pivot.filter(|_| self.work < self.limit && depth < MAX_DEPTH) else {
            return Solution {
                bound: half,
                ..best
            };
        };

        let mut bound = 0;
        for dropped in [graph.neighbours(pivot).collect(), vec![pivot]] {
            let mut weights = weights.to_vec();
            dropped.into_iter().for_each(|node| weights[node] = 0);
            let found = self.solve(graph, weights, floor.max(best.weight), depth + 1);
            bound = bound.max(found.bound);
            if found.weight > best.weight {
                best = found;
            }
            if best.weight == half {
                break;
            }
        }
        Solution {
            bound: bound.min(half).max(best.weight),
            ..best
        }
    }

    /// The heaviest set within two independent sets. They make a bipartite graph, which one flow
    /// solves.
    fn recombine(&mut self, graph: &Graph, weights: &[i64], parents: [&[usize]; 2]) -> Solution {
        let mut both = vec![0; weights.len()];
        parents
            .into_iter()
            .flatten()
            .for_each(|&node| both[node] = weights[node]);
        self.solve(graph, both, -1, 1)
    }

    /// A good set. Each region of a cliff graph has a high side and a low one, and a search seldom
    /// leaves the side that it starts on. So a second search starts on the other.
    fn crossover(&mut self, graph: &Graph, weights: &[i64]) -> Vec<usize> {
        let mut order: Vec<usize> = graph.nodes().collect();
        order.sort_by_key(|&node| Reverse(weights[node]));
        let first = self.improve(graph, weights, greedy(graph, &order), &[]);
        order.retain(|node| first.binary_search(node).is_err());
        let second = self.improve(graph, weights, greedy(graph, &order), &first);
        let both = self.recombine(graph, weights, [&first, &second]).nodes;
        self.improve(graph, weights, both, &[])
    }

    /// Recombines a set with rivals, none of them among the ascending `barred`.
    fn improve(
        &mut self,
        graph: &Graph,
        weights: &[i64],
        mut best: Vec<usize>,
        barred: &[usize],
    ) -> Vec<usize> {
        let mut tried = vec![0; weights.len()];
        for _ in 0..CROSSOVER_ROUNDS {
            // The rivals are the outsiders that would displace the least, and were tried least.
            let mut gain = weights.to_vec();
            for &member in &best {
                graph
                    .neighbours(member)
                    .for_each(|other| gain[other] -= weights[member]);
            }
            let mut outsiders: Vec<usize> = graph.nodes().collect();
            best.sort_unstable();
            outsiders.retain(|node| {
                best.binary_search(node)
                    .or(barred.binary_search(node))
                    .is_err()
            });
            outsiders
                .sort_by_key(|&node| (tried[node], Reverse(gain[node] * 1024 / weights[node])));
            let rivals = greedy(graph, &outsiders);
            rivals.iter().for_each(|&node| tried[node] += 1);
            best = self.recombine(graph, weights, [&best, &rivals]).nodes;
        }
        best
    }
}

/// Takes each node in turn, unless a neighbour was taken.
fn greedy(graph: &Graph, order: &[usize]) -> Vec<usize> {
    let mut blocked = vec![false; graph.nodes().len()];
    let mut taken = Vec::new();
    for &node in order {
        if !blocked[node] {
            graph
                .neighbours(node)
                .for_each(|other| blocked[other] = true);
            taken.push(node);
        }
    }
    taken
}

/// The smaller side of a connected graph, if it is bipartite.
fn one_side(graph: &Graph) -> Option<Vec<usize>> {
    let side: Vec<bool> = graph
        .distances(0)
        .iter()
        .map(|d| d.is_some_and(|d| d % 2 == 0))
        .collect();
    let crosses = |node: usize| {
        graph
            .neighbours(node)
            .all(|other| side[other] != side[node])
    };
    graph.nodes().all(crosses).then(|| {
        let (even, odd): (Vec<_>, Vec<_>) = graph.nodes().partition(|&node| side[node]);
        if even.len() <= odd.len() { even } else { odd }
    })
}

/// A graph shrunk by rules that keep some heaviest set. A node is gone once its weight is 0.
struct Reduction<'a> {
    graph: &'a Graph,
    weights: Vec<i64>,
    /// Nodes to take at the end, the last first, wherever no neighbour is taken.
    folded: Vec<usize>,
    gained: i64,
    pending: Vec<usize>,
    is_pending: Vec<bool>,
}

impl<'a> Reduction<'a> {
    fn new(graph: &'a Graph, weights: Vec<i64>) -> Self {
        Self {
            graph,
            pending: graph.nodes().filter(|&node| weights[node] > 0).collect(),
            is_pending: weights.iter().map(|&weight| weight > 0).collect(),
            weights,
            folded: Vec::new(),
            gained: 0,
        }
    }

    fn run(&mut self, work: &mut u64) {
        self.fold(work);
        loop {
            let left: Vec<usize> = self
                .graph
                .nodes()
                .filter(|&n| self.weights[n] > 0)
                .collect();
            let weights: Vec<i64> = left.iter().map(|&node| self.weights[node]).collect();
            let graph = self.graph.induced(&left);
            *work += (self.weights.len() + 4 * graph.arc_count()) as u64;
            let excluded = relaxation::excluded(&graph, &weights, work);
            if excluded.is_empty() {
                return;
            }
            excluded
                .into_iter()
                .for_each(|node| self.lighten(left[node], i64::MAX));
            self.fold(work);
        }
    }

    /// Where a node outweighs its neighbours together, or at most one of them can be taken, taking
    /// a neighbour costs just that node's weight: it is charged to them, and the node set aside.
    fn fold(&mut self, work: &mut u64) {
        let mut around = Vec::new();
        while let Some(node) = self.pending.pop() {
            self.is_pending[node] = false;
            let weight = self.weights[node];
            if weight <= 0 {
                continue;
            }
            *work += (1 + self.graph.arcs(node).len()) as u64;
            around.clear();
            around.extend(
                self.graph
                    .neighbours(node)
                    .filter(|&other| self.weights[other] > 0),
            );
            let outweighs = weight >= around.iter().map(|&other| self.weights[other]).sum();
            let joins_earlier = |i: usize| {
                around[..i]
                    .iter()
                    .all(|&a| self.graph.are_joined(a, around[i]))
            };
            if outweighs || (around.len() <= MAX_CLIQUE && (0..around.len()).all(joins_earlier)) {
                self.folded.push(node);
                self.gained += weight;
                self.lighten(node, weight);
                around.iter().for_each(|&other| self.lighten(other, weight));
            }
        }
    }

    fn lighten(&mut self, node: usize, amount: i64) {
        self.weights[node] = (self.weights[node] - amount).max(0);
        for other in self.graph.neighbours(node) {
            if !std::mem::replace(&mut self.is_pending[other], true) {
                self.pending.push(other);
            }
        }
    }
}
