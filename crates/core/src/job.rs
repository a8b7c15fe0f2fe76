//! Long work, cut into parts that can run anywhere and in any order.
//!
//! The command line runs parts on threads. The page runs them on several workers, and listens for
//! Stop between them. Neither changes a result.

use std::cmp::Ordering;

use cliffscope_chem::{Positions, Shape};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::evaluation::BootstrapJob;
use crate::features::FeatureJob;
use crate::measures::{EditJob, LeakageJob, ProfileJob, RogiJob};
use crate::search::{NearestJob, PairJob};
use crate::shapes::ConformerJob;
use crate::split::{Problem, ScaffoldJob};
use crate::structures::{IdentityJob, ParseJob};
use crate::table::SdfJob;
use crate::{Error, Result};

/// Work in independent parts.
pub trait Job: Serialize + DeserializeOwned + Sync + 'static {
    /// What one part gives.
    type Output: Serialize + DeserializeOwned + Send;
    /// Names the job to people, and its type to other workers.
    const KIND: JobKind;

    /// How many parts there are.
    fn parts(&self) -> usize;
    /// Whether every part ends within a moment. The page runs any other on a worker that it can end.
    fn is_brief(&self) -> bool {
        true
    }
    /// A job of just one part, where the whole is too large to hand to every worker.
    fn piece(&self, _part: usize) -> Option<Self> {
        None
    }
    /// Does one part.
    fn run(&self, part: usize) -> Self::Output;
}

/// Something that runs jobs.
pub trait Runner {
    /// Runs every part and hands each output to `accept`, in any order, until that refuses one.
    fn run<J: Job>(
        &self,
        job: &J,
        accept: impl FnMut(usize, J::Output) -> Result<()> + Send,
    ) -> impl Future<Output = Result<()>>;

    /// Lets a Stop in. Long work that has no parts calls it every few milliseconds.
    fn pause(&self) -> impl Future<Output = ()> {
        async {}
    }

    /// Does `work` under a name, by which its progress is shown and its time is recorded.
    fn named<T>(&self, _activity: &str, work: impl Future<Output = T>) -> impl Future<Output = T> {
        work
    }

    /// Runs every part, and gives the outputs in the order of the parts.
    fn collect<J: Job>(&self, job: &J) -> impl Future<Output = Result<Vec<J::Output>>> {
        async move {
            let mut outputs = Vec::new();
            let keep = |part, output| {
                outputs.push((part, output));
                Ok(())
            };
            self.run(job, keep).await?;
            outputs.sort_by_key(|&(part, _)| part);
            Ok(outputs.into_iter().map(|(_, output)| output).collect())
        }
    }
}

/// Runs parts one after another, where it is called.
pub struct Serial;

impl Runner for Serial {
    async fn run<J: Job>(
        &self,
        job: &J,
        mut accept: impl FnMut(usize, J::Output) -> Result<()> + Send,
    ) -> Result<()> {
        (0..job.parts()).try_for_each(|part| accept(part, job.run(part)))
    }
}

/// The types of [`Job`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see `activity`")]
pub enum JobKind {
    Sdf,
    Parse,
    Identity,
    Pairs,
    Nearest,
    Features,
    Shapes,
    Positions,
    Bootstrap,
    Scaffolds,
    Profiles,
    Edits,
    Leakage,
    Rogi,
    Optimum,
}

/// Runs a part of a job that came from another worker, and packs its output.
pub type PartRunner = Box<dyn Fn(usize) -> Result<Vec<u8>>>;

impl JobKind {
    /// What the job does, for a progress bar.
    pub fn activity(self) -> &'static str {
        match self {
            Self::Sdf => "Reading mol blocks",
            Self::Parse => "Reading structures",
            Self::Identity => "Finding replicates",
            Self::Pairs => "Searching for similar pairs",
            Self::Nearest => "Finding nearest training molecules",
            Self::Features => "Computing features",
            Self::Shapes | Self::Positions => "Generating conformers",
            Self::Bootstrap => "Resampling the test set",
            Self::Scaffolds => "Finding scaffolds",
            Self::Profiles => "Computing generic frameworks",
            Self::Edits => "Comparing SMILES strings",
            Self::Leakage => "Summing similarities across the split",
            Self::Rogi => "Measuring roughness",
            Self::Optimum => "Choosing the test set",
        }
    }

    /// Unpacks a job of this kind from its postcard bytes.
    pub fn unpack(self, bytes: &[u8]) -> Result<PartRunner> {
        fn unpack<J: Job>(bytes: &[u8]) -> Result<PartRunner> {
            let job: J = postcard::from_bytes(bytes).map_err(Error::internal)?;
            Ok(Box::new(move |part| {
                postcard::to_vec(&job.run(part)).map_err(Error::internal)
            }))
        }
        match self {
            Self::Sdf => unpack::<SdfJob>(bytes),
            Self::Scaffolds => unpack::<ScaffoldJob>(bytes),
            Self::Profiles => unpack::<ProfileJob>(bytes),
            Self::Edits => unpack::<EditJob>(bytes),
            Self::Leakage => unpack::<LeakageJob>(bytes),
            Self::Rogi => unpack::<RogiJob>(bytes),
            Self::Optimum => unpack::<Problem>(bytes),
            Self::Parse => unpack::<ParseJob>(bytes),
            Self::Identity => unpack::<IdentityJob>(bytes),
            Self::Pairs => unpack::<PairJob>(bytes),
            Self::Nearest => unpack::<NearestJob>(bytes),
            Self::Features => unpack::<FeatureJob>(bytes),
            Self::Shapes => unpack::<ConformerJob<Shape>>(bytes),
            Self::Positions => unpack::<ConformerJob<Positions>>(bytes),
            Self::Bootstrap => unpack::<BootstrapJob>(bytes),
        }
    }
}

/// The items of one part, where `items` are dealt out `size` to a part.
pub(crate) fn part_of<T>(items: &[T], size: usize, part: usize) -> &[T] {
    items.chunks(size).nth(part).unwrap_or_default()
}

/// Visits the molecules below `count`, with pauses.
pub(crate) async fn each_molecule(count: usize, runner: &impl Runner, mut visit: impl FnMut(u32)) {
    for first in (0..count).step_by(256) {
        (first as u32..count.min(first + 256) as u32).for_each(&mut visit);
        runner.pause().await;
    }
}

/// An unstable sort, with pauses.
pub(crate) async fn sort<T>(
    items: &mut [T],
    compare: impl Fn(&T, &T) -> Ordering,
    runner: &impl Runner,
) {
    let mut open = vec![items];
    while let Some(items) = open.pop() {
        if items.len() <= 1 << 18 {
            items.sort_unstable_by(&compare);
        } else {
            let (lower, _, higher) = items.select_nth_unstable_by(items.len() / 2, &compare);
            open.extend([lower, higher]);
        }
        runner.pause().await;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_sort_with_pauses_equals_a_plain_one() {
        let mut rng = crate::stats::generator(0, "test");
        let mut values = Vec::from_iter((0..600_000).map(|_| rng.random_range(0..50_000u32)));
        let mut expected = values.clone();
        expected.sort_unstable();
        pollster::block_on(sort(&mut values, u32::cmp, &Serial));
        assert!(values == expected);
    }
}
