//! `cliffscope split`

use anyhow::{Result, ensure};
use cliffscope_core::export::{self, RowSets};
use cliffscope_core::text::count;
use cliffscope_core::{Optimum, Set, Severity, Split, SplitSummary};
use serde::Serialize;

use crate::arguments::{Shared, SplitArguments};
use crate::output;

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    summary: &'a SplitSummary,
    #[serde(flatten)]
    rows: RowSets,
    severity: Vec<Option<f64>>,
}

pub async fn run(arguments: &SplitArguments, shared: &Shared) -> Result<()> {
    let SplitArguments {
        file,
        out,
        annotated,
        sets,
        ..
    } = arguments;
    let split_settings = shared.split(sets)?;
    ensure!(
        out.is_none() || out != annotated,
        "--out and --annotated name the same file."
    );
    out.as_ref()
        .map(|out| output::check_path(out, file, &["csv", "json"]))
        .transpose()?;
    annotated
        .as_ref()
        .map(|out| output::check_path(out, file, &["csv"]))
        .transpose()?;

    let (dataset, pairs, graph) = super::find_cliffs(file, &shared.settings()).await?;
    output::note(graph.summary(&dataset, &pairs).sentence());
    let optimum = Optimum::new(&dataset, &graph, &split_settings)?;
    let split = Split::new(sets.method, &graph, &optimum);
    let severity = Severity::new(&dataset, &pairs, &split);
    let summary = split.summary(sets.method, &dataset, &graph, &optimum);
    summary.notes.iter().for_each(output::note);

    if let Some(out) = out {
        let content = match output::has_ending(out, "json") {
            true => export::chemprop_splits(&dataset, &split),
            false => export::training_table(&dataset, &split, &severity),
        };
        output::save(out, content?)?;
    }
    if let Some(out) = annotated {
        let groups = severity.groups(arguments.grouping, &graph, &split, Set::Test);
        output::save(
            out,
            export::inspection_table(&dataset, &split, &severity, &groups)?,
        )?;
    }

    let [train, val, test] = summary.sizes.map(count);
    let lines = [
        summary.sentence(),
        format!("Molecules: {train} train, {val} validation, {test} test."),
        format!("Test–test cliffs: {}.", count(summary.test_test_edges)),
        format!(
            "Test structures that are in train too: {}.",
            count(summary.leaked_molecules)
        ),
    ];
    let of_row = |row: &Option<(u32, f64)>| row.map(|row| severity.severity[row.0 as usize]);
    let fields = Fields {
        summary: &summary,
        rows: RowSets::new(&dataset, &split),
        severity: dataset.rows.iter().map(of_row).collect(),
    };
    output::result(shared.json, &fields, &lines)
}
