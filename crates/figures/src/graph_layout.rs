//! Positions for the cliff graph: each component by stress, and the components in rows.

use std::cmp::Reverse;

use cliffscope_core::{CliffGraph, Dataset, Graph};
use glam::DVec2;

/// More would be neither legible nor quick.
const MAX_NODES: usize = 700;
const MAX_COMPONENT: usize = 250;
const MAX_EDGES: usize = 2500;
const SWEEPS: i32 = 14;
const ASPECT: f64 = 1.45;

/// A drawing of the cliff graph's largest components.
pub struct GraphLayout {
    /// Each molecule shown, and its position.
    pub(crate) nodes: Vec<(u32, [f64; 2])>,
    /// Pairs of positions in `nodes`.
    pub(crate) edges: Vec<[usize; 2]>,
    pub(crate) all_nodes: usize,
}

impl GraphLayout {
    /// Lays out as much of the graph as can be read.
    pub fn new(dataset: &Dataset, cliffs: &CliffGraph) -> Self {
        let graph = Graph::new(
            dataset.molecules.len(),
            cliffs.edges.iter().map(|e| (e.a, e.b)),
        );
        let mut components = graph.components(|node| graph.neighbours(node).len() > 0);
        components.sort_by_key(|component| Reverse(component.len()));
        let mut layout = Self {
            nodes: Vec::new(),
            edges: Vec::new(),
            all_nodes: components.iter().map(Vec::len).sum(),
        };

        let mut boxes = Vec::new();
        for mut component in components {
            // Components come breadth first, so a part of one is still connected.
            component.truncate(MAX_COMPONENT);
            let first = layout.nodes.len();
            if first + component.len() > MAX_NODES || layout.edges.len() > MAX_EDGES {
                break;
            }
            component.sort_unstable();
            let part = graph.induced(&component);
            for a in part.nodes() {
                layout.edges.extend(
                    part.neighbours(a)
                        .filter(|&b| b > a)
                        .map(|b| [first + a, first + b]),
                );
            }
            let (positions, size) = upright(by_stress(&part));
            layout.nodes.extend(
                component
                    .iter()
                    .zip(positions)
                    .map(|(&m, at)| (m as u32, at.into())),
            );
            boxes.push((first..layout.nodes.len(), size + 0.9));
        }

        boxes.sort_by(|a, b| b.1.y.total_cmp(&a.1.y));
        let area: f64 = boxes.iter().map(|(_, size)| size.x * size.y).sum();
        let width = boxes
            .iter()
            .map(|(_, size)| size.x)
            .fold((1.15 * ASPECT * area).sqrt(), f64::max);
        let (mut corner, mut row_height) = (DVec2::ZERO, 0.0);
        for (nodes, size) in boxes {
            if corner.x + size.x > width {
                (corner, row_height) = (DVec2::new(0.0, corner.y + row_height), 0.0);
            }
            row_height = size.y.max(row_height);
            for (_, [x, y]) in &mut layout.nodes[nodes] {
                (*x, *y) = (
                    corner.x + *x,
                    -(corner.y + *y + (row_height - size.y) / 2.0),
                );
            }
            corner.x += size.x;
        }
        layout
    }
}

/// Pulls each pair towards its distance in the graph, by ever smaller steps (Zheng et al., 2019).
fn by_stress(graph: &Graph) -> Vec<DVec2> {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let spiral = |node: usize| DVec2::from_angle(node as f64 * GOLDEN_ANGLE) * (node as f64).sqrt();
    let mut positions: Vec<DVec2> = graph.nodes().map(spiral).collect();
    let distances: Vec<Vec<Option<u32>>> =
        graph.nodes().map(|node| graph.distances(node)).collect();
    let longest = f64::from(
        distances
            .iter()
            .flatten()
            .flatten()
            .copied()
            .max()
            .unwrap_or(1),
    );
    let n = positions.len();
    for sweep in 0..SWEEPS {
        let progress = f64::from(sweep) / f64::from(SWEEPS - 1);
        let step = longest.powi(2) * (0.05 / longest.powi(2)).powf(progress);
        // Pairs come by their gap in numbering, so that no node is moved many times in a row.
        for (a, b) in (1..n).flat_map(|gap| (gap..n).map(move |b| (b - gap, b))) {
            let distance = distances[a][b].map_or(longest, f64::from);
            let (way, length) = (positions[a] - positions[b]).normalize_and_length();
            let shift = way * (length - distance) / 2.0 * (step / (distance * distance)).min(1.0);
            positions[a] -= shift;
            positions[b] += shift;
        }
    }
    positions
}

/// Turns points to lie flat with their corner at the origin, and gives their extent.
fn upright(mut points: Vec<DVec2>) -> (Vec<DVec2>, DVec2) {
    let centre = points.iter().sum::<DVec2>() / points.len() as f64;
    let doubled: DVec2 = points
        .iter()
        .map(|&point| (point - centre).rotate(point - centre))
        .sum();
    let turn = DVec2::from_angle(-doubled.to_angle() / 2.0);
    points
        .iter_mut()
        .for_each(|point| *point = turn.rotate(*point));
    let low = points.iter().copied().fold(DVec2::MAX, DVec2::min);
    points.iter_mut().for_each(|point| *point -= low);
    let size = points.iter().copied().fold(DVec2::ZERO, DVec2::max);
    (points, size)
}
