//! A file that keeps the shapes of conformers from one command to the next.

use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use cliffscope_core::{Features, Inputs};
use cliffscope_study::Pipeline;

use crate::output;
use crate::threads::Threads;

const BETWEEN_WRITES: Duration = Duration::from_secs(5);

/// Every molecule's features. Any shapes in `cache` are used, and any new ones are added to it.
pub async fn features(
    study: &Pipeline,
    inputs: Inputs,
    cache: Option<&Path>,
) -> Result<Rc<Vec<Features>>> {
    if let Some(path) = cache.filter(|path| study.shapes.count() == 0 && path.exists()) {
        let unreadable = || format!("Cannot read the shapes in {}", path.display());
        study
            .shapes
            .read(&std::fs::read(path).with_context(unreadable)?)
            .with_context(unreadable)?;
    } else if let Some(path) = cache.filter(|path| !path.exists()) {
        // A file that cannot be written should show before the long part.
        output::write(path, study.shapes.write()?)?;
    }
    let Some(path) = cache else {
        return Ok(study.features(inputs, &Threads).await?);
    };
    let (shapes, (working, ended)) = (&study.shapes, mpsc::channel::<()>());
    let known = shapes.count();
    let features = std::thread::scope(|scope| {
        // Conformers can take hours, and the command may be interrupted.
        scope.spawn(move || {
            while ended.recv_timeout(BETWEEN_WRITES) == Err(RecvTimeoutError::Timeout) {
                // The last write reports any failure.
                let _ = shapes.write().map(|all| output::write(path, all));
            }
        });
        let _working = working;
        pollster::block_on(study.features(inputs, &Threads))
    })?;
    if shapes.count() > known {
        output::save(path, shapes.write()?)?;
    }
    Ok(features)
}
