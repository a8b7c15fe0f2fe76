//! Chemprop's directed message-passing network (Yang et al., 2019).
//!
//! A bond's state depends only on what lies a few bonds behind it, and most such surroundings recur
//! within a batch. Each distinct one is computed once, which gives the same function for about a
//! quarter of the arithmetic.

use std::hash::Hash;

use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use cliffscope_chem::{ATOM_FEATURES, AtomKind, BOND_FEATURES, BondKind};
use cliffscope_core::Features;
use cliffscope_learn::{Recipe, Scaler};
use rustc_hash::FxHashMap;

use super::Backbone;
use crate::curve::Curve;
use crate::layers::{Handle, Layout, Linear, Parameters};
use crate::sparse::Sparse;

/// Chemprop divides the sum over atoms by this.
const ATOM_NORM: f32 = 100.0;

pub struct Dmpnn {
    depth: usize,
    input: Handle,
    hidden: Handle,
    /// The layer that reads an atom and its bonds' states, in two parts. The first ends in its bias.
    atom: Handle,
    incoming: Handle,
    head: [Linear; 2],
}

impl Dmpnn {
    pub fn new(&Recipe { width, depth, .. }: &Recipe, layout: &mut Layout) -> Self {
        let inputs = ATOM_FEATURES + BOND_FEATURES;
        let network = Self {
            depth,
            input: layout.matrix("input.weight", [inputs, width], inputs),
            hidden: layout.matrix("hidden.weight", [width, width], width),
            atom: layout.matrix(
                "atom.weight",
                [ATOM_FEATURES + 1, width],
                ATOM_FEATURES + width,
            ),
            incoming: layout.matrix("incoming.weight", [width, width], ATOM_FEATURES + width),
            head: [
                layout.linear("layer1", width, width),
                layout.linear("layer2", width, 1),
            ],
        };
        // One-hot features and a sum over 100 are small: started as in PyTorch, the network idles
        // for much of a short run.
        for matrix in [network.input, network.atom, network.head[0].weight] {
            layout.amplify(matrix, 4.0);
        }
        network
    }
}

impl Backbone for Dmpnn {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        let graph = Batch::new(molecules);
        let (features, kinds) = graph.bond_kinds();
        let skip = features.times(weights.get(self.input));
        let (mut hidden, mut states) = (relu(skip.clone()), kinds.clone());
        for step in 1..self.depth {
            let (level, next) = graph.pass_messages(&kinds, &states, step + 1 == self.depth);
            let messages = level
                .incoming
                .times(hidden.matmul(weights.get(self.hidden)));
            (hidden, states) = (relu(level.own.times(skip.clone()) + messages), next);
        }
        let (level, pooling) = graph.read_atoms(&states, molecules);
        let messages = level
            .incoming
            .times(hidden)
            .matmul(weights.get(self.incoming));
        let pooled = pooling.times(relu(level.own.times(weights.get(self.atom)) + messages));
        self.head[1].apply(
            weights,
            &self.head[0].through(Curve::Relu, weights, &pooled),
        )
    }
}

/// The molecules as one graph. The directed bonds `b` and `b ^ 1` are each other's reverse.
struct Batch {
    atoms: Vec<AtomKind>,
    /// Each directed bond's kind, and the atom that it leaves.
    bonds: Vec<(BondKind, u32)>,
    /// A row for each atom: the directed bonds that arrive at it.
    arriving: Sparse,
}

/// A row for each distinct state: what it is itself, and which earlier states it sums.
#[derive(Default)]
struct Level {
    own: Sparse,
    incoming: Sparse,
}

impl Batch {
    fn new(molecules: &[&Features]) -> Self {
        let (mut atoms, mut bonds, mut heads) = (Vec::new(), Vec::new(), Sparse::default());
        for graph in molecules.iter().map(|molecule| &molecule.graph) {
            for &(ends, kind) in &graph.bonds {
                let [a, b] = ends.map(|end| atoms.len() as u32 + u32::from(end));
                for (from, to) in [(a, b), (b, a)] {
                    bonds.push((kind, from));
                    heads.push([(to, 1.0)]);
                }
            }
            atoms.extend(&graph.atoms);
        }
        let arriving = heads.transposed(atoms.len());
        Self {
            atoms,
            bonds,
            arriving,
        }
    }

