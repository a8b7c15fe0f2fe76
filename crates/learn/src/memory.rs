//! A retrieval model's memory: training molecules as unit vectors, each with its label.

use cliffscope_core::{Error, Recall, Result, stats};
use faer::Mat;
use rand::seq::SliceRandom;

use crate::Weights;

/// A feature that more than one entry in so many has is multiplied as a dense column.
const COMMON: usize = 12;
const QUERIES_AT_ONCE: usize = 128;
const K_MEANS_ROUNDS: usize = 15;
/// No vector is longer, so a saved one that claims to be is damaged.
const LONGEST: u32 = 1 << 16;

/// The position and value of each entry that is not zero.
pub type Vector = Vec<(u32, f32)>;

/// Vectors with their standardised labels.
pub struct Memory {
    vectors: Vec<Vector>,
    labels: Vec<f32>,
}

/// How a memory is consulted.
#[derive(Clone, Copy)]
pub struct Search {
    /// How many entries count.
    pub nearest: usize,
    /// Their weights are the softmax of the cosine over this.
    pub temperature: f32,
    /// Whether the queries are the entries themselves, none of which may then find itself.
    pub is_own: bool,
}

impl Search {
    /// How a memory of training molecules is consulted.
    pub const NEIGHBOURS: Self = Self {
        nearest: 16,
        temperature: 0.05,
        is_own: false,
    };
}

impl Memory {
    /// One label for each vector.
    pub fn new(vectors: Vec<Vector>, labels: Vec<f32>) -> Self {
        Self { vectors, labels }
    }

    /// Its entries, to ask it about them.
    pub fn vectors(&self) -> &[Vector] {
        &self.vectors
    }

    /// What it says of each query.
    pub fn recall(&self, queries: &[Vector], search: Search) -> Vec<Recall> {
        let recall = |nearest: Vec<(f32, usize)>| {
            let best = nearest.first().map_or(0.0, |own| own.0);
            let weight = |own: &(f32, usize)| ((own.0 - best) / search.temperature).exp();
            let total = nearest
                .iter()
                .map(weight)
                .sum::<f32>()
                .max(f32::MIN_POSITIVE);
            let mean = |of: &dyn Fn(f32) -> f32| {
                nearest
                    .iter()
                    .map(|own| weight(own) * of(self.labels[own.1]))
                    .sum::<f32>()
                    / total
            };
            let value = mean(&|label| label);
            Recall {
                value,
                spread: mean(&|label| (label - value).powi(2)).sqrt(),
                best,
            }
        };
        nearest(&self.vectors, queries, search)
            .into_iter()
            .map(recall)
            .collect()
    }

    /// The centres of up to `count` clusters by k-means on the sphere, each with its mean label.
    pub fn prototypes(&self, count: usize, seed: u64) -> Self {
        let mut starts = Vec::from_iter(&self.vectors);
        starts.shuffle(&mut stats::generator(seed, "prototypes"));
        let mut own = Self::new(
            starts.into_iter().take(count).cloned().collect(),
            Vec::new(),
        );
        let (width, search) = (
            width(&self.vectors),
            Search {
                nearest: 1,
                temperature: 1.0,
                is_own: false,
            },
        );
        for _ in 0..K_MEANS_ROUNDS {
            let mut sums = vec![(vec![0.0; width], 0.0, 0.0); own.vectors.len()];
            let homes = nearest(&own.vectors, &self.vectors, search)
                .into_iter()
                .flatten();
            for ((_, home), (vector, label)) in homes.zip(self.vectors.iter().zip(&self.labels)) {
                let (sum, labels, members) = &mut sums[home];
                vector
                    .iter()
                    .for_each(|&(position, value)| sum[position as usize] += value);
                (*labels, *members) = (*labels + label, *members + 1.0);
            }
            let centre = |(sum, labels, members): (Vec<f32>, f32, f32)| {
                let length = sum.iter().map(|own| own * own).sum::<f32>().sqrt() + 1e-8;
                (
                    Vector::from_iter((0..).zip(sum.iter().map(|own| own / length))),
                    labels / members,
                )
            };
            (own.vectors, own.labels) = sums
                .into_iter()
                .filter(|own| own.2 > 0.0)
                .map(centre)
                .unzip();
        }
        own
    }

    /// Adds it to a model's matrices: each entry's label and length, and all positions and values.
    pub fn store(&self, name: &str, weights: &mut Weights) {
        let entries = (self.labels.iter().zip(&self.vectors))
            .flat_map(|(&label, vector)| [label, vector.len() as f32]);
        let values = Vec::from_iter(
            self.vectors
                .iter()
                .flatten()
                .flat_map(|&(position, value)| [position as f32, value]),
        );
        weights.insert(
            &format!("{name}.entries"),
            [self.labels.len(), 2],
            entries.collect(),
        );
        weights.insert(&format!("{name}.values"), [values.len() / 2, 2], values);
    }

