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

    /// A column for each of `others`.
    pub fn kernel(&self, others: &[&Features], mix: f64) -> Mat<f64> {
        let mut kernel = Mat::zeros(self.sizes.len(), others.len());
        self.compare(others, self.sizes.len(), |column, similarities| {
            for (entry, own) in kernel.col_as_slice_mut(column).iter_mut().zip(similarities) {
                *entry = own.mixed(mix);
            }
        });
        kernel
    }

    /// Hands on the similarities of each of `others` to the first `rows` molecules.
    fn compare(
        &self,
        others: &[&Features],
        rows: usize,
        mut take: impl FnMut(usize, &[Similarity]),
    ) {
        let descriptors = descriptors(others, self.scaler);
        let products = self.descriptors.subcols(0, rows).transpose() * &descriptors;
        let (mut shared, mut similarities) = (vec![0u32; rows], Vec::new());
        for (column, other) in others.iter().enumerate() {
            shared.fill(0);
            for (environment, count) in &other.environments {
                for &(holder, own) in self.holders.get(environment).map_or(&[][..], |own| own) {
                    let Some(shared) = shared.get_mut(holder as usize) else {
                        break;
                    };
                    *shared += own.min(*count);
                }
            }
            let (size, squared_length) = (size(other), descriptors.col(column).squared_norm_l2());
            let similarity = |(row, product): (usize, &f64)| {
                let distance = self.squared_lengths[row] + squared_length - 2.0 * product;
                Similarity {
                    tanimoto: f64::from(shared[row])
                        / f64::from((self.sizes[row] + size - shared[row]).max(1)),
                    radial: (distance * (-0.5 / DESCRIPTORS as f64)).exp(),
                }
            };
            similarities.clear();
            similarities.extend(
                products
                    .col_as_slice(column)
                    .iter()
                    .enumerate()
                    .map(similarity),
            );
            take(column, &similarities);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Similarity {
    /// Σmin/Σmax on Morgan counts.
    tanimoto: f64,
    /// exp(−½ mean squared difference) on standardised descriptors.
    radial: f64,
}

impl Similarity {
    pub fn mixed(self, mix: f64) -> f64 {
        mix * self.tanimoto + (1.0 - mix) * self.radial
    }
}

/// Something for each pair of molecules: half of a symmetric matrix, column by column.
pub(super) struct Triangle<T>(Vec<T>);

impl<T: Copy> Triangle<T> {
    pub fn new(molecules: &[&Features], scaler: &Scaler, entry: impl Fn(Similarity) -> T) -> Self {
        const STRIP: usize = 64;
        let (basis, n) = (Basis::new(molecules, scaler), molecules.len());
        let mut entries = Vec::with_capacity(n * (n + 1) / 2);
        for (start, strip) in (0..).step_by(STRIP).zip(molecules.chunks(STRIP)) {
            basis.compare(strip, start + strip.len(), |column, similarities| {
                entries.extend(
                    similarities[..=start + column]
                        .iter()
                        .map(|&own| entry(own)),
                );
            });
        }
        Self(entries)
    }

    /// Down to the diagonal.
    pub fn column(&self, j: usize) -> &[T] {
        &self.0[j * (j + 1) / 2..][..=j]
    }

    pub fn at(&self, i: usize, j: usize) -> T {
        self.column(i.max(j))[i.min(j)]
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
