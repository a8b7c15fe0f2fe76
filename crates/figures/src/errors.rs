//! Where a model fails.

use cliffscope_core::{Comparison, Dataset, GROUPS, Metrics, Outcome, Set, Severity, Split, stats};
use serde::{Deserialize, Serialize};

use crate::bars::bars;
use crate::figure::dots_by_group;
use crate::{Axis, Dot, Figure, Ink, Layer, Marks, Subject};

/// The ways in which a test molecule is a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Plane {
    /// Severity against the absolute error.
    Severity,
    /// Measured against predicted.
    Parity,
    /// Predicted against predicted less measured.
    Residual,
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
            Self::Residual => [outcome.predicted, outcome.predicted - outcome.measured],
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

/// A name and an ink for the legend, with what they stand for.
pub type Legend<'a, T> = (&'a str, Ink, &'a T);

fn group_names() -> impl Iterator<Item = String> {
    (0..GROUPS).map(|group| format!("Q{group}"))
}

/// The MAE of each group with its interval, for each of some models or splits.
pub fn by_group(dataset: &Dataset, title: &str, remark: &str, rows: &[Legend<Metrics>]) -> Figure {
    let row = |&(name, ink, metrics): &Legend<Metrics>| {
        (name.into(), ink, metrics.group_mae.map(Result::ok).into())
    };
    bars(
        title,
        format!("{remark} Whiskers are 95% bootstrap intervals."),
        [
            "Group of test molecules",
            &format!("MAE in {}", dataset.target),
        ],
        group_names().collect(),
        rows.iter().map(row).collect(),
    )
}

/// Each model's change in MAE against the baseline, overall and by group.
pub fn changes(dataset: &Dataset, baseline: &str, rows: &[Legend<Comparison>]) -> Figure {
    let row = |&(name, ink, comparison): &Legend<Comparison>| {
        let all = [comparison.mae].into_iter().chain(comparison.group_mae);
        (
            name.into(),
            ink,
            all.map(|own| Some(own.ok()?.change)).collect(),
        )
    };
    bars(
        "Paired differences",
        format!(
            "Against {baseline}; below zero is better. A whisker that crosses zero is within noise."
        ),
        [
            "Group of test molecules",
            &format!("Change in MAE in {}", dataset.target),
        ],
        ["All".into()].into_iter().chain(group_names()).collect(),
        rows.iter().map(row).collect(),
    )
}

/// The training molecules' severity, against the quantile that is its unit.
pub fn sensitivity(split: &Split, severity: &Severity) -> Figure {
    let train = split.members(Set::Train).into_iter();
    let values: Vec<f64> = train.map(|own| severity.severity[own as usize]).collect();
    let mean = stats::mean(values.iter().copied()).unwrap_or(0.0);
    let spread = stats::deviation(&values).unwrap_or(0.0);
    let line = |height: f64| {
        Vec::from_iter(
            severity
                .factors
                .iter()
                .map(|&[q, factor]| [q, factor * height]),
        )
    };
    let y = Axis::around(
        "Severity",
        [mean - spread, mean + spread]
            .into_iter()
            .flat_map(line)
            .map(|at| at[1]),
    );
    let trace = |name, height, dashed| {
        Layer::new(
            name,
            Ink::Accent,
            Marks::Trace {
                points: line(height),
                dashed,
            },
        )
    };
    Figure {
        title: "Severity against its quantile".into(),
        caption: "The paper’s figure 10: the mean over train, and one deviation either side. The quantile \
                  (0.95 by default) scales all weights, and changes no order."
            .into(),
        x: Axis::around("Quantile of the differences, q", [0.85, 1.0]),
        layers: vec![
            Layer::new("", Ink::Muted, Marks::Lines(vec![y.range.map(|y| [0.95, y])])),
            trace("", mean - spread, true),
            trace("", mean + spread, true),
            trace("Mean", mean, false),
        ],
        y,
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

/// Each test molecule's signed error against its prediction.
pub fn residuals(dataset: &Dataset, severity: &Severity, outcomes: &[Outcome]) -> Figure {
    let side = |side: usize| {
        outcomes
            .iter()
            .map(move |own| Plane::Residual.point(severity, own)[side])
    };
    let x = Axis::around(format!("Predicted {}", dataset.target), side(0));
    let (mut layers, thinned) = Plane::Residual.dots(severity, outcomes);
    layers.insert(
        0,
        Layer::new(
            "",
            Ink::Muted,
            Marks::Lines(vec![x.range.map(|x| [x, 0.0])]),
        ),
    );
    Figure {
        title: "Residuals".into(),
        caption: format!("A slope or a fan shows where the model is biased or unsure.{thinned}"),
        x,
        y: Axis::around("Predicted less measured", side(1).chain([0.0])),
        layers,
    }
}
