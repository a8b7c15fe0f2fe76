//! What a user can set of a network.

use cliffscope_core::{Named, Result, require};
use serde::{Deserialize, Serialize};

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
