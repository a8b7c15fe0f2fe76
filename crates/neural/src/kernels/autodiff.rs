//! The kernels' gradients.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind, binary, unary};
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, TensorMetadata};

use super::{Kernels, Slopes};
use crate::curve::Curve;
use crate::index::Terms;
use crate::sparse::Sparse;

#[derive(Debug)]
struct SparseProduct;

impl<B: Slopes> Backward<B, 1> for SparseProduct {
    /// The sparse matrix, and the number of its columns.
    type State = (Arc<Sparse>, usize);

    fn backward(self, ops: Ops<Self::State, 1>, grads: &mut Gradients, _: &mut Checkpointer) {
        let (sparse, width) = ops.state;
        unary::<B, _>(ops.parents, ops.node, grads, |gradient| {
            B::transposed_product(gradient, &sparse, width)
        });
    }
}

#[derive(Debug)]
struct Product;

impl<B: Kernels> Backward<B, 2> for Product {
    type State = ([FloatTensor<B>; 2], Terms);

    /// A factor's gradient is the same product, with that factor and the result changing places.
    fn backward(self, ops: Ops<Self::State, 2>, grads: &mut Gradients, _: &mut Checkpointer) {
        let (factors, Terms { to, from, .. }) = ops.state;
        let of = |own: usize, gradient| {
            let terms = Terms {
                to: from[own].clone(),
                from: [to.clone(), from[1 - own].clone()],
                width: factors[own].shape()[1],
            };
            B::product(gradient, factors[1 - own].clone(), terms)
        };
        binary::<B, _, _>(
            ops.parents,
            ops.node,
            grads,
            |own| of(0, own),
            |own| of(1, own),
        );
    }
}

#[derive(Debug)]
struct Activate;

impl<B: Kernels> Backward<B, 2> for Activate {
    type State = Option<FloatTensor<B>>;

    fn backward(self, ops: Ops<Self::State, 2>, grads: &mut Gradients, _: &mut Checkpointer) {
        let mut gradient = grads.consume::<B>(&ops.node);
        if let Some(slopes) = ops.state {
            gradient = B::float_mul(slopes, gradient);
        }
        let [input, bias] = ops.parents;
        if let Some(bias) = bias {
            grads.register::<B>(bias.id, B::float_sum_dim(gradient.clone(), 0));
        }
        if let Some(input) = input {
            grads.register::<B>(input.id, gradient);
        }
    }
}

impl<B: Kernels + Slopes, C: CheckpointStrategy> Kernels for Autodiff<B, C> {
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

    fn product(a: FloatTensor<Self>, b: FloatTensor<Self>, terms: Terms) -> FloatTensor<Self> {
        let ((a, first), (b, second)) = (a.into_parts(), b.into_parts());
        let product = B::product(a.clone(), b.clone(), terms.clone());
        match Product
            .prepare::<C>([first, second])
            .compute_bound()
            .stateful()
        {
            OpsKind::Tracked(op) => op.finish(([a, b], terms), product),
            OpsKind::UnTracked(op) => op.finish(product),
        }
    }

    fn activate(
        input: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        curve: Curve,
    ) -> FloatTensor<Self> {
        let ((input, first), (bias, second)) = (input.into_parts(), bias.into_parts());
        match Activate
            .prepare::<C>([first, second])
            .compute_bound()
            .stateful()
        {
            OpsKind::Tracked(op) => {
                let (values, slopes) = B::with_slopes(input, bias, curve);
                op.finish(slopes, values)
            }
            OpsKind::UnTracked(op) => op.finish(B::activate(input, bias, curve)),
        }
    }
}
