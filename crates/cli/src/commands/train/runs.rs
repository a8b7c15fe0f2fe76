//! Making the runs, on all cores or one after another on a GPU.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use cliffscope_core::text::{count, counted, megabytes};
use cliffscope_learn::{Bulk, Cost, Networks, Plan, Run, Task, train};
use cliffscope_neural::{Device, Devices};
use cliffscope_study::{Pipeline, Place};
use rayon::prelude::*;

use super::models::Out;
use super::store::Store;
use crate::threads::Threads;
use crate::train_arguments::TrainArguments;
use crate::{cache, output};

pub struct Finished {
    pub run: Arc<Run>,
    pub place: Place,
    /// That of its split.
    pub digest: u64,
    /// How many molecules it had to train, validate and test on.
    pub sizes: [usize; 3],
}

/// A run to be made, or to be found among those that are kept.
struct Job {
    plan: Plan,
    place: Place,
    digest: u64,
    task: Arc<Task>,
    device: Device,
    cost: Cost,
}

/// The runs that finished, in the order of their setups, places and plans, and why any other did not.
pub async fn train_all(
    study: &Pipeline,
    places: &[Place],
    plans: &[Plan],
    arguments: &TrainArguments,
) -> (Vec<Finished>, Result<()>) {
    let (mut finished, mut failure, out) = (
        Vec::new(),
        Ok(()),
        arguments.out.as_deref().map(|path| Out::new(path, places)),
    );
    let results = prepare(study, places, plans, arguments)
        .await
        .and_then(|jobs| make(&jobs, places.len() > 1, out.as_ref(), arguments));
    for result in results.unwrap_or_else(|error| vec![Err(error)]) {
        failure = failure.and(result.map(|own| finished.push(own)));
    }
    if let Some(out) = out {
        out.finish();
    }
    (finished, failure)
}

fn sizes(task: &Task) -> [usize; 3] {
    [task.train.len(), task.val.len(), task.test.len()]
}

/// Refuses a plan that would not fit, before any long work, and names a size that would.
fn check_memory(bulk: &Bulk, plan: &Plan, train: usize, limit: f64) -> Result<()> {
    let bytes = bulk.cost(plan, train).bytes;
    if bytes <= limit {
        return Ok(());
    }
    let offer = bulk
        .smaller(*plan, train, limit)
        .map(|own| format!(" Try --batch {} --width {}.", own.batch, own.width));
    bail!(
        "{plan} would need about {}, which is more than --memory allows.{}",
        megabytes(bytes),
        offer.unwrap_or_default()
    )
}

async fn prepare(
    study: &Pipeline,
    places: &[Place],
    plans: &[Plan],
    arguments: &TrainArguments,
) -> Result<Vec<Job>> {
    let (bulk, mut devices, mut jobs) = (
        Bulk::of(&*study.dataset(&Threads).await?),
        Devices::default(),
        Vec::new(),
    );
    let train = study.training_size(places[0], &Threads).await?;
    plans
        .iter()
        .try_for_each(|plan| check_memory(&bulk, plan, train, 1e9 * arguments.memory))?;
    for plans in plans.chunk_by(|a, b| a.setup == b.setup) {
        let (setup, mut tasks) = (&plans[0].setup, Vec::new());
        cache::features(
            study,
            setup.inputs(&study.settings()),
            arguments.cache.as_deref(),
        )
        .await?;
        for &place in places {
            let (digest, task) = study.task(setup, place, &Threads).await?;
            tasks.push((place, digest, Arc::new(task)));
        }
        let (first, runs) = (&tasks[0].2, plans.len() * places.len());
        let device = devices
            .choose(first, &plans[0], runs, rayon::current_num_threads())
            .await?;
        let [in_train, val, test] = sizes(first).map(count);
        output::note(format_args!(
            "Training {} on {}, with {in_train} training, {val} validation and {test} test molecules: {}, of {} each on one core.",
            setup.name(),
            device.name(),
            counted(runs, "run"),
            bulk.cost(&plans[0], train),
        ));
        first.notes.iter().for_each(output::note);
        for (place, digest, task) in tasks {
            let job = |&plan| Job {
                plan,
                place,
                digest,
                task: Arc::clone(&task),
                device: device.clone(),
                cost: bulk.cost(&plan, train),
            };
            jobs.extend(plans.iter().map(job));
        }
    }
    Ok(jobs)
}

