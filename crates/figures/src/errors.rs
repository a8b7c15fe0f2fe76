//! Where a model fails.

use cliffscope_core::{Dataset, GROUPS, Metrics, Named, Outcome, Severity, SplitMethod};
use serde::{Deserialize, Serialize};

use crate::figure::dots_by_group;
use crate::{Axis, Dot, Figure, Ink, Layer, Marks, Region, Subject};

/// The two ways in which a test molecule is a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Plane {
    /// Severity against the absolute error.
    Severity,
    /// Measured against predicted.
    Parity,
}

impl Plane {
    /// Where a test molecule lies.
    pub fn point(self, severity: &Severity, outcome: &Outcome) -> [f64; 2] {
        match self {
            Self::Severity => [
                severity.severity[outcome.molecule as usize],
                outcome.error(),
            ],
            Self::Parity => [outcome.measured, outcome.predicted],
        }
    }

    fn dots(self, severity: &Severity, outcomes: &[Outcome]) -> (Vec<Layer>, String) {
        dots_by_group(outcomes, 0..=4, |outcome| {
            let (at, subject) = (
                self.point(severity, outcome),
                Subject::Molecule(outcome.molecule),
            );
            (outcome.group, Dot { at, subject })
        })
    }
}

/// The MAE of each group with its interval, for each split.
pub fn by_group(dataset: &Dataset, rows: &[(SplitMethod, &Metrics)]) -> Figure {
    let width = 0.76 / rows.len() as f64;
    let (mut layers, mut whiskers, mut tops) = (Vec::new(), Vec::new(), Vec::new());
    for (position, (method, metrics)) in rows.iter().enumerate() {
        let mut bars = Vec::new();
        for (group, mae) in metrics.group_mae.iter().enumerate() {
            let Ok(mae) = mae else { continue };
            let middle = group as f64 - 0.38 + (position as f64 + 0.5) * width;
            let span = |share: f64| [middle - share * width, middle + share * width];
            bars.push(Region {
                x: span(0.45),
                y: [0.0, mae.value],
            });
            tops.push(mae.value);
            if let Some(interval) = mae.interval {
                whiskers.push(interval.map(|end| [middle, end]));
                whiskers.extend(interval.map(|end| span(0.15).map(|x| [x, end])));
                tops.push(interval[1]);
            }
        }
        layers.push(Layer::new(
            method.label(),
            Ink::Method(*method),
            Marks::Bars(bars),
        ));
    }
    layers.push(Layer::new("", Ink::Text, Marks::Lines(whiskers)));
    Figure {
        title: "Error by group".into(),
        caption:
            "Whiskers are 95% bootstrap intervals. Each split has its own test set and groups."
                .into(),
        x: Axis {
            label: "Group of test molecules".into(),
            range: [-0.55, GROUPS as f64 - 0.45],
            categories: (0..GROUPS).map(|group| format!("Q{group}")).collect(),
        },
        y: Axis::from_zero(format!("MAE in {}", dataset.target), tops),
        layers,
    }
}

/// Each test molecule's error against its severity.
pub fn against_severity(dataset: &Dataset, severity: &Severity, outcomes: &[Outcome]) -> Figure {
    let (layers, thinned) = Plane::Severity.dots(severity, outcomes);
    let points = || {
        outcomes
            .iter()
            .map(|outcome| Plane::Severity.point(severity, outcome))
    };
    Figure {
        title: "Error against severity".into(),
        caption: format!(
            "Severity is how sharply a molecule differs from its training neighbours.{thinned}"
        ),
        x: Axis::around("Severity", points().map(|point| point[0])),
        y: Axis::from_zero(
            format!("Error in {}", dataset.target),
            points().map(|point| point[1]),
        ),
        layers,
    }
}

/// Each test molecule's prediction against its label.
pub fn parity(dataset: &Dataset, severity: &Severity, outcomes: &[Outcome]) -> Figure {
    let values = || {
        outcomes
            .iter()
            .flat_map(|outcome| [outcome.measured, outcome.predicted])
    };
    let axis = |which| Axis::around(format!("{which} {}", dataset.target), values());
    let (mut layers, thinned) = Plane::Parity.dots(severity, outcomes);
    layers.insert(0, Layer::diagonal(&axis("")));
    Figure {
        title: "Predicted against measured".into(),
        caption: format!("A perfect model would lie on the diagonal.{thinned}"),
        x: axis("Measured"),
        y: axis("Predicted"),
        layers,
    }
}
