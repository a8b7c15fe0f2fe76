//! `cliffscope features`

use anyhow::Result;
use cliffscope_core::text::{count, counted};
use cliffscope_core::{Inputs, Role, Skipped, export};
use serde_json::json;

use crate::arguments::{FeatureArguments, Shared};
use crate::cache;
use crate::output;

pub async fn run(arguments: &FeatureArguments, shared: &Shared) -> Result<()> {
    let FeatureArguments {
        file,
        out,
        features,
        cache,
    } = arguments;
    output::check_path(out, file, &["csv"])?;
    let study = super::open(&[(file, Role::Data)], &shared.settings())?;
    super::announce(&study).await?;
    let inputs = Inputs {
        lattice: Some(*features),
        ..Inputs::default()
    };
    let (dataset, all) = (
        study.dataset(&crate::threads::Threads).await?,
        cache::features(&study, inputs, cache.as_deref()).await?,
    );
    output::save(out, export::features_table(&dataset, &all)?)?;

    let failure = |(molecule, own): (u32, &cliffscope_core::Features)| {
        let (index, row) = (dataset.index(molecule), dataset.row_number(molecule));
        Some(Skipped {
            index,
            row,
            reason: own.shapeless.clone()?,
        })
    };
    let failures = Vec::from_iter(dataset.all().zip(all.iter()).filter_map(failure));
    let mut lines = vec![format!(
        "Features of {}; {} without a conformer.",
        counted(all.len(), "molecule"),
        count(failures.len())
    )];
    lines.extend(
        failures
            .iter()
            .map(|own| format!("Row {} has zeros for its shape: {}.", own.row, own.reason)),
    );
    output::result(
        shared.json,
        &json!({"molecules": all.len(), "failures": failures, "skipped": dataset.skipped}),
        &lines,
    )
}
