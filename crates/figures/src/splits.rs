//! Whether a split is fair and hard: the paper's figures 4 and 5, and the cliff graph.

use cliffscope_core::stats::{self, Bins};
use cliffscope_core::text::count;
use cliffscope_core::{Dataset, Named, Set, Split, SplitDiagnostics};

pub use crate::graph_layout::GraphLayout;
use crate::{Axis, Dot, Figure, Ink, Layer, Marks, Subject};

fn curve(set: Set, bins: Bins, heights: Vec<f64>) -> Layer {
    let points = (0..)
        .zip(heights)
        .map(|(bin, y)| [bins.edge(f64::from(bin) + 0.5), y]);
    Layer::new(set.label(), Ink::Set(set), Marks::Curve(points.collect()))
}

fn height_axis(label: &str, layers: &[Layer]) -> Axis {
    let points = layers.iter().flat_map(|layer| match &layer.marks {
        Marks::Curve(points) => points.as_slice(),
        _ => &[],
    });
    Axis::from_zero(label, points.map(|point| point[1]))
}

/// Gives figures that stand side by side one vertical scale.
pub fn share_scale<'a>(figures: impl Iterator<Item = &'a mut Figure>) {
    let figures: Vec<_> = figures.collect();
    let top = figures
        .iter()
        .map(|figure| figure.y.range[1])
        .fold(0.0, f64::max);
    figures
        .into_iter()
        .for_each(|figure| figure.y.range[1] = top);
}

/// The density of labels in each set (figure 4).
pub fn labels(dataset: &Dataset, diagnostics: &SplitDiagnostics) -> Figure {
    let x = Axis::around(&dataset.target, dataset.values.iter().copied());
    let bins = Bins {
        low: x.range[0],
        high: x.range[1],
        count: 160,
    };
    let layers: Vec<Layer> = (Set::ALL.into_iter().zip(&diagnostics.labels))
        .filter_map(|(set, values)| Some(curve(set, bins, bins.density(values)?)))
        .collect();
    Figure {
        title: "Labels by set".into(),
        caption: "Where the curves part, errors also reflect a shift in labels. Paper, figure 4."
            .into(),
        x,
        y: height_axis("Density", &layers),
        layers,
    }
}

/// The similarity to the nearest training molecule, for train and for test (figure 5).
pub fn support(diagnostics: &SplitDiagnostics) -> Figure {
    let bins = Bins {
        low: -0.025,
        high: 1.025,
        count: 21,
    };
    let sets = [
        (Set::Train, &diagnostics.train_support),
        (Set::Test, &diagnostics.test_support),
    ];
    let share = |values: &[f64]| -> Vec<f64> {
        bins.histogram(values)
            .iter()
            .map(|n| 100.0 * n / values.len().max(1) as f64)
            .collect()
    };
    let mut layers = sets
        .map(|(set, values)| curve(set, bins, share(values)))
        .to_vec();
    let y = height_axis("Molecules (%)", &layers);
    for (set, values) in sets {
        let median = stats::quantile(values, 0.5).map(|median| [[median, 0.0], [median, 100.0]]);
        layers.push(Layer::new(
            "",
            Ink::Set(set),
            Marks::Lines(median.into_iter().collect()),
        ));
    }
    Figure {
        title: "Nearest training molecule".into(),
        caption: "Test molecules should have neighbours as close as training molecules do. Lines \
                  mark the medians. Paper, figure 5."
            .into(),
        x: Axis::around("Tanimoto similarity to the nearest", [0.0, 1.0]),
        y,
        layers,
    }
}

/// The cliff graph, coloured by set.
pub fn graph(layout: &GraphLayout, split: &Split) -> Figure {
    let is_exposed = |ends: &[usize; 2]| {
        let [a, b] = ends.map(|end| split.set(layout.nodes[end].0) == Set::Test);
        a != b
    };
    let lines =
        [(false, Ink::Set(Set::Train)), (true, Ink::Set(Set::Test))].map(|(exposed, ink)| {
            let edges = layout
                .edges
                .iter()
                .filter(|ends| is_exposed(ends) == exposed);
            Layer::new(
                "",
                ink,
                Marks::Lines(
                    edges
                        .map(|ends| ends.map(|end| layout.nodes[end].1))
                        .collect(),
                ),
            )
        });
    let dots = Set::ALL.map(|set| {
        let own = layout.nodes.iter().filter(|node| split.set(node.0) == set);
        let dots = own.map(|&(molecule, at)| Dot {
            at,
            subject: Subject::Molecule(molecule),
        });
        Layer::new(set.label(), Ink::Set(set), Marks::Dots(dots.collect()))
    });
    let part = match layout.nodes.len() < layout.all_nodes {
        true => format!(
            " Shown: {} of its {} molecules, from the largest components.",
            count(layout.nodes.len()),
            count(layout.all_nodes)
        ),
        false => String::new(),
    };
    let axis = |axis: usize| Axis::around("", layout.nodes.iter().map(|node| node.1[axis]));
    Figure {
        title: "The cliff graph".into(),
        caption: format!(
            "Dots are molecules and lines are cliffs; exposed ones are coloured.{part}"
        ),
        x: axis(0),
        y: axis(1),
        layers: lines.into_iter().chain(dots).collect(),
    }
}
