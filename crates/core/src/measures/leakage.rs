//! DataSAIL's scaled leakage: the share of all similarity that crosses between sets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Profiles, at_most};
use crate::job::part_of;
use crate::search::LANES;
use crate::{Dataset, Fingerprints, Job, JobKind, Result, Runner, Set, Split};

/// The work is quadratic, so a larger table is sampled.
const MAX_MOLECULES: usize = 20_000;

/// A split's leakage, from 0 to 1. Lower is better.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Leakage {
    /// That of the split.
    pub value: f64,
    /// What a uniform split of the same sizes has on average.
    pub random: f64,
    /// How many molecules it is estimated from, where that is not all.
    pub sample: Option<usize>,
}

impl Leakage {
    /// Sums the similarity of every pair.
    pub async fn new(
        dataset: &Dataset,
        profiles: &Profiles,
        split: &Split,
        runner: &impl Runner,
    ) -> Result<Self> {
        let molecules = at_most(dataset, MAX_MOLECULES);
        let (used, all) = (molecules.len(), split.sets.len());
        let job = LeakageJob {
            fingerprints: Arc::clone(&profiles.short),
            sets: molecules.iter().map(|&own| split.set(own)).collect(),
            molecules,
        };
        let pairs = |n: usize| n as f64 * n.saturating_sub(1) as f64;
        let parts = runner.collect(&job).await?;
        // Over ordered pairs.
        let [crossing, total] = [0, 1].map(|sum| {
            2.0 * parts.iter().map(|own| own[sum]).sum::<f64>() * pairs(all) / pairs(used)
        });
        let inside: f64 = Set::ALL
            .map(|set| pairs(split.members(set).len()))
            .iter()
            .sum();
        let whole = all as f64 + total;
        Ok(Self {
            value: crossing / whole,
            random: total * (1.0 - inside / pairs(all)) / whole,
            sample: (used < all).then_some(used),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LeakageJob {
    fingerprints: Arc<Fingerprints>,
    molecules: Vec<u32>,
    sets: Vec<Set>,
}

impl Job for LeakageJob {
    /// The summed similarity of the pairs that cross, and of all pairs.
    type Output = [f64; 2];
    const KIND: JobKind = JobKind::Leakage;

    fn parts(&self) -> usize {
        self.molecules.len().div_ceil(LANES)
    }

    fn run(&self, part: usize) -> Self::Output {
        let (members, sets) = (
            part_of(&self.molecules, LANES, part),
            part_of(&self.sets, LANES, part),
        );
        let queries = &self.molecules[..part * LANES + members.len()];
        let similarities = self.fingerprints.similarities(queries, members);
        let (mut crossing, mut total) = (0.0, 0.0);
        for (query, row) in similarities.chunks(members.len()).enumerate() {
            let later = (query + 1).saturating_sub(part * LANES);
            for (&similarity, &set) in row[later..].iter().zip(&sets[later..]) {
                total += f64::from(similarity);
                crossing += f64::from(similarity) * f64::from(set != self.sets[query]);
            }
        }
        [crossing, total]
    }
}
