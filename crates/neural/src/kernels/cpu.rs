//! The kernels as plain loops, compiled for the widest vectors that the processor has.

use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::TensorData;
use pulp::Arch;

use super::{Kernels, Optimiser, adam};
use crate::sparse::Sparse;

/// Columns that are summed at a time: half of WebAssembly's vector registers.
const LANES: usize = 32;

impl Kernels for Flex {
    fn sparse_product(dense: FlexTensor, sparse: Arc<Sparse>) -> FlexTensor {
        let (dense, width) = (dense.to_contiguous(), dense.shape()[1]);
        let (dense, product) = (
            dense.storage::<f32>(),
            Vec::with_capacity(sparse.rows() * width),
        );
        let product = Arch::new().dispatch(
            #[inline(always)]
            || {
                // Only a closure that consumes something is inlined, and so gets the wide vectors.
                let mut product = product;
                for ends in sparse.starts.windows(2) {
                    let entries = ends[0] as usize..ends[1] as usize;
                    let row = (&sparse.columns[entries.clone()], &sparse.values[entries]);
                    for first in (0..width / LANES).map(|block| block * LANES) {
                        product.extend_from_slice(&sum::<LANES>(row, &dense[first..], width));
                    }
                    for first in width - width % LANES..width {
                        product.extend_from_slice(&sum::<1>(row, &dense[first..], width));
                    }
                }
                product
            },
        );
        FlexTensor::from_data(TensorData::new(product, [sparse.rows(), width]))
    }
}

/// The first `N` columns of a sparse row times `dense`.
#[inline(always)]
fn sum<const N: usize>(
    (columns, values): (&[u32], &[f32]),
    dense: &[f32],
    width: usize,
) -> [f32; N] {
    let mut sums = [0.0; N];
    for (&column, value) in columns.iter().zip(values) {
        for (sum, term) in sums.iter_mut().zip(&dense[column as usize * width..][..N]) {
            *sum += value * term;
        }
    }
    sums
}

impl Optimiser for Flex {
    fn adam_step(
        mut weights: FlexTensor,
        gradient: FlexTensor,
        mut first: FlexTensor,
        mut second: FlexTensor,
        rate: f32,
        keep: f32,
    ) -> (FlexTensor, FlexTensor, FlexTensor) {
        let gradient = gradient.to_contiguous();
        let state = [&mut weights, &mut first, &mut second].map(FlexTensor::storage_mut::<f32>);
        Arch::new().dispatch(
            #[inline(always)]
            || {
                let [weights, first, second] = state;
                let all = weights
                    .iter_mut()
                    .zip(first)
                    .zip(second)
                    .zip(gradient.storage::<f32>());
                for (((weight, first), second), &gradient) in all {
                    (*weight, *first, *second) =
                        adam(keep * *weight, gradient, *first, *second, rate);
                }
            },
        );
        (weights, first, second)
    }

    fn average_step(mut average: FlexTensor, weights: FlexTensor, keep: f32) -> FlexTensor {
        let both = average
            .storage_mut::<f32>()
            .iter_mut()
            .zip(weights.storage::<f32>());
        Arch::new().dispatch(
            #[inline(always)]
            || both.for_each(|(own, weight)| *own = weight + keep * (*own - weight)),
        );
        average
    }
}
