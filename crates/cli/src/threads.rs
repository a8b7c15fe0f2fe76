//! Runs the engine's jobs on threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use cliffscope_core::{Error, Job, Result, Runner};
use cliffscope_learn::Stopwatch;
use rayon::prelude::*;

/// Shorter jobs are over before anyone could read a progress line.
const PARTS_WORTH_SHOWING: usize = 200;

pub static SHOWS_TIMINGS: AtomicBool = AtomicBool::new(false);

pub struct Threads;

impl Runner for Threads {
    async fn named<T>(&self, activity: &str, work: impl Future<Output = T>) -> T {
        let start = Stopwatch::start();
        let result = work.await;
        if SHOWS_TIMINGS.load(Ordering::Relaxed) {
            crate::output::note(format_args!("{activity} took {:.5} s.", start.seconds()));
        }
        result
    }

    async fn run<J: Job>(
        &self,
        job: &J,
        accept: impl FnMut(usize, J::Output) -> Result<()> + Send,
    ) -> Result<()> {
        let parts = job.parts();
        let show = |line: &str| {
            if parts >= PARTS_WORTH_SHOWING {
                crate::output::progress(line);
            }
        };
        let state = Mutex::new((accept, 0));
        let all = async {
            let result = (0..parts)
                .into_par_iter()
                .with_max_len(1)
                .try_for_each(|part| {
                    let output = job.run(part);
                    let (accept, done) = &mut *state.lock().map_err(Error::internal)?;
                    *done += 1;
                    show(&format!("{}: {}%", J::KIND.activity(), 100 * *done / parts));
                    accept(part, output)
                });
            show("");
            result
        };
        self.named(J::KIND.activity(), all).await
    }
}
