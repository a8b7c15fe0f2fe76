//! A Gaussian process on Morgan counts and descriptors, tuned by its leave-one-out error.

mod exact;
mod kernel;

use std::collections::btree_map::{BTreeMap, Entry};

use cliffscope_core::text::count;
use cliffscope_core::{Error, Features, Result, stats};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::traits::RealField;
use faer::{Accum, Col, Mat, Par};
use rand::seq::SliceRandom;

use crate::{Cost, Fit, Plan, Scaler, Task, Weights};
use kernel::{Basis, Similarity, Triangle};

/// The shares of the fingerprint kernel, and the noise variances, that are tried.
const MIXES: [f64; 6] = [0.03, 0.1, 0.25, 0.5, 0.75, 0.9];
const NOISES: [f64; 7] = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0];
/// No weight takes a molecule's noise below this, where rounding the kernel would matter.
const LEAST_NOISE: f64 = 1e-4;
/// The most molecules that are tuned on, and that are solved for exactly.
const TUNED_ON: usize = 1200;
const EXACT: usize = 10_000;
/// Past that, so many molecules span the function: the subset-of-regressors approximation.
const REGRESSORS: usize = 4000;
/// Stereoisomers have equal features, and would make the regressors' kernel singular.
const JITTER: f64 = 1e-3;
/// Columns of a kernel matrix that are held at a time, where the whole is not needed.
const BLOCK: usize = 512;

/// Training molecules with their standardised labels and their CliffLoss weights.
#[derive(Clone, Copy)]
struct Sample<'a> {
    molecules: &'a [&'a Features],
    labels: &'a [f64],
    weights: &'a [f64],
    scaler: &'a Scaler,
}

/// The cost of a fit to so many molecules.
pub(crate) fn cost(molecules: usize) -> Cost {
    let (n, regressors) = (molecules as f64, REGRESSORS as f64);
    let pivots = exact::Effort::usual(molecules).pivots as f64;
    let (seconds, bytes) = match molecules <= EXACT {
        true => (4e-8 * n * n, n * (2.0 * n + 4.0 * pivots)),
        false => (3.6e-11 * n * regressors.powi(2), 14.0 * regressors.powi(2)),
    };
    Cost {
        seconds: seconds + 0.3 * (n / TUNED_ON as f64).min(1.0).powi(3),
        bytes,
    }
}

pub(crate) fn fit(
    task: &Task,
    plan: &Plan,
    scaler: &Scaler,
    report: &mut dyn FnMut(f64),
) -> Result<Fit> {
    // Shuffled once and for all, so that any first part is a fair sample.
    let mut order: Vec<usize> = (0..task.train.len()).collect();
    order.shuffle(&mut stats::generator(0, "gp"));
    let examples = || order.iter().map(|&position| &task.train[position]);
    let lambda = plan.setup.loss.first_lambda(plan.arm);
    let sample = Sample {
        molecules: &Vec::from_iter(examples().map(|own| &own.features)),
        labels: &Vec::from_iter(examples().map(|own| scaler.standard(own.value))),
        weights: &Vec::from_iter(examples().map(|own| 1.0 + lambda * own.severity)),
        scaler,
    };
    let (mix, noise) = sample
        .first(TUNED_ON)
        .tune(&mut |share| report(0.3 * share))?;
    let mut notes = Vec::new();
    let solution = if order.len() <= EXACT {
        sample.solve(mix, noise)?
    } else {
        notes.push(format!(
            "With more than {} training molecules, gp is approximate: a subset of {} regressors.",
            count(EXACT),
            count(REGRESSORS)
        ));
        sample.solve_with_regressors(REGRESSORS, mix, noise, &mut |share| {
            report(0.3 + 0.7 * share)
        })?
    };
    let mut coefficients = vec![0.0; order.len()];
    for (&position, &coefficient) in order.iter().zip(solution.iter()) {
        coefficients[position] = coefficient as f32;
    }
    let mut weights = Weights::default();
    weights.insert("coefficients", [order.len(), 1], coefficients);
    weights.insert("mix_and_noise", [1, 2], vec![mix as f32, noise as f32]);
    Ok(Fit {
        weights,
        notes,
        ..Fit::default()
    })
}

/// Standardised predictions. `known` are the training molecules.
pub(crate) fn predict(
    weights: &Weights,
    scaler: &Scaler,
    known: &[&Features],
    new: &[&Features],
) -> Result<Vec<f64>> {
    let mix = weights.get("mix_and_noise", [1, 2])?[0].into();
    let all = known
        .iter()
        .zip(weights.get("coefficients", [known.len(), 1])?);
    let (known, coefficients): (Vec<&Features>, Vec<f64>) = all
        .filter(|own| *own.1 != 0.0)
        .map(|(own, &c)| (own, f64::from(c)))
        .unzip();
    let basis = Basis::new(&known, scaler);
    let block = |new| {
        let values = basis.kernel(new, mix).transpose() * column(&coefficients);
        Vec::from_iter(values.iter().copied())
    };
    Ok(new.chunks(BLOCK).flat_map(block).collect())
}

