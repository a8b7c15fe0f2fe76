//! `cliffscope inspect`

use std::path::Path;

use anyhow::Result;
use cliffscope_core::text::{number, quoted, value};
use cliffscope_core::{DataSummary, Role, Skipped};
use serde::Serialize;

use crate::arguments::Shared;
use crate::output;
use crate::threads::Threads;

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    summary: &'a DataSummary,
    skipped: &'a [Skipped],
    /// The indices of the rows that share a structure, for each such structure.
    replicates: Vec<Vec<usize>>,
}

pub async fn run(file: &Path, shared: &Shared) -> Result<()> {
    let study = super::open(&[(file, Role::Data)], &shared.settings())?;
    let dataset = study.dataset(&Threads).await?;
    let (summary, groups) = (dataset.summary(), dataset.replicate_groups());
    summary.notes.iter().for_each(output::note);

    let target = &summary.target;
    let mut lines = vec![
        summary.sentence(),
        format!("Structures: column {}.", quoted(&summary.structure_column)),
        format!(
            "Target: column {}, from {} to {}, mean {}.",
            quoted(&target.name),
            value(target.min),
            value(target.max),
            number(target.mean)
        ),
    ];
    lines.extend(dataset.skipped.iter().map(super::skipped_line));
    for group in &groups {
        let [rows, values] = dataset.describe_replicates(group);
        lines.push(format!("Rows {rows} have one structure: {values}."));
    }
    let fields = Fields {
        summary: &summary,
        skipped: &dataset.skipped,
        replicates: groups
            .iter()
            .map(|group| group.iter().map(|row| row.0).collect())
            .collect(),
    };
    output::result(shared.json, &fields, &lines)
}
