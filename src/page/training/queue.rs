//! Spreads runs over the training workers.

use std::cell::RefCell;
use std::collections::VecDeque;

use cliffscope_core::Result;
use cliffscope_learn::{Plan, Setup};
use cliffscope_study::{Job, Place};
use cliffscope_web::protocol::PackedTask;
use cliffscope_web::training_protocol::{Reply, Request};
use futures::future::try_join_all;
use js_sys::Date;
use leptos::prelude::*;

use super::line::{Line, out_of_turn};
use super::{ALL_MEMORY, Batch, Kept, Live, Phase, Training};
use crate::study::{Origin, cores};

/// A run of so many seconds is evaluated as soon as it ends; quicker ones wait for the last.
const LONG_RUN: f64 = 4.0;

/// A job, and the task that it takes.
type Ready<'a> = (Plan, Place, &'a PackedTask);

impl Training {
    /// Makes the runs that are not there yet, a setup at a time.
    pub(super) async fn work_through(self, jobs: Vec<Job>) -> Result<Phase> {
        // The workers start while the features are computed.
        let lines = (0..cores().min(jobs.len())).map(|_| self.line());
        let mut lines: Vec<Line> = lines.collect::<Result<_>>()?;
        let mut wanted: Vec<(Setup, Place)> = jobs.iter().map(|job| (job.0.setup, job.1)).collect();
        wanted.dedup();
        let Some((tasks, origin)) = self.study.prepare(wanted.clone()).await else {
            return Ok(Phase::Stopped);
        };
        let (tasks, mut ready) = (tasks?, Vec::new());
        for (plan, place) in jobs {
            let position = wanted.iter().position(|&own| own == (plan.setup, place));
            let task = position
                .and_then(|position| tasks.get(position))
                .ok_or_else(out_of_turn)?;
            let is_same = |own: &Kept| own.digest == task.digest && own.run.plan == plan;
            // Without cliffs the two splits are one.
            let is_twin = |own: &Ready| own.0 == plan && own.2.digest == task.digest;
            if !self.kept.read_untracked().iter().any(is_same) && !ready.iter().any(is_twin) {
                ready.push((plan, place, task));
            }
        }
        let mut later = ready.len();
        for batch in ready.chunk_by(|a, b| a.0.setup == b.0.setup) {
            later -= batch.len();
            self.run_batch(batch, later, &mut lines, &origin).await?;
        }
        // The first may have a GPU's compiled kernels. The others would only hold on to memory.
        self.idle.set_value(lines.into_iter().take(1).collect());
        Ok(if ready.is_empty() {
            Phase::NothingNew
        } else {
            Phase::Idle
        })
    }

    async fn run_batch(
        self,
        batch: &[Ready<'_>],
        later: usize,
        lines: &mut [Line],
        origin: &Origin,
    ) -> Result<()> {
        let ((plan, _, task), runs, cores) = (batch[0], batch.len(), lines.len());
        lines[0].ask(Request::Hold(task.bytes.clone())).await?;
        let Reply::Device(device) = lines[0].ask(Request::Choose { plan, runs, cores }).await?
        else {
            return Err(out_of_turn());
        };
        let bytes = untrack(|| self.study.splits.get()).and_then(|own| {
            Some(
                own.bulk
                    .cost(&plan, own.shown.first()?.summary.sizes[0])
                    .bytes,
            )
        });
        let room = (ALL_MEMORY / bytes.unwrap_or(1.0)).max(1.0) as usize;
        let workers = if device.is_gpu {
            1
        } else {
            cores.min(runs).min(room)
        };
        self.phase.set(Phase::Running(Batch {
            setup: plan.setup,
            device: device.name,
            workers,
            total: runs,
            finished: 0,
            later,
            started: Date::now(),
        }));
        let waiting = RefCell::new(VecDeque::from(batch.to_vec()));
        let serve = async |(position, line): (usize, &mut Line)| -> Result<()> {
            let mut held = (position == 0).then_some(task.digest);
            loop {
                let Some(job) = waiting.borrow_mut().pop_front() else {
                    return Ok(());
                };
                if held.replace(job.2.digest) != Some(job.2.digest) {
                    line.ask(Request::Hold(job.2.bytes.clone())).await?;
                }
                self.run(job, device.is_gpu, line, origin).await?;
            }
        };
        try_join_all(lines[..workers].iter_mut().enumerate().map(serve))
            .await
            .map(drop)
    }

    async fn run(
        self,
        (plan, place, task): Ready<'_>,
        on_gpu: bool,
        line: &mut Line,
        origin: &Origin,
    ) -> Result<()> {
        let digest = task.digest;
        let is_own = |live: &Live| live.plan == plan && live.digest == digest;
        self.live.write().push(Live {
            plan,
            place,
            history: Vec::new(),
            share: 0.0,
            digest,
        });
        let on_progress = |share, epochs| {
            if let Some(live) = self.live.write().iter_mut().find(|live| is_own(live)) {
                live.share = share;
                live.history.extend(epochs);
            }
        };
        let Reply::Trained(run, file) = line
            .follow(Request::Train { plan, on_gpu }, on_progress)
            .await?
        else {
            return Err(out_of_turn());
        };
        let is_long = run.seconds > LONG_RUN;
        let (run, file) = (run.into(), file.0);
        let (origin, sets) = (origin.clone(), Some(task.sets.0.clone()));
        let own = Kept {
            run,
            place,
            file,
            origin,
            digest,
            finished: Date::now(),
            sets,
        };
        // Another tab may have made it meanwhile.
        self.kept.update(|kept| {
            kept.retain(|other| !other.is_same(&own));
            kept.push(own);
        });
        self.live.write().retain(|live| !is_own(live));
        if let Phase::Running(batch) = &mut *self.phase.write() {
            batch.finished += 1;
        }
        if is_long {
            self.evaluate();
        }
        Ok(())
    }
}
