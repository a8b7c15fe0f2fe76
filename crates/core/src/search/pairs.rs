//! All pairs of molecules whose similarity reaches a threshold.

use serde::{Deserialize, Serialize};

use super::block::{Block, Floor, LANES};
use super::lanes::with_wide_vectors;
use super::{Fingerprints, Neighbour};
use crate::job::each_molecule;
use crate::settings::require;
use crate::{Dataset, Error, Job, JobKind, Result, Runner, stats};

/// The most similar pairs that are held: what fits a browser's memory, or else about 2 GB, with more
/// for a table whose molecules take as much.
pub fn max_pairs(molecules: usize) -> usize {
    match usize::BITS {
        32 => 20_000_000,
        _ => (200 * molecules).clamp(40_000_000, 200_000_000),
    }
}

/// Every molecule's similar others.
pub struct SimilarPairs {
    threshold: f64,
    /// Molecule `m` has the neighbours `starts[m]..starts[m + 1]`.
    starts: Vec<u32>,
    neighbours: Vec<Neighbour>,
}

/// Two similar molecules.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    /// The earlier molecule.
    pub a: u32,
    /// The later molecule.
    pub b: u32,
    /// Their Tanimoto similarity.
    pub similarity: f64,
}

impl SimilarPairs {
    /// Finds every pair with a similarity of at least `threshold`.
    pub async fn search(dataset: &Dataset, threshold: f64, runner: &impl Runner) -> Result<Self> {
        let limit = max_pairs(dataset.molecules.len());
        Self::among(&dataset.fingerprints, threshold, limit, runner).await
    }

    /// As [`Self::search`], on bare fingerprints, refusing more than `limit` pairs.
    pub async fn among(
        fingerprints: &Fingerprints,
        threshold: f64,
        limit: usize,
        runner: &impl Runner,
    ) -> Result<Self> {
        let in_range = threshold > 0.0 && threshold <= 1.0;
        require(
            "The threshold",
            threshold,
            in_range,
            "above 0 and at most 1",
        )?;
        let order = fingerprints.by_size(0..fingerprints.len() as u32);
        let job = PairJob::new(fingerprints, order, threshold);
        let (is_far_past, fitting) = job.outlook(limit);
        let too_many = Error::TooManyPairs {
            threshold,
            limit,
            fitting,
        };
        if is_far_past {
            return Err(too_many);
        }
        let (mut parts, mut total) = (Vec::new(), 0);
        let keep = |_, part: Vec<_>| {
            total += part.len();
            parts.push(part);
            match total > limit {
                true => Err(too_many.clone()),
                false => Ok(()),
            }
        };
        runner.run(&job, keep).await?;
        Ok(Self::gather(fingerprints.len(), threshold, parts, runner).await)
    }

    async fn gather(
        molecules: usize,
        threshold: f64,
        parts: Vec<Vec<(u32, Neighbour)>>,
        runner: &impl Runner,
    ) -> Self {
        let mut starts = vec![0u32; molecules + 1];
        for part in &parts {
            for (molecule, neighbour) in part {
                starts[*molecule as usize + 1] += 1;
                starts[neighbour.molecule as usize + 1] += 1;
            }
            runner.pause().await;
        }
        (0..molecules).for_each(|m| starts[m + 1] += starts[m]);
        let mut next = starts.clone();
        let mut neighbours = vec![Neighbour::default(); starts[molecules] as usize];
        for part in parts {
            for (molecule, neighbour) in part {
                let back = Neighbour {
                    molecule,
                    ..neighbour
                };
                for (from, to) in [(molecule, neighbour), (neighbour.molecule, back)] {
                    neighbours[next[from as usize] as usize] = to;
                    next[from as usize] += 1;
                }
            }
            runner.pause().await;
        }
        let sort = |molecule: u32| {
            let [start, end] = [molecule, molecule + 1].map(|m| starts[m as usize] as usize);
            neighbours[start..end].sort_unstable_by(Neighbour::nearest_first);
        };
        each_molecule(molecules, runner, sort).await;
        Self {
            threshold,
            starts,
            neighbours,
        }
    }

    /// The pairs at a higher threshold, without a new search; `None` if it is not in that range.
    pub async fn narrowed(&self, threshold: f64, runner: &impl Runner) -> Option<Self> {
        let reaches = |_, other: &Neighbour| other.similarity() >= threshold;
        match (self.threshold..=1.0).contains(&threshold) {
            true => Some(self.only(threshold, reaches, runner).await),
            false => None,
        }
    }

    /// The pairs that `keep` takes, which it must do alike from both ends.
    pub(crate) async fn only(
        &self,
        threshold: f64,
        keep: impl Fn(u32, &Neighbour) -> bool,
        runner: &impl Runner,
    ) -> Self {
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        let copy = |molecule| {
            let all = self.neighbours(molecule).iter();
            neighbours.extend(all.filter(|other| keep(molecule, other)));
            starts.push(neighbours.len() as u32);
        };
        each_molecule(self.molecules().len(), runner, copy).await;
        Self {
            threshold,
            starts,
            neighbours,
        }
    }

    /// τ: the least similarity of a pair.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The number of pairs.
    pub fn count(&self) -> usize {
        self.neighbours.len() / 2
    }

