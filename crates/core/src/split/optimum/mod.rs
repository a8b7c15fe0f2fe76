//! The heaviest independent set that fits a size limit, with a proven bound.
//!
//! Charging a price for each molecule removes the limit. Any price gives a bound, and at the best
//! one two sets are both optimal, one too small and one too large. They differ in separate patches,
//! which are swapped until the limit is met. Where that leaves a gap, the search branches on a node
//! of a patch that did not fit.

mod independent_set;
mod relaxation;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use crate::{Graph, Job, JobKind};
use independent_set::Search;

/// Arcs visited, after which no new branch is opened.
const WORK: u64 = 12_000_000;
/// Arcs visited in branching at one price.
const WORK_PER_PRICE: u64 = 3_000_000;
const MAX_PRICES: usize = 24;
/// Up to so many arcs, the limits above bound the time. Past them, the flows alone take longer.
const BRIEF: usize = 40_000;

/// Nodes with a weight and a size, of which no two joined ones may be chosen.
#[derive(Serialize, Deserialize)]
pub(crate) struct Problem {
    pub graph: Graph,
    pub weights: Vec<i64>,
    pub sizes: Vec<i64>,
    /// The most that the chosen sizes may add up to.
    pub limit: i64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub nodes: Vec<usize>,
    pub weight: i64,
    size: i64,
}

/// Part of the search: the sets that have `taken` and lack `dropped`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    bound: i64,
    taken: Vec<usize>,
    dropped: Vec<usize>,
}

/// The best sets on either side of the size limit, and the bound that their prices prove.
struct Bracket {
    fitting: Choice,
    too_large: Option<Choice>,
    bound: i64,
}

impl Job for Problem {
    /// The best choice found, and a bound on the weight of any.
    type Output = (Choice, i64);
    const KIND: JobKind = JobKind::Optimum;

    fn parts(&self) -> usize {
        1
    }

    fn is_brief(&self) -> bool {
        self.graph.arc_count() <= BRIEF
    }

    fn run(&self, _: usize) -> Self::Output {
        self.solve()
    }
}

impl Problem {
    fn solve(&self) -> (Choice, i64) {
        let (limit, mut search) = (self.limit, Search::new(WORK_PER_PRICE));
        let mut by_value: Vec<usize> = self.graph.nodes().collect();
        by_value.sort_by(|&a, &b| {
            (self.weights[b] * self.sizes[a]).cmp(&(self.weights[a] * self.sizes[b]))
        });
        let mut best = Choice::default();
        let mut unresolved = 0;
        let mut open = BinaryHeap::from([Branch {
            bound: i64::MAX,
            ..Branch::default()
        }]);
        while let Some(branch) = open.pop() {
            if branch.bound <= best.weight || search.work >= WORK {
                unresolved = unresolved.max(branch.bound);
                break;
            }
            let taken = self.choice(branch.taken.clone());
            let room = limit - taken.size;
            let mut is_free: Vec<bool> = self.sizes.iter().map(|&size| size <= room).collect();
            let blocked = branch
                .taken
                .iter()
                .flat_map(|&node| self.graph.neighbours(node));
            for node in blocked.chain(branch.taken.iter().chain(&branch.dropped).copied()) {
                is_free[node] = false;
            }
            let free: Vec<usize> = by_value
                .iter()
                .copied()
                .filter(|&node| is_free[node])
                .collect();

            let bracket = self.bracket(&free, room, &mut search);
            let bound = branch.bound.min(taken.weight + bracket.bound);
            let (mixes, pivot) = self.mix(bracket, room);
            for mut nodes in mixes {
                nodes.extend(&branch.taken);
                let choice = self.repair(&nodes, &by_value, limit);
                if choice.weight > best.weight {
                    best = choice;
                }
            }
            let Some(pivot) = pivot else {
                unresolved = unresolved.max(bound);
                continue;
            };
            let (mut with, mut without) = (
                Branch {
                    bound,
                    ..branch.clone()
                },
                Branch { bound, ..branch },
            );
            with.taken.push(pivot);
            without.dropped.push(pivot);
            open.extend([with, without]);
        }
        let bound = unresolved.max(best.weight);
        (best, bound)
    }

    fn choice(&self, nodes: Vec<usize>) -> Choice {
        Choice {
            weight: nodes.iter().map(|&node| self.weights[node]).sum(),
            size: nodes.iter().map(|&node| self.sizes[node]).sum(),
            nodes,
        }
    }

    /// Seeks the best price for the `free` nodes, which come by descending weight for their size.
    fn bracket(&self, free: &[usize], room: i64, search: &mut Search) -> Bracket {
        let mut bracket = Bracket {
            fitting: Choice::default(),
            too_large: None,
            bound: i64::MAX,
        };
        // The price is the fraction `cost / per`. At the first, all that is worth it fits.
        let mut size = 0;
        let overflows = |&&node: &&usize| {
            size += self.sizes[node];
            size > room
        };
        let marginal = free.iter().find(overflows);
        let (mut cost, mut per) = marginal.map_or((0, 1), |&n| (self.weights[n], self.sizes[n]));
        for _ in 0..MAX_PRICES {
            let mut net = vec![0; self.weights.len()];
            free.iter()
                .for_each(|&n| net[n] = per * self.weights[n] - cost * self.sizes[n]);
            let known = bracket.too_large.iter().chain([&bracket.fitting]);
            let known: Vec<&[usize]> = known.map(|choice| choice.nodes.as_slice()).collect();
            let solution = search.heaviest(&self.graph, &net, &known);
            bracket.bound = bracket.bound.min((solution.bound + cost * room) / per);
            let is_news = bracket
                .too_large
                .as_ref()
                .is_none_or(|large| solution.weight > per * large.weight - cost * large.size);
            let found = self.choice(solution.nodes);
            if !is_news {
                break;
            } else if found.size > room {
                bracket.too_large = Some(found);
            } else if found.weight >= bracket.fitting.weight {
                bracket.fitting = found;
            }

            let fitting = &bracket.fitting;
            (cost, per) = match &bracket.too_large {
                _ if fitting.weight >= bracket.bound => break,
                Some(large) if large.weight <= fitting.weight => break,
                Some(large) => (large.weight - fitting.weight, large.size - fitting.size),
                None if cost == 0 => break,
                // Whole prices keep the most ties, and low ones are the hardest to solve.
                None => ((cost / per * 3 / 4).min(cost / per - 1).max(0), 1),
            };
        }
        bracket
    }

