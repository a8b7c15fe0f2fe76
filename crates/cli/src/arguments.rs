//! The command line's options.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use cliffscope_chem::FingerprintKind;
use cliffscope_core::{
    CliffSettings, DecimalMark, Grouping, LabelSettings, Named, Replicates, Settings, SplitMethod,
    SplitSettings, StructureSettings, Transform,
};
use cliffscope_learn::DeviceChoice;

use crate::train_arguments::TrainArguments;

/// Find property cliffs in a table of molecules, and build a split that exposes them.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say what is read from a table, and which rows are skipped or merged
    Inspect {
        /// A CSV or TSV table
        file: PathBuf,
    },
    /// Find the cliffs
    Cliffs {
        /// A CSV or TSV table
        file: PathBuf,
        /// Write the cliff pairs to this CSV file
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Build a train, validation and test split
    Split(SplitArguments),
    /// Train a model with and without CliffLoss, and say whether it helped
    Train(Box<TrainArguments>),
    /// Predict with a saved model
    Predict(PredictArguments),
}

#[derive(Args)]
pub struct PredictArguments {
    /// A CSV or TSV table; it needs no target
    pub file: PathBuf,
    /// A model that `train --out` or the page saved
    #[arg(long, value_name = "FILE")]
    pub model_file: PathBuf,
    /// Where a network runs; auto is the CPU here
    #[arg(long, default_value = "auto", value_parser = named::<DeviceChoice>(), ignore_case = true)]
    pub device: DeviceChoice,
    /// Write the table with its predictions to this CSV file, in place of standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct SplitArguments {
    /// A CSV or TSV table
    pub file: PathBuf,
    #[command(flatten)]
    pub sets: SetArguments,
    /// Write the training table (.csv) or Chemprop's splits file (.json)
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Write the whole table with set, severity and group; for inspection, not for training
    #[arg(long, value_name = "FILE")]
    pub annotated: Option<PathBuf>,
    /// How the annotated table groups test molecules
    #[arg(long, default_value = "difficulty", value_parser = named::<Grouping>(), ignore_case = true)]
    pub grouping: Grouping,
}

#[derive(Args)]
pub struct SetArguments {
    /// How the test set is chosen
    #[arg(long, default_value = "cliff", value_parser = named::<SplitMethod>(), ignore_case = true)]
    pub method: SplitMethod,
    /// Test molecules: a share below 1, or a count
    #[arg(long, value_name = "N", default_value_t = SplitSettings::default().test)]
    test: f64,
    /// Validation molecules: a share below 1, or a count
    #[arg(long, value_name = "N", default_value_t = SplitSettings::default().val)]
    val: f64,
    /// Aim at this coverage (0 to 1) in place of the most possible
    #[arg(long, value_name = "X")]
    exposure: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// The column of structures [default: the one that parses]
    #[arg(long, global = true, value_name = "COLUMN")]
    smiles: Option<String>,
    /// The column of values [default: the only one that can be it]
    #[arg(long, global = true, value_name = "COLUMN")]
    target: Option<String>,
    /// A change of scale; neglog-nM turns nM into −log10 of mol/L
    #[arg(long, global = true, value_name = "NAME", default_value = "none")]
    #[arg(value_parser = named::<Transform>(), ignore_case = true)]
    transform: Transform,
    /// The decimal mark, where a number such as 1,234 leaves it open
    #[arg(long, global = true, value_name = "MARK", value_parser = named::<DecimalMark>())]
    decimal: Option<DecimalMark>,
    /// What becomes of rows with the same structure
    #[arg(long, global = true, default_value = "merge")]
    #[arg(value_parser = named::<Replicates>(), ignore_case = true)]
    replicates: Replicates,
    /// Use count fingerprints
    #[arg(long, global = true)]
    counts: bool,
    /// Let fingerprints tell stereoisomers apart
    #[arg(long, global = true)]
    chiral: bool,
    /// The least Tanimoto similarity of a similar pair
    #[arg(long, global = true, default_value_t = CliffSettings::default().threshold)]
    threshold: f64,
    /// The share of similar pairs that are cliffs
    #[arg(long, global = true, default_value_t = CliffSettings::default().fraction)]
    fraction: f64,
    /// A pair whose difference is not above this is never a cliff
    #[arg(long, global = true, value_name = "X")]
    #[arg(default_value_t = CliffSettings::default().min_difference)]
    min_difference: f64,
    /// The most cliff edges that one molecule keeps
    #[arg(long, global = true, value_name = "N", default_value_t = CliffSettings::default().cap)]
    cap: u32,
    /// Fixes the split
    #[arg(long, global = true, default_value_t = SplitSettings::default().seed)]
    seed: u64,
    /// Threads to use; no result depends on it [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

pub fn named<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::OPTIONS.iter().map(|option| PossibleValue::new(option.1)))
        .try_map(|name| T::from_name(&name).ok_or("unknown name"))
}

impl Shared {
    pub fn settings(&self) -> Settings {
        Settings {
            structures: StructureSettings {
                column: self.smiles.clone(),
                fingerprint: FingerprintKind {
                    counts: self.counts,
                    chiral: self.chiral,
                },
            },
            labels: LabelSettings {
                column: self.target.clone(),
                decimal_mark: self.decimal,
                transform: self.transform,
                replicates: self.replicates,
                split_column: None,
            },
            cliffs: CliffSettings {
                threshold: self.threshold,
                fraction: self.fraction,
                min_difference: self.min_difference,
                cap: self.cap,
            },
            ..Settings::default()
        }
    }

    pub fn split(&self, sets: &SetArguments) -> Result<SplitSettings> {
        let exposure_applies = sets.method == SplitMethod::Cliff || sets.exposure.is_none();
        ensure!(
            exposure_applies,
            "--exposure applies only to --method cliff."
        );
        Ok(SplitSettings {
            test: sets.test,
            val: sets.val,
            exposure: sets.exposure,
            seed: self.seed,
        })
    }
}
