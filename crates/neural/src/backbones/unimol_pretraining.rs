//! Uni-Mol's pretraining: atoms are hidden and shaken, and their elements, positions and distances
//! are to be restored. It reads no label.

use burn::tensor::Tensor;
use burn::tensor::activation::{log_softmax, relu};
use cliffscope_chem::ELEMENTS;
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};
use glam::Vec3;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg32;

use super::unimol::{Encoded, Encoder, Sequence, Token};
use super::{Backbone, Lesson, Pass};
use crate::curve::Curve::{Gelu, Root};
use crate::index::{HEADS, padded};
use crate::layers::{Batch, Layout, Parameters, Perceptron, norm, rows, wide};
use crate::sparse::Sparse;

const CHOSEN: f32 = 0.15;
/// The mean and the deviation of a distance in Uni-Mol's corpus, in ångströms.
const DISTANCE_SCALE: [f32; 2] = [6.31, 3.39];
/// The weights of the positions' loss, of the distances', and of each penalty on lengths.
const WEIGHTS: [f32; 3] = [5.0, 10.0, 0.01];

pub struct Pretraining {
    pub encoder: Encoder,
    element: Perceptron,
    position: Perceptron,
    distance: Perceptron,
}

impl Pretraining {
    pub fn new(recipe: &Recipe, layout: &mut Layout) -> Self {
        Self {
            encoder: Encoder::new(recipe, layout),
            element: layout.perceptron("element", [recipe.width, recipe.width, ELEMENTS], Gelu),
            position: layout.perceptron("position", [HEADS, HEADS, 1], Gelu),
            distance: layout.perceptron("distance", [HEADS, HEADS, 1], Gelu),
        }
    }

    /// How far each token moves, in the first three of [`HEADS`] columns.
    pub fn moves(
        &self,
        weights: &Parameters,
        sequence: &Sequence,
        Encoded { pairs, states, .. }: &Encoded,
    ) -> Tensor<2> {
        let sizes = Vec::from_iter(
            sequence
                .molecules
                .iter()
                .flat_map(|own| own.clone().map(|_| own.len() as f32)),
        );
        let ways = pairs.ends().flat_map(|(to, from)| {
            let [own, other] = [to, from].map(|end| sequence.tokens[end as usize].1);
            wide((other - own) / sizes[to as usize])
        });
        let pulls = self
            .position
            .apply(weights, &norm(states[1].clone() - states[0].clone()));
        pairs.to.sum(
            pairs.own.of(&pulls),
            pairs
                .own
                .of(&rows(ways.collect(), HEADS, &weights.device())),
        )
    }

    /// The standardised distance of each of `wanted` pairs of tokens: the mean of both its directions.
    pub fn distances(
        &self,
        weights: &Parameters,
        sequence: &Sequence,
        encoded: &Encoded,
        wanted: &[[u32; 2]],
    ) -> Tensor<2> {
        // The pair of two tokens has the row `offsets[to] + from`.
        let (mut offsets, mut row) = (Vec::new(), 0);
        for own in &sequence.molecules {
            offsets.extend((0..own.len() as u32).map(|to| row + to * own.len() as u32 - own.start));
            row += own.len().pow(2) as u32;
        }
        let [there, back] = [[0, 1], [1, 0]].map(|[to, from]| {
            let picks = Sparse::picking(
                wanted
                    .iter()
                    .map(|own| offsets[own[to] as usize] + own[from]),
            );
            restore(
                &self.distance,
                weights,
                &picks.padded().times(encoded.states[1].clone()),
            )
        });
        (there + back) / 2.0
    }
}

