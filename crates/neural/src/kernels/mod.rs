//! The operations that Burn lacks, or spreads over many passes.

mod autodiff;
mod cpu;
mod gpu;

use std::sync::Arc;

use burn::backend::tensor::FloatTensor;
use burn::backend::{Backend, backend_extension};
use burn::cubecl;
use burn::cubecl::prelude::*;

use crate::curve::Curve;
use crate::index::Terms;
use crate::sparse::Sparse;

/// How much of its mean gradient, and of its mean squared gradient, Adam keeps at each step.
pub const DECAYS: [f32; 2] = [FIRST_DECAY, SECOND_DECAY];
const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;

#[backend_extension(Autodiff, Flex, Cube)]
pub trait Kernels: Backend {
    fn sparse_product(dense: FloatTensor<Self>, sparse: Arc<Sparse>) -> FloatTensor<Self>;

    /// Of `a`, `b` and the result, at most one is narrower than the others.
    fn product(a: FloatTensor<Self>, b: FloatTensor<Self>, terms: Terms) -> FloatTensor<Self>;

    fn activate(
        input: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        curve: Curve,
    ) -> FloatTensor<Self>;
}

/// What the gradients of [`Kernels`] take.
pub trait Slopes: Kernels {
    /// The product with the transpose of `sparse`, which has so many columns.
    fn transposed_product(
        dense: FloatTensor<Self>,
        sparse: &Sparse,
        columns: usize,
    ) -> FloatTensor<Self> {
        Self::sparse_product(dense, sparse.transposed(columns).into())
    }

    /// The values of [`Kernels::activate`], and their slopes unless those are all 1.
    fn with_slopes(
        input: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        curve: Curve,
    ) -> (FloatTensor<Self>, Option<FloatTensor<Self>>);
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
