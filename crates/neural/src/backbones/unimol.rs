//! Uni-Mol (Zhou et al., 2023): a transformer whose attention starts from distances, and is handed on
//! from layer to layer.

use std::f32::consts::TAU;
use std::ops::Range;

use burn::tensor::{Tensor, TensorData};
use cliffscope_chem::{ATOM_FEATURES, ELEMENTS};
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};
use glam::Vec3;

use super::Backbone;
use crate::curve::Curve::{Bell, Gelu, Tanh};
use crate::index::HEADS;
use crate::layers::{Attention, Batch, Handle, Layout, Pairs, Parameters, Perceptron, norm, rows};
use crate::sparse::Sparse;

/// K: Gaussians of a distance. They start spread up to so many ångströms, and so wide.
const GAUSSIANS: usize = 32;
const REACH: f32 = 10.0;
const SIGMA: f32 = 0.5;
/// The elements, and then CLS, SEP and MASK.
const TYPES: usize = ELEMENTS + 3;

#[derive(Clone, Copy)]
pub enum Token {
    /// The entries for its element, charge and hydrogens.
    Atom([u32; 3]),
    Class,
    Separator,
    Mask,
}

impl Token {
    /// Its row among the pair types, and its rows in the embedding.
    fn rows(self) -> (u32, impl Iterator<Item = u32>) {
        let special = |own: u32| {
            (
                ELEMENTS as u32 + own,
                [ATOM_FEATURES as u32 + own; 3].into_iter().take(1),
            )
        };
        match self {
            Self::Atom(entries) => (entries[0], entries.into_iter().take(3)),
            Self::Class => special(0),
            Self::Separator => special(1),
            Self::Mask => special(2),
        }
    }
}

/// Each molecule as CLS, its atoms and SEP, centred on its atoms' mean.
#[derive(Clone)]
pub struct Sequence {
    pub tokens: Vec<(Token, Vec3)>,
    pub molecules: Vec<Range<u32>>,
}

impl Sequence {
    pub fn new(batch: &Batch) -> Self {
        let (mut tokens, mut molecules) = (Vec::new(), Vec::new());
        for atoms in batch.molecules.iter().map(|own| batch.of(own)) {
            let (first, centre) = (
                tokens.len() as u32,
                atoms.iter().map(|own| own.at).sum::<Vec3>() / atoms.len() as f32,
            );
            tokens.push((Token::Class, Vec3::ZERO));
            tokens.extend(
                atoms
                    .iter()
                    .map(|own| (Token::Atom(own.kind.united()), own.at - centre)),
            );
            tokens.push((Token::Separator, Vec3::ZERO));
            molecules.push(first..tokens.len() as u32);
        }
        Self { tokens, molecules }
    }
}

pub struct Encoder {
    embedding: Handle,
    /// Each pair type's a − 1, and then its b.
    pair_types: Handle,
    /// How far μ and σ have moved from their starts.
    gaussians: [Handle; 2],
    bias: Perceptron,
    layers: Vec<(Attention, Perceptron)>,
}

pub struct Encoded {
    pub pairs: Pairs,
    /// x, before its last normalisation.
    pub tokens: Tensor<2>,
    /// B⁰, and B after the last layer.
    pub states: [Tensor<2>; 2],
}

impl Encoder {
    pub fn new(&Recipe { width, depth, .. }: &Recipe, layout: &mut Layout) -> Self {
        let layer = |number| {
            let feed = layout.perceptron(
                &format!("layer{number}.feed"),
                [width, 2 * width, width],
                Gelu,
            );
            (
                Attention::new(&format!("layer{number}"), width, layout),
                feed,
            )
        };
        Self {
            layers: (1..=depth).map(layer).collect(),
            embedding: layout.matrix("embedding", [ATOM_FEATURES + 3, width], 1),
            pair_types: layout.zeros("pair_types", [2 * TYPES * TYPES, 1]),
            gaussians: ["centres", "widths"].map(|own| layout.zeros(own, [1, GAUSSIANS])),
            bias: layout.perceptron("pair_bias", [GAUSSIANS, GAUSSIANS, HEADS], Gelu),
        }
    }

    pub fn encode(&self, weights: &Parameters, sequence: &Sequence) -> Encoded {
        let pairs = Pairs::all(&sequence.molecules, &sequence.molecules);
        let entries = sequence
            .tokens
            .iter()
            .map(|own| own.0.rows().1.map(|row| (row, 1.0)));
        let mut tokens = norm(
            Sparse::of_rows(entries)
                .padded()
                .times(weights.get(self.embedding)),
        );
        let first = self.first_state(weights, sequence, &pairs);
        let mut state = first.clone();
        for (attention, feed) in &self.layers {
            let normed = norm(tokens.clone());
            state = attention.scores(weights, &pairs, &normed, &normed) + state;
            tokens = attention.read(weights, &pairs, state.clone(), &normed) + tokens;
            tokens = feed.apply(weights, &norm(tokens.clone())) + tokens;
        }
        Encoded {
            states: [first, state],
            pairs,
            tokens,
        }
    }

    fn first_state(&self, weights: &Parameters, sequence: &Sequence, pairs: &Pairs) -> Tensor<2> {
        let (mut typed, mut distances, device) = (Sparse::default(), Vec::new(), weights.device());
        for (to, from) in pairs.ends() {
            let [own, other] = [to, from].map(|end| sequence.tokens[end as usize]);
            let (kind, distance) = (
                own.0.rows().0 * TYPES as u32 + other.0.rows().0,
                own.1.distance(other.1),
            );
            typed.push([(kind, distance), ((TYPES * TYPES) as u32 + kind, 1.0)]);
            distances.push(distance);
        }
        let distances =
            typed.padded().times(weights.get(self.pair_types)) + rows(distances, 1, &device);
        let spread = (0..GAUSSIANS).map(|k| REACH * k as f32 / (GAUSSIANS - 1) as f32);
        let centres = weights.get(self.gaussians[0])
            + Tensor::from_data(TensorData::new(spread.collect(), [1, GAUSSIANS]), &device);
        let sharpness = ((weights.get(self.gaussians[1]) + SIGMA).abs() + 1e-5).recip();
        let bells = Bell.with_bias(
            distances.matmul(sharpness.clone()),
            -centres * sharpness.clone(),
        );
        // The Gaussians' heights go into the matrix, which is far smaller than they are.
        let hidden = bells
            .matmul(weights.get(self.bias.hidden.weight) * (sharpness / TAU.sqrt()).transpose());
        self.bias.output.apply(
            weights,
            &Gelu.with_bias(hidden, weights.get(self.bias.hidden.bias)),
        )
    }
}

pub struct Unimol {
    encoder: Encoder,
    head: Perceptron,
}

impl Unimol {
    pub fn new(recipe: &Recipe, layout: &mut Layout) -> Self {
        Self {
            encoder: Encoder::new(recipe, layout),
            head: layout.perceptron("head", [recipe.width, recipe.width, 1], Tanh),
        }
    }
}

impl Backbone for Unimol {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        let sequence = Sequence::new(&Batch::new(molecules));
        let classes = Sparse::picking(sequence.molecules.iter().map(|own| own.start));
        self.head.apply(
            weights,
            &norm(classes.times(self.encoder.encode(weights, &sequence).tokens)),
        )
    }
}
