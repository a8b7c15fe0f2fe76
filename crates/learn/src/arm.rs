//! The arms of CliffLoss, and its constants.

use cliffscope_core::{BASE_LAMBDA, Named, Result, SeveritySettings, require};
use serde::{Deserialize, Serialize};

use crate::Model;
use crate::recipe::between;

/// One variant of the loss.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Arm {
    pub extra: Extra,
    pub weighting: Weighting,
}

/// How λ is set, where each molecule's loss is multiplied by 1 + λ × severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weighting {
    /// λ is 0.
    Base,
    /// λ is constant.
    Fixed,
    /// λ follows the gap between Q4 and Q1 on the validation set.
    Adaptive,
}

/// What is added for the similar training pairs that are drawn for each batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Extra {
    /// None are drawn.
    None,
    /// The error of their predicted difference.
    Pair,
    /// Their molecules' own errors: as many molecules as `Pair` sees, and no difference.
    Control,
}

impl Named for Arm {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::BASE, "base", "The plain absolute error"),
        (
            Self::new(Weighting::Fixed, Extra::None),
            "fixed",
            "Each error is weighted by 1 + λ × severity",
        ),
        (
            Self::new(Weighting::Adaptive, Extra::None),
            "adaptive",
            "As fixed, and λ follows the gap between Q4 and Q1 on the validation set",
        ),
        (
            Self::new(Weighting::Base, Extra::Pair),
            "pair",
            "As base, plus the error of the difference within similar pairs",
        ),
        (
            Self::new(Weighting::Fixed, Extra::Pair),
            "fixed+pair",
            "As fixed, plus the pair term",
        ),
        (
            Self::new(Weighting::Adaptive, Extra::Pair),
            "adaptive+pair",
            "As adaptive, plus the pair term",
        ),
        (
            Self::new(Weighting::Base, Extra::Control),
            "control",
            "Sees the molecules that pair sees, but not their differences",
        ),
    ];
}

impl Arm {
    /// The plain loss.
    pub const BASE: Self = Self::new(Weighting::Base, Extra::None);
    /// The arms of the paper's ablation.
    pub const ABLATION: [Self; 3] = [Self::OPTIONS[0].0, Self::OPTIONS[1].0, Self::OPTIONS[2].0];

    const fn new(weighting: Weighting, extra: Extra) -> Self {
        Self { extra, weighting }
    }

    /// Whether the arm has a meaning for a model. Only a network has epochs and batches.
    pub fn suits(self, model: Model) -> bool {
        let is_fixed = self == Self::new(Weighting::Fixed, Extra::None);
        model.is_network() || self == Self::BASE || (model == Model::Gp && is_fixed)
    }
}

/// The constants of CliffLoss.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LossSettings {
    /// λ_base.
    pub lambda: f64,
    /// The share of the smoothed gap that an epoch keeps.
    pub smoothing: f64,
    /// λ is λ_base × exp(gain × smoothed gap), within `clip`.
    pub gain: f64,
    /// The least and the most that λ may be, over λ_base.
    pub clip: [f64; 2],
    /// μ: the weight of the pair term.
    pub pair_weight: f64,
    /// Similar pairs drawn for each molecule of a batch.
    pub pair_share: f64,
    /// How severity is scored.
    pub severity: SeveritySettings,
}

impl Default for LossSettings {
    fn default() -> Self {
        Self {
            lambda: BASE_LAMBDA,
            smoothing: 0.7,
            gain: 4.0,
            clip: [0.25, 4.0],
            pair_weight: 0.5,
            pair_share: 0.25,
            severity: SeveritySettings::default(),
        }
    }
}

impl LossSettings {
    /// The λ that an arm starts with.
    pub fn first_lambda(&self, arm: Arm) -> f64 {
        if arm.weighting == Weighting::Base {
            0.0
        } else {
            self.lambda
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let within = |name, value: f64, least: f64, most: f64| {
            require(
                name,
                value,
                (least..=most).contains(&value),
                &format!("from {least} to {most}"),
            )
        };
        within("λ", self.lambda, 0.0, 1000.0)?;
        within("The smoothing", self.smoothing, 0.0, 1.0)?;
        within("The gain", self.gain, 0.0, 100.0)?;
        within("The lower clip", self.clip[0], 0.0, 1000.0)?;
        within("The upper clip", self.clip[1], self.clip[0], 1000.0)?;
        within("The pair weight", self.pair_weight, 0.0, 1000.0)?;
        within("The share of pairs", self.pair_share, 0.001, 4.0)?;
        within("The severity quantile", self.severity.quantile, 0.0, 1.0)?;
        between("The number of neighbours", self.severity.neighbours, 10_000)?;
        between(
            "The number of terms",
            self.severity.terms,
            self.severity.neighbours,
        )
    }
}
