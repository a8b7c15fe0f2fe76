//! Gradient-boosted regression trees on sparse rows, grown from histograms.

use cliffscope_core::{Error, Result, stats};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use crate::Matrix;

const TREES: usize = 700;
const DEPTH: usize = 7;
const RATE: f32 = 0.03;
/// The shares of the rows that a tree sees, and of the columns that a node tries.
const ROW_SHARE: f32 = 0.6;
const COLUMN_SHARE: f32 = 0.25;
/// A leaf has at least so many rows, and is shrunk as if it had `RIDGE` more with no residual.
const LEAF: f32 = 3.0;
const RIDGE: f32 = 3.0;
/// A residual counts for no more than this, so that one wrong label cannot steer a tree.
const LARGEST_RESIDUAL: f32 = 1.0;
/// The commonest columns are kept, with so many cuts each. Their bins are numbered in 16 bits.
const COLUMNS: usize = 2000;
const CUTS: usize = 31;

/// The key and the value of each column that is not zero, by ascending key.
pub type Row = Vec<(u32, f32)>;

fn value(row: &Row, key: u32) -> f32 {
    row.binary_search_by_key(&key, |own| own.0)
        .map_or(0.0, |at| row[at].1)
}

/// The two halves of a column's key, which 32-bit numbers hold exactly; a threshold, or a leaf's
/// value; and how many rows on the right child lies, or 0 in a leaf. The left child comes next.
type Node = [f32; 4];

struct Column {
    key: u32,
    /// A value up to cut k, and above the one before, is in bin `first + k`.
    cuts: Vec<f32>,
    first: usize,
}

impl Column {
    fn bin(&self, value: f32) -> usize {
        self.cuts.partition_point(|&cut| cut < value)
    }
}

struct Grower<'a> {
    rows: &'a [Row],
    columns: Vec<Column>,
    bins: Vec<Vec<u16>>,
    residuals: Vec<f32>,
    /// Each bin's sum of residuals, and its count.
    histogram: Vec<[f32; 2]>,
    nodes: Vec<Node>,
    rng: Pcg32,
}

/// A row for each node of each tree, depth first. `labels` are standardised.
pub fn fit(rows: &[Row], labels: &[f32], seed: u64, report: &mut dyn FnMut(f64)) -> Matrix {
    let (mut grower, mut fitted) = (Grower::new(rows, seed), vec![0.0; rows.len()]);
    for tree in 0..TREES {
        let residual =
            |(label, own): (&f32, &f32)| (label - own).clamp(-LARGEST_RESIDUAL, LARGEST_RESIDUAL);
        grower.residuals = labels.iter().zip(&fitted).map(residual).collect();
        let sample = (0..rows.len() as u32)
            .filter(|_| grower.rng.random::<f32>() < ROW_SHARE)
            .collect();
        // Each node then tries a stretch of them.
        grower.columns.shuffle(&mut grower.rng);
        let root = grower.nodes.len();
        grower.grow(sample, DEPTH);
        for (own, row) in fitted.iter_mut().zip(rows) {
            *own += leaf(&grower.nodes[root..], row).unwrap_or(0.0);
        }
        report(tree as f64 / TREES as f64);
    }
    Matrix {
        shape: [grower.nodes.len(), 4],
        values: grower.nodes.into_flattened(),
    }
}

/// The sum of all trees, for each row.
pub fn predict(forest: &Matrix, rows: &[Row]) -> Result<Vec<f64>> {
    let damaged = || Error::BadModel("its trees are damaged".into());
    let (mut nodes, mut sums): (&[Node], _) = (forest.values.as_chunks().0, vec![0.0; rows.len()]);
    while !nodes.is_empty() {
        for (sum, row) in sums.iter_mut().zip(rows) {
            *sum += f64::from(leaf(nodes, row).ok_or_else(damaged)?);
        }
        // A tree ends at its rightmost leaf.
        while let right @ 1.. = nodes.first().ok_or_else(damaged)?[3] as usize {
            nodes = nodes.get(right..).ok_or_else(damaged)?;
        }
        nodes = &nodes[1..];
    }
    Ok(sums)
}

/// The value of the tree that `nodes` start with.
fn leaf(mut nodes: &[Node], row: &Row) -> Option<f32> {
    loop {
        let &[high, low, number, right] = nodes.first()?;
        nodes = match right as usize {
            0 => return Some(number),
            _ if value(row, (high as u32) << 16 | low as u32) <= number => &nodes[1..],
            right => nodes.get(right..)?,
        };
    }
}

