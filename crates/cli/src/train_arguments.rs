//! The options of `cliffscope train`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use cliffscope_core::{
    FoldScheme, FoldSettings, Grouping, Lattice, Named, Settings, SeveritySettings,
};
use cliffscope_learn::{
    Arm, DEFAULT_SEEDS, DeviceChoice, Gate, LossSettings, Model, Plan, Recipe, Setup,
};

use crate::arguments::{ImportArguments, SetArguments, Shared, among, named};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("imported").conflicts_with_all(["method", "test", "val", "exposure"]))]
pub struct TrainArguments {
    /// A table: CSV, TSV, SMILES, SDF or xlsx, packed or not
    pub file: PathBuf,
    /// The model, or several to compare with the first
    #[arg(long, value_name = "NAME", required = true, value_delimiter = ',', value_parser = named::<Model>(), ignore_case = true)]
    model: Vec<Model>,
    /// The gates of retrieval [default: mixture]
    #[arg(long, value_name = "GATES", value_delimiter = ',', value_parser = named::<Gate>(), ignore_case = true)]
    gate: Vec<Gate>,
    /// The epochs in which unimol first restores corrupted training molecules [default: 10]
    #[arg(long, value_name = "N")]
    pretraining: Option<usize>,
    /// How the 2,243 features are put together; flat needs no conformers [default: article]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = among::<Lattice>(|&own| own != Lattice::Raw))]
    features: Vec<Lattice>,
    /// Keep conformers and their shapes in this file, for later commands
    #[arg(long, value_name = "FILE")]
    pub cache: Option<PathBuf>,
    /// Keep each finished run in this folder, and make only those that it lacks
    #[arg(long, value_name = "FOLDER")]
    pub resume: Option<PathBuf>,
    /// Refuse a run that is estimated to need more, and make fewer at a time than would
    #[arg(long, value_name = "GB", default_value_t = 8.0)]
    pub memory: f64,
    /// Write the paper's tables to this folder, as CSV, Markdown and LaTeX
    #[arg(long, value_name = "FOLDER", conflicts_with = "folds")]
    pub tables: Option<PathBuf>,
    /// Cross-validate over so many folds, in place of one split
    #[arg(long, value_name = "K", conflicts_with_all = ["imported", "method", "test", "exposure", "control"])]
    folds: Option<usize>,
    /// What a fold is made of
    #[arg(long, default_value = "stratified", requires = "folds", value_parser = named::<FoldScheme>(), ignore_case = true)]
    fold_scheme: FoldScheme,
    /// How many times the folds are dealt
    #[arg(long, value_name = "N", default_value_t = 1, requires = "folds")]
    repeats: usize,
    /// Also train on a random split, or on CliffSplit beside a random one
    #[arg(long)]
    pub control: bool,
    /// Write the figures to this folder, as SVG
    #[arg(long, value_name = "FOLDER")]
    pub figures: Option<PathBuf>,
    /// The arms to train [default: those of base,fixed,adaptive that the model takes]
    #[arg(long, value_name = "ARMS", value_delimiter = ',', value_parser = named::<Arm>(), ignore_case = true)]
    loss: Vec<Arm>,
    /// The training seeds; all of them use the one split that --seed fixes [default: 40,42,44; with --folds, 40]
    #[arg(long, value_delimiter = ',')]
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
    pub fn settings(&self, shared: &Shared) -> Result<Settings> {
        let mut settings = Settings {
            folds: FoldSettings {
                count: self.folds,
                scheme: self.fold_scheme,
                repeats: self.repeats,
            },
            grouping: self.grouping,
            components: self.components.clone(),
            prediction_columns: Some(Vec::new()),
            ..shared.settings()
        };
        settings.folds.check()?;
        self.sets.apply(&mut settings)?;
        self.import.apply(&mut settings);
        Ok(settings)
    }

    /// The runs to make on each split, a setup after another.
    pub fn plans(&self) -> Result<Vec<Plan>> {
        let any = |holds: fn(Model) -> bool| self.model.iter().any(|&own| holds(own));
        let is_plain =
            self.recipe == RecipeArguments::default() && self.device != DeviceChoice::Gpu;
        ensure!(
            any(Model::is_network) || is_plain,
            "{} is not one network: it runs on the CPU, and has no epochs, width, depth, batch or rate.",
            self.model[0].name()
        );
        ensure!(
            self.gate.is_empty() || any(|own| own == Model::Retrieval),
            "--gate applies only to retrieval."
        );
        ensure!(
            self.features.is_empty() || any(Model::is_lattice),
            "--features applies only to tower, funnel and retrieval."
        );
        ensure!(
            self.pretraining.is_none() || any(|own| own == Model::Unimol),
            "--pretraining applies only to unimol."
        );
        fn choices<T: Copy>(usual: Option<T>, given: &[T]) -> Vec<Option<T>> {
            match usual.is_none() || given.is_empty() {
                true => vec![usual],
                false => given.iter().copied().map(Some).collect(),
            }
        }
        let mut setups = Vec::new();
        for usual in self.model.iter().map(|&model| self.setup(model)) {
            for gate in choices(usual.gate, &self.gate) {
                let features = choices(usual.lattice, &self.features).into_iter();
                setups.extend(features.map(|lattice| Setup {
                    gate,
                    lattice,
                    ..usual
                }));
            }
        }
        let usual_seeds = &DEFAULT_SEEDS[..self.folds.map_or(DEFAULT_SEEDS.len(), |_| 1)];
        let seeds = if self.seeds.is_empty() {
            usual_seeds
        } else {
            &self.seeds
        };
        let mut plans = Vec::new();
        for setup in Setup::distinct(setups) {
            let usual = Vec::from_iter(
                Arm::ABLATION
                    .into_iter()
                    .filter(|arm| arm.suits(setup.model)),
            );
            plans.extend(setup.plans(
                if self.loss.is_empty() {
                    &usual
                } else {
                    &self.loss
                },
                seeds,
            )?);
        }
        let is_trained = |arm| {
            plans
                .iter()
                .any(|own| own.setup == plans[0].setup && own.arm == arm)
        };
        ensure!(
            self.baseline.is_none_or(is_trained),
            "--baseline must be one of the arms in --loss."
        );
        Ok(plans)
    }

    fn setup(&self, model: Model) -> Setup {
        let (given, constants) = (&self.recipe, &self.constants);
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
        Setup {
            recipe: model.recipe().map(recipe),
            loss,
            device: self.device,
            pretraining: Setup::new(model)
                .pretraining
                .map(|usual| self.pretraining.unwrap_or(usual)),
            ..Setup::new(model)
        }
    }
}
