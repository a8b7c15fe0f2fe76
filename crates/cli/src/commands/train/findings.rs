//! The finished runs as lines, JSON, figures and tables.

use std::sync::Arc;

use anyhow::{Context, Result};
use cliffscope_core::{Metrics, Named, Predictions, Settings, TestSet};
use cliffscope_figures::{Figure, training};
use cliffscope_learn::{Plan, Run};
use cliffscope_study::{Pipeline, Place, Sheet, Validated, sheets};
use serde_json::{Value, json};

use super::runs::Finished;
use crate::scores;
use crate::threads::Threads;

/// What there is to say of the runs.
pub struct Findings {
    pub lines: Vec<String>,
    pub fields: Value,
    /// Each with what it is of, where its title does not say.
    pub figures: Vec<(String, Figure)>,
    pub tables: Vec<(&'static str, Sheet)>,
}

pub async fn on_split(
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

pub async fn over_folds(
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

pub async fn runs_json(
    study: &Pipeline,
    finished: &[Finished],
    settings: &Settings,
) -> Result<Value> {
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
pub fn curves(target: &str, finished: &[Finished]) -> Vec<(String, Figure)> {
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
