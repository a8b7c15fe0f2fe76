//! GotenNet (Aykent and Xia, 2025): tensor attention over degrees 1 and 2, without Clebsch–Gordan
//! products.

use burn::tensor::Tensor;
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};

use super::Backbone;
use crate::curve::Curve::{Root, Silu};
use crate::layers::{
    Batch, Handle, Harmonics, Layout, Linear, NeighbourEmbedding, Neighbourhood, Parameters,
    Perceptron, Squares, join, norm,
};

pub struct Gotennet {
    start: NeighbourEmbedding,
    mix: Linear,
    layers: Vec<Layer>,
    readout: Perceptron,
}

/// h, X by degree, and t.
pub struct State {
    pub scalars: Tensor<2>,
    pub tensors: [Tensor<2>; 2],
    pub edges: Tensor<2>,
}

impl Gotennet {
    pub fn new(&Recipe { width, depth, .. }: &Recipe, layout: &mut Layout) -> Self {
        Self {
            start: NeighbourEmbedding::new(width, layout),
            mix: layout.dense("start.scalars", width, width),
            layers: (1..=depth)
                .map(|number| Layer::new(number, depth, width, layout))
                .collect(),
            readout: layout.perceptron("readout", [width, width, 1], Silu),
        }
    }

    pub fn encode(&self, weights: &Parameters, batch: &Batch) -> State {
        let space = Neighbourhood::new(batch, &weights.device());
        let degrees = [1, 2].map(|degree| Harmonics::new(&space, degree..=degree));
        let scalars = self.mix.apply(
            weights,
            &Silu.of(norm(self.start.atoms(weights, batch, &space))),
        );
        let mut state = State {
            edges: self.start.pairs(weights, &scalars, &space),
            tensors: degrees.each_ref().map(|own| own.zeros_like(&scalars)),
            scalars,
        };
        for layer in &self.layers {
            layer.attend(weights, &mut state, &space, &degrees);
            layer.refine(weights, &mut state, &space, &degrees);
            layer.feed_forward(weights, &mut state, &degrees);
        }
        state
    }
}

impl Backbone for Gotennet {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        let batch = Batch::new(molecules);
        batch.pool(
            self.readout
                .apply(weights, &self.encode(weights, &batch).scalars),
        )
    }
}

struct Layer {
    /// q, k and the edge's filter; then the hidden layers of v and w.
    attention: [Linear; 5],
    /// v, w and the edge's filter, for o⁰, a¹, a², and past the first layer for b¹ and b².
    pieces: Vec<[Linear; 3]>,
    /// The edge's gate, U_q, and each degree's U_l. Nothing would read the last layer's edges.
    refinement: Option<(Linear, [Handle; 3])>,
    projection: Handle,
    feed: Perceptron,
    /// Nor its tensors.
    tensor_gate: Option<Linear>,
}

impl Layer {
    fn new(number: usize, depth: usize, width: usize, layout: &mut Layout) -> Self {
        let squares = Squares {
            layer: number,
            width,
        };
        let count = if number == 1 { 3 } else { 5 };
        let piece = |piece| {
            let parts = ["value", "spatial", "filter"]
                .map(|own| squares.dense(layout, &format!("{own}{piece}")));
            // As slices of one layer that is five times as wide.
            parts
                .iter()
                .for_each(|own| layout.amplify(own.weight, 3f32.sqrt().recip()));
            parts
        };
        Self {
            pieces: (0..count).map(piece).collect(),
            attention: ["query", "key", "key_filter", "value", "spatial"]
                .map(|own| squares.dense(layout, own)),
            refinement: (number < depth).then(|| {
                (
                    squares.dense(layout, "refinement"),
                    ["uq", "u1", "u2"].map(|own| squares.map(layout, own)),
                )
            }),
            projection: squares.map(layout, "projection"),
            feed: layout.perceptron(&squares.name("feed"), [2 * width, width, width], Silu),
            tensor_gate: (number < depth).then(|| squares.dense(layout, "tensor_gate")),
        }
    }

    /// Geometry-aware tensor attention.
    fn attend(
        &self,
        weights: &Parameters,
        state: &mut State,
        space: &Neighbourhood,
        degrees: &[Harmonics; 2],
    ) {
        let (pairs, edges) = (&space.pairs, &state.edges);
        let [query, key] = [0, 1].map(|own| self.attention[own].apply(weights, &state.scalars));
        let scores = pairs.filtered_scores(
            &query,
            &key,
            &self.attention[2].through(Silu, weights, edges),
        );
        let attention = pairs.softmax(scores) / (edges.dims()[1] as f32).sqrt();
        let hidden = [3, 4].map(|own| self.attention[own].through(Silu, weights, &state.scalars));
        let piece = |[value, spatial, filter]: &[Linear; 3]| {
            let filter = pairs.times(&space.envelope, &filter.apply(weights, edges));
            pairs.sent(&attention, &value.apply(weights, &hidden[0]))
                + pairs.sent(&filter, &spatial.apply(weights, &hidden[1]))
        };
        let pieces = Vec::from_iter(self.pieces.iter().map(piece));
        state.scalars = pairs.total(&pieces[0]) + state.scalars.clone();
        for (position, (tensor, harmonics)) in state.tensors.iter_mut().zip(degrees).enumerate() {
            let radiated = harmonics.radiate(&pieces[1 + position]);
            *tensor = match pieces.get(3 + position) {
                Some(filter) => radiated + harmonics.carry(tensor, filter) + tensor.clone(),
                None => radiated,
            };
        }
    }

    /// Hierarchical tensor refinement.
    fn refine(
        &self,
        weights: &Parameters,
        state: &mut State,
        space: &Neighbourhood,
        degrees: &[Harmonics; 2],
    ) {
        let Some((gate, maps)) = &self.refinement else {
            return;
        };
        let [first, second] = [0, 1].map(|own| {
            let [query, key] =
                [maps[0], maps[1 + own]].map(|map| weights.map(map, &state.tensors[own]));
            degrees[own].rejected_inner(&space.pairs, &query, &key)
        });
        state.edges = space.pairs.times(
            &gate.through(Silu, weights, &state.edges),
            &(first + second),
        ) + state.edges.clone();
    }

    /// Equivariant feed-forward.
    fn feed_forward(&self, weights: &Parameters, state: &mut State, degrees: &[Harmonics; 2]) {
        let projected = state
            .tensors
            .each_ref()
            .map(|own| weights.map(self.projection, own));
        let [first, second] =
            [0, 1].map(|own| degrees[own].inner(&projected[own], &projected[own]));
        let hidden = self.feed.hidden.through(
            Silu,
            weights,
            &join([state.scalars.clone(), Root.of(first + second)]),
        );
        state.scalars = self.feed.output.apply(weights, &hidden) + state.scalars.clone();
        if let Some(gate) = &self.tensor_gate {
            let gate = gate.apply(weights, &hidden);
            state.tensors = [0, 1]
                .map(|own| degrees[own].scale(&projected[own], &gate) + state.tensors[own].clone());
        }
    }
}
