//! The table of models. It is here, and not beside the networks, so that the page need not hold Burn.

use cliffscope_core::{Inputs, Lattice};
use serde::{Deserialize, Serialize};

use crate::Recipe;
use crate::cost::{Rows, Work};

/// The heads of attention in a spatial model, whose width is a multiple of this.
pub const HEADS: usize = 8;
/// Atoms are neighbours within so many ångströms.
pub const CUTOFF: f32 = 5.0;

cliffscope_core::choices! {
    /// A kind of model.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Model: Profile {
        Mlp = Profile {
            name: "mlp",
            label: "mlp: fingerprint network",
            summary: "A small network on Morgan counts and 57 descriptors. It trains in seconds.",
            reads: DESCRIPTORS,
            network: network(recipe(40, 64, 2, 64, 0.0015), Rows::One, [30.0, 0.03, 40.0, 1.0]),
        },
        Dmpnn = Profile {
            name: "dmpnn",
            label: "dmpnn: Chemprop’s graph network",
            summary: "Chemprop’s message-passing network, narrower. It learns from atoms and bonds alone.",
            reads: GRAPH,
            network: network(recipe(60, 128, 3, 32, 0.003), Rows::Atoms, [4.0, 0.035, 20.0, 2.0]),
        },
        Visnet = Profile {
            name: "visnet",
            label: "visnet: ViSNet, in 3D",
            summary: "ViSNet finds angles and dihedrals in products of each atom’s vectors. Here it is a sixteenth as wide, with 3 layers for 9, and hydrogens are counted, not placed.",
            reads: CONFORMER,
            network: network(recipe(30, 32, 3, 16, 0.002), Rows::Neighbours, [28.0, 0.35, 90.0, 15.0]),
        },
        Gotennet = Profile {
            name: "gotennet",
            label: "gotennet: GotenNet, in 3D",
            summary: "GotenNet attends with tensors of degrees 1 and 2. Here it is an eighth as wide, with 3 layers for 4, and hydrogens are counted, not placed.",
            reads: CONFORMER,
            network: network(recipe(30, 32, 3, 16, 0.002), Rows::Neighbours, [45.0, 0.55, 170.0, 28.0]),
        },
        Empp = Profile {
            name: "empp",
            label: "empp: EMPP on ViSNet, in 3D",
            summary: "EMPP also learns where a removed atom was. Here it trains a small ViSNet, where the published one trains Equiformer, and hydrogens are counted, not placed.",
            reads: CONFORMER,
            network: network(recipe(30, 32, 3, 16, 0.002), Rows::Neighbours, [75.0, 0.85, 220.0, 16.0]),
        },
        Moleculeformer = Profile {
            name: "moleculeformer",
            label: "moleculeformer: MoleculeFormer, in 3D",
            summary: "MoleculeFormer joins attention on atoms and on bonds, layers in 3D, and a fingerprint. Here it is a third as wide, with Morgan bits for its three fingerprints.",
            reads: Inputs { descriptors: true, ..CONFORMER },
            network: network(recipe(30, 32, 3, 16, 0.002), Rows::Pairs, [13.0, 0.1, 30.0, 30.0]),
        },
        Unimol = Profile {
            name: "unimol",
            label: "unimol: Uni-Mol’s architecture, in 3D",
            summary: "Uni-Mol is a transformer on distances. Here it is some 300 times smaller and has no published weights: it is pretrained on your training molecules alone.",
            reads: CONFORMER,
            network: network(recipe(30, 64, 4, 16, 0.002), Rows::Pairs, [2.8, 0.02, 10.0, 8.0]),
        },
        Tower = Profile {
            name: "tower",
            label: "tower: LatticePhysicsTower",
            summary: "A narrow network on 2,243 features: fingerprints, descriptors and the shape of conformers, which take a while at first.",
            reads: LATTICE,
            network: network(recipe(40, 64, 2, 128, 0.001), Rows::One, [30.0, 0.03, 40.0, 1.0]),
        },
        Funnel = Profile {
            name: "funnel",
            label: "funnel: the tower’s wide control",
            summary: "The tower, nine times as large: does width overfit the training scaffolds?",
            reads: LATTICE,
            network: network(recipe(40, 512, 4, 128, 0.001), Rows::One, [30.0, 0.03, 40.0, 1.0]),
        },
        Retrieval = Profile {
            name: "retrieval",
            label: "retrieval: the tower with a memory",
            summary: "The tower, blended by a gate α with the labels of the nearest training molecules.",
            reads: LATTICE,
            network: network(recipe(40, 64, 2, 128, 0.001), Rows::One, [30.0, 0.03, 40.0, 1.0]),
        },
        Best = Profile {
            name: "best",
            label: "best: an ensemble, with intervals",
            summary: "The most accurate model here: several dmpnn with the pair term, gp and boosted trees, blended. Each prediction has a 90% interval.",
            reads: Inputs { descriptors: true, ..GRAPH },
            network: None,
        },
        Gp = Profile {
            name: "gp",
            label: "gp: Gaussian process",
            summary: "A Gaussian process on Morgan counts and 57 descriptors: a quick, strong baseline with no epochs or seeds.",
            reads: DESCRIPTORS,
            network: None,
        },
        Knn = Profile {
            name: "knn",
            label: "knn: nearest neighbours",
            summary: "The similarity-weighted mean of the 5 nearest training molecules.",
            reads: NOTHING,
            network: None,
        },
    }
}

