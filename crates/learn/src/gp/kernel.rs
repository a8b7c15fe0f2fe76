//! The two similarities that the Gaussian process mixes.

use cliffscope_chem::DESCRIPTORS;
use cliffscope_core::Features;
use faer::Mat;
use rustc_hash::FxHashMap;

use crate::Scaler;

/// The molecules that a kernel matrix has a row for, indexed to be compared with others.
pub(super) struct Basis<'a> {
    scaler: &'a Scaler,
    /// For each environment, the molecules that have it and how often.
    holders: FxHashMap<u32, Vec<(u32, u32)>>,
    sizes: Vec<u32>,
    descriptors: Mat<f64>,
    squared_lengths: Vec<f64>,
}

impl<'a> Basis<'a> {
    pub fn new(molecules: &[&Features], scaler: &'a Scaler) -> Self {
        let mut holders: FxHashMap<u32, Vec<_>> = FxHashMap::default();
        for (molecule, position) in molecules.iter().zip(0..) {
            for &(environment, count) in &molecule.environments {
                holders
                    .entry(environment)
                    .or_default()
                    .push((position, count));
            }
        }
        let descriptors = descriptors(molecules, scaler);
        Self {
            scaler,
            holders,
            sizes: molecules.iter().map(|molecule| size(molecule)).collect(),
            squared_lengths: descriptors
                .col_iter()
                .map(|own| own.squared_norm_l2())
                .collect(),
            descriptors,
        }
    }

    /// A column for each of `others`: `mix` of Σmin/Σmax on Morgan counts, and the rest of
    /// exp(−½ mean squared difference) on standardised descriptors.
    pub fn kernel(&self, others: &[&Features], mix: f64) -> Mat<f64> {
        let descriptors = descriptors(others, self.scaler);
        let mut kernel = self.descriptors.transpose() * &descriptors;
        let mut shared = vec![0u32; self.sizes.len()];
        for (column, other) in others.iter().enumerate() {
            shared.fill(0);
            for (environment, count) in &other.environments {
                for &(holder, own) in self.holders.get(environment).into_iter().flatten() {
                    shared[holder as usize] += own.min(*count);
                }
            }
            let (size, squared_length) = (size(other), descriptors.col(column).squared_norm_l2());
            for (row, entry) in kernel.col_as_slice_mut(column).iter_mut().enumerate() {
                let tanimoto = f64::from(shared[row])
                    / f64::from((self.sizes[row] + size - shared[row]).max(1));
                let distance = self.squared_lengths[row] + squared_length - 2.0 * *entry;
                *entry =
                    mix * tanimoto + (1.0 - mix) * (-0.5 * distance / DESCRIPTORS as f64).exp();
            }
        }
        kernel
    }
}

fn size(molecule: &Features) -> u32 {
    molecule.environments.iter().map(|own| own.1).sum()
}

/// A column for each molecule.
fn descriptors(molecules: &[&Features], scaler: &Scaler) -> Mat<f64> {
    let mut matrix = Mat::zeros(DESCRIPTORS, molecules.len());
    for (column, molecule) in molecules.iter().enumerate() {
        for (entry, value) in matrix
            .col_as_slice_mut(column)
            .iter_mut()
            .zip(scaler.descriptors(molecule))
        {
            *entry = value.into();
        }
    }
    matrix
}
