//! The pieces that networks are made of.

mod attention;
mod geometry;
mod layout;

use burn::tensor::{Device, Tensor, TensorData};

pub use attention::{Attention, Pairs};
pub use geometry::{Atom, Batch, Harmonics, NeighbourEmbedding, Neighbourhood, spherical, wide};
pub use layout::{Declared, Handle, Layout, Linear, Parameters, Perceptron, Squares};

use crate::curve::Curve;
use crate::index::padded;

/// Rows of `width` numbers, and zeros up to a [`padded`] count.
pub fn rows(mut values: Vec<f32>, width: usize, device: &Device) -> Tensor<2> {
    let rows = padded(values.len() / width);
    values.resize(rows * width, 0.0);
    Tensor::from_data(TensorData::new(values, [rows, width]), device)
}

/// Layer normalisation, with no scale or shift of its own.
pub fn norm(input: Tensor<2>) -> Tensor<2> {
    let centred = input.clone() - input.mean_dim(1);
    let variance = (centred.clone() * centred.clone()).mean_dim(1);
    centred * Curve::InverseRoot.of(variance)
}

/// Matrices side by side.
pub fn join<const N: usize>(parts: [Tensor<2>; N]) -> Tensor<2> {
    Tensor::cat(parts.into(), 1)
}

/// A sum, where the first term may be known to be zero.
pub fn plus(sum: Option<Tensor<2>>, term: Tensor<2>) -> Tensor<2> {
    match sum {
        Some(sum) => term + sum,
        None => term,
    }
}