    /// A molecule's similar others, the most similar first, ties by row.
    pub fn neighbours(&self, molecule: u32) -> &[Neighbour] {
        let m = molecule as usize;
        &self.neighbours[self.starts[m] as usize..self.starts[m + 1] as usize]
    }

    /// The pairs with both ends among the ascending `members`, as positions there.
    pub fn within(&self, members: &[u32]) -> impl Iterator<Item = [u32; 2]> {
        members.iter().zip(0..).flat_map(move |(&molecule, first)| {
            let later = self
                .neighbours(molecule)
                .iter()
                .filter(move |n| n.molecule > molecule);
            later
                .filter_map(move |n| Some([first, members.binary_search(&n.molecule).ok()? as u32]))
        })
    }

    /// Each pair, once.
    pub fn iter(&self) -> impl Iterator<Item = Pair> {
        self.molecules().flat_map(|a| self.starting_at(a))
    }

    /// As [`Self::iter`], with pauses.
    pub async fn visit(&self, runner: &impl Runner, mut visit: impl FnMut(Pair)) {
        let each = |a| self.starting_at(a).for_each(&mut visit);
        each_molecule(self.molecules().len(), runner, each).await;
    }

    fn starting_at(&self, a: u32) -> impl Iterator<Item = Pair> {
        let later = self.neighbours(a).iter().filter(move |n| n.molecule > a);
        later.map(move |n| Pair {
            a,
            b: n.molecule,
            similarity: n.similarity(),
        })
    }

    fn molecules(&self) -> std::ops::Range<u32> {
        0..self.starts.len() as u32 - 1
    }
}

/// Each part holds one block against every molecule before it in the order of size.
#[derive(Serialize, Deserialize)]
pub(crate) struct PairJob {
    /// In that order, so that a part reads them straight through: a cache miss costs more than a query.
    fingerprints: Fingerprints,
    /// The molecule at each position.
    order: Vec<u32>,
    threshold: f64,
}

impl PairJob {
    fn new(all: &Fingerprints, order: Vec<u32>, threshold: f64) -> Self {
        let fingerprints = all.select(order.iter().copied());
        Self {
            fingerprints,
            order,
            threshold,
        }
    }

    /// Whether there are far more pairs than `limit`, and the least higher threshold at which there
    /// are clearly fewer. It judges from a sample, before one dense part could fill the memory.
    fn outlook(&self, limit: usize) -> (bool, Option<f64>) {
        const SAMPLE: usize = 2048;
        const MARGIN: f64 = 1.3;
        let all_pairs = |molecules: usize| molecules as f64 * (molecules as f64 - 1.0) / 2.0;
        let molecules = self.order.len();
        if all_pairs(molecules) <= limit as f64 {
            return (false, None);
        }
        // An even stride could fall in step with a library that was enumerated in order.
        let mut rng = stats::generator(0, "pair sample");
        let mut positions =
            rand::seq::index::sample(&mut rng, molecules, SAMPLE.min(molecules)).into_vec();
        positions.sort_unstable();
        let positions = positions
            .into_iter()
            .map(|position| position as u32)
            .collect();
        let sample = Self::new(&self.fingerprints, positions, self.threshold);
        let mut at_least = [0.0; 101];
        for (_, other) in (0..sample.parts()).flat_map(|part| sample.run(part)) {
            at_least[100 * usize::from(other.shared) / usize::from(other.union)] += 1.0;
        }
        (0..100)
            .rev()
            .for_each(|percent| at_least[percent] += at_least[percent + 1]);
        let room = limit as f64 * all_pairs(sample.order.len()) / all_pairs(molecules);
        let mut higher = (0..)
            .map(|percent| f64::from(percent) / 100.0)
            .zip(at_least)
            .filter(|own| own.0 > self.threshold);
        let fitting = higher.find(|own| MARGIN * own.1 <= room);
        (at_least[0] > MARGIN * room, fitting.map(|own| own.0))
    }
}

impl Job for PairJob {
    type Output = Vec<(u32, Neighbour)>;
    const KIND: JobKind = JobKind::Pairs;

    fn parts(&self) -> usize {
        self.order.len().div_ceil(LANES)
    }

    fn run(&self, part: usize) -> Self::Output {
        let (fingerprints, order) = (&self.fingerprints, &self.order);
        let end = order.len().min((part + 1) * LANES) as u32;
        let block = Block::new(fingerprints, &Vec::from_iter((part * LANES) as u32..end));
        let floor = Floor::new(self.threshold);
        let is_too_small = |&query: &u32| !floor.allows(fingerprints.size(query), block.smallest());
        let mut pairs = Vec::new();
        with_wide_vectors(
            #[inline(always)]
            || {
                for query in (0..end).skip_while(is_too_small) {
                    let (steps, size) = (fingerprints.steps(query), fingerprints.size(query));
                    block.search(steps, size, floor, &mut |mut other| {
                        if other.molecule > query && other.similarity() >= self.threshold {
                            other.molecule = order[other.molecule as usize];
                            pairs.push((order[query as usize], other));
                        }
                    });
                }
            },
        );
        pairs
    }
}