/// What there is to know of a [`Model`].
pub struct Profile {
    name: &'static str,
    label: &'static str,
    /// What it is, in a line.
    pub summary: &'static str,
    /// What it reads of a molecule, besides the fingerprint that finds its neighbours.
    pub(crate) reads: Inputs,
    /// A network's default recipe, and what its cost is estimated from.
    pub(crate) network: Option<(Recipe, Work)>,
}

const NOTHING: Inputs = Inputs {
    fingerprint: None,
    descriptors: false,
    graph: false,
    positions: false,
    lattice: None,
    of_parent: false,
};
const DESCRIPTORS: Inputs = Inputs {
    descriptors: true,
    ..NOTHING
};
const GRAPH: Inputs = Inputs {
    graph: true,
    ..NOTHING
};
const CONFORMER: Inputs = Inputs {
    positions: true,
    ..GRAPH
};
const LATTICE: Inputs = Inputs {
    lattice: Some(Lattice::Article),
    ..NOTHING
};

const fn recipe(epochs: usize, width: usize, depth: usize, batch: usize, rate: f64) -> Recipe {
    Recipe {
        epochs,
        width,
        depth,
        batch,
        rate,
    }
}

const fn network(
    recipe: Recipe,
    rows: Rows,
    [fixed, by_width, bytes, matrices]: [f64; 4],
) -> Option<(Recipe, Work)> {
    Some((
        recipe,
        Work {
            rows,
            fixed,
            by_width,
            bytes,
            matrices,
        },
    ))
}

impl Model {
    /// The paper's five backbones.
    pub const PAPERS: [Self; 5] = [
        Self::Visnet,
        Self::Gotennet,
        Self::Empp,
        Self::Moleculeformer,
        Self::Unimol,
    ];

    /// The default recipe of a network; `None` for any other model.
    pub fn recipe(self) -> Option<Recipe> {
        self.about().network.map(|(recipe, _)| recipe)
    }

    /// Whether it is one network, trained in epochs.
    pub fn is_network(self) -> bool {
        self.recipe().is_some()
    }

    /// Whether another seed gives other predictions.
    pub fn has_seed(self) -> bool {
        self.is_network() || self == Self::Best
    }

    /// Whether it reads a conformer.
    pub fn is_spatial(self) -> bool {
        self.about().reads.positions
    }

    /// Whether it reads the 2,243 features, and is trained as LatticePhysicsTower is.
    pub fn is_lattice(self) -> bool {
        self.about().reads.lattice.is_some()
    }
}
