//! A dataset in figures and in words.

use serde::{Deserialize, Serialize};

use crate::text::counted;
use crate::{Dataset, Replicates, Transform, label_checks, stats};

/// What was read, in figures.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DataSummary {
    /// Data rows in the table.
    pub rows: usize,
    /// Molecules that they gave.
    pub molecules: usize,
    /// Rows that gave none.
    pub skipped_rows: usize,
    /// Rows that repeat an earlier row's structure.
    pub replicate_rows: usize,
    /// Whether those were merged.
    pub replicates_merged: bool,
    /// The median difference between two measurements of one structure.
    pub replicate_spread: Option<f64>,
    /// The column of SMILES.
    pub structure_column: String,
    /// The target.
    pub target: TargetSummary,
    /// What a reader should know about the file or its values.
    pub notes: Vec<String>,
    /// The transform to apply, where the values look like raw concentrations.
    pub proposed_transform: Option<Transform>,
}

/// The target's values over the molecules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct TargetSummary {
    /// The column's name.
    pub name: String,
    /// The name after the transform.
    pub label: String,
    pub min: f64,
    pub max: f64,
    pub mean: f64,
}

impl Dataset {
    /// What was read, in figures.
    pub fn summary(&self) -> DataSummary {
        let groups = self.replicate_groups();
        let values = stats::sorted(self.values.iter().copied());
        let steps = groups
            .iter()
            .flat_map(|g| g.windows(2).map(|w| (w[0].1 - w[1].1).abs()));
        let columns = self.table.columns();
        let proposal = label_checks::proposal(&values, self.logarithm)
            .filter(|_| self.transform == Transform::None);
        DataSummary {
            rows: self.rows.len(),
            molecules: self.molecules.len(),
            skipped_rows: self.skipped.len(),
            replicate_rows: groups.iter().map(|group| group.len() - 1).sum(),
            replicates_merged: self.replicates == Replicates::Merge && self.assignment.is_none(),
            replicate_spread: stats::median(steps),
            structure_column: columns[self.structure_column].clone(),
            target: TargetSummary {
                name: columns[self.target_column].clone(),
                label: self.target.clone(),
                min: values[0],
                max: values[values.len() - 1],
                mean: stats::mean(values.iter().copied()).unwrap_or(values[0]),
            },
            notes: [self.notes.clone(), label_checks::notes(&values, proposal)].concat(),
            proposed_transform: proposal,
        }
    }
}

impl DataSummary {
    /// The finding, in one sentence.
    pub fn sentence(&self) -> String {
        let fate = if self.replicates_merged {
            "merged"
        } else {
            "kept"
        };
        format!(
            "Read {} with a value of {} from {}: {} skipped, {} {fate}.",
            counted(self.molecules, "molecule"),
            self.target.label,
            counted(self.rows, "row"),
            counted(self.skipped_rows, "row"),
            counted(self.replicate_rows, "replicate"),
        )
    }
}