/// A result for each job, in their order. The longest start first, so that the cores end together.
fn make(
    jobs: &[Job],
    names_places: bool,
    out: Option<&Out>,
    arguments: &TrainArguments,
) -> Result<Vec<Result<Finished>>> {
    let (shares, total) = (
        Mutex::new(vec![0.0; jobs.len()]),
        jobs.iter().map(|own| own.cost.seconds).sum::<f64>(),
    );
    let one = |&position: &usize| {
        let mut report = |share: f64| {
            if let Ok(mut shares) = shares.lock() {
                shares[position] = share * jobs[position].cost.seconds / total.max(1e-9);
                output::progress(&format!(
                    "Training: {:.0}%",
                    100.0 * shares.iter().sum::<f64>()
                ));
            }
        };
        let (job, store) = (&jobs[position], arguments.resume.as_deref().map(Store));
        let result = job.finish(
            names_places,
            store,
            out.map(|out| (out, position)),
            &mut report,
        );
        report(1.0);
        (position, result)
    };
    let (on_gpu, mut on_cpu): (Vec<_>, Vec<_>) =
        (0..jobs.len()).partition(|&own| jobs[own].device.is_gpu());
    on_cpu.sort_by(|&a, &b| jobs[b].cost.seconds.total_cmp(&jobs[a].cost.seconds));
    let room = 1e9 * arguments.memory / jobs.iter().map(|own| own.cost.bytes).fold(1.0, f64::max);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads((room as usize).clamp(1, rayon::current_num_threads()))
        .build()?;
    let mut results = Vec::from_iter(on_gpu.iter().map(one));
    results.extend(pool.install(|| on_cpu.iter().par_bridge().map(one).collect::<Vec<_>>()));
    output::progress("");
    results.sort_by_key(|own| own.0);
    Ok(results.into_iter().map(|own| own.1).collect())
}

impl Job {
    fn finish(
        &self,
        names_places: bool,
        store: Option<Store>,
        out: Option<(&Out, usize)>,
        report: &mut dyn FnMut(f64),
    ) -> Result<Finished> {
        let &Self {
            ref plan,
            place,
            digest,
            ref task,
            ..
        } = self;
        let at = names_places.then(|| place.label());
        let name = at
            .as_ref()
            .map_or(plan.to_string(), |at| format!("{plan}, {at}"));
        let kept = store
            .as_ref()
            .map(|own| own.run(digest, plan))
            .transpose()?
            .flatten();
        let (run, model) = match kept.zip(store.as_ref()) {
            Some((run, store)) => {
                output::note(format_args!("{name}: made before."));
                (run, out.map(|_| store.model(digest, plan)).transpose()?)
            }
            None => {
                let made = pollster::block_on(train(task, plan, &self.device, &mut |share, _| {
                    report(share)
                }));
                let (run, model) = made.context(name.clone())?;
                output::progress("");
                let notes = run.notes[task.notes.len()..].join(" ");
                output::note(format!("{name}: {:.1} s. {notes}", run.seconds).trim_end());
                store
                    .map(|own| own.keep(digest, &run, &model))
                    .transpose()?;
                (run, Some(model))
            }
        };
        if let Some(((out, position), model)) = out.zip(model) {
            out.offer((position, place), &run, &model)?;
        }
        Ok(Finished {
            run: run.into(),
            place,
            digest,
            sizes: sizes(task),
        })
    }
}
