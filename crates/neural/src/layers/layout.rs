//! A network's matrices: how they are declared, and the layers that are no more than matrices.

use burn::tensor::{Device, Tensor};

use crate::curve::Curve;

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
    pub fn get(&self, handle: Handle) -> Tensor<2> {
        self.0[handle.0].clone()
    }

    /// `input` times a matrix.
    pub fn map(&self, handle: Handle, input: &Tensor<2>) -> Tensor<2> {
        input.clone().matmul(self.get(handle))
    }

    pub fn device(&self) -> Device {
        self.0[0].device()
    }
}

impl Layout {
    /// A matrix of a layer with `inputs` inputs, which starts as in PyTorch.
    pub fn matrix(&mut self, name: &str, shape: [usize; 2], inputs: usize) -> Handle {
        let (name, bound) = (name.into(), (inputs as f32).sqrt().recip());
        self.0.push(Declared { name, shape, bound });
        Handle(self.0.len() - 1)
    }

    /// Starts a matrix larger or smaller, for a layer whose inputs are small or large.
    pub fn amplify(&mut self, matrix: Handle, gain: f32) {
        self.0[matrix.0].bound *= gain;
    }

    pub fn zeros(&mut self, name: &str, shape: [usize; 2]) -> Handle {
        let matrix = self.matrix(name, shape, 1);
        self.amplify(matrix, 0.0);
        matrix
    }

    /// A matrix that starts as Glorot's.
    pub fn map(&mut self, name: &str, inputs: usize, outputs: usize) -> Handle {
        let matrix = self.matrix(name, [inputs, outputs], inputs + outputs);
        self.amplify(matrix, 6f32.sqrt());
        matrix
    }

    /// A layer that starts as in PyTorch.
    pub fn linear(&mut self, name: &str, inputs: usize, outputs: usize) -> Linear {
        Linear {
            weight: self.matrix(&format!("{name}.weight"), [inputs, outputs], inputs),
            bias: self.matrix(&format!("{name}.bias"), [1, outputs], inputs),
        }
    }

    /// A layer that starts as Glorot's, with no bias.
    pub fn dense(&mut self, name: &str, inputs: usize, outputs: usize) -> Linear {
        Linear {
            weight: self.map(&format!("{name}.weight"), inputs, outputs),
            bias: self.zeros(&format!("{name}.bias"), [1, outputs]),
        }
    }

    pub fn perceptron(
        &mut self,
        name: &str,
        [inputs, hidden, outputs]: [usize; 3],
        curve: Curve,
    ) -> Perceptron {
        Perceptron {
            hidden: self.dense(&format!("{name}.hidden"), inputs, hidden),
            output: self.dense(&format!("{name}.output"), hidden, outputs),
            curve,
        }
    }
}

/// Declares the square matrices of one numbered layer.
#[derive(Clone, Copy)]
pub struct Squares {
    pub layer: usize,
    pub width: usize,
}

impl Squares {
    pub fn name(self, part: &str) -> String {
        format!("layer{}.{part}", self.layer)
    }

    pub fn map(self, layout: &mut Layout, part: &str) -> Handle {
        layout.map(&self.name(part), self.width, self.width)
    }

    pub fn dense(self, layout: &mut Layout, part: &str) -> Linear {
        layout.dense(&self.name(part), self.width, self.width)
    }
}

pub struct Linear {
    pub weight: Handle,
    pub bias: Handle,
}

impl Linear {
    pub fn apply(&self, weights: &Parameters, input: &Tensor<2>) -> Tensor<2> {
        self.through(Curve::Line, weights, input)
    }

    pub fn through(&self, curve: Curve, weights: &Parameters, input: &Tensor<2>) -> Tensor<2> {
        curve.with_bias(weights.map(self.weight, input), weights.get(self.bias))
    }
}

/// Two layers, with a curve between them.
pub struct Perceptron {
    pub hidden: Linear,
    pub output: Linear,
    curve: Curve,
}

impl Perceptron {
    pub fn apply(&self, weights: &Parameters, input: &Tensor<2>) -> Tensor<2> {
        self.output
            .apply(weights, &self.hidden.through(self.curve, weights, input))
    }
}
