//! The models, and the size and schedule of those that are networks.

use cliffscope_core::{Inputs, Named, Result, require};
use serde::{Deserialize, Serialize};

/// The heads of attention in a spatial model, whose width is a multiple of this.
pub const HEADS: usize = 8;
/// Atoms are neighbours within so many ångströms.
pub const CUTOFF: f32 = 5.0;

/// A kind of model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "see `about`")]
pub enum Model {
    Mlp,
    Dmpnn,
    Visnet,
    Gotennet,
    Empp,
    Moleculeformer,
    Unimol,
    Tower,
    Funnel,
    Retrieval,
    Best,
    Gp,
    Knn,
}

impl Named for Model {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Mlp, "mlp", "mlp: fingerprint network"),
        (Self::Dmpnn, "dmpnn", "dmpnn: Chemprop’s graph network"),
        (Self::Visnet, "visnet", "visnet: ViSNet, in 3D"),
        (Self::Gotennet, "gotennet", "gotennet: GotenNet, in 3D"),
        (Self::Empp, "empp", "empp: EMPP on ViSNet, in 3D"),
        (
            Self::Moleculeformer,
            "moleculeformer",
            "moleculeformer: MoleculeFormer, in 3D",
        ),
        (
            Self::Unimol,
            "unimol",
            "unimol: Uni-Mol’s architecture, in 3D",
        ),
        (Self::Tower, "tower", "tower: LatticePhysicsTower"),
        (Self::Funnel, "funnel", "funnel: the tower’s wide control"),
        (
            Self::Retrieval,
            "retrieval",
            "retrieval: the tower with a memory",
        ),
        (Self::Best, "best", "best: an ensemble, with intervals"),
        (Self::Gp, "gp", "gp: Gaussian process"),
        (Self::Knn, "knn", "knn: nearest neighbours"),
    ];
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

    /// What it is, in a line.
    pub fn about(self) -> &'static str {
        match self {
            Self::Mlp => {
                "A small network on Morgan counts and 57 descriptors. It trains in seconds."
            }
            Self::Dmpnn => {
                "Chemprop’s message-passing network, narrower. It learns from atoms and bonds alone."
            }
            Self::Visnet => {
                "ViSNet finds angles and dihedrals in products of each atom’s vectors. Here it is a sixteenth as wide, with 3 layers for 9, and hydrogens are counted, not placed."
            }
            Self::Gotennet => {
                "GotenNet attends with tensors of degrees 1 and 2. Here it is an eighth as wide, with 3 layers for 4, and hydrogens are counted, not placed."
            }
            Self::Empp => {
                "EMPP also learns where a removed atom was. Here it trains a small ViSNet, where the published one trains Equiformer, and hydrogens are counted, not placed."
            }
            Self::Moleculeformer => {
                "MoleculeFormer joins attention on atoms and on bonds, layers in 3D, and a fingerprint. Here it is a third as wide, with Morgan bits for its three fingerprints."
            }
            Self::Unimol => {
                "Uni-Mol is a transformer on distances. Here it is some 300 times smaller and has no published weights: it is pretrained on your training molecules alone."
            }
            Self::Tower => {
                "A narrow network on 2,243 features: fingerprints, descriptors and the shape of conformers, which take a while at first."
            }
            Self::Funnel => {
                "The tower, nine times as large: does width overfit the training scaffolds?"
            }
            Self::Retrieval => {
                "The tower, blended by a gate α with the labels of the nearest training molecules."
            }
            Self::Best => {
                "The most accurate model here: several dmpnn with the pair term, gp and boosted trees, blended. Each prediction has a 90% interval."
            }
            Self::Gp => {
                "A Gaussian process on Morgan counts and 57 descriptors: a quick, strong baseline with no epochs or seeds."
            }
            Self::Knn => "The similarity-weighted mean of the 5 nearest training molecules.",
        }
    }

    /// The default recipe of a network; `None` for any other model.
    pub fn recipe(self) -> Option<Recipe> {
        let recipe = |epochs, width, depth, batch, rate| Recipe {
            epochs,
            width,
            depth,
            batch,
            rate,
        };
        match self {
            Self::Mlp => Some(recipe(40, 64, 2, 64, 0.0015)),
            Self::Dmpnn => Some(recipe(60, 128, 3, 32, 0.003)),
            Self::Visnet | Self::Gotennet | Self::Empp | Self::Moleculeformer => {
                Some(recipe(30, 32, 3, 16, 0.002))
            }
            Self::Unimol => Some(recipe(30, 64, 4, 16, 0.002)),
            Self::Tower | Self::Retrieval => Some(recipe(40, 64, 2, 128, 0.001)),
            Self::Funnel => Some(recipe(40, 512, 4, 128, 0.001)),
            Self::Best | Self::Gp | Self::Knn => None,
        }
    }

    /// Whether it is one network, trained in epochs.
    pub fn is_network(self) -> bool {
        self.recipe().is_some()
    }

    /// Whether another seed gives other predictions.
    pub fn has_seed(self) -> bool {
        self.is_network() || self == Self::Best
    }

    /// Whether it is one of the paper's five, which read a conformer.
    pub fn is_spatial(self) -> bool {
        Self::PAPERS.contains(&self)
    }

    /// Whether it reads the 2,243 features, and is trained as LatticePhysicsTower is.
    pub fn is_lattice(self) -> bool {
        matches!(self, Self::Tower | Self::Funnel | Self::Retrieval)
    }

    /// What it reads of a molecule, besides those and the fingerprint that finds its neighbours.
    pub(crate) fn inputs(self) -> Inputs {
        Inputs {
            descriptors: matches!(
                self,
                Self::Mlp | Self::Gp | Self::Best | Self::Moleculeformer
            ),
            graph: matches!(self, Self::Dmpnn | Self::Best) || self.is_spatial(),
            positions: self.is_spatial(),
            ..Inputs::default()
        }
    }
}

/// How a retrieval model sets α, the share of a prediction that comes from its memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "see the labels")]
pub enum Gate {
    Static,
    Boosted,
    #[default]
    Mixture,
    Contrastive,
}

impl Named for Gate {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (
            Self::Static,
            "static",
            "static: rises with the best similarity",
        ),
        (
            Self::Boosted,
            "boosted",
            "boosted: learned, plus 0.85 × similarity",
        ),
        (
            Self::Mixture,
            "mixture",
            "mixture: learned, kept off 0 and 1",
        ),
        (
            Self::Contrastive,
            "contrastive",
            "contrastive: mixture, in a learned space",
        ),
    ];
}

/// A network's size and schedule.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Passes over the training set.
    pub epochs: usize,
    /// Units in a hidden layer.
    pub width: usize,
    /// Hidden layers, or bonds that a message travels.
    pub depth: usize,
    /// Molecules in a step.
    pub batch: usize,
    /// The learning rate at its peak.
    pub rate: f64,
}

impl Recipe {
    pub(crate) fn check(&self) -> Result<()> {
        between("The number of epochs", self.epochs, 10_000)?;
        between("The width", self.width, 1024)?;
        between("The depth", self.depth, 8)?;
        between("The batch size", self.batch, 1024)?;
        let holds = self.rate > 0.0 && self.rate <= 1.0;
        require(
            "The learning rate",
            self.rate,
            holds,
            "above 0 and at most 1",
        )
    }
}

pub(crate) fn between(name: &str, value: usize, most: usize) -> Result<()> {
    let range = format!("from 1 to {}", cliffscope_core::text::count(most));
    require(name, value as f64, (1..=most).contains(&value), &range)
}
