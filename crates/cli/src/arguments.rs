//! The command line's options.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use cliffscope_chem::FingerprintKind;
use cliffscope_core::{
    CliffSettings, DecimalMark, Filter, Grouping, LabelSettings, Lattice, Named, Replicates, Role,
    ScaffoldOrder, Set, Settings, SplitMethod, SplitSettings, StructureSettings, Transform,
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
        /// A table: CSV, TSV, SMILES, SDF or xlsx, packed or not
        file: PathBuf,
    },
    /// Find the cliffs
    Cliffs {
        /// A table: CSV, TSV, SMILES, SDF or xlsx, packed or not
        file: PathBuf,
        /// Write the cliff pairs to this CSV file
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Add MoleculeACE's cliffs, the pairs with the highest SALI, and ROGI
        #[arg(long)]
        measures: bool,
    },
    /// Build a train, validation and test split
    Split(SplitArguments),
    /// Say whether a split and the predictions on it can be believed
    Audit(AuditArguments),
    /// Train a model with and without CliffLoss, and say whether it helped
    Train(Box<TrainArguments>),
    /// Predict with a saved model
    Predict(PredictArguments),
    /// Write the 2,243 features of LatticePhysicsTower
    Features(FeatureArguments),
}

#[derive(Args)]
pub struct FeatureArguments {
    /// A table: CSV, TSV, SMILES, SDF or xlsx, packed or not
    pub file: PathBuf,
    /// The CSV file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// How they are put together
    #[arg(long, value_name = "KIND", default_value = "article", value_parser = named::<Lattice>(), ignore_case = true)]
    pub features: Lattice,
    /// Keep the shapes of conformers in this file, for later commands
    #[arg(long, value_name = "FILE")]
    pub cache: Option<PathBuf>,
}

#[derive(Args)]
pub struct AuditArguments {
    /// The data: a table of molecules with their measured values
    pub file: PathBuf,
    #[command(flatten)]
    pub import: ImportArguments,
    /// A file of predictions, matched by structure or id; may be repeated
    #[arg(long, value_name = "FILE")]
    pub predictions: Vec<PathBuf>,
    /// A column of the data that holds predictions; may be repeated [default: those named so]
    #[arg(long, value_name = "NAME")]
    pub prediction_column: Vec<String>,
    /// How test molecules are grouped
    #[arg(long, default_value = "difficulty", value_parser = named::<Grouping>(), ignore_case = true)]
    pub grouping: Grouping,
    /// Write the report to this HTML file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

/// A split that was made elsewhere.
#[derive(Args)]
pub struct ImportArguments {
    /// Take the split from this file: Chemprop's JSON, or sets beside structures or ids
    #[arg(long, value_name = "FILE", group = "imported")]
    pub split: Option<PathBuf>,
    /// Take the split from this column: train, val and test, or fold numbers
    #[arg(long, value_name = "NAME", group = "imported")]
    pub split_column: Option<String>,
    /// The test set, where the table is the training set
    #[arg(long, value_name = "FILE", group = "imported")]
    pub test_file: Option<PathBuf>,
    /// The validation set, beside --test-file
    #[arg(long, value_name = "FILE", requires = "test_file")]
    pub val_file: Option<PathBuf>,
    /// The fold to test on, or the split to use of several in a JSON file [default: the first]
    #[arg(long, value_name = "N")]
    pub fold: Option<u64>,
}

impl ImportArguments {
    /// `data` and the files of its split, each with its role.
    pub fn files<'a>(&'a self, data: &'a Path) -> Vec<(&'a Path, Role)> {
        let role = (self.test_file.as_ref()).map_or(Role::Data, |_| Role::Part(Set::Train));
        let others = [
            (&self.split, Role::Split),
            (&self.val_file, Role::Part(Set::Val)),
            (&self.test_file, Role::Part(Set::Test)),
        ];
        let others = others
            .into_iter()
            .filter_map(|(path, role)| Some((path.as_deref()?, role)));
        [(data, role)].into_iter().chain(others).collect()
    }

    pub fn apply(&self, settings: &mut Settings) {
        (settings.labels.split_column, settings.labels.fold) =
            (self.split_column.clone(), self.fold);
    }
}

#[derive(Args)]
pub struct PredictArguments {
    /// A table: CSV, TSV, SMILES, SDF or xlsx, packed or not; it needs no target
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
    /// A table: CSV, TSV, SMILES, SDF or xlsx, packed or not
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
    #[arg(long, default_value = "cliff", value_parser = among::<SplitMethod>(|&own| own != SplitMethod::Imported), ignore_case = true)]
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
    /// How scaffolds are dealt out [default: seeded]
    #[arg(long, value_name = "ORDER", value_parser = named::<ScaffoldOrder>(), ignore_case = true)]
    scaffold_order: Option<ScaffoldOrder>,
    /// The least similarity of a cluster's members to its centre [default: 0.5]
    #[arg(long, value_name = "X")]
    cluster_threshold: Option<f64>,
    /// The column of dates or years [default: the first]
    #[arg(long, value_name = "COLUMN")]
    date_column: Option<String>,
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
    /// Keep the rows that meet a condition, such as 'Standard Type=IC50' or 'year>=2010'; may be repeated
    #[arg(long = "where", global = true, value_name = "CONDITION")]
    filters: Vec<Filter>,
    /// Replace each structure by its largest organic part, neutralised
    #[arg(long, global = true)]
    strip_salts: bool,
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
    /// Say on standard error how long each stage took
    #[arg(long, global = true)]
    pub timings: bool,
}

pub fn named<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    among(|_| true)
}

pub fn among<T: Named + Send + Sync>(
    is_offered: fn(&T) -> bool,
) -> impl TypedValueParser<Value = T> {
    let offered = T::OPTIONS.iter().filter(|option| is_offered(&option.0));
    PossibleValuesParser::new(offered.map(|option| PossibleValue::new(option.1)))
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
                strip_salts: self.strip_salts,
            },
            labels: LabelSettings {
                column: self.target.clone(),
                decimal_mark: self.decimal,
                transform: self.transform,
                replicates: self.replicates,
                filters: self.filters.clone(),
                ..LabelSettings::default()
            },
            cliffs: CliffSettings {
                threshold: self.threshold,
                fraction: self.fraction,
                min_difference: self.min_difference,
                cap: self.cap,
            },
            split: SplitSettings {
                seed: self.seed,
                ..SplitSettings::default()
            },
            ..Settings::default()
        }
    }
}

impl SetArguments {
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        for (option, is_given, method) in [
            ("exposure", self.exposure.is_some(), SplitMethod::Cliff),
            (
                "scaffold-order",
                self.scaffold_order.is_some(),
                SplitMethod::Scaffold,
            ),
            (
                "cluster-threshold",
                self.cluster_threshold.is_some(),
                SplitMethod::Cluster,
            ),
            ("date-column", self.date_column.is_some(), SplitMethod::Time),
        ] {
            let name = method.name();
            ensure!(
                !is_given || method == self.method,
                "--{option} applies only to --method {name}."
            );
        }
        let (split, methods) = (&mut settings.split, &mut settings.methods);
        (split.test, split.val, split.exposure) = (self.test, self.val, self.exposure);
        // Left open, it is the imported split where there is one.
        methods.chosen = Some(self.method).filter(|&own| own != SplitMethod::Cliff);
        methods.scaffold_order = self.scaffold_order.unwrap_or_default();
        methods.cluster_threshold = self.cluster_threshold.unwrap_or(methods.cluster_threshold);
        methods.date_column.clone_from(&self.date_column);
        Ok(())
    }
}
