//! The commands, and the steps that they share.

mod cliffs;
mod inspect;
mod predict;
mod split;
mod train;

use std::path::Path;

use anyhow::{Context, Result};
use cliffscope_core::text::count;
use cliffscope_core::{CliffGraph, Dataset, Settings, SimilarPairs, Skipped, Structures, Table};

use crate::arguments::{Cli, Command};
use crate::output::note;
use crate::threads::Threads;

/// Commands other than `inspect` name only so many skipped rows.
const SKIPPED_SHOWN: usize = 5;

pub async fn run(Cli { command, shared }: Cli) -> Result<()> {
    let threads = shared.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_global()?;
    match command {
        Command::Inspect { file } => inspect::run(&file, &shared).await,
        Command::Cliffs { file, out } => cliffs::run(&file, out.as_deref(), &shared).await,
        Command::Split(arguments) => split::run(&arguments, &shared).await,
        Command::Train(arguments) => train::run(&arguments, &shared).await,
        Command::Predict(arguments) => predict::run(&arguments, &shared).await,
    }
}

/// A file's bytes, unless `check_size` refuses their number.
fn read_file(file: &Path, check_size: fn(u64) -> cliffscope_core::Result<()>) -> Result<Vec<u8>> {
    let unreadable = || format!("Cannot read {}", file.display());
    check_size(file.metadata().with_context(unreadable)?.len())?;
    std::fs::read(file).with_context(unreadable)
}

async fn read_dataset(file: &Path, settings: &Settings) -> Result<Dataset> {
    let table = std::sync::Arc::new(Table::read(&read_file(file, Table::check_size)?)?);
    // Any question about the target is put at once, and not after the long part.
    let column = table.structure_column(settings.structures.column.as_deref())?;
    table.target_column(settings.labels.column.as_deref(), column)?;
    let structures = Structures::read(&table, &settings.structures, &Threads).await?;
    Ok(Dataset::new(&structures, &settings.labels)?)
}

/// Reads a table, says on standard error what was read, and finds its cliffs.
async fn find_cliffs(
    file: &Path,
    settings: &Settings,
) -> Result<(Dataset, SimilarPairs, CliffGraph)> {
    let dataset = read_dataset(file, settings).await?;
    let summary = dataset.summary();
    note(summary.sentence());
    dataset
        .skipped
        .iter()
        .take(SKIPPED_SHOWN)
        .map(skipped_line)
        .for_each(note);
    if dataset.skipped.len() > SKIPPED_SHOWN {
        let all = count(dataset.skipped.len());
        note(format_args!(
            "`cliffscope inspect` lists all {all} skipped rows."
        ));
    }
    summary.notes.iter().for_each(note);

    let pairs = SimilarPairs::search(&dataset, settings.cliffs.threshold, &Threads).await?;
    let graph = CliffGraph::new(&dataset, &pairs, &settings.cliffs)?;
    Ok((dataset, pairs, graph))
}

fn skipped_line(skipped: &Skipped) -> String {
    format!("Skipped row {}: {}.", skipped.row, skipped.reason)
}
