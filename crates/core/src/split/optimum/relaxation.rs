//! The linear relaxation of the heaviest independent set, by maximum flow.
//!
//! Its optimum gives every node 0, ½ or 1, and some heaviest set has none of the nodes at 0
//! (Nemhauser and Trotter, 1975). The flow runs from a left copy of each node to the right copies of
//! its neighbours, each copy carrying at most the node's weight.

use crate::Graph;

/// How a search reached a copy of a node: from which node, along which arc.
type Step = Option<(usize, usize)>;

/// The nodes at 0. Adds the arcs that it visits to `work`.
pub(super) fn excluded(graph: &Graph, weights: &[i64], work: &mut u64) -> Vec<usize> {
    // Neighbours ascend, so a node's incoming arcs are met in the order of its outgoing ones.
    let mut next: Vec<usize> = graph.nodes().map(|node| graph.arcs(node).start).collect();
    let mut reverse = Vec::with_capacity(graph.arc_count());
    for arc in 0..graph.arc_count() {
        reverse.push(next[graph.head(arc)]);
        next[graph.head(arc)] += 1;
    }
    let mut network = Network {
        flow: vec![0; graph.arc_count()],
        supply: weights.to_vec(),
        demand: weights.to_vec(),
        left: vec![None; weights.len()],
        right: vec![None; weights.len()],
    };

    let mut queue = Vec::new();
    loop {
        let mut seen: Vec<bool> = network.supply.iter().map(|&supply| supply > 0).collect();
        network.left.fill(None);
        network.right.fill(None);
        queue.clear();
        queue.extend(graph.nodes().filter(|&node| seen[node]));
        let (mut position, mut augmented) = (0, false);
        while let Some(&node) = queue.get(position) {
            position += 1;
            *work += graph.arcs(node).len() as u64;
            for arc in graph.arcs(node) {
                let head = graph.head(arc);
                if network.right[head].is_some() {
                    continue;
                }
                network.right[head] = Some((node, arc));
                if network.demand[head] > 0 && network.augment(head) {
                    augmented = true;
                }
                // A path that has run dry would claim every node after it for nothing.
                if network.demand[head] > 0 {
                    network.right[head] = None;
                    break;
                }
                *work += graph.arcs(head).len() as u64;
                for back in graph.arcs(head) {
                    let other = graph.head(back);
                    if !seen[other] && network.flow[reverse[back]] > 0 {
                        seen[other] = true;
                        network.left[other] = Some((head, reverse[back]));
                        queue.push(other);
                    }
                }
            }
        }
        *work += weights.len() as u64;
        if !augmented {
            return graph
                .nodes()
                .filter(|&n| network.right[n].is_some() && !seen[n])
                .collect();
        }
    }
}

struct Network {
    flow: Vec<i64>,
    supply: Vec<i64>,
    demand: Vec<i64>,
    left: Vec<Step>,
    right: Vec<Step>,
}

impl Network {
    /// Pushes what it can along the search tree's path to the right copy of `end`.
    fn augment(&mut self, end: usize) -> bool {
        let mut amount = self.demand[end];
        let mut step = self.right[end];
        while let Some((node, _)) = step {
            amount =
                amount.min(self.left[node].map_or(self.supply[node], |(_, arc)| self.flow[arc]));
            step = self.left[node].and_then(|(head, _)| self.right[head]);
        }
        self.demand[end] -= amount;
        let mut step = self.right[end].filter(|_| amount > 0);
        while let Some((node, arc)) = step {
            self.flow[arc] += amount;
            match self.left[node] {
                Some((_, back)) => self.flow[back] -= amount,
                None => self.supply[node] -= amount,
            }
            step = self.left[node].and_then(|(head, _)| self.right[head]);
        }
        amount > 0
    }
}
