//! A folder of finished runs, from which an interrupted command goes on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cliffscope_core::Named;
use cliffscope_learn::{Plan, Run, SavedModel};
use serde::{Deserialize, Serialize};

use crate::output;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    run: T,
}

/// Two files for each run: its results as JSON, and its model.
pub struct Store<'a>(pub &'a Path);

impl Store<'_> {
    /// Runs of one name and split that differ in a setting are numbered. This finds the file of
    /// `plan` with its run, or else the first free one.
    fn find(&self, digest: u64, plan: &Plan) -> Result<(PathBuf, Option<Run>)> {
        let name = format!(
            "{}-{}-{}-{digest:016x}",
            plan.setup.name(),
            plan.arm.name(),
            plan.seed
        );
        let mut number = 0;
        loop {
            number += 1;
            let path = self.0.join(format!("{name}-{number}.json"));
            if !path.exists() {
                return Ok((path, None));
            }
            let read = || -> Result<Run> {
                let stored: Stored<serde_json::Value> =
                    serde_json::from_slice(&std::fs::read(&path)?)?;
                anyhow::ensure!(stored.version == VERSION, "It needs a later cliffscope.");
                Ok(serde_json::from_value(stored.run)?)
            };
            let run =
                read().with_context(|| format!("Cannot read the run in {}", path.display()))?;
            if run.plan == *plan {
                return Ok((path, Some(run)));
            }
        }
    }

    /// The run of `plan` on the split with this digest, if it is here.
    pub fn run(&self, digest: u64, plan: &Plan) -> Result<Option<Run>> {
        Ok(self.find(digest, plan)?.1)
    }

    pub fn model(&self, digest: u64, plan: &Plan) -> Result<SavedModel> {
        let path = self
            .find(digest, plan)?
            .0
            .with_extension(super::models::ENDING);
        Ok(SavedModel::read(&crate::commands::read_file(
            &path,
            SavedModel::check_size,
        )?)?)
    }

    pub fn keep(&self, digest: u64, run: &Run, model: &SavedModel) -> Result<()> {
        // The run comes last, since it is what marks the work as done.
        let (path, _) = self.find(digest, &run.plan)?;
        output::write(&path.with_extension(super::models::ENDING), model.write()?)?;
        output::write(
            &path,
            serde_json::to_vec(&Stored {
                version: VERSION,
                run,
            })?,
        )
    }
}
