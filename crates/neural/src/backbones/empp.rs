//! EMPP (An et al., 2025): beside the label, learn where a removed atom was, from its neighbours.
//!
//! The backbone is ViSNet up to degree 2, where the published one is Equiformer.

use std::f32::consts::PI;

use burn::tensor::activation::log_softmax;
use burn::tensor::{Tensor, TensorData};
use cliffscope_chem::ATOM_FEATURES;
use cliffscope_core::Features;
use cliffscope_learn::{CUTOFF, Recipe, Scaler};
use glam::Vec3;
use rand::RngExt;

use super::visnet::{State, Visnet};
use super::{Backbone, Lesson, Pass};
use crate::curve::Curve::{InverseRoot, Sigmoid, Silu};
use crate::index::padded;
use crate::layers::{
    Atom, Batch, Handle, Layout, Linear, Parameters, Perceptron, norm, rows, spherical,
};
use crate::sparse::Sparse;

/// The Gaussians that spell a label out, and the width of the hint that is made of them.
const LABEL_FEATURES: usize = 64;
const HINT: usize = 32;
/// C: the channels of each degree in the head.
const CHANNELS: usize = 16;
const GRID: usize = 128;
const TEMPERATURE: f32 = 0.1;
/// Distances fall into so many bins, up to so many ångströms.
const BINS: usize = 32;
const FURTHEST: f32 = 6.0;

pub struct Empp {
    pub backbone: Visnet,
    /// For each layer: from the label, from the missing atom, and to the scalars.
    hints: Vec<(Linear, Handle, Linear)>,
    scalars: Perceptron,
    /// For degrees 1 and 2: a map, a gate from the scalars, and another map.
    degrees: [(Handle, Linear, Handle); 2],
    /// The direction's hidden layer has no matrix but those maps: two in a row would be one.
    direction: (Linear, Handle),
    distance: Perceptron,
}

/// Molecules that each lack an atom.
pub struct Masked {
    pub rest: Batch,
    pub missing: Batch,
    /// Each atom that is near the missing one, and the way to that.
    pub witnesses: Vec<(u32, Vec3)>,
}

impl Masked {
    /// `choose` picks the atom to remove, given a molecule's size.
    pub fn new(whole: &Batch, mut choose: impl FnMut(u32) -> u32) -> Self {
        let (mut rest, mut missing, mut witnesses) =
            (Batch::default(), Batch::default(), Vec::new());
        for molecule in &whole.molecules {
            let mut atoms = whole.of(molecule).to_vec();
            let gone = atoms.remove(choose(atoms.len() as u32) as usize);
            let ways =
                (rest.atoms.len() as u32..).zip(atoms.iter().map(|own: &Atom| gone.at - own.at));
            witnesses.extend(ways.filter(|own| own.1.length() < CUTOFF));
            rest.push(atoms);
            missing.push([gone]);
        }
        Self {
            rest,
            missing,
            witnesses,
        }
    }
}

impl Empp {
    pub fn new(recipe: &Recipe, layout: &mut Layout) -> Self {
        let (width, backbone) = (recipe.width, Visnet::new(recipe, 2, layout));
        let hint = |layer| {
            (
                layout.dense(&format!("hint{layer}.label"), LABEL_FEATURES, HINT),
                layout.matrix(&format!("hint{layer}.atom"), [ATOM_FEATURES, HINT], 1),
                layout.dense(&format!("hint{layer}.output"), HINT, width),
            )
        };
        let head = Self {
            backbone,
            hints: (1..=recipe.depth).map(hint).collect(),
            scalars: layout.perceptron("head.scalars", [width, width, CHANNELS], Silu),
            degrees: [1, 2].map(|degree| {
                (
                    layout.map(&format!("head.degree{degree}.hidden"), width, width),
                    layout.dense(&format!("head.degree{degree}.gate"), width, width),
                    layout.map(&format!("head.degree{degree}.output"), width, CHANNELS),
                )
            }),
            direction: (
                layout.dense("head.direction.hidden", CHANNELS, CHANNELS),
                layout.map("head.direction.output", CHANNELS, 1),
            ),
            distance: layout.perceptron("head.distance", [CHANNELS, 64, BINS], Silu),
        };
        layout.amplify(head.direction.1, TEMPERATURE);
        head
    }

    /// The backbone on what is left, told the labels and which kinds of atom are missing.
    pub fn encode(&self, weights: &Parameters, masked: &Masked, labels: &[f32]) -> State {
        let spacing = 6.0 / (LABEL_FEATURES - 1) as f32;
        let spell = |label: &f32| {
            let place = (label + 3.0) / spacing;
            (0..LABEL_FEATURES).map(move |k| (-0.5 * (place - k as f32).powi(2)).max(-25.0).exp())
        };
        let labels = rows(
            labels.iter().flat_map(spell).collect(),
            LABEL_FEATURES,
            &weights.device(),
        );
        let hint = |(label, atom, output): &(Linear, Handle, Linear)| {
            let hidden =
                Silu.of(label.apply(weights, &labels) + masked.missing.embed(weights.get(*atom)));
            masked.rest.spread(output.apply(weights, &hidden))
        };
        self.backbone
            .encode(
                weights,
                &masked.rest,
                &Vec::from_iter(self.hints.iter().map(hint)),
            )
            .0
    }

