//! The difference between two models' errors, molecule by molecule and seed by seed.
//!
//! A bootstrap over three seeds understates training noise, and calls up to one pair of equal
//! models in four different. These intervals therefore rest on Student's t.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Estimate, Predictions, TestSet, Undefined};
use crate::{GROUPS, stats};

/// The chance that any of the intervals shown together misses.
const MISS: f64 = 0.05;

/// A model against a baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// How many pairs of runs it rests on. With one, training noise is not included.
    pub seeds: usize,
    /// Over all test molecules.
    pub mae: Result<Difference, Undefined>,
    /// In Q0 to Q4.
    pub group_mae: [Result<Difference, Undefined>; GROUPS],
}

/// A change in MAE.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The baseline's MAE.
    pub baseline: f64,
    /// The model's MAE less the baseline's: below zero is a gain.
    pub change: Estimate,
}

impl Comparison {
    /// Compares `runs` with `baseline`, as one of `together` comparisons whose intervals are all to
    /// hold with a chance of 95%.
    pub fn new(
        test: &TestSet,
        baseline: &[Predictions],
        runs: &[Predictions],
        together: usize,
    ) -> Self {
        let paired = pair_up(baseline, runs);
        let difference = |group: Option<usize>| {
            let is_member = |&i: &usize| {
                group.is_none_or(|g| g == usize::from(test.molecules[i].group))
                    && !baseline
                        .iter()
                        .chain(runs)
                        .any(|run| run.values[i].is_nan())
            };
            let members = (0..test.molecules.len()).filter(is_member);
            let error =
                |run: &Predictions, i: usize| (run.values[i] - test.molecules[i].measured).abs();
            let changes: Vec<Vec<f64>> = (paired.iter())
                .map(|[old, new]| {
                    members
                        .clone()
                        .map(|i| error(new, i) - error(old, i))
                        .collect()
                })
                .collect();
            let old = (paired.iter()).flat_map(|[old, _]| members.clone().map(|i| error(old, i)));
            Some(Difference {
                baseline: stats::mean(old)?,
                change: mean_change(&changes, MISS / together.max(1) as f64)?,
            })
        };
        Self {
            seeds: paired.len(),
            mae: difference(None).ok_or(Undefined::EmptyGroup),
            group_mae: std::array::from_fn(|g| difference(Some(g)).ok_or(Undefined::EmptyGroup)),
        }
    }
}

/// Runs of one seed go together. A lone run meets every other; without a seed in common, they pair
/// up in order.
fn pair_up<'a>(old: &'a [Predictions], new: &'a [Predictions]) -> Vec<[&'a Predictions; 2]> {
    let all = old.iter().flat_map(|a| new.iter().map(move |b| [a, b]));
    let alike: Vec<_> = all.clone().filter(|[a, b]| a.seed == b.seed).collect();
    match (old.len().min(new.len()), alike.is_empty()) {
        (1, _) => all.collect(),
        (_, false) => alike,
        (_, true) => old.iter().zip(new).map(Into::into).collect(),
    }
}

/// The mean of a table of seeds by molecules, with both drawn at random.
///
/// The squared half-width is that of the t interval over seeds, plus that of the t interval over
/// molecules for the part of their spread that all seeds share.
fn mean_change(changes: &[Vec<f64>], miss: f64) -> Option<Estimate> {
    let (seeds, molecules) = (changes.len(), changes.first()?.len());
    let of_seeds: Vec<f64> = changes
        .iter()
        .filter_map(|row| stats::mean(row.iter().copied()))
        .collect();
    let of_molecules: Vec<f64> = (0..molecules)
        .filter_map(|i| stats::mean(changes.iter().map(|row| row[i])))
        .collect();
    let value = stats::mean(of_seeds.iter().copied())?;

    let squared_error =
        |means: &[f64]| Some(stats::deviation(means)?.powi(2) / (means.len() - 1) as f64);
    let squared_t = |n: usize| {
        let student = StudentsT::new(0.0, 1.0, (n - 1) as f64).ok()?;
        Some(student.inverse_cdf(1.0 - miss / 2.0).powi(2))
    };
    let half_width = || {
        let (mut by_seed, mut shared) = (0.0, squared_error(&of_molecules)?);
        if seeds > 1 {
            let residuals = changes.iter().zip(&of_seeds).flat_map(|(row, of_seed)| {
                let both = row.iter().zip(&of_molecules);
                both.map(move |(change, of_molecule)| {
                    (change - of_seed - of_molecule + value).powi(2)
                })
            });
            shared -= stats::mean(residuals)? / ((seeds - 1) * (molecules - 1)) as f64;
            by_seed = squared_t(seeds)? * squared_error(&of_seeds)?;
        }
        Some((by_seed + squared_t(molecules)? * shared.max(0.0)).sqrt())
    };
    let interval = half_width().map(|half| [value - half, value + half]);
    Some(Estimate { value, interval })
}
