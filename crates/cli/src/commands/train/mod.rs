//! `cliffscope train`

mod findings;
mod models;
mod runs;
mod store;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use cliffscope_core::Named;
use cliffscope_core::text::count;
use cliffscope_figures::Figure;
use cliffscope_study::{Markup, Pipeline, Place};
use serde_json::json;

use crate::arguments::Shared;
use crate::output;
use crate::threads::Threads;
use crate::train_arguments::TrainArguments;
use findings::{curves, on_split, over_folds, runs_json};

const FIGURE_SIZE: [f64; 2] = [640.0, 420.0];

pub async fn run(arguments: &TrainArguments, shared: &Shared) -> Result<()> {
    let plans = arguments.plans()?;
    let settings = arguments.settings(shared)?;
    (arguments
        .out
        .as_deref()
        .map(|out| models::prepare_output(out, &arguments.file)))
    .transpose()?;
    for folder in [&arguments.figures, &arguments.tables, &arguments.resume]
        .into_iter()
        .flatten()
    {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("Cannot write {}", folder.display()))?;
    }
    let study = super::open(&arguments.import.files(&arguments.file), &settings)?;
    super::announce(&study).await?;
    let places = places(&study, arguments.control).await?;
    let (finished, failure) = runs::train_all(&study, &places, &plans, arguments).await;
    if finished.is_empty() {
        return failure;
    }

    let runs = Vec::from_iter(
        finished
            .iter()
            .map(|own| (own.digest, Arc::clone(&own.run))),
    );
    let baseline = arguments
        .baseline
        .map(|arm| format!("{} {}", plans[0].setup.name(), arm.name()));
    let baseline = baseline.or((plans[0].setup != plans[plans.len() - 1].setup)
        .then(|| format!("{} {}", plans[0].setup.name(), plans[0].arm.name())));
    let mut findings = match places[0] {
        Place::Fold(_) => over_folds(&study, &runs, baseline.as_deref(), &settings).await?,
        Place::Split(_) => on_split(&study, &runs, baseline.as_deref(), &settings).await?,
    };
    if shared.json {
        findings.fields["sizes"] = json!(finished[0].sizes);
        findings.fields["runs"] = runs_json(&study, &finished, &settings).await?;
    }
    if let Some(folder) = &arguments.figures {
        let target = &study.dataset(&Threads).await?.target;
        save_figures(
            folder,
            [findings.figures, curves(target, &finished)].concat(),
        )?;
    }
    if let Some(folder) = &arguments.tables {
        for ((name, sheet), &(markup, ending, _)) in findings
            .tables
            .iter()
            .flat_map(|own| Markup::OPTIONS.iter().map(move |markup| (own, markup)))
        {
            output::write(
                &folder.join(format!("{name}.{ending}")),
                sheet.write(markup)?,
            )?;
        }
        output::note(format_args!(
            "Wrote {} tables to {}.",
            findings.tables.len(),
            folder.display()
        ));
    }
    output::result(shared.json, &findings.fields, &findings.lines)?;
    failure
}

/// The folds, or else the split in use and perhaps its control.
async fn places(study: &Pipeline, with_control: bool) -> Result<Vec<Place>> {
    if let Some(folds) = study.folds_view(&Threads).await? {
        output::note(&folds.sentence);
        return Ok((0..folds.digests.len()).map(Place::Fold).collect());
    }
    let chosen = study.chosen(&Threads).await?;
    let summaries = Vec::from_iter(
        chosen
            .iter()
            .take(1 + usize::from(with_control))
            .map(|own| &own.summary),
    );
    for summary in &summaries {
        [summary.sentence()]
            .iter()
            .chain(&summary.notes)
            .for_each(output::note);
    }
    Ok(summaries
        .iter()
        .map(|own| Place::Split(own.method))
        .collect())
}

fn save_figures(folder: &Path, figures: Vec<(String, Figure)>) -> Result<()> {
    for (of, figure) in &figures {
        let name = format!("{of} {}", figure.title).to_lowercase();
        let words = name
            .split(|letter: char| !letter.is_alphanumeric() && letter != '+')
            .filter(|own| !own.is_empty());
        let svg = figure.svg(FIGURE_SIZE).map_err(anyhow::Error::msg)?;
        output::write(&folder.join(Vec::from_iter(words).join("-") + ".svg"), svg)?;
    }
    output::note(format_args!(
        "Wrote {} figures to {}.",
        count(figures.len()),
        folder.display()
    ));
    Ok(())
}