    /// For each witness, the logarithms of its distributions over `grid` and over distances.
    pub fn locate(
        &self,
        weights: &Parameters,
        state: State,
        witnesses: &[(u32, Vec3)],
        grid: &[Vec3],
    ) -> [Tensor<2>; 2] {
        let (count, width) = (padded(witnesses.len()), state.scalars.dims()[1]);
        let atoms = || (0..count).map(|own| witnesses.get(own).map_or(0, |own| own.0));
        let normed = norm(Sparse::picking(atoms()).times(state.scalars));
        let scalars = self.scalars.apply(weights, &normed);
        let mut fields = vec![weights.map(self.direction.0.weight, &scalars)];
        for ((hidden, gate, output), components) in self.degrees.iter().zip([0..3, 3..8]) {
            let shape = [components.len(), count, width];
            let picks =
                components.flat_map(|component| atoms().map(move |atom| 8 * atom + component));
            let vectors = Sparse::picking(picks).times(state.vectors.clone());
            let squares = (vectors.clone() * vectors.clone())
                .reshape(shape)
                .sum_dim(0)
                .reshape([count, width]);
            let scale =
                gate.through(Sigmoid, weights, &normed) * InverseRoot.of(squares.mean_dim(1));
            let gated = weights.map(*hidden, &vectors).reshape(shape) * scale.unsqueeze();
            fields.push(weights.map(*output, &gated.reshape([shape[0] * count, width])));
        }
        let basis = grid
            .iter()
            .flat_map(|&point| weighted(point).map(|(weight, value)| weight.sqrt() * value));
        let basis = Tensor::<2>::from_data(
            TensorData::new(basis.collect(), [grid.len(), 9]),
            &weights.device(),
        );
        let signal = basis.matmul(Tensor::cat(fields, 0).reshape([9, count * CHANNELS]));
        let hidden = Silu.with_bias(
            signal.reshape([grid.len() * count, CHANNELS]),
            weights.get(self.direction.0.bias),
        );
        let scores = weights
            .map(self.direction.1, &hidden)
            .reshape([grid.len(), count])
            .transpose()
            / TEMPERATURE;
        [scores, self.distance.apply(weights, &scalars)].map(|own| log_softmax(own, 1))
    }

    /// The mean over witnesses of both Kullback–Leibler divergences.
    pub fn position_loss(
        &self,
        weights: &Parameters,
        masked: &Masked,
        labels: &[f32],
        grid: &[Vec3],
    ) -> Tensor<1> {
        let predicted = self.locate(
            weights,
            self.encode(weights, masked, labels),
            &masked.witnesses,
            grid,
        );
        let targets = Vec::from_iter(masked.witnesses.iter().map(|own| targets(own.1, grid)));
        let [direction, distance] = [0, 1].map(|which| {
            let logarithms = targets.iter().flat_map(|own| own[which].iter().copied());
            let shares = Vec::from_iter(logarithms.clone().map(f32::exp));
            let negentropy: f32 = shares
                .iter()
                .zip(logarithms)
                .map(|(share, own)| share * own)
                .sum();
            negentropy
                - (rows(shares, predicted[which].dims()[1], &weights.device())
                    * predicted[which].clone())
                .sum()
        });
        (direction + distance) / masked.witnesses.len().max(1) as f32
    }
}

impl Backbone for Empp {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], scaler: &Scaler) -> Tensor<2> {
        self.backbone.forward(weights, molecules, scaler)
    }

    fn learn(&self, weights: &Parameters, lesson: Lesson) -> Pass {
        let masked = Masked::new(&Batch::new(lesson.molecules), |atoms| {
            lesson.rng.random_range(0..atoms)
        });
        Pass {
            penalty: Some(self.position_loss(weights, &masked, lesson.labels, &sphere())),
            ..Pass::of(self.forward(weights, lesson.molecules, lesson.scaler))
        }
    }
}

/// Fibonacci's lattice: points that each stand for the same area.
pub fn sphere() -> Vec<Vec3> {
    let point = |k: usize| {
        let (z, turn) = (
            1.0 - (2 * k + 1) as f32 / GRID as f32,
            k as f32 * PI * (3.0 - 5f32.sqrt()),
        );
        glam::Vec2::from_angle(turn).extend(0.0) * (1.0 - z * z).sqrt() + Vec3::Z * z
    };
    (0..GRID).map(point).collect()
}

/// (2l + 1) / 4π with each harmonic of degree 0 to 2.
fn weighted(direction: Vec3) -> impl Iterator<Item = (f32, f32)> {
    let weights = [1.0, 3.0, 3.0, 3.0, 5.0, 5.0, 5.0, 5.0, 5.0].map(|own| own / (4.0 * PI));
    weights
        .into_iter()
        .zip([1.0].into_iter().chain(spherical(direction)))
}

/// The logarithms of the true distributions, for a missing atom at `way`. The distance's Gaussian is
/// divided by its sum: the published code takes its softmax, which is nearly flat.
pub fn targets(way: Vec3, grid: &[Vec3]) -> [Vec<f32>; 2] {
    let (direction, distance) = (way.normalize_or_zero(), way.length());
    let legendre = |x: f32| (1.0 + 3.0 * x + 2.5 * (3.0 * x * x - 1.0)) / (4.0 * PI);
    let bell = |bin: usize| {
        (-0.3 * ((bin as f32 * FURTHEST / (BINS - 1) as f32 - distance) / 0.5).powi(2)).max(-25.0)
    };
    let scores: [Vec<f32>; 2] = [
        grid.iter()
            .map(|point| legendre(point.dot(direction)) / TEMPERATURE)
            .collect(),
        (0..BINS).map(bell).collect(),
    ];
    scores.map(|own| {
        let normaliser = own.iter().map(|score| score.exp()).sum::<f32>().ln();
        own.into_iter().map(|score| score - normaliser).collect()
    })
}
