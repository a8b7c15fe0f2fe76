//! The operations that Burn lacks, or spreads over many passes: a sparse product, a step of Adam,
//! and one of a moving average.

mod cpu;
mod gpu;

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind, unary};
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, TensorMetadata, backend_extension};
use burn::cubecl;
use burn::cubecl::prelude::*;

use crate::sparse::Sparse;

/// How much of its mean gradient, and of its mean squared gradient, Adam keeps at each step.
pub const DECAYS: [f32; 2] = [FIRST_DECAY, SECOND_DECAY];
const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;

#[backend_extension(Autodiff, Flex, Cube)]
pub trait Kernels: Backend {
    fn sparse_product(dense: FloatTensor<Self>, sparse: Arc<Sparse>) -> FloatTensor<Self>;
}

#[backend_extension(Flex, Cube)]
pub trait Optimiser: Backend {
    /// The weights and both moments after a step. `rate` includes the correction for bias, and
    /// `keep` is what weight decay leaves.
    fn adam_step(
        weights: FloatTensor<Self>,
        gradient: FloatTensor<Self>,
        first: FloatTensor<Self>,
        second: FloatTensor<Self>,
        rate: f32,
        keep: f32,
    ) -> (FloatTensor<Self>, FloatTensor<Self>, FloatTensor<Self>);

    /// `keep` of the average, and the rest of the weights.
    fn average_step(
        average: FloatTensor<Self>,
        weights: FloatTensor<Self>,
        keep: f32,
    ) -> FloatTensor<Self>;
}

/// Adam for one weight, on either device.
#[cube]
#[inline(always)]
fn adam(weight: f32, gradient: f32, first: f32, second: f32, rate: f32) -> (f32, f32, f32) {
    // Keeps the moments of an idle weight from decaying into denormals, which are slow.
    let gradient = gradient + 1e-15;
    let first = FIRST_DECAY * first + (1.0 - FIRST_DECAY) * gradient;
    let second = SECOND_DECAY * second + (1.0 - SECOND_DECAY) * gradient * gradient;
    (
        weight - rate * first / (second.sqrt() + 1e-8),
        first,
        second,
    )
}

#[derive(Debug)]
struct SparseProduct;

impl<B: Kernels> Backward<B, 1> for SparseProduct {
    /// The sparse matrix, and the number of its columns.
    type State = (Arc<Sparse>, usize);

    fn backward(self, ops: Ops<Self::State, 1>, grads: &mut Gradients, _: &mut Checkpointer) {
        let (sparse, width) = ops.state;
        unary::<B, _>(ops.parents, ops.node, grads, |gradient| {
            B::sparse_product(gradient, sparse.transposed(width).into())
        });
    }
}

impl<B: Kernels, C: CheckpointStrategy> Kernels for Autodiff<B, C> {
    fn sparse_product(dense: FloatTensor<Self>, sparse: Arc<Sparse>) -> FloatTensor<Self> {
        let (dense, node) = dense.into_parts();
        let width = dense.shape()[0];
        let product = B::sparse_product(dense, Arc::clone(&sparse));
        match SparseProduct
            .prepare::<C>([node])
            .compute_bound()
            .stateful()
        {
            OpsKind::Tracked(op) => op.finish((sparse, width), product),
            OpsKind::UnTracked(op) => op.finish(product),
        }
    }
}

#[cfg(test)]
mod tests {
    use burn::backend::Flex;
    use burn::backend::flex::FlexTensor;
    use burn::tensor::TensorData;

    use super::*;

    #[test]
    fn two_steps_of_adam_equal_pytorchs() {
        let tensor = |values: [f32; 2]| FlexTensor::from_data(TensorData::from([values]));
        let mut state = (tensor([1.0, -2.0]), tensor([0.0; 2]), tensor([0.0; 2]));
        for (gradient, step) in [[0.5, -3.0], [-0.25, 0.0]].into_iter().zip(1..) {
            let rate = 0.1 * (1.0 - DECAYS[1].powi(step)).sqrt() / (1.0 - DECAYS[0].powi(step));
            state = Flex::adam_step(state.0, tensor(gradient), state.1, state.2, rate, 1.0);
        }
        for (weight, expected) in state.0.storage::<f32>().iter().zip([0.87337, -1.83299]) {
            assert!((weight - expected).abs() < 1e-5);
        }
    }
}
