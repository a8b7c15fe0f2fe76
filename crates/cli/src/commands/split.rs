//! `cliffscope split`

use anyhow::{Result, ensure};
use cliffscope_core::export::{self, RowSets};
use cliffscope_core::text::count;
use cliffscope_core::{Role, Runner, Set, Severity, SplitSummary};
use serde::Serialize;

use crate::arguments::{Shared, SplitArguments};
use crate::output;
use crate::threads::Threads;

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
    let mut settings = shared.settings();
    sets.apply(&mut settings)?;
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

    let study = super::open(&[(file, Role::Data)], &settings)?;
    super::announce(&study).await?;
    let (dataset, pairs, graph) = study.cliffs(&Threads).await?;
    output::note(graph.summary(&dataset, &pairs).sentence());
    let (split, summary) = study.split(sets.method, &Threads).await?;
    let severity = Severity::new(&dataset, &pairs, &split, &Threads).await;
    summary.notes.iter().for_each(output::note);

    if let Some(out) = out {
        let content = async {
            match output::has_ending(out, "json") {
                true => export::chemprop_splits(&dataset, &split),
                false => export::training_table(&dataset, &split, &severity),
            }
        };
        output::save(out, Threads.named("Writing a table", content).await?)?;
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
