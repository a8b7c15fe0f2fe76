//! The target's own distribution.

use cliffscope_core::Dataset;
use cliffscope_core::stats::Bins;

use crate::{Axis, Figure, Ink, Layer, Marks, Region};

/// A histogram of the molecules' values.
pub fn histogram(dataset: &Dataset) -> Figure {
    let [low, high] = Axis::around("", dataset.values.iter().copied()).range;
    // Values are written with few digits, so bins of any but a round width would hold them unevenly.
    let rough = (high - low) / dataset.values.len().isqrt().clamp(12, 70) as f64;
    let power = 10f64.powf(rough.log10().floor());
    let width = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|&step| step * power >= rough)
        .unwrap_or(10.0)
        * power;
    let (first, last) = ((low / width).floor(), (high / width).ceil());
    let bins = Bins {
        low: first * width,
        high: last * width,
        count: (last - first) as usize,
    };
    let x = Axis::around(&dataset.target, [bins.low, bins.high]);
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
