//! `cliffscope audit`

use std::sync::Arc;

use anyhow::{Context, Result};
use cliffscope_core::{Dataset, Finding, Named, Role, Runner, Settings, SplitMethod};
use cliffscope_learn::{DeviceChoice, Plan, Run, train};
use cliffscope_neural::Devices;
use cliffscope_study::{Pipeline, Place, report};
use serde_json::{Value, json};

use crate::arguments::{AuditArguments, Shared};
use crate::threads::Threads;
use crate::{output, scores};

pub async fn run(arguments: &AuditArguments, shared: &Shared) -> Result<()> {
    let study = open(arguments, shared).await?;
    super::announce(&study).await?;
    let (dataset, imports) = (
        study.dataset(&Threads).await?,
        study.imports(&Threads).await?,
    );
    imports.notes.iter().for_each(output::note);
    for (file, row) in imports.unused.iter().take(super::SKIPPED_SHOWN) {
        output::note(format_args!("{file}: {}", super::skipped_line(row)));
    }
    let splits = study.splits_view(&Threads).await?;
    let mut runs = Vec::new();
    if !imports.models.is_empty() {
        match gp(&study).await {
            Ok(run) => runs.push(run),
            Err(error) => output::note(format_args!("gp is left out. {error}")),
        }
    }
    let evaluation = study.evaluation_view(&runs, None, &Threads).await?;
    let audit = study.audit(&Threads).await?;
    if let Some(out) = &arguments.out {
        let content = async { report(&study.results()) };
        output::save(out, Threads.named("Writing the report", content).await?)?;
    }

    let mut lines = vec![audit.view.headline.clone(), String::new()];
    let line = |own: &Finding| format!("{:8} {}", own.gravity.label(), own.sentence);
    lines.extend(audit.findings.iter().map(line));
    let series = Vec::from_iter(evaluation.series.iter().filter(|own| !own.is_control));
    lines.push(String::new());
    lines.extend(scores::table(
        &series,
        &evaluation.standing,
        study.settings().labels.transform.kelvin(),
    ));

    let mut models = Vec::from_iter(audit.models.iter().enumerate());
    models.sort_by_key(|(_, own)| own.0.series.trained.is_some());
    let models = models.into_iter().map(|(position, (own, rmse_cliff))| {
        let change = evaluation
            .standing
            .comparisons
            .iter()
            .find(|other| other.0 == position);
        let (mut metrics, rmse_cliff) = (scores::metrics_json(&own.metrics), rmse_cliff.ok());
        metrics["rmse_cliff"] = json!(rmse_cliff.map(|own| own.value));
        metrics["rmse_cliff_interval"] = json!(rmse_cliff.and_then(|own| own.interval));
        json!({
            "name": own.series.setup().map_or(&*own.series.name, |setup| setup.model.name()),
            "imported": own.series.trained.is_none(),
            "metrics": metrics,
            "change": change.map(|own| scores::comparison_json(&own.1)),
        })
    });
    let unused = imports
        .unused
        .iter()
        .map(|(file, row)| json!({"file": file, "index": row.index, "reason": row.reason}));
    let rows = Vec::from_iter(splits.rows.iter().flat_map(|own| &own.1));
    let mut fields = serde_json::to_value(&splits.shown[0].summary)?;
    for (name, value) in [
        (
            "label_shift",
            json!(rows.first().and_then(|own| own.label_shift)),
        ),
        (
            "unassigned_rows",
            json!(dataset.assignment.as_ref().map(|own| own.unassigned())),
        ),
        ("skipped", json!(dataset.skipped)),
        ("unused_predictions", unused.collect()),
        (
            "findings",
            audit
                .findings
                .iter()
                .map(|own| finding_json(&dataset, own))
                .collect(),
        ),
        ("leakage", json!(audit.leakage)),
        ("rogi", json!(study.field(&Threads).await?.rogi)),
        ("splits", json!(rows)),
        ("models", models.collect()),
    ] {
        fields[name] = value;
    }
    output::result(shared.json, &fields, &lines)
}

async fn open(arguments: &AuditArguments, shared: &Shared) -> Result<Pipeline> {
    let mut files = arguments.import.files(&arguments.file);
    files.extend(
        arguments
            .predictions
            .iter()
            .map(|own| (&**own, Role::Predictions)),
    );
    if let Some(out) = &arguments.out {
        files
            .iter()
            .try_for_each(|file| output::check_path(out, file.0, &["html", "htm"]))?;
    }
    let mut settings = Settings {
        grouping: arguments.grouping,
        prediction_columns: Some(arguments.prediction_column.clone()).filter(|own| !own.is_empty()),
        ..shared.settings()
    };
    arguments.import.apply(&mut settings);
    let study = super::open(&files, &settings)?;
    if study.dataset(&Threads).await?.assignment.is_none() {
        let column = study.sources(&Threads).await?.columns().sets;
        let missing =
            "There is no split to audit. Give one with --split, --split-column or --test-file";
        settings.labels.split_column = Some(column.context(missing)?);
        study.set(&settings);
    }
    Ok(study)
}

/// The strong plain model, with the digest of the split that it was trained on.
async fn gp(study: &Pipeline) -> cliffscope_core::Result<(u64, Arc<Run>)> {
    let plan = Plan::gp();
    let (digest, task) = study
        .task(&plan.setup, Place::Split(SplitMethod::Imported), &Threads)
        .await?;
    let device = Devices::default().named(DeviceChoice::Cpu).await?;
    let (run, _) = train(&task, &plan, &device, &mut |_, _| {}).await?;
    Ok((digest, run.into()))
}

fn finding_json(dataset: &Dataset, finding: &Finding) -> Value {
    let molecules = finding
        .evidence
        .iter()
        .map(|own| &own.molecules)
        .filter(|own| !own.is_empty());
    let indices = molecules.map(|own| Vec::from_iter(own.iter().map(|&own| dataset.index(own))));
    json!({
        "check": finding.check,
        "gravity": finding.gravity,
        "sentence": finding.sentence,
        "molecules": Vec::from_iter(indices),
    })
}
