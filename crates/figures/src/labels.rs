//! The target's own distribution.

use cliffscope_core::Dataset;
use cliffscope_core::stats::Bins;

use crate::{Axis, Figure, Ink, Layer, Marks, Region};

/// A histogram of the molecules' values.
pub fn histogram(dataset: &Dataset) -> Figure {
    let x = Axis::around(&dataset.target, dataset.values.iter().copied());
    let count = dataset.values.len().isqrt().clamp(9, 60);
    let bins = Bins {
        low: x.range[0],
        high: x.range[1],
        count,
    };
    let counts = bins.histogram(&dataset.values);
    let bar = |(bin, &count): (usize, &f64)| Region {
        x: [0.04, 0.96].map(|part| bins.edge(bin as f64 + part)),
        y: [0.0, count],
    };
    let bars = counts
        .iter()
        .enumerate()
        .filter(|bin| *bin.1 > 0.0)
        .map(bar)
        .collect();
    Figure {
        title: "The target".into(),
        caption: "One value for each molecule, after the transform.".into(),
        x,
        y: Axis::from_zero("Molecules", counts.iter().copied().chain([5.0])),
        layers: vec![Layer::new("", Ink::Accent, Marks::Bars(bars))],
    }
}
