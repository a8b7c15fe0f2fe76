//! MoleculeFormer (Qin et al., 2025): convolution and token attention on the graphs of atoms and of
//! bonds, equivariant layers in space, and a fingerprint.

use std::ops::Range;

use burn::tensor::Tensor;
use cliffscope_chem::{ATOM_FEATURES, BOND_FEATURES, ELEMENTS};
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};

use super::Backbone;
use crate::curve::Curve::{self, Gelu, Line, Relu, Silu, Tanh};
use crate::index::HEADS;
use crate::layers::{
    Attention, Batch, Handle, Layout, Linear, Pairs, Parameters, Perceptron, join, norm, rows, wide,
};
use crate::sparse::Sparse;

const TOKENS: u32 = 4;
/// The width of an equivariant layer's messages.
const MESSAGE: usize = 16;
/// Squared distances are read in units of so many Å².
const AREA: f32 = 25.0;
const BITS: u32 = 1024;

pub struct Moleculeformer {
    atoms: Convolutions,
    tokens: Handle,
    /// Each block has the tokens read the atoms. All but the last then update the atoms.
    blocks: Vec<(Attention, Option<Update>)>,
    token_weights: Handle,
    bonds: Convolutions,
    class: Handle,
    transformer: [(Attention, Perceptron); 2],
    graphs: Linear,
    fingerprint: Perceptron,
    head: Perceptron,
}

/// The molecules' bonds, between atoms that are numbered through the batch.
fn bonds(molecules: &[&Features], batch: &Batch) -> Vec<[u32; 2]> {
    let all = molecules.iter().zip(&batch.molecules);
    all.flat_map(|(own, atoms)| {
        own.graph
            .bonds
            .iter()
            .map(|bond| bond.0.map(|end| atoms.start + u32::from(end)))
    })
    .collect()
}

/// The pairs of bonds that share an atom.
pub fn line_graph(bonds: &[[u32; 2]], atoms: usize) -> Vec<[u32; 2]> {
    let (mut at_atom, mut edges) = (vec![Vec::new(); atoms], Vec::new());
    for (ends, bond) in bonds.iter().zip(0..) {
        for &end in ends {
            edges.extend(at_atom[end as usize].iter().map(|&other| [other, bond]));
            at_atom[end as usize].push(bond);
        }
    }
    edges
}

impl Moleculeformer {
    pub fn new(&Recipe { width, depth, .. }: &Recipe, layout: &mut Layout) -> Self {
        let block = |number| {
            let update = (number < depth)
                .then(|| Update::new(&format!("block{number}"), width, number + 1 < depth, layout));
            (
                Attention::new(&format!("block{number}.gather"), width, layout),
                update,
            )
        };
        Self {
            blocks: (1..=depth).map(block).collect(),
            atoms: Convolutions::new("atoms", ATOM_FEATURES, width, layout),
            tokens: layout.matrix("tokens", [TOKENS as usize, width], 1),
            token_weights: layout.matrix("token_weights", [TOKENS as usize, 1], 16),
            bonds: Convolutions::new("bonds", BOND_FEATURES + ELEMENTS + 1, width, layout),
            class: layout.matrix("class", [1, width], 1),
            transformer: [1, 2].map(|number| {
                let feed = layout.perceptron(
                    &format!("transformer{number}.feed"),
                    [width, 2 * width, width],
                    Relu,
                );
                (
                    Attention::new(&format!("transformer{number}"), width, layout),
                    feed,
                )
            }),
            graphs: layout.dense("graphs", 2 * width, width),
            fingerprint: layout.perceptron("fingerprint", [BITS as usize, 64, width], Relu),
            head: layout.perceptron("head", [2 * width, 2 * width, 1], Relu),
        }
    }

    /// The tokens, and the atoms' features and positions as the last block finds them.
    pub fn read_atoms(
        &self,
        weights: &Parameters,
        batch: &Batch,
        bonds: &[[u32; 2]],
    ) -> [Tensor<2>; 3] {
        let features = Sparse::of_rows(batch.atoms.iter().map(|own| own.kind.features()));
        let mut atoms = self.atoms.apply(weights, features, bonds);
        let mut positions = rows(
            batch.atoms.iter().flat_map(|own| wide(own.at)).collect(),
            HEADS,
            &weights.device(),
        );
        let slots = Vec::from_iter(
            (0..batch.molecules.len() as u32).map(|own| own * TOKENS..(own + 1) * TOKENS),
        );
        let mut tokens = Sparse::picking(slots.iter().flat_map(|_| 0..TOKENS))
            .padded()
            .times(weights.get(self.tokens));
        let (own, slots) = (&*batch.molecules, &*slots);
        let [inward, outward, within] =
            [(slots, own), (own, slots), (own, own)].map(|(to, from)| Pairs::all(to, from));
        for (gather, update) in &self.blocks {
            let normed = norm(atoms.clone());
            let induced = gather.apply(weights, &inward, &norm(tokens.clone()), &normed);
            if let Some(update) = update {
                atoms = update.scatter.apply(weights, &outward, &normed, &induced) + atoms;
                atoms = update.feed.apply(weights, &norm(atoms.clone())) + atoms;
                (atoms, positions) = update.in_space(weights, (atoms, positions), &within, bonds);
            }
            tokens = induced + tokens;
        }
        [tokens, atoms, positions]
    }

