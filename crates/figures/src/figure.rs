//! A figure as plain data.

use serde::{Deserialize, Serialize};

use crate::Ink;

/// The most dots that one figure holds; more would only slow the page.
pub(crate) const MAX_DOTS: usize = 4000;

/// Axes, and layers of marks from the back to the front.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Figure {
    pub title: String,
    /// How to read the figure.
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    pub layers: Vec<Layer>,
}

/// One axis. Without a label it is not drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// Its name and unit.
    pub label: String,
    /// Its ends.
    pub range: [f64; 2],
    /// Names for the positions 0, 1, …, in place of numbers.
    pub categories: Vec<String>,
}

/// Marks of one kind and colour.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Layer {
    /// The entry in the legend; none if empty.
    pub name: String,
    pub ink: Ink,
    pub marks: Marks,
}

/// Shapes, in the units of the axes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Marks {
    /// Cells, each shaded by the logarithm of its count.
    Density(Vec<(Region, f64)>),
    /// Filled boxes.
    Bars(Vec<Region>),
    /// Points that stand for something.
    Dots(Vec<Dot>),
    /// Rings around summary points.
    Rings(Vec<[f64; 2]>),
    /// A line, tinted beneath.
    Curve(Vec<[f64; 2]>),
    /// A plain line.
    Trace {
        /// Its corners.
        points: Vec<[f64; 2]>,
        /// Whether it is thin and dashed.
        dashed: bool,
    },
    /// Points, each with a word beside it.
    Labelled(Vec<([f64; 2], String)>),
    /// Thin separate lines.
    Lines(Vec<[[f64; 2]; 2]>),
}

/// A point that stands for a molecule or a cliff.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Dot {
    pub at: [f64; 2],
    pub subject: Subject,
}

/// What a dot stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Subject {
    Molecule(u32),
    Pair(u32, u32),
}

/// A box, in the units of the axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// Its left and right edges.
    pub x: [f64; 2],
    /// Its lower and upper edges.
    pub y: [f64; 2],
}

impl Region {
    /// Whether a point lies in the box.
    pub fn contains(&self, [x, y]: [f64; 2]) -> bool {
        (self.x[0]..=self.x[1]).contains(&x) && (self.y[0]..=self.y[1]).contains(&y)
    }
}

impl Axis {
    /// An axis that holds all of `values`, with a margin.
    pub(crate) fn around(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let ends = values.into_iter().map(|value| [value; 2]);
        let [low, high] = ends
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or([0.0, 1.0]);
        let size = low.abs().max(high.abs());
        let is_wide = high - low > (1e-9 * size).max(1e-200);
        let margin = if is_wide {
            0.035 * (high - low)
        } else {
            (0.1 * size).max(0.5)
        };
        Self {
            label: label.into(),
            range: [low - margin, high + margin],
            categories: Vec::new(),
        }
    }

    /// An axis from zero to past the largest of `values`.
    pub(crate) fn from_zero(
        label: impl Into<String>,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        let mut axis = Self::around(label, values.into_iter().chain([0.0]));
        axis.range[0] = 0.0;
        axis
    }
}

impl Layer {
    pub(crate) fn new(name: impl Into<String>, ink: Ink, marks: Marks) -> Self {
        let name = name.into();
        Self { name, ink, marks }
    }

    /// The line on which x equals y.
    pub(crate) fn diagonal(axis: &Axis) -> Self {
        Self::new(
            "",
            Ink::Muted,
            Marks::Lines(vec![axis.range.map(|end| [end; 2])]),
        )
    }
}

/// A layer of dots for each of `groups`, thinned evenly to [`MAX_DOTS`], and a remark if they were.
pub(crate) fn dots_by_group<T>(
    items: &[T],
    groups: std::ops::RangeInclusive<u8>,
    dot: impl Fn(&T) -> (u8, Dot),
) -> (Vec<Layer>, String) {
    let stride = items.len().div_ceil(MAX_DOTS).max(1);
    let dots: Vec<(u8, Dot)> = items.iter().step_by(stride).map(dot).collect();
    let layer = |group| {
        let own = dots.iter().filter(|dot| dot.0 == group).map(|dot| dot.1);
        Layer::new(
            format!("Q{group}"),
            Ink::Group(group),
            Marks::Dots(own.collect()),
        )
    };
    let remark = if stride > 1 {
        format!(" One dot in {stride} is drawn.")
    } else {
        String::new()
    };
    (groups.map(layer).collect(), remark)
}

impl Figure {
    /// Whether it has nothing but axes and guides.
    pub fn is_blank(&self) -> bool {
        self.layers.iter().all(|layer| match &layer.marks {
            Marks::Density(cells) => cells.is_empty(),
            Marks::Bars(bars) => bars.is_empty(),
            Marks::Dots(dots) => dots.is_empty(),
            Marks::Rings(points) | Marks::Curve(points) | Marks::Trace { points, .. } => {
                points.is_empty()
            }
            Marks::Labelled(points) => points.is_empty(),
            Marks::Lines(_) => true,
        })
    }

    /// Every dot, from the back to the front.
    pub fn dots(&self) -> impl Iterator<Item = &Dot> {
        self.layers.iter().flat_map(|layer| match &layer.marks {
            Marks::Dots(dots) => dots.as_slice(),
            _ => &[],
        })
    }
}
