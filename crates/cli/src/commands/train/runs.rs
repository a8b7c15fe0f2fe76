//! Making the runs, on all cores or one after another on a GPU, and saving their models.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use cliffscope_core::Named;
use cliffscope_core::text::count;
use cliffscope_learn::{Networks, Plan, Run, SavedModel, Task, train};
use cliffscope_neural::{Device, Devices};
use cliffscope_study::{Pipeline, Place};
use rayon::prelude::*;

use crate::threads::Threads;
use crate::train_arguments::TrainArguments;
use crate::{cache, output};

const ENDING: &str = "safetensors";

pub struct Finished {
    pub run: Arc<Run>,
    pub place: Place,
    /// That of its split.
    pub digest: u64,
    /// How many molecules it had to train, validate and test on.
    pub sizes: [usize; 3],
    /// Kept only where the best one is to be saved.
    model: Option<SavedModel>,
}

/// A place, the digest of its split, and its task.
type Prepared = (Place, u64, Task);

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

/// The runs that finished, in the order of their setups, places and plans, and why any other did not.
pub async fn train_all(
    study: &Pipeline,
    places: &[Place],
    plans: &[Plan],
    arguments: &TrainArguments,
) -> (Vec<Finished>, Result<()>) {
    let (mut finished, mut failure, mut devices) = (Vec::new(), Ok(()), Devices::default());
    let out = arguments.out.as_deref();
    for plans in plans.chunk_by(|a, b| a.setup == b.setup) {
        let results = async {
            let setup = &plans[0].setup;
            cache::features(
                study,
                setup.inputs(&study.settings()),
                arguments.cache.as_deref(),
            )
            .await?;
            let mut tasks = Vec::new();
            for &place in places {
                let (digest, task) = study.task(setup, place, &Threads).await?;
                tasks.push((place, digest, task));
            }
            let (first, runs) = (&tasks[0].2, plans.len() * places.len());
            let device = devices
                .choose(first, &plans[0], runs, rayon::current_num_threads())
                .await?;
            let [train, val, test] = sizes(first).map(count);
            let (name, device_name) = (setup.name(), device.name());
            output::note(format_args!(
                "Training {name} on {device_name}, with {train} training, {val} validation and {test} test molecules."
            ));
            first.notes.iter().for_each(output::note);
            Ok(train_setup(&tasks, plans, &device, out))
        };
        for result in results.await.unwrap_or_else(|error| vec![Err(error)]) {
            failure = failure.and(result.map(|own| finished.push(own)));
        }
    }
    let least_error = |own: &Finished| {
        own.run
            .history
            .iter()
            .map(|own| own.validation)
            .fold(f64::INFINITY, f64::min)
    };
    let rivals = finished
        .iter()
        .filter(|own| matches!(own.place, Place::Fold(_)) || own.place == places[0]);
    let best = rivals.min_by(|a, b| least_error(a).total_cmp(&least_error(b)));
    if let (
        Some(out),
        Some(Finished {
            run,
            model: Some(model),
            ..
        }),
    ) = (out, best)
    {
        output::note(format_args!("Saving {}.", run.plan));
        failure = failure.and(
            model
                .write()
                .map_err(Into::into)
                .and_then(|bytes| output::save(out, bytes)),
        );
    }
    (finished, failure)
}

fn sizes(task: &Task) -> [usize; 3] {
    [task.train.len(), task.val.len(), task.test.len()]
}

fn train_setup(
    tasks: &[Prepared],
    plans: &[Plan],
    device: &Device,
    out: Option<&Path>,
) -> Vec<Result<Finished>> {
    let jobs = Vec::from_iter(
        tasks
            .iter()
            .flat_map(|task| plans.iter().map(move |plan| (task, plan))),
    );
    let shares = Mutex::new(vec![0.0; jobs.len()]);
    let one = |(position, &(&(place, digest, ref task), plan)): (usize, &(&Prepared, &Plan))| {
        let mut report = |share, _: Option<&_>| {
            if let Ok(mut shares) = shares.lock() {
                shares[position] = share;
                let done = shares.iter().sum::<f64>() / jobs.len() as f64;
                output::progress(&format!("Training: {:.0}%", 100.0 * done));
            }
        };
        let at = (tasks.len() > 1).then(|| place.label());
        let name = at
            .as_ref()
            .map_or(plan.to_string(), |at| format!("{plan}, {at}"));
        let (run, model) =
            pollster::block_on(train(task, plan, device, &mut report)).context(name.clone())?;
        output::progress("");
        let notes = run.notes[task.notes.len()..].join(" ");
        output::note(format!("{name}: {:.1} s. {notes}", run.seconds).trim_end());
        if let Some(folder) = out.filter(|out| out.is_dir()) {
            let at = at.map_or(String::new(), |at| {
                format!("-{}", at.to_lowercase().replace(' ', "-"))
            });
            let name = format!(
                "{}-{}-{}{at}.{ENDING}",
                plan.setup.name(),
                plan.arm.name(),
                plan.seed
            );
            output::save(&folder.join(name), model.write()?)?;
        }
        let model = out.is_some_and(|out| !out.is_dir()).then_some(model);
        Ok(Finished {
            run: run.into(),
            place,
            digest,
            sizes: sizes(task),
            model,
        })
    };
    match device.is_gpu() {
        true => jobs.iter().enumerate().map(one).collect(),
        false => jobs
            .par_iter()
            .with_max_len(1)
            .enumerate()
            .map(one)
            .collect(),
    }
}
