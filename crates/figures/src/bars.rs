//! Bars side by side, with whiskers for their intervals.

use cliffscope_core::Estimate;

use crate::{Axis, Figure, Ink, Layer, Marks, Region};

/// One colour of bars: its name, its ink, and its bar in each category.
pub(crate) type Row = (String, Ink, Vec<Option<Estimate>>);

/// `labels` are those of the categories and of the values.
pub(crate) fn bars(
    title: &str,
    caption: String,
    labels: [&str; 2],
    categories: Vec<String>,
    rows: Vec<Row>,
) -> Figure {
    let width = 0.76 / rows.len().max(2) as f64;
    let first = -0.5 * width * (rows.len() as f64 - 1.0);
    let (mut layers, mut whiskers, mut ends) = (Vec::new(), Vec::new(), vec![0.0]);
    for (position, (name, ink, estimates)) in rows.into_iter().enumerate() {
        let mut bars = Vec::new();
        for (category, estimate) in estimates.into_iter().enumerate() {
            let Some(Estimate { value, interval }) = estimate else {
                continue;
            };
            let middle = category as f64 + first + position as f64 * width;
            let span = |share: f64| [middle - share * width, middle + share * width];
            bars.push(Region {
                x: span(0.45),
                y: [value.min(0.0), value.max(0.0)],
            });
            ends.push(value);
            if let Some(interval) = interval {
                whiskers.push(interval.map(|end| [middle, end]));
                whiskers.extend(interval.map(|end| span(0.15).map(|x| [x, end])));
                ends.extend(interval);
            }
        }
        layers.push(Layer::new(name, ink, Marks::Bars(bars)));
    }
    let range = [-0.55, categories.len() as f64 - 0.45];
    let y = if ends.iter().any(|&end| end < 0.0) {
        whiskers.push(range.map(|x| [x, 0.0]));
        Axis::around(labels[1], ends)
    } else {
        Axis::from_zero(labels[1], ends)
    };
    layers.push(Layer::new("", Ink::Text, Marks::Lines(whiskers)));
    Figure {
        title: title.into(),
        caption,
        x: Axis {
            label: labels[0].into(),
            range,
            categories,
        },
        y,
        layers,
    }
}