impl Sample<'_> {
    fn first(self, most: usize) -> Self {
        let n = most.min(self.labels.len());
        Self {
            molecules: &self.molecules[..n],
            labels: &self.labels[..n],
            weights: &self.weights[..n],
            ..self
        }
    }

    /// Walks downhill on the grid of mixes and noises, from its middle.
    fn tune(self, report: &mut dyn FnMut(f64)) -> Result<(f64, f64)> {
        let pairs = Triangle::new(self.molecules, self.scaler, |own| own);
        let (mut errors, mut best) = (BTreeMap::new(), [MIXES.len() / 2, NOISES.len() / 2]);
        loop {
            let [m, n] = best;
            for point in [
                best,
                [m, n.wrapping_sub(1)],
                [m, n + 1],
                [m.wrapping_sub(1), n],
                [m + 1, n],
            ] {
                let (Some(&mix), Some(&noise)) = (MIXES.get(point[0]), NOISES.get(point[1])) else {
                    continue;
                };
                let tried = errors.len() as i32;
                if let Entry::Vacant(entry) = errors.entry(point) {
                    entry.insert(self.leave_one_out(&pairs, mix, noise)?);
                    report(1.0 - 0.85f64.powi(tried + 1));
                }
                if errors[&point] < errors[&best] {
                    best = point;
                    break;
                }
            }
            if best == [m, n] {
                return Ok((MIXES[m], NOISES[n]));
            }
        }
    }

    /// The weighted sum of the squared errors of predicting each molecule from all the others.
    /// Single precision is enough to rank the trials, and twice as fast.
    fn leave_one_out(self, pairs: &Triangle<Similarity>, mix: f64, noise: f64) -> Result<f64> {
        let (n, noises) = (self.labels.len(), self.noises(noise));
        // Transposed, so that each column is written in one run.
        let mut kernel = Mat::<f32>::zeros(n, n);
        for (j, noise) in noises.into_iter().enumerate() {
            let entries = kernel.col_as_slice_mut(j);
            for (entry, pair) in entries.iter_mut().zip(pairs.column(j)) {
                *entry = pair.mixed(mix) as f32;
            }
            entries[j] += noise as f32;
        }
        let (lower, mut inverse) = (cholesky(kernel.transpose().to_owned())?, Mat::zeros(n, n));
        invert_lower_triangular(inverse.as_mut(), lower.as_ref(), Par::Seq);
        let solution = solve(&lower, Col::from_fn(n, |i| self.labels[i] as f32));
        let error = |i: usize| f64::from(solution[i] / inverse.col(i).squared_norm_l2());
        Ok((self.weights.iter().enumerate())
            .map(|(i, weight)| weight * error(i).powi(2))
            .sum())
    }

    /// A molecule's weight divides its noise.
    fn noises(self, noise: f64) -> Vec<f64> {
        Vec::from_iter(
            self.weights
                .iter()
                .map(|own| (noise / own).max(LEAST_NOISE)),
        )
    }

    fn solve(self, mix: f64, noise: f64) -> Result<Col<f64>> {
        let kernel = Triangle::new(self.molecules, self.scaler, |own| own.mixed(mix) as f32);
        let effort = exact::Effort::usual(self.labels.len());
        exact::solve(&kernel, &self.noises(noise), self.labels, effort)
    }

    /// The coefficients of the first `regressors` molecules that best explain all the labels.
    fn solve_with_regressors(
        self,
        regressors: usize,
        mix: f64,
        noise: f64,
        report: &mut dyn FnMut(f64),
    ) -> Result<Col<f64>> {
        let noises = self.noises(noise);
        let regressors = self.first(regressors).molecules;
        let basis = Basis::new(regressors, self.scaler);
        let (mut normal, mut right) = (basis.kernel(regressors, mix), Col::zeros(regressors.len()));
        (0..regressors.len()).for_each(|i| normal[(i, i)] += JITTER);
        for (start, molecules) in (0..).step_by(BLOCK).zip(self.molecules.chunks(BLOCK)) {
            let block = basis.kernel(molecules, mix);
            let precise = |i, j| block[(i, j)] / noises[start + j];
            let weighted = Mat::from_fn(block.nrows(), block.ncols(), precise);
            let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
            matmul(
                &mut normal,
                lower,
                Accum::Add,
                &weighted,
                whole,
                block.transpose(),
                whole,
                1.0,
                Par::Seq,
            );
            right += weighted * column(&self.labels[start..][..molecules.len()]);
            report(start as f64 / self.labels.len() as f64);
        }
        Ok(solve(&cholesky(normal)?, right))
    }
}

fn column(values: &[f64]) -> Col<f64> {
    Col::from_fn(values.len(), |i| values[i])
}

/// In place: a second copy of the matrix would not fit a small device. Only the lower half counts.
fn cholesky<T: RealField>(mut matrix: Mat<T>) -> Result<Mat<T>> {
    let scratch = cholesky_in_place_scratch::<T>(matrix.nrows(), Par::Seq, Default::default());
    let mut scratch = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut scratch);
    cholesky_in_place(
        matrix.as_mut(),
        Default::default(),
        Par::Seq,
        stack,
        Default::default(),
    )
    .map_err(Error::internal)?;
    Ok(matrix)
}

fn solve<T: RealField>(lower: &Mat<T>, mut right: Col<T>) -> Col<T> {
    lower.solve_lower_triangular_in_place(&mut right);
    lower
        .transpose()
        .solve_upper_triangular_in_place(&mut right);
    right
}

#[cfg(test)]
mod tests;