    /// Sets between a bracket's two that come near `room`, and a node to branch on.
    fn mix(&self, bracket: Bracket, room: i64) -> (Vec<Vec<usize>>, Option<usize>) {
        let Bracket {
            fitting,
            too_large: Some(large),
            ..
        } = bracket
        else {
            return (vec![bracket.fitting.nodes], None);
        };
        let mut change = vec![0i64; self.weights.len()];
        fitting.nodes.iter().for_each(|&node| change[node] -= 1);
        large.nodes.iter().for_each(|&node| change[node] += 1);
        let total =
            |of: &[i64], patch: &[usize]| patch.iter().map(|&n| change[n] * of[n]).sum::<i64>();
        let mut patches: Vec<(i64, i64, Vec<usize>)> = (self.graph.components(|n| change[n] != 0))
            .into_iter()
            .map(|patch| {
                (
                    total(&self.weights, &patch),
                    total(&self.sizes, &patch),
                    patch,
                )
            })
            .filter(|&(gain, ..)| gain > 0)
            .collect();
        // The best gain for the room first; among equals the large, so that small ones fill up.
        patches.sort_by(|p, q| {
            (q.0 * p.1.max(0))
                .cmp(&(p.0 * q.1.max(0)))
                .then(q.1.cmp(&p.1))
        });

        let mut is_in = vec![false; self.weights.len()];
        fitting.nodes.iter().for_each(|&node| is_in[node] = true);
        let mut left = room - fitting.size;
        let mut unfit: Vec<(i64, Vec<usize>)> = Vec::new();
        for (_, size, patch) in patches {
            if size <= left {
                left -= size;
                patch.iter().for_each(|&node| is_in[node] ^= true);
            } else {
                unfit.push((size, patch));
            }
        }
        let members = |is_in: &[bool]| self.graph.nodes().filter(|&node| is_in[node]).collect();
        let mut mixes = vec![members(&is_in)];
        let Some((_, patch)) = unfit.into_iter().min_by_key(|&(size, _)| size) else {
            return (mixes, None);
        };
        patch.iter().for_each(|&node| is_in[node] ^= true);
        mixes.push(members(&is_in));
        let pivot = patch
            .into_iter()
            .min_by_key(|&node| Reverse(self.weights[node]));
        (mixes, pivot)
    }

    /// Cuts an independent set down to `limit`, the least valuable first, then fills any room.
    fn repair(&self, nodes: &[usize], by_value: &[usize], limit: i64) -> Choice {
        let mut is_in = vec![false; self.weights.len()];
        nodes.iter().for_each(|&node| is_in[node] = true);
        let members = by_value.iter().filter(|&&node| is_in[node]);
        let mut blocked = vec![false; self.weights.len()];
        let (mut kept, mut room) = (Vec::new(), limit);
        for &node in members.chain(by_value) {
            if !blocked[node] && self.sizes[node] <= room {
                room -= self.sizes[node];
                kept.push(node);
                self.graph
                    .neighbours(node)
                    .chain([node])
                    .for_each(|n| blocked[n] = true);
            }
        }
        self.choice(kept)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn small_problems_equal_exhaustive_search() {
        let mut rng = crate::stats::generator(0, "test");
        for case in 0..1500 {
            let (nodes, density) = (rng.random_range(1..14), rng.random_range(0.1..0.7));
            let edges: Vec<(u32, u32)> = (0..nodes)
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .filter(|_| rng.random_bool(density))
                .collect();
            let graph = Graph::new(nodes as usize, edges.iter().copied());
            let largest = 1 + case % 3;
            let problem = Problem {
                weights: graph
                    .nodes()
                    .map(|n| graph.neighbours(n).len() as i64)
                    .collect(),
                sizes: graph
                    .nodes()
                    .map(|_| rng.random_range(1..=largest))
                    .collect(),
                graph,
                limit: rng.random_range(0..=i64::from(nodes)),
            };
            let limit = problem.limit;
            let is_independent = |set: &[usize]| {
                let has = |node: u32| set.contains(&(node as usize));
                !edges.iter().any(|&(a, b)| has(a) && has(b))
            };
            let exhaustive = (0..1u32 << nodes)
                .map(|set| {
                    problem
                        .graph
                        .nodes()
                        .filter(|n| set >> n & 1 == 1)
                        .collect()
                })
                .map(|set| problem.choice(set))
                .filter(|choice| choice.size <= limit && is_independent(&choice.nodes))
                .map(|choice| choice.weight)
                .max();

            let (found, bound) = problem.solve();
            assert!(
                found.size <= limit && is_independent(&found.nodes),
                "case {case}"
            );
            assert_eq!(
                (Some(found.weight), Some(bound)),
                (exhaustive, exhaustive),
                "case {case}"
            );
        }
    }
}
