//! Sums of products of picked rows: all message passing and attention, as one operation.

use std::fmt;
use std::sync::{Arc, OnceLock};

use burn::backend::Dispatch;
use burn::tensor::Tensor;
use burn_cubecl::tensor::CubeTensor;

use crate::kernels::Kernels;

/// Attention has so many heads. Channel c belongs to head c mod 8, so that heads fill a register.
pub const HEADS: usize = cliffscope_learn::HEADS;

/// A row count that a GPU takes: it has no empty tensor, and compiles a kernel anew for each way in
/// which a size divides.
pub fn padded(rows: usize) -> usize {
    rows.max(1).next_multiple_of(16)
}

/// For each term of a sum, a row of some matrix.
#[derive(Clone)]
pub struct Index(Arc<Picks>);

pub struct Picks {
    pub positions: Vec<u32>,
    /// How many rows the matrix has.
    pub rows: usize,
    /// Uploaded once, for the many sums of a step.
    pub on_gpu: OnceLock<CubeTensor>,
}

/// A factor of each term: a row of `matrix`. One of width 1 or [`HEADS`] is repeated across the other.
pub struct Factor {
    index: Index,
    matrix: Tensor<2>,
}

/// Where a product's terms go and come from, and how wide its result is.
#[derive(Clone)]
pub struct Terms {
    pub to: Index,
    pub from: [Index; 2],
    pub width: usize,
}

impl fmt::Debug for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} terms", self.to.positions.len())
    }
}

impl std::ops::Deref for Index {
    type Target = Picks;

    fn deref(&self) -> &Picks {
        &self.0
    }
}

impl Index {
    pub fn new(positions: impl IntoIterator<Item = u32>, rows: usize) -> Self {
        Self(Arc::new(Picks {
            positions: positions.into_iter().collect(),
            rows,
            on_gpu: OnceLock::new(),
        }))
    }

    /// Each term has a row to itself.
    pub fn own(terms: usize, rows: usize) -> Self {
        Self::new(0..terms as u32, rows)
    }

    pub fn of(&self, matrix: &Tensor<2>) -> Factor {
        debug_assert_eq!(matrix.dims()[0], self.rows);
        Factor {
            index: self.clone(),
            matrix: matrix.clone(),
        }
    }

    /// Each row sums the elementwise products of its terms.
    pub fn sum(&self, a: Factor, b: Factor) -> Tensor<2> {
        self.fold(a.matrix.dims()[1].max(b.matrix.dims()[1]), a, b)
    }

    /// The same, summed over channels too: to a `width` of 1, or of [`HEADS`].
    pub fn fold(&self, width: usize, a: Factor, b: Factor) -> Tensor<2> {
        let terms = Terms {
            to: self.clone(),
            from: [a.index, b.index],
            width,
        };
        Tensor::from_dispatch(Dispatch::product(
            a.matrix.into_dispatch(),
            b.matrix.into_dispatch(),
            terms,
        ))
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::{Device, TensorData};
    use cliffscope_core::stats;
    use rand::RngExt;

    use super::*;

    #[test]
    fn products_and_their_gradients_equal_plain_loops() {
        let (mut rng, device) = (stats::generator(1, "products"), Device::flex().autodiff());
        for full in [8, 24, 32, 64] {
            let narrow =
                [1, HEADS].map(|own| [[own, full, full], [full, own, full], [full, full, own]]);
            for widths in narrow.into_iter().flatten().chain([[full; 3]]) {
                let indices = [5, 7, 3].map(|rows| {
                    Index::new((0..20).map(|_| rng.random_range(0..rows as u32)), rows)
                });
                let values = [0, 1, 2].map(|k| {
                    Vec::from_iter(
                        (0..indices[k].rows * widths[k]).map(|_| rng.random_range(-1.0f32..1.0)),
                    )
                });
                let [upstream, a, b] = [0, 1, 2].map(|k| {
                    let data = TensorData::new(values[k].clone(), [indices[k].rows, widths[k]]);
                    Tensor::<2>::from_data(data, &device).require_grad()
                });
                let sum = indices[0].fold(widths[0], indices[1].of(&a), indices[2].of(&b));
                let gradients = (sum * upstream.clone()).sum().backward();
                // The whole is linear in each of the three, so each one's gradient sums the other two.
                for (k, matrix) in [upstream, a, b].iter().enumerate() {
                    let mut expected = vec![0.0; values[k].len()];
                    for (term, channel) in
                        (0..20).flat_map(|term| (0..full).map(move |own| (term, own)))
                    {
                        let at = |k: usize| {
                            indices[k].positions[term] as usize * widths[k] + channel % widths[k]
                        };
                        let [i, j] = [(k + 1) % 3, (k + 2) % 3];
                        expected[at(k)] += values[i][at(i)] * values[j][at(j)];
                    }
                    let got = matrix.grad(&gradients).unwrap().into_data();
                    assert!(
                        got.iter::<f32>()
                            .zip(expected)
                            .all(|(a, b)| (a - b).abs() < 1e-4),
                        "{widths:?}"
                    );
                }
            }
        }
    }
}
