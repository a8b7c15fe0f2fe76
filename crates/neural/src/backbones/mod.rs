//! The networks. Each declares its weights and has a forward pass; none knows of cliffs.

mod dmpnn;
mod mlp;

use burn::tensor::Tensor;
use cliffscope_core::{Error, Features, Result};
use cliffscope_learn::{Model, Recipe, Scaler};

pub trait Backbone {
    /// A column of standardised predictions, one for each molecule.
    fn forward(&self, weights: &Parameters, molecules: &[&Features], scaler: &Scaler) -> Tensor<2>;
}

/// A model's network, with its weights declared in `layout`.
pub fn build(model: Model, recipe: &Recipe, layout: &mut Layout) -> Result<Box<dyn Backbone>> {
    Ok(match model {
        Model::Mlp => Box::new(mlp::Mlp::new(recipe, layout)),
        Model::Dmpnn => Box::new(dmpnn::Dmpnn::new(recipe, layout)),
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