impl<'a> Grower<'a> {
    fn new(rows: &'a [Row], seed: u64) -> Self {
        let mut seen: FxHashMap<u32, Vec<f32>> = FxHashMap::default();
        rows.iter()
            .flatten()
            .for_each(|&(key, value)| seen.entry(key).or_default().push(value));
        let mut seen = Vec::from_iter(seen.into_iter().filter(|own| own.1.len() >= LEAF as usize));
        seen.sort_unstable_by_key(|own| (std::cmp::Reverse(own.1.len()), own.0));
        let (mut columns, mut first) = (Vec::new(), 0);
        for (key, mut values) in seen.into_iter().take(COLUMNS) {
            values.sort_unstable_by(f32::total_cmp);
            let quantiles = (0..CUTS - 1).map(|k| values[k * values.len() / (CUTS - 1)]);
            let mut cuts = Vec::from_iter(quantiles.chain([0.0]));
            cuts.sort_unstable_by(f32::total_cmp);
            cuts.dedup();
            let bins = cuts.len() + 1;
            columns.push(Column { key, cuts, first });
            first += bins;
        }
        let by_key = FxHashMap::from_iter(columns.iter().map(|own| (own.key, own)));
        let bin = |&(key, value): &(u32, f32)| {
            by_key
                .get(&key)
                .map(|own| (own.first + own.bin(value)) as u16)
        };
        Self {
            bins: rows
                .iter()
                .map(|row| row.iter().filter_map(bin).collect())
                .collect(),
            rows,
            columns,
            residuals: Vec::new(),
            histogram: vec![[0.0; 2]; first],
            nodes: Vec::new(),
            rng: stats::generator(seed, "trees"),
        }
    }

    fn grow(&mut self, members: Vec<u32>, depth: usize) {
        let total = [
            members
                .iter()
                .map(|&own| self.residuals[own as usize])
                .sum(),
            members.len() as f32,
        ];
        let can_split = depth > 0 && total[1] >= 2.0 * LEAF;
        let Some((key, cut)) = can_split.then(|| self.best_cut(&members, total)).flatten() else {
            return self
                .nodes
                .push([0.0, 0.0, RATE * total[0] / (total[1] + RIDGE), 0.0]);
        };
        let own = self.nodes.len();
        self.nodes
            .push([(key >> 16) as f32, (key & 0xffff) as f32, cut, 0.0]);
        let (left, right) = members
            .iter()
            .partition(|&&own| value(&self.rows[own as usize], key) <= cut);
        self.grow(left, depth - 1);
        self.nodes[own][3] = (self.nodes.len() - own) as f32;
        self.grow(right, depth - 1);
    }

    fn best_cut(&mut self, members: &[u32], total: [f32; 2]) -> Option<(u32, f32)> {
        self.histogram.fill([0.0; 2]);
        for &member in members {
            let residual = self.residuals[member as usize];
            for &bin in &self.bins[member as usize] {
                let [sum, count] = &mut self.histogram[usize::from(bin)];
                (*sum, *count) = (*sum + residual, *count + 1.0);
            }
        }
        let score = |[sum, count]: [f32; 2]| sum * sum / (count + RIDGE);
        let plus = |a: [f32; 2], b: &[f32; 2]| [a[0] + b[0], a[1] + b[1]];
        let rest = |part: [f32; 2]| [total[0] - part[0], total[1] - part[1]];
        let mut best = (score(total), None);
        let first = self.rng.random_range(0..self.columns.len().max(1) as u32) as usize;
        let tried = (self.columns[first..].iter().chain(&self.columns[..first]))
            .take((COLUMN_SHARE * self.columns.len() as f32).ceil() as usize);
        for column in tried {
            let bins = &self.histogram[column.first..][..=column.cuts.len()];
            let listed = bins.iter().fold([0.0; 2], plus);
            if listed[1] < LEAF {
                continue;
            }
            let mut left = [0.0; 2];
            for (bin, &cut) in bins.iter().zip(&column.cuts) {
                // Rows do not list their zeros.
                left = plus(
                    plus(left, bin),
                    &if cut == 0.0 { rest(listed) } else { [0.0; 2] },
                );
                let gain = score(left) + score(rest(left));
                if gain > best.0 && left[1] >= LEAF && rest(left)[1] >= LEAF {
                    best = (gain, Some((column.key, cut)));
                }
            }
        }
        best.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trees_learn_an_interaction_of_sparse_and_negative_columns() {
        let mut rng = stats::generator(0, "test");
        let mut draw = |count| {
            let one = |_| {
                let (slope, noise, has) = (
                    rng.random_range(-1.0..1.0),
                    rng.random::<f32>(),
                    rng.random_bool(0.3),
                );
                let row = Vec::from_iter(
                    [(1, slope), (2, noise)]
                        .into_iter()
                        .chain(has.then_some((u32::MAX - 7, 1.0))),
                );
                (row, if has { -slope } else { slope })
            };
            (0..count).map(one).unzip::<Row, f32, Vec<_>, Vec<_>>()
        };
        let ((rows, labels), (new, truth)) = (draw(600), draw(200));
        let mut forest = fit(&rows, &labels, 1, &mut |_| {});
        let errors = predict(&forest, &new)
            .unwrap()
            .into_iter()
            .zip(truth)
            .map(|(own, label)| (own - f64::from(label)).abs());
        assert!(stats::mean(errors).unwrap() < 0.06);
        forest.values[3] = 1e9;
        assert!(predict(&forest, &new).is_err());
    }
}
