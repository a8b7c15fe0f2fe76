//! The linear relaxation of the heaviest independent set, by maximum flow.
//!
//! Its optimum gives every node 0, ½ or 1, and some heaviest set has none of the nodes at 0
//! (Nemhauser and Trotter, 1975). The flow runs from a left copy of each node to the right copies of
//! its neighbours, each copy carrying at most the node's weight. It is found by push–relabel: on a
//! large cliff graph the last augmenting paths are long, and a search for each would visit it all.

use std::collections::VecDeque;

use crate::Graph;

/// The height of a copy from which no demand can be reached.
const CUT_OFF: u32 = u32::MAX / 2;

/// The nodes at 0. Adds the arcs that it visits to `work`.
pub(super) fn excluded(graph: &Graph, weights: &[i64], work: &mut u64) -> Vec<usize> {
    let mut network = Network::new(graph, weights);
    let size = (graph.arc_count() + weights.len()) as u64;
    let mut active = VecDeque::from_iter(graph.nodes());
    while !active.is_empty() {
        // Heights that are only ever raised one by one fall far behind the true distances.
        let end = *work + 2 * size;
        while *work < end
            && let Some(node) = active.pop_front()
        {
            network.discharge(node, &mut active, work);
        }
        if !active.is_empty() {
            network.measure_heights(work);
            active.retain(|&node| network.left[node] < CUT_OFF);
        }
    }
    *work += size;
    network.oversupplied()
}

struct Network<'a> {
    graph: &'a Graph,
    /// Each arc's opposite.
    reverse: Vec<u32>,
    /// What the right copy of an arc's tail gets from the left copy of its head.
    inflow: Vec<i64>,
    supply: Vec<i64>,
    demand: Vec<i64>,
    /// Each copy's height: no more than its steps to a right copy with demand.
    left: Vec<u32>,
    right: Vec<u32>,
}

impl<'a> Network<'a> {
    fn new(graph: &'a Graph, weights: &[i64]) -> Self {
        // Neighbours ascend, so a node's incoming arcs are met in the order of its outgoing ones.
        let mut next = Vec::from_iter(graph.nodes().map(|node| graph.arcs(node).start as u32));
        let opposite = |arc| {
            next[graph.head(arc)] += 1;
            next[graph.head(arc)] - 1
        };
        Self {
            graph,
            reverse: (0..graph.arc_count()).map(opposite).collect(),
            inflow: vec![0; graph.arc_count()],
            supply: weights.to_vec(),
            demand: weights.to_vec(),
            left: vec![1; weights.len()],
            right: vec![0; weights.len()],
        }
    }

    /// Sends a node's supply to its lowest neighbour. What exceeds the demand there goes back to the
    /// lowest of those that sent any, which become `active`.
    fn discharge(&mut self, node: usize, active: &mut VecDeque<usize>, work: &mut u64) {
        let graph = self.graph;
        *work += 1 + graph.arcs(node).len() as u64;
        let height = |&arc: &usize| self.right[graph.head(arc)];
        let lowest = graph.arcs(node).min_by_key(height);
        let Some(arc) = lowest.filter(|arc| height(arc) < CUT_OFF) else {
            return;
        };
        let (target, sent) = (graph.head(arc), std::mem::take(&mut self.supply[node]));
        self.left[node] = self.right[target] + 1;
        self.inflow[self.reverse[arc] as usize] += sent;
        let mut excess = (sent - self.demand[target]).max(0);
        self.demand[target] -= sent - excess;

        while excess > 0
            && let Some(back) = (graph.arcs(target))
                .filter(|&back| self.inflow[back] > 0)
                .min_by_key(|&back| self.left[graph.head(back)])
        {
            *work += graph.arcs(target).len() as u64;
            let (sender, returned) = (graph.head(back), excess.min(self.inflow[back]));
            self.right[target] = self.left[sender] + 1;
            active.extend((self.supply[sender] == 0).then_some(sender));
            self.inflow[back] -= returned;
            self.supply[sender] += returned;
            excess -= returned;
        }
    }

    /// Sets every height to the true distance.
    fn measure_heights(&mut self, work: &mut u64) {
        let graph = self.graph;
        self.left.fill(CUT_OFF);
        self.right.fill(CUT_OFF);
        let mut queue = VecDeque::from_iter(graph.nodes().filter(|&node| self.demand[node] > 0));
        queue.iter().for_each(|&node| self.right[node] = 0);
        *work += self.left.len() as u64;
        while let Some(target) = queue.pop_front() {
            *work += graph.arcs(target).len() as u64;
            for sender in graph.neighbours(target) {
                if self.left[sender] < CUT_OFF {
                    continue;
                }
                self.left[sender] = self.right[target] + 1;
                *work += graph.arcs(sender).len() as u64;
                for arc in graph.arcs(sender) {
                    let other = graph.head(arc);
                    if self.right[other] == CUT_OFF && self.inflow[self.reverse[arc] as usize] > 0 {
                        self.right[other] = self.left[sender] + 1;
                        queue.push_back(other);
                    }
                }
            }
        }
    }

    /// The nodes whose right copy the spare supply reaches, and not their left one.
    fn oversupplied(&self) -> Vec<usize> {
        let graph = self.graph;
        let mut reaches_left = Vec::from_iter(self.supply.iter().map(|&supply| supply > 0));
        let mut reaches_right = vec![false; reaches_left.len()];
        let mut open = Vec::from_iter(graph.nodes().filter(|&node| reaches_left[node]));
        while let Some(node) = open.pop() {
            for target in graph.neighbours(node) {
                if std::mem::replace(&mut reaches_right[target], true) {
                    continue;
                }
                let senders = graph.arcs(target).filter(|&back| self.inflow[back] > 0);
                open.extend(
                    (senders.map(|back| graph.head(back)))
                        .filter(|&sender| !std::mem::replace(&mut reaches_left[sender], true)),
                );
            }
        }
        Vec::from_iter((graph.nodes()).filter(|&node| reaches_right[node] && !reaches_left[node]))
    }
}
