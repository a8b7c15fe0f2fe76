//! One run's error figures, on a test set in which each molecule counts some number of times.

use super::{TestSet, Undefined};
use crate::GROUPS;

pub(super) type Figure = Result<f64, Undefined>;
/// The figures at the positions named below.
pub(super) type Figures = [Figure; GROUP_MAE + GROUPS];

pub(super) const MAE: usize = 0;
pub(super) const RMSE: usize = 1;
pub(super) const R2: usize = 2;
pub(super) const NMAE: usize = 3;
pub(super) const PEARSON: usize = 4;
pub(super) const SPEARMAN: usize = 5;
pub(super) const CLIFF_GAP: usize = 6;
pub(super) const ERROR_WITH_DIFFICULTY: usize = 7;
pub(super) const ERROR_WITH_SIMILARITY: usize = 8;
/// Each of these two has the MAE of the differences, and then the share with the right sign.
pub(super) const TEST_PAIRS: usize = 9;
pub(super) const CLIFF_PAIRS: usize = 11;
pub(super) const DEVIATION: usize = 13;
pub(super) const GROUP_MAE: usize = 14;

/// A run, sorted once for all resamples.
pub(super) struct Scorer<'a> {
    test: &'a TestSet,
    predicted: &'a [f64],
    errors: Vec<f64>,
    /// The rankings that are correlated: of predictions and labels, of errors and difficulty, and
    /// of errors and similarity.
    rankings: [[Ranking; 2]; 3],
}

impl<'a> Scorer<'a> {
    pub fn new(test: &'a TestSet, predicted: &'a [f64]) -> Self {
        let molecules = &test.molecules;
        let errors: Vec<f64> = (molecules.iter().zip(predicted))
            .map(|(own, p)| (p - own.measured).abs())
            .collect();
        let ranked = |values: &[f64], with: &dyn Fn(usize) -> Option<f64>| {
            let known = (0..values.len()).filter_map(|i| Some((i, [values[i], with(i)?])));
            [0, 1].map(|side| Ranking::new(known.clone().map(|(i, both)| (both[side], i))))
        };
        let rankings = [
            ranked(predicted, &|i| Some(molecules[i].measured)),
            ranked(&errors, &|i| molecules[i].difficulty),
            ranked(&errors, &|i| molecules[i].nearest.map(|n| n.similarity())),
        ];
        Self {
            test,
            predicted,
            errors,
            rankings,
        }
    }

    pub fn figures(&self, counts: &[f64]) -> Figures {
        let (mut all, mut squares) = (Mean::default(), Mean::default());
        let (mut groups, mut sides) = ([Mean::default(); GROUPS], [Mean::default(); 2]);
        let (mut moments, mut cliffs) = (Moments::default(), Pairs::default());
        // Measuring from one label keeps sums of squares exact for a constant, and small otherwise.
        let mut origin = None;
        for (i, own) in self.test.molecules.iter().enumerate() {
            let (count, error, predicted) = (counts[i], self.errors[i], self.predicted[i]);
            all.add(count, error);
            squares.add(count, error * error);
            groups[usize::from(own.group)].add(count, error);
            sides[usize::from(own.partners.is_empty())].add(count, error);
            let [x, y] = *origin.get_or_insert([own.measured, predicted]);
            moments.add(count, [own.measured - x, predicted - y]);
            for partner in &own.partners {
                cliffs.add(count, own.measured - partner, predicted - partner);
            }
        }
        let mut similar = Pairs::default();
        for &pair in &self.test.similar {
            let [a, b] = pair.map(|end| end as usize);
            let measured = self.test.molecules[a].measured - self.test.molecules[b].measured;
            similar.add(
                counts[a] * counts[b],
                measured,
                self.predicted[a] - self.predicted[b],
            );
        }

        let (mae, mse) = (
            all.or(Undefined::EmptyGroup),
            squares.or(Undefined::EmptyGroup),
        );
        let variance = moments.variance(0);
        let [with, without] = sides.map(|side| side.or(Undefined::OneSided));
        let mut figures: Figures = [Err(Undefined::EmptyGroup); _];
        figures[MAE] = mae;
        figures[RMSE] = mse.map(f64::sqrt);
        figures[R2] = mse.and_then(|mse| Ok(1.0 - mse / variance?));
        figures[NMAE] = mae.and_then(|mae| Ok(mae / (variance?.sqrt() + 1e-8)));
        figures[DEVIATION] = variance.map(f64::sqrt);
        figures[PEARSON] = moments.correlation();
        figures[CLIFF_GAP] = with.and_then(|with| Ok(with - without?));
        let correlations = [SPEARMAN, ERROR_WITH_DIFFICULTY, ERROR_WITH_SIMILARITY];
        for (position, rankings) in correlations.into_iter().zip(&self.rankings) {
            figures[position] = spearman(rankings, counts);
        }
        for (position, pairs) in [(TEST_PAIRS, similar), (CLIFF_PAIRS, cliffs)] {
            figures[position] = pairs.error.or(Undefined::NoPairs);
            figures[position + 1] = pairs.right_sign.or(Undefined::NoPairs);
        }
        figures[GROUP_MAE..].copy_from_slice(&groups.map(|group| group.or(Undefined::EmptyGroup)));
        figures
    }
}

#[derive(Clone, Copy, Default)]
struct Mean {
    count: f64,
    sum: f64,
}

impl Mean {
    fn add(&mut self, count: f64, value: f64) {
        self.count += count;
        self.sum += count * value;
    }

    fn or(self, reason: Undefined) -> Figure {
        (self.count > 0.0)
            .then(|| self.sum / self.count)
            .ok_or(reason)
    }
}

#[derive(Default)]
struct Pairs {
    error: Mean,
    right_sign: Mean,
}

impl Pairs {
    fn add(&mut self, count: f64, measured: f64, predicted: f64) {
        self.error.add(count, (predicted - measured).abs());
        if measured != 0.0 {
            self.right_sign
                .add(count, f64::from(predicted * measured.signum() > 0.0));
        }
    }
}

#[derive(Default)]
struct Moments {
    count: f64,
    sums: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Moments {
    fn add(&mut self, count: f64, values: [f64; 2]) {
        self.count += count;
        self.products += count * values[0] * values[1];
        for (side, value) in values.into_iter().enumerate() {
            self.sums[side] += count * value;
            self.squares[side] += count * value * value;
        }
    }

    fn variance(&self, side: usize) -> Figure {
        let mean_square = self.squares[side] / self.count;
        let variance = mean_square - (self.sums[side] / self.count).powi(2);
        (variance > 1e-12 * mean_square)
            .then_some(variance)
            .ok_or(Undefined::Constant)
    }

    fn correlation(&self) -> Figure {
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

fn spearman([first, second]: &[Ranking; 2], counts: &[f64]) -> Figure {
    let (mut ranks, mut moments) = (vec![0.0; counts.len()], Moments::default());
    first.ranks(counts, |i, rank| ranks[i] = rank);
    second.ranks(counts, |i, rank| moments.add(counts[i], [ranks[i], rank]));
    moments.correlation()
}