    /// Each molecule's class token after the transformer, or zeros without bonds.
    fn read_bonds(
        &self,
        weights: &Parameters,
        molecules: &[&Features],
        batch: &Batch,
        bonds: &[[u32; 2]],
    ) -> Tensor<2> {
        let kinds = molecules
            .iter()
            .flat_map(|own| own.graph.bonds.iter().map(|bond| bond.1));
        let features = kinds.zip(bonds).map(|(kind, ends)| {
            let [a, b] = ends.map(|end| batch.atoms[end as usize]);
            let elements = [a, b].map(|own| (BOND_FEATURES as u32 + own.kind.united()[0], 1.0));
            kind.order_and_ring()
                .chain(elements)
                .chain([((BOND_FEATURES + ELEMENTS) as u32, a.at.distance(b.at))])
        });
        let nodes = self.bonds.apply(
            weights,
            Sparse::of_rows(features),
            &line_graph(bonds, batch.atoms.len()),
        );
        let (mut order, mut spans) = (Vec::new(), Vec::<Range<u32>>::new());
        for (own, molecule) in molecules.iter().zip(0..) {
            let (first, count) = (order.len() as u32, own.graph.bonds.len() as u32);
            order.extend(
                [0].into_iter()
                    .chain((1..=count).map(|bond| first - molecule + bond)),
            );
            spans.push(first..first + count + 1);
        }
        let mut nodes = Sparse::picking(order)
            .padded()
            .times(Tensor::cat(vec![weights.get(self.class), nodes], 0));
        let mut layer = |number: usize, pairs: Pairs, queries: &dyn Fn(Tensor<2>) -> Tensor<2>| {
            let ((attention, feed), queries) = (&self.transformer[number], queries(nodes.clone()));
            let attended = norm(attention.apply(weights, &pairs, &queries, &nodes) + queries);
            nodes = norm(feed.apply(weights, &attended) + attended);
        };
        layer(0, Pairs::all(&spans, &spans), &|own| own);
        // Of the last layer, only the class tokens are read.
        let classes = Vec::from_iter((0..spans.len() as u32).map(|own| own..own + 1));
        layer(1, Pairs::all(&classes, &spans), &|own| {
            Sparse::picking(spans.iter().map(|own| own.start))
                .padded()
                .times(own)
        });
        Sparse::of_rows(
            spans
                .iter()
                .zip(0..)
                .map(|(span, own)| (span.len() > 1).then_some((own, 1.0))),
        )
        .times(nodes)
    }
}

impl Backbone for Moleculeformer {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        let (batch, count) = (Batch::new(molecules), molecules.len() as u32);
        let bonds = bonds(molecules, &batch);
        let [tokens, ..] = self.read_atoms(weights, &batch, &bonds);
        // The four weights start about a half, as a draw from 0 to 1 does.
        let shares = Sparse::picking((0..count).flat_map(|_| 0..TOKENS))
            .padded()
            .times(weights.get(self.token_weights) + 0.5);
        let sums = Sparse::of_rows(
            (0..count).map(|own| (0..TOKENS).map(move |token| (own * TOKENS + token, 1.0))),
        );
        let summaries = join([
            sums.times(tokens * shares),
            self.read_bonds(weights, molecules, &batch, &bonds),
        ]);

        let bits = molecules.iter().map(|own| {
            let folded = std::collections::BTreeSet::from_iter(
                own.environments.iter().map(|own| own.0 % BITS),
            );
            folded.into_iter().map(|bit| (bit, 1.0))
        });
        let Perceptron { hidden, output, .. } = &self.fingerprint;
        let hidden = Relu.with_bias(
            Sparse::of_rows(bits).times(weights.get(hidden.weight)),
            weights.get(hidden.bias),
        );
        let both = join([
            self.graphs.apply(weights, &Relu.of(summaries)),
            output.apply(weights, &hidden),
        ]);
        self.head.apply(weights, &both)
    }
}

/// Three graph convolutions, with two layers beside them.
struct Convolutions([Linear; 5]);

impl Convolutions {
    fn new(name: &str, inputs: usize, width: usize, layout: &mut Layout) -> Self {
        let layers = [
            ("convolution1", inputs),
            ("skip", inputs),
            ("convolution2", width),
            ("mix", width),
            ("convolution3", width),
        ];
        Self(layers.map(|(own, inputs)| layout.dense(&format!("{name}.{own}"), inputs, width)))
    }

