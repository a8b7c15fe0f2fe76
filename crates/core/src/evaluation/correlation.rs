//! Pearson's and Spearman's correlation, where each molecule counts some number of times.

use super::Undefined;
use super::figures::Figure;

#[derive(Default)]
pub(super) struct Moments {
    count: f64,
    sums: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Moments {
    pub fn add(&mut self, count: f64, values: [f64; 2]) {
        self.count += count;
        self.products += count * values[0] * values[1];
        for (side, value) in values.into_iter().enumerate() {
            self.sums[side] += count * value;
            self.squares[side] += count * value * value;
        }
    }

    pub fn variance(&self, side: usize) -> Figure {
        let mean_square = self.squares[side] / self.count;
        let variance = mean_square - (self.sums[side] / self.count).powi(2);
        (variance > 1e-12 * mean_square)
            .then_some(variance)
            .ok_or(Undefined::Constant)
    }

    pub fn correlation(&self) -> Figure {
        let spread = self.variance(0)?.sqrt() * self.variance(1)?.sqrt();
        let means = self.sums[0] / self.count * self.sums[1] / self.count;
        Ok((self.products / self.count - means) / spread)
    }
}

/// Molecules by ascending value.
struct Ranking(Vec<(f64, usize)>);

impl Ranking {
    fn new(values: impl Iterator<Item = (f64, usize)>) -> Self {
        let mut order: Vec<_> = values.collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(order)
    }

    /// Calls `visit` with each molecule and its rank. Ties share their mean rank.
    fn ranks(&self, counts: &[f64], mut visit: impl FnMut(usize, f64)) {
        let mut below = 0.0;
        for ties in self.0.chunk_by(|a, b| a.0 == b.0) {
            let count: f64 = ties.iter().map(|tie| counts[tie.1]).sum();
            ties.iter()
                .for_each(|tie| visit(tie.1, below + count / 2.0));
            below += count;
        }
    }
}

/// The molecules that have two values, ranked by each.
pub(super) struct Rankings([Ranking; 2]);

impl Rankings {
    pub fn new(values: &[f64], other: impl Fn(usize) -> Option<f64>) -> Self {
        let known = (0..values.len()).filter_map(|i| Some((i, [values[i], other(i)?])));
        Self([0, 1].map(|side| Ranking::new(known.clone().map(|(i, both)| (both[side], i)))))
    }

    pub fn spearman(&self, counts: &[f64]) -> Figure {
        let [first, second] = &self.0;
        let (mut ranks, mut moments) = (vec![0.0; counts.len()], Moments::default());
        first.ranks(counts, |i, rank| ranks[i] = rank);
        second.ranks(counts, |i, rank| moments.add(counts[i], [ranks[i], rank]));
        moments.correlation()
    }
}
