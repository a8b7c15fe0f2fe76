//! `cliffscope train`

mod runs;
mod store;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use cliffscope_core::text::count;
use cliffscope_core::{Metrics, Named, Predictions, Settings, TestSet};
use cliffscope_figures::{Figure, training};
use cliffscope_learn::{Plan, Run};
use cliffscope_study::{Markup, Pipeline, Place, Sheet, Validated, sheets};
use serde_json::{Value, json};

use crate::arguments::Shared;
use crate::threads::Threads;
use crate::train_arguments::TrainArguments;
use crate::{output, scores};
use runs::Finished;

const FIGURE_SIZE: [f64; 2] = [640.0, 420.0];

/// What there is to say of the runs.
struct Findings {
    lines: Vec<String>,
    fields: Value,
    /// Each with what it is of, where its title does not say.
    figures: Vec<(String, Figure)>,
    tables: Vec<(&'static str, Sheet)>,
}

pub async fn run(arguments: &TrainArguments, shared: &Shared) -> Result<()> {
    let plans = arguments.plans()?;
    let settings = arguments.settings(shared)?;
    (arguments
        .out
        .as_deref()
        .map(|out| runs::prepare_output(out, &arguments.file)))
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

async fn on_split(
    study: &Pipeline,
    runs: &[(u64, Arc<Run>)],
    baseline: Option<&str>,
    settings: &Settings,
) -> Result<Findings> {
    let (dataset, view) = (
        study.dataset(&Threads).await?,
        study.evaluation_view(runs, baseline, &Threads).await?,
    );
    let has_control = view.series.iter().filter(|own| own.is_control).count() > 1;
    let shown = Vec::from_iter(
        view.series
            .iter()
            .filter(|own| has_control || !own.is_control),
    );
    let mut lines = scores::table(&shown, &view.standing, settings.labels.transform.kelvin());
    let groups = if settings.components.is_empty() {
        settings.grouping.name()
    } else {
        "the components’ difficulty"
    };
    lines.push(format!(
        "Groups are by {groups}; ranges are 95% intervals; a dash is a figure that is undefined."
    ));
    let coverage = sheets::coverage(&view);
    if !coverage.rows.is_empty() {
        lines.extend(
            [String::new(), coverage.title.clone()]
                .into_iter()
                .chain(scores::sheet(&coverage)),
        );
    }
    lines.extend(view.standing.verdict.clone());

    let series = shown.iter().enumerate().map(|(position, own)| {
        let comparison = view
            .standing
            .comparisons
            .iter()
            .find(|other| other.0 == position);
        json!({
            "name": own.title(),
            "seeds": own.seeds.unwrap_or(1),
            "metrics": scores::metrics_json(&own.metrics),
            "change": comparison.map(|own| scores::comparison_json(&own.1)),
            "against_base": own.against_base.as_ref().map(scores::comparison_json),
            "coverage": own.coverage.as_ref().map(|own| json!({"all": own.all.ok(), "groups": own.groups.map(Result::ok), "half_width": own.half_width})),
        })
    });
    let test = study
        .test_at(Place::Split(shown[0].method), &Threads)
        .await?;
    let fields = json!({
        "test": Vec::from_iter(test.molecules.iter().map(|own| dataset.index(own.molecule))),
        "series": Vec::from_iter(series),
        "baseline": view.series[view.standing.baseline].name,
        "verdict": view.standing.verdict,
    });
    let general = (view.compared.iter().flatten())
        .chain(view.ablation.iter().flatten())
        .chain(&view.by_split)
        .chain(&view.spread);
    let each = shown.iter().flat_map(|own| {
        [&own.parity, &own.residuals, &own.against_severity]
            .map(|figure| (own.title(), figure.clone()))
    });
    let figures = general
        .map(|own| (String::new(), own.clone()))
        .chain(each)
        .collect();
    Ok(Findings {
        lines,
        fields,
        figures,
        tables: sheets::paper(&view),
    })
}

async fn over_folds(
    study: &Pipeline,
    runs: &[(u64, Arc<Run>)],
    baseline: Option<&str>,
    settings: &Settings,
) -> Result<Findings> {
    let view = study
        .cross_validation(runs, baseline, &Threads)
        .await?
        .context("There are no folds")?;
    let (dataset, folds) = (
        study.dataset(&Threads).await?,
        study.folds_view(&Threads).await?,
    );
    let sheets = [
        folds.map(|own| own.sheet),
        Some(sheets::over_folds(&view, settings)),
        sheets::tukey(&view),
    ];
    let mut lines = Vec::from_iter(sheets.iter().flatten().flat_map(scores::sheet));
    lines.extend(view.verdict.clone());

    let series = view.models.iter().map(|own| {
        let names = ["mae", "rmse", "r2", "nmae", "q4_mae"].map(String::from).into_iter();
        let scores = names.clone().zip(Validated::COMPARED.map(|quantity| json!(own.scores(quantity))));
        let changes = names.zip(own.changes.iter().map(|change| json!(change)));
        json!({"name": own.name, "by_fold": Value::Object(scores.collect()), "change": Value::Object(changes.collect())})
    });
    let folds = study.folds(&Threads).await?;
    let fields = json!({
        "folds": Vec::from_iter(folds.splits.iter().map(|own| cliffscope_core::export::RowSets::new(&dataset, own))),
        "series": Vec::from_iter(series),
        "baseline": view.models[view.baseline].name,
        "verdict": view.verdict,
    });
    let each = view
        .models
        .iter()
        .flat_map(|own| own.scatter.clone().map(|figure| (own.name.clone(), figure)));
    let figures = view
        .by_fold
        .iter()
        .map(|own| (String::new(), own.clone()))
        .chain(each)
        .collect();
    Ok(Findings {
        lines,
        fields,
        figures,
        tables: Vec::new(),
    })
}

async fn runs_json(study: &Pipeline, finished: &[Finished], settings: &Settings) -> Result<Value> {
    let mut all = Vec::new();
    for Finished { run, place, .. } in finished {
        let test: Arc<TestSet> = study.test_at(*place, &Threads).await?;
        let Plan { setup, arm, seed } = run.plan;
        let predictions = Predictions {
            seed,
            values: run.predictions.clone(),
        };
        let metrics = Metrics::new(&test, &[predictions], settings.split.seed, &Threads).await?;
        let mut lambda = Vec::from_iter(run.history.iter().map(|epoch| epoch.lambda));
        lambda.extend(lambda.is_empty().then(|| setup.loss.first_lambda(arm)));
        let (split, fold) = match *place {
            Place::Split(method) => (Some(method), None),
            Place::Fold(fold) => (None, Some(fold)),
        };
        all.push(json!({
            "model": setup.model.name(),
            "gate": setup.gate,
            "features": setup.lattice,
            "loss": arm.name(),
            "seed": seed,
            "split": split,
            "fold": fold,
            "device": run.device,
            "seconds": run.seconds,
            "lambda": lambda,
            "epochs": run.history,
            "notes": run.notes,
            "predictions": run.predictions,
            "half_widths": run.half_widths,
            "metrics": scores::metrics_json(&metrics),
        }));
    }
    Ok(all.into())
}

/// How each network learned, on the folds or on the split in use.
fn curves(target: &str, finished: &[Finished]) -> Vec<(String, Figure)> {
    let is_shown =
        |own: &&Finished| matches!(own.place, Place::Fold(_)) || own.place == finished[0].place;
    let of_setup = |same: &[Finished]| {
        let (setup, runs) = (same[0].run.plan.setup, same.iter().filter(is_shown));
        let histories = Vec::from_iter(runs.map(|own| (own.run.plan.arm, &*own.run.history)));
        let figures = setup
            .recipe
            .map(|recipe| training::curves(target, recipe.epochs, &histories));
        Vec::from_iter(figures.into_iter().flatten().map(|own| (setup.name(), own)))
    };
    finished
        .chunk_by(|a, b| a.run.plan.setup == b.run.plan.setup)
        .flat_map(of_setup)
        .collect()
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
