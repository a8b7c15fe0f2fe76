//! The options of `cliffscope train`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use cliffscope_core::{Grouping, Named, SeveritySettings};
use cliffscope_learn::{
    Arm, DEFAULT_SEEDS, DeviceChoice, LossSettings, Model, Plan, Recipe, Setup,
};

use crate::arguments::{ImportArguments, SetArguments, named};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("imported").conflicts_with_all(["method", "test", "val", "exposure"]))]
pub struct TrainArguments {
    /// A table: CSV, TSV, SMILES, SDF or xlsx, packed or not
    pub file: PathBuf,
    /// The model
    #[arg(long, value_name = "NAME", value_parser = named::<Model>(), ignore_case = true)]
    model: Model,
    /// The arms to train [default: those of base,fixed,adaptive that the model takes]
    #[arg(long, value_name = "ARMS", value_delimiter = ',', value_parser = named::<Arm>(), ignore_case = true)]
    loss: Vec<Arm>,
    /// The training seeds; all of them use the one split that --seed fixes
    #[arg(long, value_delimiter = ',', default_values_t = DEFAULT_SEEDS)]
    seeds: Vec<u64>,
    /// Where networks train; auto takes the faster, but never a software adapter
    #[arg(long, default_value = "auto", value_parser = named::<DeviceChoice>(), ignore_case = true)]
    device: DeviceChoice,
    /// The arm that the others are compared with [default: the plainest]
    #[arg(long, value_name = "ARM", value_parser = named::<Arm>(), ignore_case = true)]
    pub baseline: Option<Arm>,
    /// Save the run with the least validation error (.safetensors), or every run (a folder)
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub import: ImportArguments,
    #[command(flatten)]
    pub sets: SetArguments,
    /// How test molecules are grouped
    #[arg(long, default_value = "difficulty", value_parser = named::<Grouping>(), ignore_case = true)]
    pub grouping: Grouping,
    /// Columns that the target is made of: group by the largest of their difficulty ranks
    #[arg(
        long,
        value_name = "COLUMNS",
        value_delimiter = ',',
        conflicts_with = "grouping"
    )]
    pub components: Vec<String>,
    #[command(flatten)]
    recipe: RecipeArguments,
    #[command(flatten)]
    constants: LossArguments,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Networks (each has its own defaults)")]
struct RecipeArguments {
    /// Passes over the training set
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// Units in a hidden layer
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Hidden layers, or bonds that a message travels
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Molecules in a step
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// The learning rate at its peak
    #[arg(long, value_name = "X")]
    rate: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "CliffLoss")]
struct LossArguments {
    /// λ_base: each loss is multiplied by 1 + λ × severity
    #[arg(long, value_name = "X", default_value_t = LossSettings::default().lambda)]
    lambda: f64,
    /// The share of the smoothed Q4–Q1 gap that an epoch keeps
    #[arg(long, value_name = "X", default_value_t = LossSettings::default().smoothing)]
    smoothing: f64,
    /// The adaptive λ is λ_base × exp(gain × smoothed gap)
    #[arg(long, value_name = "X", default_value_t = LossSettings::default().gain)]
    gain: f64,
    /// The least adaptive λ, over λ_base
    #[arg(long, value_name = "X", default_value_t = LossSettings::default().clip[0])]
    clip_low: f64,
    /// The largest adaptive λ, over λ_base
    #[arg(long, value_name = "X", default_value_t = LossSettings::default().clip[1])]
    clip_high: f64,
    /// μ: the weight of the pair term
    #[arg(long, value_name = "X", default_value_t = LossSettings::default().pair_weight)]
    pair_weight: f64,
    /// Similar pairs drawn for each molecule of a batch
    #[arg(long, value_name = "X", default_value_t = LossSettings::default().pair_share)]
    pair_share: f64,
    /// K: the neighbours that severity looks at
    #[arg(long, value_name = "N", default_value_t = SeveritySettings::default().neighbours)]
    neighbours: usize,
    /// M: the largest terms that severity averages
    #[arg(long, value_name = "N", default_value_t = SeveritySettings::default().terms)]
    terms: usize,
    /// q: the quantile of differences that is severity's unit
    #[arg(long, value_name = "X", default_value_t = SeveritySettings::default().quantile)]
    quantile: f64,
}

impl TrainArguments {
    /// What the runs share, and the runs.
    pub fn plans(&self) -> Result<(Setup, Vec<Plan>)> {
        let (model, given, constants) = (self.model, &self.recipe, &self.constants);
        let is_plain = *given == RecipeArguments::default() && self.device != DeviceChoice::Gpu;
        ensure!(
            model.is_network() || is_plain,
            "{} is no network: it runs on the CPU, and has no epochs, width, depth, batch or rate.",
            model.name()
        );
        let recipe = |usual: Recipe| Recipe {
            epochs: given.epochs.unwrap_or(usual.epochs),
            width: given.width.unwrap_or(usual.width),
            depth: given.depth.unwrap_or(usual.depth),
            batch: given.batch.unwrap_or(usual.batch),
            rate: given.rate.unwrap_or(usual.rate),
        };
        let loss = LossSettings {
            lambda: constants.lambda,
            smoothing: constants.smoothing,
            gain: constants.gain,
            clip: [constants.clip_low, constants.clip_high],
            pair_weight: constants.pair_weight,
            pair_share: constants.pair_share,
            severity: SeveritySettings {
                neighbours: constants.neighbours,
                terms: constants.terms,
                quantile: constants.quantile,
            },
        };
        let setup = Setup {
            model,
            recipe: model.recipe().map(recipe),
            loss,
            device: self.device,
        };
        let usual = Vec::from_iter(Arm::ABLATION.into_iter().filter(|arm| arm.suits(model)));
        let arms = if self.loss.is_empty() {
            &usual
        } else {
            &self.loss
        };
        ensure!(
            self.baseline.is_none_or(|arm| arms.contains(&arm)),
            "--baseline must be one of the arms in --loss."
        );
        Ok((setup, setup.plans(arms, &self.seeds)?))
    }
}