    fn apply(&self, weights: &Parameters, features: Sparse, edges: &[[u32; 2]]) -> Tensor<2> {
        let mut neighbours = Vec::from_iter((0..features.rows() as u32).map(|own| vec![own]));
        for &[a, b] in edges {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        let share = |own: &[u32], other: u32| {
            (
                other,
                ((own.len() * neighbours[other as usize].len()) as f32)
                    .sqrt()
                    .recip(),
            )
        };
        let adjacency = Sparse::of_rows(
            neighbours
                .iter()
                .map(|own| own.iter().map(move |&other| share(own, other))),
        )
        .padded();
        let [first, skip, second, mix, third] = &self.0;
        let convolve = |curve: Curve, layer: &Linear, mapped| {
            curve.with_bias(adjacency.clone().times(mapped), weights.get(layer.bias))
        };
        let [convolved, skipped] =
            [first, skip].map(|own| features.clone().padded().times(weights.get(own.weight)));
        let hidden = Relu.with_bias(
            convolve(Relu, first, convolved) + skipped,
            weights.get(skip.bias),
        );
        let hidden = convolve(Tanh, second, weights.map(second.weight, &hidden));
        let hidden = Relu.of(mix.through(Line, weights, &hidden) + hidden);
        convolve(Tanh, third, weights.map(third.weight, &hidden))
    }
}

/// The atoms read the tokens, and then one another through an EGNN layer.
struct Update {
    scatter: Attention,
    feed: Perceptron,
    /// The message's hidden layer in parts: for the receiver, the sender, a bond and the distance.
    inputs: [Handle; 4],
    bias: Handle,
    message: Linear,
    /// Where a later layer reads the positions.
    motion: Option<Perceptron>,
    node: Perceptron,
}

impl Update {
    fn new(name: &str, width: usize, moves: bool, layout: &mut Layout) -> Self {
        let (hidden, inputs) = (
            width,
            [("to", width), ("from", width), ("bond", 1), ("distance", 1)],
        );
        let update = Self {
            scatter: Attention::new(&format!("{name}.scatter"), width, layout),
            feed: layout.perceptron(&format!("{name}.feed"), [width, 4 * width, width], Gelu),
            inputs: inputs.map(|(own, rows)| {
                layout.matrix(&format!("{name}.egnn.{own}"), [rows, hidden], rows)
            }),
            bias: layout.zeros(&format!("{name}.egnn.bias"), [1, hidden]),
            message: layout.dense(&format!("{name}.egnn.message"), hidden, MESSAGE),
            motion: moves.then(|| {
                layout.perceptron(&format!("{name}.egnn.motion"), [MESSAGE, MESSAGE, 1], Silu)
            }),
            node: layout.perceptron(
                &format!("{name}.egnn.node"),
                [width + MESSAGE, 2 * width, width],
                Silu,
            ),
        };
        // Sums over all atoms must start small, or the first steps diverge.
        layout.amplify(update.message.weight, 0.1);
        update
            .motion
            .iter()
            .for_each(|own| layout.amplify(own.output.weight, 0.01));
        update
    }

    fn in_space(
        &self,
        weights: &Parameters,
        (atoms, positions): (Tensor<2>, Tensor<2>),
        pairs: &Pairs,
        bonds: &[[u32; 2]],
    ) -> (Tensor<2>, Tensor<2>) {
        let offsets = Sparse::of_rows(pairs.ends().map(|(to, from)| [(to, 1.0), (from, -1.0)]))
            .padded()
            .times(positions.clone());
        let squares = pairs
            .own
            .fold(1, pairs.own.of(&offsets), pairs.own.of(&offsets));
        let (count, [to, from, bond, distance]) = (pairs.to.rows as u32, self.inputs);
        let bonded =
            rustc_hash::FxHashSet::from_iter(bonds.iter().flat_map(|&[a, b]| [(a, b), (b, a)]));
        let picks = pairs.ends().map(|own| {
            [
                (own.0, 1.0),
                (count + own.1, 1.0),
                (2 * count, f32::from(bonded.contains(&own))),
            ]
        });
        let table = Tensor::cat(
            vec![
                weights.map(to, &atoms),
                weights.map(from, &atoms),
                weights.get(bond),
            ],
            0,
        );
        let hidden = Sparse::of_rows(picks).padded().times(table)
            + squares.matmul(weights.get(distance) / AREA);
        let messages = self.message.through(
            Silu,
            weights,
            &Silu.with_bias(hidden, weights.get(self.bias)),
        );
        let moved = match &self.motion {
            Some(motion) => {
                let pulls = motion.apply(weights, &messages).clamp(-2.0, 2.0);
                pairs.to.sum(pairs.own.of(&pulls), pairs.own.of(&offsets)) + positions
            }
            None => positions,
        };
        (
            self.node.apply(
                weights,
                &join([norm(atoms.clone()), pairs.total(&messages)]),
            ) + atoms,
            moved,
        )
    }
}
