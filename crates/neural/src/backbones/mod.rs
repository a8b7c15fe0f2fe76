//! The networks. Each declares its weights and has a forward pass; none knows of cliffs.

mod dmpnn;
mod gated;
mod mlp;
mod projection;
mod tower;

use burn::tensor::Tensor;
use cliffscope_core::{Error, Features, Result};
use cliffscope_learn::{Model, Recipe, Scaler, Setup};
use rand_pcg::Pcg32;

pub use projection::{DIMENSIONS, TEMPERATURE};

pub trait Backbone {
    /// A column of standardised predictions, one for each molecule.
    fn forward(&self, weights: &Parameters, molecules: &[&Features], scaler: &Scaler) -> Tensor<2>;

    /// The same in a training step, where units may drop out and the loss may have further terms.
    fn learn(&self, weights: &Parameters, lesson: Lesson) -> Pass {
        Pass::of(self.forward(weights, lesson.molecules, lesson.scaler))
    }

    /// A column of α, where there is a gate.
    fn gate(&self, _weights: &Parameters, _molecules: &[&Features]) -> Option<Tensor<2>> {
        None
    }
}

/// What a training step gives a backbone.
pub struct Lesson<'a> {
    pub molecules: &'a [&'a Features],
    /// Standardised.
    pub labels: &'a [f32],
    pub scaler: &'a Scaler,
    pub rng: &'a mut Pcg32,
}

/// What it gets back.
pub struct Pass {
    /// Columns to hold against the labels, each with its weight in the loss; the prediction first.
    pub outputs: Vec<(Tensor<2>, f64)>,
    pub penalty: Option<Tensor<1>>,
}

impl Pass {
    fn of(predictions: Tensor<2>) -> Self {
        Self {
            outputs: vec![(predictions, 1.0)],
            penalty: None,
        }
    }
}

/// Which of a model's networks is meant.
#[derive(Clone, Copy)]
pub enum Design {
    /// The one that predicts.
    Whole,
    /// The first stage of the contrastive gate.
    Projection { sigma: f32 },
}

/// A model's network, with its weights declared in `layout`.
pub fn build(
    setup: &Setup,
    design: Design,
    recipe: &Recipe,
    layout: &mut Layout,
) -> Result<Box<dyn Backbone>> {
    if let Design::Projection { sigma } = design {
        return Ok(Box::new(projection::Projection::new(recipe, sigma, layout)));
    }
    Ok(match setup.model {
        Model::Mlp => Box::new(mlp::Mlp::new(recipe, layout)),
        Model::Dmpnn => Box::new(dmpnn::Dmpnn::new(recipe, layout)),
        Model::Tower => Box::new(tower::Tower::new(recipe, layout)),
        Model::Funnel => Box::new(tower::Tower::funnel(recipe, layout)),
        Model::Retrieval => Box::new(gated::Gated::new(
            setup.gate.unwrap_or_default(),
            recipe,
            layout,
        )),
        Model::Gp | Model::Knn => return Err(Error::internal("this model is no network")),
    })
}

/// The matrices that a network has.
#[derive(Default)]
pub struct Layout(pub Vec<Declared>);

pub struct Declared {
    pub name: String,
    pub shape: [usize; 2],
    /// It starts uniform between minus and plus this.
    pub bound: f32,
}

/// Names a matrix of a [`Layout`].
#[derive(Clone, Copy)]
pub struct Handle(usize);

/// A tensor for each matrix of a [`Layout`].
#[derive(Clone)]
pub struct Parameters(pub Vec<Tensor<2>>);

impl Parameters {
    fn get(&self, handle: Handle) -> Tensor<2> {
        self.0[handle.0].clone()
    }
}

impl Layout {
    /// A matrix of a layer with `inputs` inputs, which starts as in PyTorch.
    fn matrix(&mut self, name: &str, shape: [usize; 2], inputs: usize) -> Handle {
        let (name, bound) = (name.into(), (inputs as f32).sqrt().recip());
        self.0.push(Declared { name, shape, bound });
        Handle(self.0.len() - 1)
    }

    /// Starts a matrix larger, for a layer whose inputs are small.
    fn amplify(&mut self, matrix: Handle, gain: f32) {
        self.0[matrix.0].bound *= gain;
    }

    fn zeros(&mut self, name: &str, shape: [usize; 2]) -> Handle {
        let matrix = self.matrix(name, shape, 1);
        self.amplify(matrix, 0.0);
        matrix
    }

    fn linear(&mut self, name: &str, inputs: usize, outputs: usize) -> Linear {
        Linear {
            weight: self.matrix(&format!("{name}.weight"), [inputs, outputs], inputs),
            bias: self.matrix(&format!("{name}.bias"), [1, outputs], inputs),
        }
    }
}

struct Linear {
    weight: Handle,
    bias: Handle,
}

impl Linear {
    fn apply(&self, weights: &Parameters, input: Tensor<2>) -> Tensor<2> {
        input.matmul(weights.get(self.weight)) + weights.get(self.bias)
    }
}

#[cfg(test)]
mod tests;
