//! Saving models as their runs end, so that an interrupted command keeps them.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use cliffscope_core::Named;
use cliffscope_learn::{Plan, Run, SavedModel};
use cliffscope_study::Place;

use crate::output;

pub const ENDING: &str = "safetensors";

/// Where `--out` puts models: each into a folder, or the best so far into a file.
pub struct Out<'a> {
    path: &'a Path,
    places: &'a [Place],
    /// The least validation error, its run's position, and that run.
    best: Mutex<Option<(f64, usize, Plan)>>,
}

/// Finds out before training, and not after it, that the models cannot be saved.
pub fn prepare_output(out: &Path, input: &Path) -> Result<()> {
    let unwritable = || format!("Cannot write {}", out.display());
    let folder = if out.extension().is_some() && !out.is_dir() {
        output::check_path(out, input, &[ENDING])?;
        out.with_file_name(".")
    } else {
        std::fs::create_dir_all(out).with_context(unwritable)?;
        out.into()
    };
    tempfile::tempfile_in(folder)
        .map(drop)
        .with_context(unwritable)
}

impl<'a> Out<'a> {
    pub fn new(path: &'a Path, places: &'a [Place]) -> Self {
        Self {
            path,
            places,
            best: Mutex::default(),
        }
    }

    /// Among runs with equal errors, the one at the first `position` wins, whichever ends first.
    pub fn offer(
        &self,
        (position, place): (usize, Place),
        run: &Run,
        model: &SavedModel,
    ) -> Result<()> {
        let Plan { setup, arm, seed } = run.plan;
        if self.path.is_dir() {
            let at = (self.places.len() > 1)
                .then(|| format!("-{}", place.label().to_lowercase().replace(' ', "-")));
            let name = format!(
                "{}-{}-{seed}{}.{ENDING}",
                setup.name(),
                arm.name(),
                at.unwrap_or_default()
            );
            return output::save(&self.path.join(name), model.write()?);
        }
        let is_control = matches!(place, Place::Split(_)) && place != self.places[0];
        let error =
            (run.history.iter().map(|epoch| epoch.validation)).fold(f64::INFINITY, f64::min);
        let best = &mut *self.best.lock().unwrap_or_else(PoisonError::into_inner);
        if !is_control && best.is_none_or(|best| (error, position) < (best.0, best.1)) {
            output::write(self.path, model.write()?)?;
            *best = Some((error, position, run.plan));
        }
        Ok(())
    }

    /// Says which run the file holds.
    pub fn finish(self) {
        if let Ok(Some((.., plan))) = self.best.into_inner() {
            output::note(format_args!("Wrote {plan} to {}.", self.path.display()));
        }
    }
}
