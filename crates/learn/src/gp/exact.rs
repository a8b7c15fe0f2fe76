//! Solving a kernel's equations by conjugate gradients, in time that grows with their number squared.

use cliffscope_core::{Error, Result};
use faer::{Col, ColRef, Mat};

use super::kernel::Triangle;
use super::{cholesky, column};

/// Up to so many molecules, it is quickest to eliminate them all.
const FEW: usize = 4000;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many molecules the preconditioner eliminates.
    pub pivots: usize,
    /// The residual at which to stop, as a share of the labels' length.
    pub tolerance: f64,
}

impl Effort {
    pub fn usual(molecules: usize) -> Self {
        let (pivots, tolerance) = match molecules {
            // A few steps then pass the stored precision, so every processor stores the same.
            ..=FEW => (molecules, 1e-12),
            _ => (molecules / 4, 1e-5),
        };
        Self { pivots, tolerance }
    }
}

/// The coefficients x for which (`kernel` + diagonal of `noises`) x = `labels`.
pub(super) fn solve(
    kernel: &Triangle<f32>,
    noises: &[f64],
    labels: &[f64],
    Effort { pivots, tolerance }: Effort,
) -> Result<Col<f64>> {
    let (n, preconditioner) = (labels.len(), Preconditioner::new(kernel, noises, pivots)?);
    let (mut solution, mut residual) = (Col::zeros(n), column(labels));
    let (mut direction, mut before) = (Col::<f64>::zeros(n), f64::INFINITY);
    let goal = tolerance * residual.norm_l2();
    for _ in 0..n + 100 {
        if residual.norm_l2() <= goal {
            return Ok(solution);
        }
        let guess = preconditioner.solve(&residual);
        let agreement = residual.transpose() * &guess;
        direction = guess + direction * (agreement / before);
        let image = product(kernel, noises, &direction);
        let step = agreement / (direction.transpose() * &image);
        solution += &direction * step;
        residual -= image * step;
        before = agreement;
    }
    Err(Error::internal("the equations of gp did not converge"))
}

/// In one pass over the triangle, since reading it is what takes the time.
/// A browser optimises a function only for its next call, and `solve` has none.
#[inline(never)]
fn product(kernel: &Triangle<f32>, noises: &[f64], vector: &Col<f64>) -> Col<f64> {
    const LANES: usize = 8;
    let vector = Vec::from_iter(vector.iter().copied());
    let mut image = vec![0.0; vector.len()];
    for (j, &own) in vector.iter().enumerate() {
        let (blocks, rest) = kernel.column(j)[..j].as_chunks::<LANES>();
        let mut sums = [0.0; LANES];
        let others =
            (image.as_chunks_mut::<LANES>().0.iter_mut()).zip(vector.as_chunks::<LANES>().0);
        for (entries, (image, vector)) in blocks.iter().zip(others) {
            let entries = entries.map(f64::from);
            sums = std::array::from_fn(|lane| sums[lane] + entries[lane] * vector[lane]);
            *image = std::array::from_fn(|lane| image[lane] + entries[lane] * own);
        }
        for (i, &entry) in (j - rest.len()..).zip(rest) {
            sums[0] += f64::from(entry) * vector[i];
            image[i] += f64::from(entry) * own;
        }
        image[j] = sums.iter().sum::<f64>() + (f64::from(kernel.column(j)[j]) + noises[j]) * own;
    }
    column(&image)
}

/// Cholesky's elimination of the first molecules, which takes away the largest eigenvalues,
/// and the diagonal of what that leaves. It only guides the search, so single precision will do.
struct Preconditioner {
    lower: Mat<f32>,
    /// A column for each other molecule.
    border: Mat<f32>,
    variances: Col<f32>,
}

impl Preconditioner {
    fn new(kernel: &Triangle<f32>, noises: &[f64], pivots: usize) -> Result<Self> {
        let noise = |i: usize| noises[i] as f32;
        let entry = |i, j| kernel.at(i, j) + if i == j { noise(i) } else { 0.0 };
        let lower = cholesky(Mat::from_fn(pivots, pivots, entry))?;
        let mut border = Mat::from_fn(pivots, noises.len() - pivots, |i, j| entry(i, pivots + j));
        lower.solve_lower_triangular_in_place(&mut border);
        let left = |(j, column): (usize, ColRef<f32>)| {
            (entry(j, j) - column.squared_norm_l2()).max(noise(j))
        };
        Ok(Self {
            variances: (pivots..).zip(border.col_iter()).map(left).collect(),
            lower,
            border,
        })
    }

    fn solve(&self, right: &Col<f64>) -> Col<f64> {
        let mut solution = Col::from_iter(right.iter().map(|&own| own as f32));
        let (mut first, mut rest) = solution.as_mut().split_at_row_mut(self.lower.nrows());
        self.lower.solve_lower_triangular_in_place(&mut first);
        rest -= self.border.transpose() * &first;
        (0..rest.nrows()).for_each(|j| rest[j] /= self.variances[j]);
        first -= &self.border * &rest;
        (self.lower.transpose()).solve_upper_triangular_in_place(&mut first);
        solution.iter().map(|&own| own.into()).collect()
    }
}
