//! The kernels as plain loops, compiled for the widest vectors that the processor has.

use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::TensorData;
use pulp::Arch;

use super::{Kernels, Optimiser, Slopes, adam};
use crate::curve::{Curve, bend, exponent};
use crate::index::{HEADS, Terms};
use crate::sparse::Sparse;

/// Columns that are summed at a time: half of WebAssembly's vector registers.
const LANES: usize = 32;
/// As many in half of the registers of x86.
const WIDEST: usize = if cfg!(target_arch = "wasm32") {
    LANES
} else {
    2 * LANES
};
/// The least length of an elementwise loop.
const STRETCH: usize = 256;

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
                    for first in (0..width / WIDEST).map(|block| block * WIDEST) {
                        product.extend_from_slice(&sum::<WIDEST>(row, &dense[first..], width));
                    }
                    for first in (width / WIDEST * (WIDEST / LANES)..width / LANES)
                        .map(|block| block * LANES)
                    {
                        product.extend_from_slice(&sum::<LANES>(row, &dense[first..], width));
                    }
                    for first in
                        (width / LANES * (LANES / HEADS)..width / HEADS).map(|block| block * HEADS)
                    {
                        product.extend_from_slice(&sum::<HEADS>(row, &dense[first..], width));
                    }
                    for first in width - width % HEADS..width {
                        product.extend_from_slice(&sum::<1>(row, &dense[first..], width));
                    }
                }
                product
            },
        );
        FlexTensor::from_data(TensorData::new(product, [sparse.rows(), width]))
    }

    fn product(a: FlexTensor, b: FlexTensor, terms: Terms) -> FlexTensor {
        let mut factors = [
            (a.to_contiguous(), &terms.from[0]),
            (b.to_contiguous(), &terms.from[1]),
        ];
        factors.sort_by_key(|own| own.0.shape()[1]);
        let [narrow, full] = [0, 1].map(|own| factors[own].0.shape()[1]);
        let work = Products {
            rows: [
                &terms.to.positions,
                &factors[0].1.positions,
                &factors[1].1.positions,
            ],
            factors: [factors[0].0.storage(), factors[1].0.storage()],
            widths: [terms.width, narrow],
        };
        let sums = vec![0.0; terms.to.rows * terms.width];
        let sums = Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut sums = sums;
                // The usual widths get loops that are unrolled.
                match full / HEADS {
                    1 => work.add_to(&mut sums, 1),
                    4 => work.add_to(&mut sums, 4),
                    8 => work.add_to(&mut sums, 8),
                    blocks => work.add_to(&mut sums, blocks),
                }
                sums
            },
        );
        FlexTensor::from_data(TensorData::new(sums, [terms.to.rows, terms.width]))
    }

    fn activate(input: FlexTensor, bias: FlexTensor, curve: Curve) -> FlexTensor {
        Self::with_slopes(input, bias, curve).0
    }
}

type Block = [f32; HEADS];

/// The rows of the result and of both factors, and the widths of the result and of the first factor.
struct Products<'a> {
    rows: [&'a [u32]; 3],
    factors: [&'a [f32]; 2],
    widths: [usize; 2],
}

impl Products<'_> {
    /// The second factor is so many `blocks` wide.
    #[inline(always)]
    fn add_to(&self, sums: &mut [f32], blocks: usize) {
        let ([to, first, second], full) = (self.rows, blocks * HEADS);
        let terms = to.iter().zip(first).zip(second);
        let terms = terms.map(|((&to, &a), &b)| (to as usize, a as usize, b as usize));
        let [a, b] = self.factors.map(|own| own.as_chunks::<HEADS>().0);
        let row = |row: usize| row * blocks..(row + 1) * blocks;
        if self.widths[0] == 1 {
            for (to, i, j) in terms {
                sums[to] += fold(&a[row(i)], &b[row(j)]).iter().sum::<f32>();
            }
            return;
        }
        let sums = sums.as_chunks_mut::<HEADS>().0;
        if self.widths == [full; 2] {
            for (to, i, j) in terms {
                for ((sum, a), b) in sums[row(to)].iter_mut().zip(&a[row(i)]).zip(&b[row(j)]) {
                    *sum = add_product(*sum, *a, *b);
                }
            }
        } else if self.widths[1] == full {
            for (to, i, j) in terms {
                sums[to] = add_product(sums[to], fold(&a[row(i)], &b[row(j)]), [1.0; HEADS]);
            }
        } else if self.widths[1] == 1 {
            for (to, i, j) in terms {
                add_multiple(&mut sums[row(to)], [self.factors[0][i]; HEADS], &b[row(j)]);
            }
        } else {
            for (to, i, j) in terms {
                add_multiple(&mut sums[row(to)], a[i], &b[row(j)]);
            }
        }
    }
}