impl Backbone for Pretraining {
    /// Each molecule's class token.
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        let sequence = Sequence::new(&Batch::new(molecules));
        Sparse::picking(sequence.molecules.iter().map(|own| own.start))
            .times(self.encoder.encode(weights, &sequence).tokens)
    }

    fn learn(&self, weights: &Parameters, lesson: Lesson) -> Pass {
        let (clean, device) = (
            Sequence::new(&Batch::new(lesson.molecules)),
            weights.device(),
        );
        let (noisy, chosen, wanted) = corrupt(&clean, lesson.rng);
        let encoded = self.encoder.encode(weights, &noisy);
        let (picks, at) = (
            Sparse::picking(chosen.iter().copied()).padded(),
            |own: u32| clean.tokens[own as usize].1,
        );

        let one_hot = |&own: &u32| {
            let token = clean.tokens[own as usize].0;
            (0..ELEMENTS as u32).map(move |element| {
                f32::from(matches!(token, Token::Atom([own, ..]) if own == element))
            })
        };
        let scores = restore(
            &self.element,
            weights,
            &norm(picks.clone().times(encoded.tokens.clone())),
        );
        let elements = -(log_softmax(scores, 1)
            * rows(chosen.iter().flat_map(one_hot).collect(), ELEMENTS, &device))
        .sum();

        let ways = chosen
            .iter()
            .flat_map(|&own| wide(at(own) - noisy.tokens[own as usize].1));
        let misses = picks.times(self.moves(weights, &noisy, &encoded))
            - rows(ways.collect(), HEADS, &device);
        let positions = smooth(misses).sum() / 3.0;

        let [mean, deviation] = DISTANCE_SCALE;
        let truth = wanted
            .iter()
            .map(|&[a, b]| (at(a).distance(at(b)) - mean) / deviation);
        let misses =
            self.distances(weights, &noisy, &encoded, &wanted) - rows(truth.collect(), 1, &device);
        let distances = mean_of(smooth(misses), wanted.len());

        let [first, last] = encoded.states;
        let lengths = [
            (encoded.tokens, noisy.tokens.len()),
            (last - first, encoded.pairs.own.positions.len()),
        ];
        let [tokens, pairs] = lengths.map(|(own, count)| {
            let usual = (own.dims()[1] as f32).sqrt();
            mean_of(
                relu((Root.of((own.clone() * own).sum_dim(1)) - usual).abs() - 1.0),
                count,
            )
        });
        let per_atom = (elements + positions * WEIGHTS[0]) / chosen.len() as f32;
        Pass {
            outputs: Vec::new(),
            penalty: Some(per_atom + distances * WEIGHTS[1] + (tokens + pairs) * WEIGHTS[2]),
        }
    }
}

/// The corrupted sequence, its chosen atoms, and each of those with each atom of its molecule.
fn corrupt(clean: &Sequence, rng: &mut Pcg32) -> (Sequence, Vec<u32>, Vec<[u32; 2]>) {
    let (mut noisy, mut chosen, mut pairs) = (clean.clone(), Vec::new(), Vec::new());
    let others = Vec::from_iter(
        clean
            .tokens
            .iter()
            .map(|own| own.0)
            .filter(|own| matches!(own, Token::Atom(_))),
    );
    for atoms in clean.molecules.iter().map(|own| own.start + 1..own.end - 1) {
        let count = ((CHOSEN * atoms.len() as f32 + rng.random::<f32>()) as usize).max(1);
        for atom in atoms.clone().sample(rng, count) {
            chosen.push(atom);
            pairs.extend(atoms.clone().map(|other| [atom, other]));
            let token = match rng.random::<f32>() {
                ..0.9 => Token::Mask,
                ..0.95 => others[rng.random_range(0..others.len() as u32) as usize],
                _ => continue,
            };
            let noise = Vec3::from_array([(); 3].map(|()| rng.random_range(-1.0..1.0)));
            noisy.tokens[atom as usize] = (token, clean.tokens[atom as usize].1 + noise);
        }
    }
    (noisy, chosen, pairs)
}

/// Lin(LN(GELU(Lin x))).
fn restore(head: &Perceptron, weights: &Parameters, input: &Tensor<2>) -> Tensor<2> {
    head.output
        .apply(weights, &norm(head.hidden.through(Gelu, weights, input)))
}

/// The smooth L1 loss.
fn smooth(misses: Tensor<2>) -> Tensor<2> {
    let slopes = misses.clone().detach().clamp(-1.0, 1.0);
    (misses - slopes.clone() / 2.0) * slopes
}

/// The mean of a column's first `count` rows, the rest being padding.
fn mean_of(column: Tensor<2>, count: usize) -> Tensor<1> {
    debug_assert_eq!(column.dims(), [padded(count), 1]);
    (rows(vec![(count as f32).recip(); count], 1, &column.device()) * column).sum()
}