    /// What [`Self::store`] added.
    pub fn load(name: &str, weights: &Weights) -> Result<Self> {
        let rows = |part: &str| {
            let name = format!("{name}.{part}");
            let rows = weights.0.get(&name).map_or(0, |own| own.shape[0]);
            weights
                .get(&name, [rows, 2])
                .map(|own| own.as_chunks::<2>().0)
        };
        let (entries, mut values) = (rows("entries")?, rows("values")?);
        let mut own = Self::new(Vec::new(), Vec::new());
        for &[label, length] in entries {
            let vector = values
                .split_off(..length as usize)
                .filter(|own| own.iter().all(|own| (own[0] as u32) < LONGEST));
            let vector = vector.ok_or_else(|| Error::BadModel(format!("its {name} is damaged")))?;
            own.vectors.push(
                vector
                    .iter()
                    .map(|&[position, value]| (position as u32, value))
                    .collect(),
            );
            own.labels.push(label);
        }
        Ok(own)
    }
}

fn width(vectors: &[Vector]) -> usize {
    vectors
        .iter()
        .flatten()
        .map(|own| own.0 as usize + 1)
        .max()
        .unwrap_or(0)
}

/// For each query, the cosine and the position of its nearest entries, the nearest first.
///
/// Common features go through a matrix product, and each rare one through its list of entries.
fn nearest(entries: &[Vector], queries: &[Vector], search: Search) -> Vec<Vec<(f32, usize)>> {
    let mut lists = vec![Vec::new(); width(entries)];
    for (entry, vector) in entries.iter().enumerate() {
        vector
            .iter()
            .for_each(|&(position, value)| lists[position as usize].push((entry, value)));
    }
    let common =
        Vec::from_iter((0..lists.len()).filter(|&own| COMMON * lists[own].len() > entries.len()));
    let mut dense = Mat::<f32>::zeros(entries.len(), common.len());
    for (column, &position) in common.iter().enumerate() {
        for (entry, value) in std::mem::take(&mut lists[position]) {
            dense[(entry, column)] = value;
        }
    }

    let mut all = Vec::with_capacity(queries.len());
    for block in queries.chunks(QUERIES_AT_ONCE) {
        let mut asked = Mat::<f32>::zeros(common.len(), block.len());
        for (query, vector) in block.iter().enumerate() {
            for &(position, value) in vector {
                if let Ok(row) = common.binary_search(&(position as usize)) {
                    asked[(row, query)] = value;
                }
            }
        }
        let mut products = &dense * &asked;
        for (query, vector) in block.iter().enumerate() {
            let cosines = products.col_as_slice_mut(query);
            for &(position, value) in vector {
                let list = lists.get(position as usize).into_iter().flatten();
                list.for_each(|&(entry, own)| cosines[entry] += value * own);
            }
            let (mut best, mut floor) = (Vec::<(f32, usize)>::new(), f32::NEG_INFINITY);
            for (entry, &cosine) in cosines.iter().enumerate() {
                if cosine > floor && !(search.is_own && entry == all.len()) {
                    best.insert(best.partition_point(|own| own.0 >= cosine), (cosine, entry));
                    best.truncate(search.nearest);
                    floor = best.get(search.nearest - 1).map_or(floor, |own| own.0);
                }
            }
            all.push(best);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_nearest_equal_brute_force_and_none_finds_itself() {
        let mut rng = stats::generator(1, "vectors");
        let mut vector = |_| {
            let kept = Vec::from_iter((0..300).filter(|&own| rng.random_range(0..own + 2) < 2));
            Vector::from_iter(
                kept.into_iter()
                    .map(|own| (own, rng.random_range(0.1..1.0))),
            )
        };
        let entries = Vec::from_iter((0..200).map(&mut vector));
        let dot = |a: &Vector, b: &Vector| {
            a.iter()
                .flat_map(|p| b.iter().filter(|q| q.0 == p.0).map(|q| p.1 * q.1))
                .sum::<f32>()
        };
        let found = nearest(
            &entries,
            &entries,
            Search {
                nearest: 5,
                temperature: 1.0,
                is_own: true,
            },
        );
        for (query, found) in found.iter().enumerate() {
            let mut others = Vec::from_iter((0..200).filter(|&own| own != query));
            others.sort_by(|&a, &b| {
                dot(&entries[query], &entries[b]).total_cmp(&dot(&entries[query], &entries[a]))
            });
            assert_eq!(Vec::from_iter(found.iter().map(|own| own.1)), others[..5]);
        }
    }

    #[test]
    fn recall_is_a_softmax_mean_and_prototypes_are_cluster_means() {
        let vectors = vec![vec![(0, 1.0)], vec![(0, 0.96), (1, 0.28)], vec![(2, 1.0)]];
        let (memory, mut weights) = (
            Memory::new(vectors, vec![1.0, 3.0, 50.0]),
            Weights::default(),
        );
        memory.store("memory", &mut weights);
        let search = Search {
            nearest: 2,
            temperature: 0.04,
            is_own: false,
        };
        let recall = Memory::load("memory", &weights)
            .unwrap()
            .recall(&[vec![(0, 1.0)]], search)[0];
        assert!((recall.value - (1.0 + 2.0 / (1.0 + std::f32::consts::E))).abs() < 1e-4);
        let labels = stats::sorted(memory.prototypes(2, 0).labels.into_iter().map(f64::from));
        assert_eq!(labels, [2.0, 50.0]);
    }
}
