//! The models, and the size and schedule of those that are networks.

use cliffscope_core::{Inputs, Named, Result, require};
use serde::{Deserialize, Serialize};

/// A kind of model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "see `about`")]
pub enum Model {
    Mlp,
    Dmpnn,
    Gp,
    Knn,
}

impl Named for Model {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Mlp, "mlp", "mlp: fingerprint network"),
        (Self::Dmpnn, "dmpnn", "dmpnn: Chemprop’s graph network"),
        (Self::Gp, "gp", "gp: Gaussian process"),
        (Self::Knn, "knn", "knn: nearest neighbours"),
    ];
}

impl Model {
    /// What it is, in a line.
    pub fn about(self) -> &'static str {
        match self {
            Self::Mlp => {
                "A small network on Morgan counts and 57 descriptors. It trains in seconds."
            }
            Self::Dmpnn => {
                "Chemprop’s message-passing network, narrower. It learns from atoms and bonds alone."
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
            Self::Gp | Self::Knn => None,
        }
    }

    /// Whether it is trained in epochs, from a seed.
    pub fn is_network(self) -> bool {
        self.recipe().is_some()
    }

    /// What it reads of a molecule, besides the fingerprint that finds its neighbours.
    pub fn inputs(self) -> Inputs {
        Inputs {
            fingerprint: None,
            descriptors: matches!(self, Self::Mlp | Self::Gp),
            graph: self == Self::Dmpnn,
            of_parent: false,
        }
    }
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
