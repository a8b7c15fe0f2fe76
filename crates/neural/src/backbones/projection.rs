//! The first stage of the contrastive gate: unit vectors that lie close where the labels do.

use burn::tensor::activation::log_softmax;
use burn::tensor::{Tensor, TensorData};
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};

use super::tower::Trunk;
use super::{Backbone, Lesson, Pass};
use crate::layers::{Layout, Linear, Parameters};

/// The length of a vector.
pub const DIMENSIONS: usize = 32;
pub const TEMPERATURE: f32 = 0.1;

pub struct Projection {
    trunk: Trunk,
    output: Linear,
    /// σ: labels this far apart, in deviations, still count as alike.
    sigma: f32,
}

impl Projection {
    pub fn new(recipe: &Recipe, sigma: f32, layout: &mut Layout) -> Self {
        let trunk = Trunk::new("projection.layer", &[recipe.width], layout);
        Self {
            output: layout.linear("projection.output", trunk.width, DIMENSIONS),
            trunk,
            sigma,
        }
    }

    fn project(&self, weights: &Parameters, hidden: Tensor<2>) -> Tensor<2> {
        let raw = self.output.apply(weights, &hidden);
        raw.clone() / ((raw.clone() * raw).sum_dim(1) + 1e-12).sqrt()
    }
}

impl Backbone for Projection {
    /// A row of [`DIMENSIONS`] for each molecule.
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        self.project(weights, self.trunk.apply(weights, molecules, None))
    }

    fn learn(&self, weights: &Parameters, lesson: Lesson) -> Pass {
        let vectors = self.project(
            weights,
            self.trunk
                .apply(weights, lesson.molecules, Some(lesson.rng)),
        );
        Pass {
            outputs: Vec::new(),
            penalty: Some(contrastive_loss(vectors, lesson.labels, self.sigma)),
        }
    }
}

/// The mean over i of −Σ w̃_ij log softmax_j(z_i·z_j / T), over all j but i.
pub(super) fn contrastive_loss(vectors: Tensor<2>, labels: &[f32], sigma: f32) -> Tensor<1> {
    let (size, device) = (labels.len(), vectors.device());
    let (mut shares, mut own) = (Vec::new(), vec![0.0f32; size * size]);
    for (i, label) in labels.iter().enumerate() {
        let likeness =
            |j: usize| f32::from(i != j) * (-0.5 * ((label - labels[j]) / sigma).powi(2)).exp();
        let row = Vec::from_iter((0..size).map(likeness));
        let total = row.iter().sum::<f32>() + 1e-12;
        shares.extend(row.iter().map(|own| own / total / size as f32));
        own[i * size + i] = -60.0;
    }
    let [shares, own] = [shares, own]
        .map(|values| Tensor::<2>::from_data(TensorData::new(values, [size, size]), &device));
    let logits = vectors.clone().matmul(vectors.transpose()) / TEMPERATURE + own;
    -(shares * log_softmax(logits, 1)).sum()
}
