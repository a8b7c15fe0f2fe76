//! A file that keeps the shapes of conformers from one command to the next.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use cliffscope_core::{Features, Inputs};
use cliffscope_study::Pipeline;

use crate::output;
use crate::threads::Threads;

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
    let known = study.shapes.count();
    let features = study.features(inputs, &Threads).await?;
    if let Some(path) = cache.filter(|_| study.shapes.count() > known) {
        output::save(path, study.shapes.write()?)?;
    }
    Ok(features)
}
