//! The commands, and the steps that they share.

mod audit;
mod cliffs;
mod features;
mod inspect;
mod predict;
mod split;
mod train;

use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use cliffscope_core::text::count;
use cliffscope_core::{Role, Settings, Skipped, Table};
use cliffscope_study::{File, Pipeline};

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
    crate::threads::SHOWS_TIMINGS.store(shared.timings, Ordering::Relaxed);
    match command {
        Command::Inspect { file } => inspect::run(&file, &shared).await,
        Command::Cliffs {
            file,
            out,
            measures,
        } => cliffs::run(&file, out.as_deref(), measures, &shared).await,
        Command::Audit(arguments) => audit::run(&arguments, &shared).await,
        Command::Split(arguments) => split::run(&arguments, &shared).await,
        Command::Train(arguments) => train::run(&arguments, &shared).await,
        Command::Features(arguments) => features::run(&arguments, &shared).await,
        Command::Predict(arguments) => predict::run(&arguments, &shared).await,
    }
}

/// A file's bytes, unless `check_size` refuses their number.
fn read_file(file: &Path, check_size: fn(u64) -> cliffscope_core::Result<()>) -> Result<Vec<u8>> {
    let unreadable = || format!("Cannot read {}", file.display());
    check_size(file.metadata().with_context(unreadable)?.len())?;
    std::fs::read(file).with_context(unreadable)
}

/// A study of these files, each in its role.
fn open(files: &[(&Path, Role)], settings: &Settings) -> Result<Pipeline> {
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_string()
    };
    let file = |&(path, role): &(&Path, Role)| {
        // Chemprop gives every model's predictions the same name, in a folder of its own.
        let is_shared = files
            .iter()
            .any(|other| other.0 != path && name(other.0) == name(path));
        Ok(File {
            name: if is_shared {
                path.display().to_string()
            } else {
                name(path)
            },
            role: Some(role),
            bytes: read_file(path, Table::check_size)?,
        })
    };
    let study = Pipeline::new(files.iter().map(file).collect::<Result<_>>()?);
    study.set(settings);
    Ok(study)
}

/// Reads the data, and says on standard error what was read.
async fn announce(study: &Pipeline) -> Result<()> {
    let dataset = study.dataset(&Threads).await?;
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
    Ok(())
}

fn skipped_line(skipped: &Skipped) -> String {
    format!("Skipped row {}: {}.", skipped.row, skipped.reason)
}
