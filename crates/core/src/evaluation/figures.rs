//! One run's error figures, on a test set in which each molecule counts some number of times.

use super::correlation::{Moments, Rankings};
use super::metrics::OVERALL;
use super::{TestSet, Undefined};
use crate::GROUPS;

pub(super) type Figure = Result<f64, Undefined>;
/// The figures at the positions named below.
pub(super) type Figures = [Figure; GROUP_MAE + GROUPS];

/// After the overall figures, which start with the MAE.
pub(super) const CLIFF_GAP: usize = OVERALL.len();
/// Each of these two has the MAE of the differences, and then the share with the right sign.
pub(super) const TEST_PAIRS: usize = CLIFF_GAP + 1;
pub(super) const CLIFF_PAIRS: usize = TEST_PAIRS + 2;
pub(super) const GROUP_MAE: usize = CLIFF_PAIRS + 2;

/// A run on one resample of the test molecules, with the sums that several figures share.
pub(super) struct Resample<'a> {
    pub run: &'a Scorer<'a>,
    /// How often each molecule counts.
    pub counts: &'a [f64],
    /// These two are means.
    pub absolute_error: Figure,
    pub squared_error: Figure,
    /// Of the labels and the predictions.
    pub moments: Moments,
}

/// A run, sorted once for all resamples.
pub(super) struct Scorer<'a> {
    pub test: &'a TestSet,
    pub predicted: &'a [f64],
    /// Absolute.
    pub errors: Vec<f64>,
    pub prediction_and_label: Rankings,
    pub error_and_difficulty: Rankings,
    pub error_and_similarity: Rankings,
}

impl<'a> Scorer<'a> {
    pub fn new(test: &'a TestSet, predicted: &'a [f64]) -> Self {
        let molecules = &test.molecules;
        let errors: Vec<f64> = (molecules.iter().zip(predicted))
            .map(|(own, p)| (p - own.measured).abs())
            .collect();
        let similarity = |i: usize| molecules[i].nearest.map(|n| n.similarity());
        Self {
            prediction_and_label: Rankings::new(predicted, |i| Some(molecules[i].measured)),
            error_and_difficulty: Rankings::new(&errors, |i| molecules[i].difficulty),
            error_and_similarity: Rankings::new(&errors, similarity),
            test,
            predicted,
            errors,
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

        let resample = Resample {
            run: self,
            counts,
            absolute_error: all.or(Undefined::EmptyGroup),
            squared_error: squares.or(Undefined::EmptyGroup),
            moments,
        };
        let [with, without] = sides.map(|side| side.or(Undefined::OneSided));
        let mut figures: Figures = [Err(Undefined::EmptyGroup); _];
        figures[..CLIFF_GAP].copy_from_slice(&OVERALL.map(|figure| figure(&resample)));
        figures[CLIFF_GAP] = with.and_then(|with| Ok(with - without?));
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
