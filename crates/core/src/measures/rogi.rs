//! ROGI: how soon the spread of the target is lost as similar molecules are merged.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Profiles, at_most};
use crate::search::LANES;
use crate::{Dataset, Fingerprints, Job, JobKind, Result, Runner, stats};

/// Complete linkage holds every distance, so a larger table is sampled.
const MAX_MOLECULES: usize = 5000;
/// So many are clustered within a moment.
const BRIEF: usize = 2500;
/// The least step between two heights at which the tree is cut.
const LEAST_STEP: f64 = 0.01;

/// The roughness index, from 0 (smooth) towards 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rogi {
    /// `None` where the values do not vary.
    pub value: Option<f64>,
    /// How many molecules it is of, where that is not all. A sample is a sparser landscape.
    pub sample: Option<usize>,
}

impl Rogi {
    /// Clusters the molecules, and integrates the spread of the clusters' means.
    pub async fn new(dataset: &Dataset, profiles: &Profiles, runner: &impl Runner) -> Result<Self> {
        let molecules = at_most(dataset, MAX_MOLECULES);
        let n = molecules.len();
        let job = RogiJob {
            fingerprints: Arc::clone(&profiles.plain),
            values: molecules.iter().map(|&own| dataset.value(own)).collect(),
            molecules,
        };
        Ok(Self {
            value: runner.collect(&job).await?[0],
            sample: (n < dataset.molecules.len()).then_some(n),
        })
    }
}

fn index(values: &[f64], merges: &[kodama::Step<f32>]) -> Option<f64> {
    let ascending = stats::sorted(values.iter().copied());
    let range = Some(ascending.last()? - ascending[0]).filter(|&range| range > 0.0)?;
    let mean = stats::mean(values.iter().copied())?;
    // Each cluster's summed deviation from the mean, and its size.
    let mut clusters = Vec::from_iter(values.iter().map(|own| ((own - mean) / range, 1.0)));
    let square = |(sum, size): (f64, f64)| sum * sum / size;
    let mut squares: f64 = clusters.iter().copied().map(square).sum();
    let spread = |squares: f64| 2.0 * (squares.max(0.0) / values.len() as f64).sqrt();

    let (mut curve, mut last) = (vec![[0.0, spread(squares)]], -1.0);
    for level in merges.chunk_by(|a, b| a.dissimilarity == b.dissimilarity) {
        for merge in level {
            let (a, b) = (clusters[merge.cluster1], clusters[merge.cluster2]);
            let both = (a.0 + b.0, a.1 + b.1);
            squares += square(both) - square(a) - square(b);
            clusters.push(both);
        }
        let height = 1.0 - fraction(-level[0].dissimilarity);
        if height - LEAST_STEP >= last {
            curve.push([height, spread(squares)]);
            last = height;
        }
    }
    curve.push([1.0, 0.0]);
    let strips = curve
        .windows(2)
        .map(|two| (two[1][0] - two[0][0]) * (two[0][1] + two[1][1]) / 2.0);
    Some(curve[0][1] - strips.sum::<f64>())
}

/// The fraction that a similarity was rounded from: a step of exactly 0.01 depends on its last bit.
fn fraction(similarity: f32) -> f64 {
    let with = |union: u16| {
        let shared = (similarity * f32::from(union)).round();
        (shared / f32::from(union) == similarity).then(|| f64::from(shared) / f64::from(union))
    };
    (1..=2048).find_map(with).unwrap_or(similarity.into())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RogiJob {
    fingerprints: Arc<Fingerprints>,
    molecules: Vec<u32>,
    values: Vec<f64>,
}

impl Job for RogiJob {
    type Output = Option<f64>;
    const KIND: JobKind = JobKind::Rogi;

    fn parts(&self) -> usize {
        1
    }

    fn is_brief(&self) -> bool {
        self.molecules.len() <= BRIEF
    }

    fn run(&self, _: usize) -> Option<f64> {
        let n = self.molecules.len();
        // Negated similarities have the order of the distances, and are as exact as they get.
        let mut condensed = vec![0f32; n * (n - 1) / 2];
        for (members, first) in self.molecules.chunks(LANES).zip((0..).step_by(LANES)) {
            let queries = &self.molecules[..first + members.len()];
            let block = self.fingerprints.similarities(queries, members);
            for (i, row) in block.chunks(members.len()).enumerate() {
                let from = first.max(i + 1);
                let start = i * (2 * n - i - 1) / 2 + from - i - 1;
                for (place, similarity) in condensed[start..].iter_mut().zip(&row[from - first..]) {
                    *place = -similarity;
                }
            }
        }
        let tree = kodama::linkage(&mut condensed, n, kodama::Method::Complete);
        index(&self.values, tree.steps())
    }
}
