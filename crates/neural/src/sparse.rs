//! Sparse matrices. Lookups, sums over neighbours and pooling are all products with one.

use burn::backend::Dispatch;
use burn::tensor::Tensor;

use crate::index::padded;
use crate::kernels::Kernels;

/// Compressed rows.
#[derive(Debug, Clone)]
pub struct Sparse {
    /// Row `r` has the entries `starts[r]..starts[r + 1]`.
    pub starts: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<f32>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self {
            starts: vec![0],
            columns: Vec::new(),
            values: Vec::new(),
        }
    }
}

impl Sparse {
    /// Row r of a product is row `picks[r]` of the dense matrix.
    pub fn picking(picks: impl IntoIterator<Item = u32>) -> Self {
        let columns = Vec::from_iter(picks);
        Self {
            starts: (0..=columns.len() as u32).collect(),
            values: vec![1.0; columns.len()],
            columns,
        }
    }

    pub fn of_rows<R: IntoIterator<Item = (u32, f32)>>(rows: impl IntoIterator<Item = R>) -> Self {
        let mut sparse = Self::default();
        rows.into_iter().for_each(|row| sparse.push(row));
        sparse
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// Adds a row of columns with their values. Entries in one column add up.
    pub fn push(&mut self, row: impl IntoIterator<Item = (u32, f32)>) {
        let mut entries = (
            std::mem::take(&mut self.columns),
            std::mem::take(&mut self.values),
        );
        entries.extend(row);
        (self.columns, self.values) = entries;
        self.starts.push(self.columns.len() as u32);
    }

    /// With empty rows up to a [`padded`] count.
    pub fn padded(mut self) -> Self {
        let rows = padded(self.rows());
        self.starts.resize(rows + 1, self.columns.len() as u32);
        self
    }

    /// The product with a dense matrix, which gradients pass through.
    pub fn times(self, dense: Tensor<2>) -> Tensor<2> {
        Tensor::from_dispatch(Dispatch::sparse_product(dense.into_dispatch(), self.into()))
    }

    /// The transpose, where this matrix has `width` columns.
    pub fn transposed(&self, width: usize) -> Self {
        let mut starts = vec![0; width + 1];
        self.columns
            .iter()
            .for_each(|&column| starts[column as usize + 1] += 1);
        (0..width).for_each(|column| starts[column + 1] += starts[column]);
        let (mut next, entries) = (starts.clone(), self.columns.len());
        let (mut columns, mut values) = (vec![0; entries], vec![0.0; entries]);
        for (ends, row) in self.starts.windows(2).zip(0..) {
            for entry in ends[0] as usize..ends[1] as usize {
                let place = &mut next[self.columns[entry] as usize];
                (columns[*place as usize], values[*place as usize]) = (row, self.values[entry]);
                *place += 1;
            }
        }
        Self {
            starts,
            columns,
            values,
        }
    }
}
