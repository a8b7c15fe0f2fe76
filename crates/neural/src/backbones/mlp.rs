//! A multilayer perceptron on folded Morgan counts and descriptors.

use burn::tensor::activation::relu;
use burn::tensor::{Tensor, TensorData};
use cliffscope_chem::{DESCRIPTORS, FINGERPRINT_BITS};
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};

use super::Backbone;
use crate::layers::{Handle, Layout, Linear, Parameters};
use crate::sparse::Sparse;

pub struct Mlp {
    /// The first layer in two parts: a molecule has only some fifty of the bits.
    bits: Handle,
    descriptors: Linear,
    layers: Vec<Linear>,
}

impl Mlp {
    pub fn new(&Recipe { width, depth, .. }: &Recipe, layout: &mut Layout) -> Self {
        let bits = FINGERPRINT_BITS as usize;
        let outputs = |layer| if layer == depth { 1 } else { width };
        Self {
            bits: layout.matrix("bits.weight", [bits, width], bits),
            descriptors: layout.linear("descriptors", DESCRIPTORS, width),
            layers: (1..=depth)
                .map(|layer| layout.linear(&format!("layer{layer}"), width, outputs(layer)))
                .collect(),
        }
    }
}

impl Backbone for Mlp {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], scaler: &Scaler) -> Tensor<2> {
        let (mut bits, mut descriptors) = (
            Sparse::default(),
            Vec::with_capacity(molecules.len() * DESCRIPTORS),
        );
        for molecule in molecules {
            let fold = |&(id, count): &(u32, u32)| (id % FINGERPRINT_BITS, (count as f32).sqrt());
            bits.push(molecule.environments.iter().map(fold));
            descriptors.extend(scaler.descriptors(molecule));
        }
        let from_bits = bits.times(weights.get(self.bits));
        let descriptors = TensorData::new(descriptors, [molecules.len(), DESCRIPTORS]);
        let descriptors = Tensor::from_data(descriptors, &from_bits.device());
        let first = from_bits + self.descriptors.apply(weights, &descriptors);
        self.layers
            .iter()
            .fold(first, |hidden, layer| layer.apply(weights, &relu(hidden)))
    }
}
