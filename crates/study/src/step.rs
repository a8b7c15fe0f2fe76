//! The steps of a study, and which settings reach them.

use cliffscope_core::{Named, Settings};
use serde::{Deserialize, Serialize};

/// A step of the page, and the results that it shows. Each rests on those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
#[serde(rename_all = "lowercase")]
pub enum Step {
    /// The article. It rests on nothing of the study.
    Learn,
    Data,
    Cliffs,
    Split,
    /// It has no view of its own: it rests on that of Split.
    Train,
    Evaluate,
    Audit,
}

impl Named for Step {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Data, "data", "Data"),
        (Self::Cliffs, "cliffs", "Cliffs"),
        (Self::Split, "split", "Split"),
        (Self::Train, "train", "Train"),
        (Self::Evaluate, "evaluate", "Evaluate"),
        (Self::Audit, "audit", "Audit"),
        (Self::Learn, "learn", "Learn"),
    ];
}

impl Step {
    /// The steps that have a view.
    pub const COMPUTED: [Self; 5] = [
        Self::Data,
        Self::Cliffs,
        Self::Split,
        Self::Evaluate,
        Self::Audit,
    ];

    /// The first step whose results differ between two settings.
    pub fn first_changed(old: &Settings, new: &Settings) -> Option<Self> {
        // No `..` here: a new setting must be given its step.
        let Settings {
            structures,
            labels,
            cliffs,
            split,
            methods,
            folds,
            grouping,
            components,
            prediction_columns,
        } = new;
        let changes = [
            (
                Self::Data,
                old.structures != *structures
                    || old.labels != *labels
                    || old.prediction_columns != *prediction_columns,
            ),
            (Self::Cliffs, old.cliffs != *cliffs),
            (
                Self::Split,
                old.split != *split || old.methods != *methods || old.folds != *folds,
            ),
            (
                Self::Evaluate,
                old.grouping != *grouping || old.components != *components,
            ),
        ];
        changes
            .into_iter()
            .find_map(|(step, changed)| changed.then_some(step))
    }
}
