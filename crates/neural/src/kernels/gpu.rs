//! The kernels as one dispatch each, with a thread for each number that they write.

use std::sync::Arc;

use burn::backend::TensorMetadata;
use burn::backend::ops::{FloatTensorOps, IntTensorOps};
use burn::cubecl;
use burn::cubecl::prelude::*;
use burn::tensor::{Shape, TensorData};
use burn_cubecl::CubeBackend;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;

use super::{Kernels, Optimiser, Slopes, adam};
use crate::curve::{Curve, bend, exponent};
use crate::index::{Index, Terms};
use crate::sparse::Sparse;

/// `indices` holds the rows' starts, and then the columns.
#[cube(launch)]
fn sparse_product(
    indices: &[u32],
    values: &[f32],
    dense: &[f32],
    product: &mut [f32],
    width: usize,
) {
    let rows = product.len() / width;
    if ABSOLUTE_POS < product.len() {
        let row = ABSOLUTE_POS / width;
        let mut sum = 0.0f32;
        for entry in indices[row] as usize..indices[row + 1] as usize {
            let column = indices[rows + 1 + entry] as usize;
            sum += values[entry] * dense[column * width + ABSOLUTE_POS % width];
        }
        product[ABSOLUTE_POS] = sum;
    }
}

/// Each index is laid out by [`upload`]. A result that is narrow takes every `width`th channel.
#[cube(launch)]
#[allow(clippy::too_many_arguments, reason = "a kernel's buffers")]
fn product(
    to: &[u32],
    first: &[u32],
    second: &[u32],
    a: &[f32],
    b: &[f32],
    sums: &mut [f32],
    terms: usize,
    #[comptime] widths: (usize, usize, usize),
) {
    let (width, of_a, of_b) = comptime!(widths);
    let full = comptime!(Ord::max(of_a, of_b));
    if ABSOLUTE_POS < sums.len() {
        let (row, mut sum) = (2 * terms + ABSOLUTE_POS / width, 0.0f32);
        for place in to[row] as usize..to[row + 1] as usize {
            let term = to[terms + place] as usize;
            let (i, j) = (first[term] as usize * of_a, second[term] as usize * of_b);
            for block in 0..comptime!(full / width) {
                let channel = block * width + ABSOLUTE_POS % width;
                sum += a[i + channel % of_a] * b[j + channel % of_b];
            }
        }
        sums[ABSOLUTE_POS] = sum;
    }
}

#[cube(launch)]
fn activate(
    input: &[f32],
    bias: &[f32],
    values: &mut [f32],
    slopes: &mut [f32],
    width: usize,
    #[comptime] curve: Curve,
) {
    let i = ABSOLUTE_POS;
    if i < values.len() {
        let x = input[i] + bias[i % width];
        let (value, slope) = bend(x, exponent(x, curve).exp(), curve);
        values[i] = value;
        slopes[i] = slope;
    }
}

#[cube(launch)]
fn adam_step(
    weights: &[f32],
    gradient: &[f32],
    first: &mut [f32],
    second: &mut [f32],
    stepped: &mut [f32],
    rate: f32,
    keep: f32,
) {
    let i = ABSOLUTE_POS;
    if i < stepped.len() {
        let (weight, mean, square) =
            adam(keep * weights[i], gradient[i], first[i], second[i], rate);
        stepped[i] = weight;
        first[i] = mean;
        second[i] = square;
    }
}

#[cube(launch)]
fn average_step(average: &[f32], weights: &[f32], stepped: &mut [f32], keep: f32) {
    let i = ABSOLUTE_POS;
    if i < stepped.len() {
        stepped[i] = weights[i] + keep * (average[i] - weights[i]);
    }
}

/// An empty tensor beside `other`, and the threads to fill it.
fn output(other: &CubeTensor, shape: Shape) -> (CubeTensor, CubeCount, CubeDim) {
    let (client, size) = (other.client.clone(), shape.num_elements());
    let threads = CubeDim::new(&client, size);
    let groups = cubecl::calculate_cube_count_elemwise(&client, size, threads);
    (
        empty_device_contiguous_dtype(client, other.device.clone(), shape, other.dtype),
        groups,
        threads,
    )
}

fn flat<T: burn::tensor::Element>(values: Vec<T>) -> TensorData {
    let length = values.len();
    TensorData::new(values, [length])
}

