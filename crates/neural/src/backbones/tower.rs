//! LatticePhysicsTower, and its wide control: perceptrons on the 2,243 features.

use burn::tensor::{Tensor, TensorData};
use cliffscope_chem::LATTICE_FEATURES;
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::{Backbone, Lesson, Pass};
use crate::curve::Curve::Silu;
use crate::layers::{Handle, Layout, Linear, Parameters};
use crate::sparse::Sparse;

/// The share of the first layer's units that a training step drops.
const DROPOUT: f32 = 0.2;

/// The hidden layers.
pub struct Trunk {
    first: Linear,
    others: Vec<Linear>,
    pub width: usize,
}

impl Trunk {
    pub fn new(name: &str, widths: &[usize], layout: &mut Layout) -> Self {
        let layer = |(ends, number): (&[usize], u32), layout: &mut Layout| {
            layout.linear(&format!("{name}{number}"), ends[0], ends[1])
        };
        Self {
            first: layer((&[LATTICE_FEATURES, widths[0]], 1), layout),
            others: widths
                .windows(2)
                .zip(2..)
                .map(|own| layer(own, layout))
                .collect(),
            width: widths[widths.len() - 1],
        }
    }

    /// With a generator, units drop out. The host draws them, so that a seed is alike everywhere.
    pub fn apply(
        &self,
        weights: &Parameters,
        molecules: &[&Features],
        rng: Option<&mut Pcg32>,
    ) -> Tensor<2> {
        let mut input = Sparse::default();
        molecules
            .iter()
            .for_each(|own| input.push(own.lattice.iter().copied()));
        let mut hidden = Silu.with_bias(
            input.times(weights.get(self.first.weight)),
            weights.get(self.first.bias),
        );
        if let Some(rng) = rng {
            let shape = hidden.dims();
            let kept = |_| f32::from(rng.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
            let mask = TensorData::new((0..shape[0] * shape[1]).map(kept).collect(), shape);
            let mask = Tensor::from_data(mask, &hidden.device());
            hidden = hidden * mask;
        }
        self.others.iter().fold(hidden, |hidden, layer| {
            layer.through(Silu, weights, &hidden)
        })
    }
}

pub struct Tower {
    pub trunk: Trunk,
    head: Linear,
    /// Starts at the training mean, which is 0 once the labels are standardised.
    offset: Handle,
}

impl Tower {
    pub fn new(recipe: &Recipe, layout: &mut Layout) -> Self {
        Self::of_widths(&vec![recipe.width; recipe.depth], layout)
    }

    /// Each layer is half as wide as the one before.
    pub fn funnel(recipe: &Recipe, layout: &mut Layout) -> Self {
        let widths = (0..recipe.depth).map(|layer| (recipe.width >> layer).max(1));
        Self::of_widths(&Vec::from_iter(widths), layout)
    }

    fn of_widths(widths: &[usize], layout: &mut Layout) -> Self {
        let trunk = Trunk::new("layer", widths, layout);
        Self {
            head: layout.linear("head", trunk.width, 1),
            offset: layout.zeros("offset", [1, 1]),
            trunk,
        }
    }

    pub fn head(&self, weights: &Parameters, hidden: Tensor<2>) -> Tensor<2> {
        self.head.apply(weights, &hidden) + weights.get(self.offset)
    }
}

impl Backbone for Tower {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        self.head(weights, self.trunk.apply(weights, molecules, None))
    }

    fn learn(&self, weights: &Parameters, lesson: Lesson) -> Pass {
        Pass::of(
            self.head(
                weights,
                self.trunk
                    .apply(weights, lesson.molecules, Some(lesson.rng)),
            ),
        )
    }
}
