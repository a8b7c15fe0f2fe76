//! A plain undirected graph.

use serde::{Deserialize, Serialize};

/// Nodes numbered from zero, each with its neighbours in ascending order.
#[derive(Serialize, Deserialize)]
pub struct Graph {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    /// A graph with these edges; repeats count once.
    pub fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut arcs: Vec<(u32, u32)> = edges.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        arcs.sort_unstable();
        arcs.dedup();
        let mut starts = vec![0; nodes + 1];
        arcs.iter()
            .for_each(|&(from, _)| starts[from as usize + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let neighbours = arcs.into_iter().map(|(_, to)| to).collect();
        Self { starts, neighbours }
    }

    /// Every node.
    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.starts.len() - 1
    }

    /// A node's neighbours.
    pub fn neighbours(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.neighbours[self.arcs(node)]
            .iter()
            .map(|&other| other as usize)
    }

    /// The numbers of the arcs that leave a node. Each edge is two arcs.
    pub(crate) fn arcs(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// Where an arc leads.
    pub(crate) fn head(&self, arc: usize) -> usize {
        self.neighbours[arc] as usize
    }

    pub(crate) fn arc_count(&self) -> usize {
        self.neighbours.len()
    }

    pub(crate) fn are_joined(&self, a: usize, b: usize) -> bool {
        self.neighbours[self.arcs(a)]
            .binary_search(&(b as u32))
            .is_ok()
    }

    /// The connected components among the nodes that `keep` accepts, each in breadth-first order.
    pub fn components(&self, keep: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut open: Vec<bool> = self.nodes().map(keep).collect();
        let mut components = Vec::new();
        for root in self.nodes() {
            if !std::mem::take(&mut open[root]) {
                continue;
            }
            let (mut component, mut next) = (vec![root], 0);
            while let Some(&node) = component.get(next) {
                component.extend(
                    self.neighbours(node)
                        .filter(|&n| std::mem::take(&mut open[n])),
                );
                next += 1;
            }
            components.push(component);
        }
        components
    }

    /// The graph among ascending `nodes`, each renumbered to its position there.
    pub fn induced(&self, nodes: &[usize]) -> Self {
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for &node in nodes {
            let inside = self
                .neighbours(node)
                .filter_map(|n| nodes.binary_search(&n).ok());
            neighbours.extend(inside.map(|position| position as u32));
            starts.push(neighbours.len() as u32);
        }
        Self { starts, neighbours }
    }

    /// Each node's number of edges from `root`; `None` where there is no path.
    pub fn distances(&self, root: usize) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.nodes().len()];
        distances[root] = Some(0);
        let mut queue = std::collections::VecDeque::from([(root, 0)]);
        while let Some((node, distance)) = queue.pop_front() {
            for other in self.neighbours(node) {
                if distances[other].is_none() {
                    distances[other] = Some(distance + 1);
                    queue.push_back((other, distance + 1));
                }
            }
        }
        distances
    }
}