/// The terms' rows, the terms in the order of their rows, and where each row starts among those.
fn upload(index: &Index, beside: &CubeTensor) -> CubeTensor {
    let laid_out = || {
        let by_row = Sparse::picking(index.positions.iter().copied()).transposed(index.rows);
        let all = flat([&*index.positions, &by_row.columns, &by_row.starts].concat());
        CubeBackend::int_from_data(all, &beside.device)
    };
    index.on_gpu.get_or_init(laid_out).clone()
}

impl Slopes for CubeBackend {
    fn with_slopes(
        input: CubeTensor,
        bias: CubeTensor,
        curve: Curve,
    ) -> (CubeTensor, Option<CubeTensor>) {
        let ((values, groups, threads), (slopes, ..)) =
            (output(&input, input.shape()), output(&input, input.shape()));
        activate::launch(
            &values.client,
            groups,
            threads,
            into_contiguous(input).into_buffer_arg(),
            into_contiguous(bias).into_buffer_arg(),
            values.clone().into_buffer_arg(),
            slopes.clone().into_buffer_arg(),
            values.shape()[1],
            curve,
        );
        (values, (curve != Curve::Line).then_some(slopes))
    }
}

impl Kernels for CubeBackend {
    fn product(a: CubeTensor, b: CubeTensor, terms: Terms) -> CubeTensor {
        let widths = (terms.width, a.shape()[1], b.shape()[1]);
        let (sums, groups, threads) = output(&a, [terms.to.rows, terms.width].into());
        let [to, first, second] = [&terms.to, &terms.from[0], &terms.from[1]]
            .map(|own| upload(own, &a).into_buffer_arg());
        let [a, b] = [a, b].map(|own| into_contiguous(own).into_buffer_arg());
        let (written, count) = (sums.clone().into_buffer_arg(), terms.to.positions.len());
        product::launch(
            &sums.client,
            groups,
            threads,
            to,
            first,
            second,
            a,
            b,
            written,
            count,
            widths,
        );
        sums
    }

    fn activate(input: CubeTensor, bias: CubeTensor, curve: Curve) -> CubeTensor {
        Self::with_slopes(input, bias, curve).0
    }

    fn sparse_product(dense: CubeTensor, sparse: Arc<Sparse>) -> CubeTensor {
        let width = dense.shape()[1];
        let indices = flat([&*sparse.starts, &sparse.columns].concat());
        // One more, since a buffer cannot be empty.
        let values = flat([&*sparse.values, &[0.0]].concat());
        let (product, groups, threads) = output(&dense, [sparse.rows(), width].into());
        sparse_product::launch(
            &product.client,
            groups,
            threads,
            Self::int_from_data(indices, &dense.device).into_buffer_arg(),
            Self::float_from_data(values, &dense.device).into_buffer_arg(),
            into_contiguous(dense).into_buffer_arg(),
            product.clone().into_buffer_arg(),
            width,
        );
        product
    }
}

impl Optimiser for CubeBackend {
    /// The moments change in place, since nothing else holds them.
    fn adam_step(
        weights: CubeTensor,
        gradient: CubeTensor,
        first: CubeTensor,
        second: CubeTensor,
        rate: f32,
        keep: f32,
    ) -> (CubeTensor, CubeTensor, CubeTensor) {
        let (stepped, groups, threads) = output(&weights, weights.shape());
        let (first, second) = (into_contiguous(first), into_contiguous(second));
        adam_step::launch(
            &stepped.client,
            groups,
            threads,
            into_contiguous(weights).into_buffer_arg(),
            into_contiguous(gradient).into_buffer_arg(),
            first.clone().into_buffer_arg(),
            second.clone().into_buffer_arg(),
            stepped.clone().into_buffer_arg(),
            rate,
            keep,
        );
        (stepped, first, second)
    }

    fn average_step(average: CubeTensor, weights: CubeTensor, keep: f32) -> CubeTensor {
        let (stepped, groups, threads) = output(&weights, weights.shape());
        let [average, weights] =
            [average, weights].map(|own| into_contiguous(own).into_buffer_arg());
        average_step::launch(
            &stepped.client,
            groups,
            threads,
            average,
            weights,
            stepped.clone().into_buffer_arg(),
            keep,
        );
        stepped
    }
}