#[inline(always)]
fn add_product<const N: usize>(mut sum: [f32; N], a: [f32; N], b: [f32; N]) -> [f32; N] {
    for lane in 0..N {
        sum[lane] += a[lane] * b[lane];
    }
    sum
}

#[inline(always)]
fn add_multiple(sums: &mut [Block], factor: Block, row: &[Block]) {
    for (sum, own) in sums.iter_mut().zip(row) {
        *sum = add_product(*sum, factor, *own);
    }
}

#[inline(always)]
fn fold(a: &[Block], b: &[Block]) -> Block {
    let mut sum = [0.0; HEADS];
    for (a, b) in a.iter().zip(b) {
        sum = add_product(sum, *a, *b);
    }
    sum
}

impl Slopes for Flex {
    /// Adding each row where it belongs costs less than the transpose alone.
    fn transposed_product(dense: FlexTensor, sparse: &Sparse, columns: usize) -> FlexTensor {
        let (dense, width) = (dense.to_contiguous(), dense.shape()[1]);
        let (rows, sums) = (
            dense.storage::<f32>().chunks_exact(width),
            vec![0.0; columns * width],
        );
        let sums = Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut sums = sums;
                for (row, ends) in rows.zip(sparse.starts.windows(2)) {
                    let (entries, (blocks, rest)) =
                        (ends[0] as usize..ends[1] as usize, row.as_chunks());
                    for (&column, &value) in sparse.columns[entries.clone()]
                        .iter()
                        .zip(&sparse.values[entries])
                    {
                        let (sums, last) =
                            sums[column as usize * width..][..width].as_chunks_mut::<LANES>();
                        for (sum, block) in sums.iter_mut().zip(blocks) {
                            *sum = add_product(*sum, [value; LANES], *block);
                        }
                        last.iter_mut()
                            .zip(rest)
                            .for_each(|(sum, term)| *sum += value * term);
                    }
                }
                sums
            },
        );
        FlexTensor::from_data(TensorData::new(sums, [columns, width]))
    }

    fn with_slopes(
        input: FlexTensor,
        bias: FlexTensor,
        curve: Curve,
    ) -> (FlexTensor, Option<FlexTensor>) {
        let (shape, mut values) = (input.shape(), { input }.to_contiguous());
        // Repeated, so that the loops are long however narrow the rows are.
        let bias = bias.to_contiguous().storage::<f32>()[..shape[1]]
            .repeat(STRETCH.div_ceil(shape[1]).next_multiple_of(LANES));
        let slopes = Vec::with_capacity(if curve == Curve::Line {
            0
        } else {
            shape.num_elements()
        });
        let own = &mut values.storage_mut::<f32>()[..shape.num_elements()];
        let slopes = Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut slopes = slopes;
                macro_rules! each {
                    ($($name:ident),*) => {
                        match curve {
                            $(Curve::$name => bend_all(own, &bias, &mut slopes, Curve::$name),)*
                        }
                    };
                }
                each!(
                    Line,
                    Relu,
                    Silu,
                    Gelu,
                    Sigmoid,
                    Tanh,
                    Exp,
                    Bell,
                    Reciprocal,
                    Root,
                    InverseRoot
                );
                slopes
            },
        );
        let slopes =
            (curve != Curve::Line).then(|| FlexTensor::from_data(TensorData::new(slopes, shape)));
        (values, slopes)
    }
}

#[inline(always)]
fn bend_all(values: &mut [f32], bias: &[f32], slopes: &mut Vec<f32>, curve: Curve) {
    for values in values.chunks_mut(bias.len()) {
        if curve == Curve::Line {
            for (value, bias) in values.iter_mut().zip(bias) {
                *value += bias;
            }
            continue;
        }
        let first = slopes.len();
        slopes.resize(first + values.len(), 0.0);
        for ((value, bias), slope) in values.iter_mut().zip(bias).zip(&mut slopes[first..]) {
            let x = *value + bias;
            (*value, *slope) = bend(x, exp(exponent(x, curve)), curve);
        }
    }
}

/// Within 10⁻⁶ for a modest `x`. Unlike a call into the C library, it fills vectors.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    (1.0 + r * (1.0 + r * (0.5 + r * series)))
        * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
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
