//! The nearest molecules of a pool, however dissimilar they are.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::block::{Block, Floor, LANES};
use super::lanes::with_wide_vectors;
use super::{Fingerprints, Neighbour, SimilarPairs};
use crate::job::part_of;
use crate::{Job, JobKind, Result, Runner};

const QUERIES_PER_PART: usize = 128;

/// For each query, its `k` most similar other molecules in `pool`, ties by row.
///
/// Only queries that have fewer than `k` of them among their similar pairs are searched.
pub async fn nearest(
    fingerprints: &Arc<Fingerprints>,
    pairs: Option<&SimilarPairs>,
    queries: &[u32],
    pool: &[u32],
    k: usize,
    runner: &impl Runner,
) -> Result<Vec<Vec<Neighbour>>> {
    let mut in_pool = vec![false; fingerprints.len()];
    pool.iter()
        .for_each(|&molecule| in_pool[molecule as usize] = true);
    let mut found = vec![Vec::new(); fingerprints.len()];
    for &query in queries {
        let known = pairs
            .map_or(&[][..], |pairs| pairs.neighbours(query))
            .iter()
            .filter(|n| in_pool[n.molecule as usize]);
        found[query as usize] = known.take(k).copied().collect();
    }
    let open = queries
        .iter()
        .copied()
        .filter(|&query| found[query as usize].len() < k);
    let job = NearestJob {
        fingerprints: Arc::clone(fingerprints),
        queries: fingerprints.by_size(open),
        pool: fingerprints.by_size(pool.iter().copied()),
        k,
        blocks: OnceLock::new(),
    };
    for (&query, best) in job
        .queries
        .iter()
        .zip(runner.collect(&job).await?.into_iter().flatten())
    {
        found[query as usize] = best;
    }
    Ok(queries
        .iter()
        .map(|&query| found[query as usize].clone())
        .collect())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct NearestJob {
    fingerprints: Arc<Fingerprints>,
    queries: Vec<u32>,
    pool: Vec<u32>,
    k: usize,
    #[serde(skip)]
    blocks: OnceLock<Vec<Block>>,
}

impl Job for NearestJob {
    type Output = Vec<Vec<Neighbour>>;
    const KIND: JobKind = JobKind::Nearest;

    fn parts(&self) -> usize {
        self.queries.len().div_ceil(QUERIES_PER_PART)
    }

    fn run(&self, part: usize) -> Self::Output {
        let fingerprints = &*self.fingerprints;
        let transpose = |members| Block::new(fingerprints, members);
        let blocks = (self.blocks).get_or_init(|| self.pool.chunks(LANES).map(transpose).collect());
        let queries = part_of(&self.queries, QUERIES_PER_PART, part);

        // Blocks of a like size come first: good early finds raise the floor for the rest.
        let usual_size = queries
            .get(queries.len() / 2)
            .map_or(0, |&q| fingerprints.size(q));
        let mut blocks: Vec<&Block> = blocks.iter().collect();
        blocks.sort_by_key(|block| block.smallest().abs_diff(usual_size));

        let mut found = vec![(Vec::<Neighbour>::new(), Floor::new(0.0)); queries.len()];
        with_wide_vectors(
            #[inline(always)]
            || {
                for block in blocks {
                    for (&query, (best, floor)) in queries.iter().zip(&mut found) {
                        let (steps, size) = (fingerprints.steps(query), fingerprints.size(query));
                        block.search(steps, size, *floor, &mut |other| {
                            let place = best.partition_point(|n| n.nearest_first(&other).is_lt());
                            if place < self.k && other.molecule != query {
                                best.truncate(self.k - 1);
                                best.insert(place, other);
                                if let Some(last) = best.get(self.k - 1) {
                                    *floor = Floor::new(last.similarity());
                                }
                            }
                        });
                    }
                }
            },
        );
        found.into_iter().map(|(best, _)| best).collect()
    }
}
