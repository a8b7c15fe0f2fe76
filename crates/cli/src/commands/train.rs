//! `cliffscope train`

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use cliffscope_core::text::count;
use cliffscope_core::{Metrics, Named, Predictions, Set, Settings, TestSet};
use cliffscope_learn::{Networks, Plan, Run, SavedModel, Series, Standing, Task, knn, train};
use cliffscope_neural::{Device, Devices};
use cliffscope_study::Chosen;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::arguments::Shared;
use crate::threads::Threads;
use crate::train_arguments::TrainArguments;
use crate::{output, scores};

const ENDING: &str = "safetensors";

pub async fn run(arguments: &TrainArguments, shared: &Shared) -> Result<()> {
    let (setup, plans) = arguments.plans()?;
    let mut settings = Settings {
        grouping: arguments.grouping,
        components: arguments.components.clone(),
        ..shared.settings()
    };
    arguments.sets.apply(&mut settings)?;
    arguments.import.apply(&mut settings);
    let out = arguments.out.as_deref();
    out.map(|out| prepare_output(out, &arguments.file))
        .transpose()?;

    let study = super::open(&arguments.import.files(&arguments.file), &settings)?;
    super::announce(&study).await?;
    let ((dataset, pairs, graph), chosen) =
        (study.cliffs(&Threads).await?, study.chosen(&Threads).await?);
    let Chosen { summary, scored } = &chosen[0];
    [summary.sentence()]
        .iter()
        .chain(&summary.notes)
        .for_each(output::note);
    let split = &scored.0;
    let test = Arc::new(TestSet::new(&dataset, &pairs, &graph, scored, &settings, &Threads).await?);
    let (_, task) = study.task(&setup, summary.method, &Threads).await?;
    let cores = rayon::current_num_threads();
    let device = Devices::default()
        .choose(&task, &plans[0], plans.len(), cores)
        .await?;
    let sizes = [task.train.len(), task.val.len(), task.test.len()];
    let [train, val, tested] = sizes.map(count);
    output::note(format_args!(
        "Training on {}, with {train} training, {val} validation and {tested} test molecules.",
        device.name()
    ));

    let (runs, failure) = train_all(&task, &plans, &device, out);
    if runs.is_empty() {
        return failure;
    }
    let mut series = vec![Series::reference(
        knn::predict(&dataset, &pairs, split, &Threads).await?,
    )];
    series.extend(Series::gather(&[setup], &Vec::from_iter(&runs)));
    let measure =
        async |runs: &[Predictions]| Metrics::new(&test, runs, settings.split.seed, &Threads).await;
    let mut metrics = Vec::new();
    for own in &series {
        metrics.push(measure(&own.runs).await?);
    }
    let baseline = series[1..]
        .iter()
        .find(|own| own.trained.map(|own| own.1) == arguments.baseline);
    let standing = Standing::new(&test, &series, baseline.map(|own| own.name.as_str()));

    let mut lines = scores::table(&series, &metrics, &standing);
    lines.push(format!(
        "Groups are by {}; ranges are 95% intervals; a dash is a figure that is undefined.",
        if settings.components.is_empty() {
            settings.grouping.name()
        } else {
            "the components’ difficulty"
        }
    ));
    lines.extend(standing.verdict.clone());
    let mut run_fields = Vec::new();
    for run in runs.iter().filter(|_| shared.json) {
        let own = Predictions {
            seed: run.plan.seed,
            values: run.predictions.clone(),
        };
        run_fields.push(run_json(run, &measure(&[own]).await?));
    }
    let series_fields =
        series
            .iter()
            .zip(&metrics)
            .enumerate()
            .map(|(position, (own, metrics))| {
                let comparison = standing
                    .comparisons
                    .iter()
                    .find(|other| other.0 == position);
                json!({
                    "name": own.name,
                    "seeds": own.runs.len(),
                    "metrics": scores::metrics_json(metrics),
                    "change": comparison.map(|own| scores::comparison_json(&own.1)),
                })
            });
    let fields = json!({
        "sizes": sizes,
        "test": Vec::from_iter(split.members(Set::Test).into_iter().map(|own| dataset.index(own))),
        "runs": run_fields,
        "series": Vec::from_iter(series_fields),
        "baseline": series[standing.baseline].name,
        "verdict": standing.verdict,
    });
    output::result(shared.json, &fields, &lines)?;
    failure
}

fn run_json(run: &Run, metrics: &Metrics) -> Value {
    let Plan { setup, arm, seed } = run.plan;
    let mut lambda = Vec::from_iter(run.history.iter().map(|epoch| epoch.lambda));
    lambda.extend(lambda.is_empty().then(|| setup.loss.first_lambda(arm)));
    json!({
        "model": setup.model.name(),
        "loss": arm.name(),
        "seed": seed,
        "fold": null,
        "device": run.device,
        "seconds": run.seconds,
        "lambda": lambda,
        "epochs": run.history,
        "notes": run.notes,
        "predictions": run.predictions,
        "metrics": scores::metrics_json(metrics),
    })
}

/// Finds out before training, and not after it, that the models cannot be saved.
fn prepare_output(out: &Path, input: &Path) -> Result<()> {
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

/// The runs that finished, in the order of their plans, and why any other did not.
fn train_all(
    task: &Task,
    plans: &[Plan],
    device: &Device,
    out: Option<&Path>,
) -> (Vec<Run>, Result<()>) {
    let shares = Mutex::new(vec![0.0; plans.len()]);
    let one = |(position, plan): (usize, &Plan)| -> Result<(Run, Option<SavedModel>)> {
        let mut report = |share, _: Option<&_>| {
            if let Ok(mut shares) = shares.lock() {
                shares[position] = share;
                let done = shares.iter().sum::<f64>() / plans.len() as f64;
                output::progress(&format!("Training: {:.0}%", 100.0 * done));
            }
        };
        let (run, model) =
            pollster::block_on(train(task, plan, device, &mut report)).context(*plan)?;
        output::progress("");
        output::note(format!("{plan}: {:.1} s. {}", run.seconds, run.notes.join(" ")).trim_end());
        if let Some(folder) = out.filter(|out| out.is_dir()) {
            let name = format!(
                "{}-{}-{}.{ENDING}",
                plan.setup.model.name(),
                plan.arm.name(),
                plan.seed
            );
            output::save(&folder.join(name), model.write()?)?;
        }
        Ok((run, out.is_some_and(|out| !out.is_dir()).then_some(model)))
    };
    let results: Vec<_> = match device.is_gpu() {
        true => plans.iter().enumerate().map(one).collect(),
        false => plans
            .par_iter()
            .with_max_len(1)
            .enumerate()
            .map(one)
            .collect(),
    };
    let (mut finished, mut failure) = (Vec::new(), Ok(()));
    for result in results {
        failure = failure.and(result.map(|own| finished.push(own)));
    }
    let least_error = |run: &Run| {
        run.history
            .iter()
            .map(|own| own.validation)
            .fold(f64::INFINITY, f64::min)
    };
    let best = finished
        .iter()
        .min_by(|a, b| least_error(&a.0).total_cmp(&least_error(&b.0)));
    if let (Some(out), Some((run, Some(model)))) = (out, best) {
        output::note(format_args!("Saving {}.", run.plan));
        failure = failure.and(
            model
                .write()
                .map_err(Into::into)
                .and_then(|bytes| output::save(out, bytes)),
        );
    }
    (finished.into_iter().map(|own| own.0).collect(), failure)
}