    fn arriving(&self, atom: u32) -> &[u32] {
        let starts = &self.arriving.starts[atom as usize..];
        &self.arriving.columns[starts[0] as usize..starts[1] as usize]
    }

    /// The features of each distinct pair of an atom and a bond that leaves it, and each bond's row.
    fn bond_kinds(&self) -> (Sparse, Vec<u32>) {
        let (mut features, mut known) = (Sparse::default(), Distinct::default());
        let rows = self.bonds.iter().map(|&(bond, from)| {
            let atom = self.atoms[from as usize];
            known.row((atom, bond), || {
                let after_atom = |(position, value)| (ATOM_FEATURES as u32 + position, value);
                features.push(atom.features().chain(bond.features().map(after_atom)));
            })
        });
        let rows = rows.collect();
        (features.padded(), rows)
    }

    /// One step: each bond sums the `states` that arrive at its start, but for its own reverse.
    fn pass_messages(&self, kinds: &[u32], states: &[u32], is_last: bool) -> (Level, Vec<u32>) {
        let (mut level, mut known) = (Level::default(), Distinct::default());
        let rows = (0..self.bonds.len()).map(|bond| {
            // What arrives at a dead end is read only by that atom, after the last step.
            if !is_last && self.arriving(self.bonds[bond ^ 1].1).len() == 1 {
                return 0;
            }
            let others = self
                .arriving(self.bonds[bond].1)
                .iter()
                .filter(|&&other| other as usize != bond ^ 1);
            let incoming = others.map(|&other| states[other as usize]);
            known.row((kinds[bond], digest(incoming.clone())), || {
                level.push([(kinds[bond], 1.0)], incoming)
            })
        });
        let rows = rows.collect();
        (level.padded(), rows)
    }

    /// The distinct atoms with the `states` that arrive at them, and the molecules' sums of those.
    fn read_atoms(&self, states: &[u32], molecules: &[&Features]) -> (Level, Sparse) {
        let (mut level, mut known, mut pooling) =
            (Level::default(), Distinct::default(), Sparse::default());
        let mut rows = self.atoms.iter().zip(0..).map(|(&kind, atom)| {
            let incoming = self
                .arriving(atom)
                .iter()
                .map(|&bond| states[bond as usize]);
            let own = kind.features().chain([(ATOM_FEATURES as u32, 1.0)]);
            known.row((kind, digest(incoming.clone())), || {
                level.push(own, incoming)
            })
        });
        for molecule in molecules {
            let own = rows.by_ref().take(molecule.graph.atoms.len());
            pooling.push(own.map(|row| (row, ATOM_NORM.recip())));
        }
        (level.padded(), pooling)
    }
}

impl Level {
    fn push(
        &mut self,
        own: impl IntoIterator<Item = (u32, f32)>,
        incoming: impl Iterator<Item = u32>,
    ) {
        self.own.push(own);
        self.incoming.push(incoming.map(|state| (state, 1.0)));
    }

    fn padded(self) -> Self {
        Self {
            own: self.own.padded(),
            incoming: self.incoming.padded(),
        }
    }
}

/// Numbers keys in the order in which they first come.
struct Distinct<K>(FxHashMap<K, u32>);

impl<K> Default for Distinct<K> {
    fn default() -> Self {
        Self(FxHashMap::with_capacity_and_hasher(
            1024,
            Default::default(),
        ))
    }
}

impl<K: Hash + Eq> Distinct<K> {
    fn row(&mut self, key: K, on_new: impl FnOnce()) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key).or_insert_with(|| {
            on_new();
            next
        })
    }
}

/// Equal for the same states in any order, and otherwise with a chance of 2⁻⁶⁴.
fn digest(states: impl Iterator<Item = u32>) -> u64 {
    // SplitMix64's finaliser: sums of a merely multiplicative hash would collide.
    let scramble = |state: u32| {
        let mut bits = u64::from(state).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    states.map(scramble).fold(0, u64::wrapping_add)
}
