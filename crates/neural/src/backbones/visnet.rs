//! ViSNet (Wang et al., 2024): angles and dihedrals from inner products of each atom's vectors.

use burn::tensor::Tensor;
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};

use super::Backbone;
use crate::curve::Curve::{Root, Silu};
use crate::index::HEADS;
use crate::layers::{
    Batch, Handle, Harmonics, Layout, Linear, NeighbourEmbedding, Neighbourhood, Parameters,
    Perceptron, Squares, join, norm, plus,
};

pub struct Visnet {
    /// L: the highest degree of the harmonics.
    degree: usize,
    start: NeighbourEmbedding,
    layers: Vec<Layer>,
    readout: Readout,
}

/// h, V and f.
pub struct State {
    pub scalars: Tensor<2>,
    pub vectors: Tensor<2>,
    pub edges: Tensor<2>,
}

impl Visnet {
    pub fn new(&Recipe { width, depth, .. }: &Recipe, degree: usize, layout: &mut Layout) -> Self {
        Self {
            degree,
            start: NeighbourEmbedding::new(width, layout),
            layers: (1..=depth)
                .map(|number| Layer::new(number, depth, width, layout))
                .collect(),
            readout: Readout::new(width, layout),
        }
    }

    /// The last layer's state. Each of `hints` is added to what one layer's attention reads.
    pub fn encode(
        &self,
        weights: &Parameters,
        batch: &Batch,
        hints: &[Tensor<2>],
    ) -> (State, Harmonics) {
        let space = Neighbourhood::new(batch, &weights.device());
        let harmonics = Harmonics::new(&space, 1..=self.degree);
        let scalars = self.start.atoms(weights, batch, &space);
        let mut state = State {
            edges: self.start.pairs(weights, &scalars, &space),
            vectors: harmonics.zeros_like(&scalars),
            scalars,
        };
        for (number, layer) in self.layers.iter().enumerate() {
            state = layer.apply(weights, state, (&space, &harmonics), hints.get(number));
        }
        (state, harmonics)
    }
}

impl Backbone for Visnet {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        let batch = Batch::new(molecules);
        let (state, harmonics) = self.encode(weights, &batch, &[]);
        batch.pool(self.readout.apply(weights, state, &harmonics))
    }
}

struct Layer {
    /// q, k and v, and then the edge's filters for k and v.
    attention: [Linear; 5],
    /// This and `carried` have no bias, with which a vector message would jump at the cutoff.
    radiated: Handle,
    shift: Linear,
    /// The first layer has no vectors to read.
    exchange: Option<Exchange>,
    /// Nor has it dihedrals, and nothing would read the last layer's.
    dihedrals: Option<(Linear, [Handle; 2])>,
}

struct Exchange {
    carried: Handle,
    /// U₁ and U₂ for the angles, and U₃.
    maps: [Handle; 3],
    /// How much of the angles and of U₃V an atom takes.
    gates: [Linear; 2],
}

impl Layer {
    fn new(number: usize, depth: usize, width: usize, layout: &mut Layout) -> Self {
        let squares = Squares {
            layer: number,
            width,
        };
        Self {
            attention: ["query", "key", "value", "key_filter", "value_filter"]
                .map(|own| squares.dense(layout, own)),
            radiated: squares.map(layout, "radiated"),
            shift: squares.dense(layout, "shift"),
            exchange: (number > 1).then(|| Exchange {
                carried: squares.map(layout, "carried"),
                maps: ["u1", "u2", "u3"].map(|own| squares.map(layout, own)),
                gates: ["angle_gate", "vector_gate"].map(|own| squares.dense(layout, own)),
            }),
            dihedrals: (1 < number && number < depth).then(|| {
                (
                    squares.dense(layout, "dihedral_gate"),
                    ["u4", "u5"].map(|own| squares.map(layout, own)),
                )
            }),
        }
    }

    fn apply(
        &self,
        weights: &Parameters,
        state: State,
        (space, harmonics): (&Neighbourhood, &Harmonics),
        hint: Option<&Tensor<2>>,
    ) -> State {
        let (
            State {
                mut scalars,
                vectors,
                mut edges,
            },
            pairs,
        ) = (state, &space.pairs);
        let input = plus(hint.cloned(), norm(scalars.clone()));
        let [query, key, value] = [0, 1, 2].map(|own| self.attention[own].apply(weights, &input));
        let [key_filter, value_filter] =
            [3, 4].map(|own| self.attention[own].through(Silu, weights, &edges));
        let attention = pairs.times(
            &space.envelope,
            &Silu.of(pairs.filtered_scores(&query, &key, &key_filter)),
        );
        let messages = pairs.times(&attention, &pairs.sent(&value_filter, &value));
        let total = pairs.total(&messages);

        scalars = self.shift.apply(weights, &total) + scalars;
        let mut next = harmonics.radiate(&Silu.of(weights.map(self.radiated, &messages)));
        if let Some(exchange) = &self.exchange {
            let [first, second, third] = exchange.maps.map(|own| weights.map(own, &vectors));
            let [angle_gate, vector_gate] = exchange
                .gates
                .each_ref()
                .map(|own| own.apply(weights, &total));
            let carried =
                harmonics.carry(&vectors, &Silu.of(weights.map(exchange.carried, &messages)));
            scalars = scalars + harmonics.inner(&first, &second) * angle_gate;
            next = next + carried + harmonics.scale(&third, &vector_gate) + vectors.clone();
        }
        if let Some((gate, maps)) = &self.dihedrals {
            let [own, other] = maps.map(|own| weights.map(own, &vectors));
            edges = pairs.times(
                &gate.through(Silu, weights, &edges),
                &harmonics.rejected_inner(pairs, &own, &other),
            ) + edges;
        }
        State {
            scalars,
            vectors: next,
            edges,
        }
    }
}

/// Two gated blocks. The second one's vectors would go unread.
struct Readout {
    /// U, U′ and the second block's U.
    maps: [Handle; 3],
    hidden: Linear,
    scalars: Linear,
    gate: Linear,
    last: Perceptron,
}

impl Readout {
    fn new(width: usize, layout: &mut Layout) -> Self {
        let half = (width / 2).next_multiple_of(HEADS);
        let maps = [
            ("u1", width, width),
            ("u2", width, half),
            ("u3", half, half),
        ];
        Self {
            maps: maps.map(|(name, inputs, outputs)| {
                layout.map(&format!("readout.{name}"), inputs, outputs)
            }),
            hidden: layout.dense("readout.hidden", 2 * width, width),
            scalars: layout.dense("readout.scalars", width, half),
            gate: layout.dense("readout.gate", width, half),
            last: layout.perceptron("readout.last", [2 * half, half, 1], Silu),
        }
    }

    fn apply(&self, weights: &Parameters, state: State, harmonics: &Harmonics) -> Tensor<2> {
        let length = |map, vectors: &Tensor<2>| {
            let mapped = weights.map(map, vectors);
            Root.of(harmonics.inner(&mapped, &mapped))
        };
        let vectors = state.vectors;
        let hidden = self.hidden.through(
            Silu,
            weights,
            &join([norm(state.scalars), length(self.maps[0], &vectors)]),
        );
        let vectors = harmonics.scale(
            &weights.map(self.maps[1], &vectors),
            &self.gate.apply(weights, &hidden),
        );
        let scalars = self.scalars.through(Silu, weights, &hidden);
        self.last
            .apply(weights, &join([scalars, length(self.maps[2], &vectors)]))
    }
}
