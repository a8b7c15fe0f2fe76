//! The messages between the page and the analysis worker.

use std::sync::Arc;

use cliffscope_core::{
    Candidate, CliffSummary, DataSummary, Error, JobKind, Metrics, Settings, SplitMethod,
    SplitSummary,
};
use cliffscope_figures::{Figure, Region, Subject, cliffs, errors};
use cliffscope_learn::{Run, Setup, Standing};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// The splits that stand side by side, in this order.
pub const METHODS: [SplitMethod; 2] = [SplitMethod::Cliff, SplitMethod::Random];

/// A step of the page, and the results that it shows. Each rests on those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Step {
    Data,
    Cliffs,
    Split,
    /// It has no view from this worker: it rests on that of Split.
    Train,
    Evaluate,
}

impl Step {
    pub const ALL: [Self; 5] = [
        Self::Data,
        Self::Cliffs,
        Self::Split,
        Self::Train,
        Self::Evaluate,
    ];
    /// The steps that the analysis worker makes a view for.
    pub const COMPUTED: [Self; 4] = [Self::Data, Self::Cliffs, Self::Split, Self::Evaluate];

    /// The first step whose results differ between two settings.
    pub fn first_changed(old: &Settings, new: &Settings) -> Option<Self> {
        // No `..` here: a new setting must be given its step.
        let Settings {
            structures,
            labels,
            cliffs,
            split,
            grouping,
            components,
        } = new;
        let changes = [
            (
                Self::Data,
                old.structures != *structures || old.labels != *labels,
            ),
            (Self::Cliffs, old.cliffs != *cliffs),
            (Self::Split, old.split != *split),
            (
                Self::Evaluate,
                old.grouping != *grouping || old.components != *components,
            ),
        ];
        changes
            .into_iter()
            .find_map(|(step, changed)| changed.then_some(step))
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Replaces the table.
    Open(ByteBuf),
    Analyse(Box<Order>),
    Stop,
    Ask {
        ticket: u32,
        question: Question,
    },
    /// From another worker: hold this job, in place of any other.
    Load {
        job: u32,
        kind: JobKind,
        bytes: ByteBuf,
    },
    /// From another worker: run a part of the job that is held.
    Run {
        job: u32,
        part: usize,
    },
    Unload,
}

/// Ends whatever is running, and asks for the views from one step on.
#[derive(Serialize, Deserialize)]
pub struct Order {
    /// Comes back with every report, so that the page can drop those that are stale.
    pub revision: u32,
    pub settings: Settings,
    pub from: Step,
    /// The step on show. Later ones wait a moment, in case the settings change again.
    pub shown: Step,
    /// How many more workers may share a long job.
    pub helpers: usize,
    /// Tasks to prepare for the training workers, before Evaluate.
    pub tasks: Vec<(Setup, SplitMethod)>,
    /// Every finished run, with the digest of the split that it was trained on.
    pub runs: Vec<(u64, Arc<Run>)>,
    /// The name of the series that the others are compared with.
    pub baseline: Option<String>,
}

/// A task for the training workers.
#[derive(Serialize, Deserialize)]
pub struct PackedTask {
    pub digest: u64,
    pub bytes: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Report {
        revision: u32,
        report: Report,
    },
    Answer {
        ticket: u32,
        answer: Result<Answer, Error>,
    },
    /// To another worker: the job is held, and the packed output of a part, if one was run.
    Helped {
        job: u32,
        output: Option<(usize, Result<ByteBuf, Error>)>,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Progress(Progress),
    Columns(Columns),
    Data(Box<DataView>),
    Cliffs(Box<CliffView>),
    Split(Vec<SplitView>),
    Tasks(Result<Vec<PackedTask>, Error>),
    Evaluate(Box<EvaluationView>),
    Failed(Error),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub activity: String,
    /// From 0 to 1, where it is known.
    pub share: Option<f64>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Columns {
    pub names: Vec<String>,
    pub structures: String,
    pub candidates: Vec<Candidate>,
}

#[derive(Serialize, Deserialize)]
pub struct DataView {
    pub summary: DataSummary,
    pub histogram: Figure,
}

#[derive(Serialize, Deserialize)]
pub struct CliffView {
    pub summary: CliffSummary,
    pub suspects: usize,
    pub salt_effects: usize,
    pub landscape: Figure,
    pub endpoints: Figure,
    pub quartiles: Figure,
}

#[derive(Serialize, Deserialize)]
pub struct SplitView {
    pub summary: SplitSummary,
    /// Equal for two splits on which the same run would be made.
    pub digest: u64,
    pub label_shift: Option<f64>,
    pub label_overlap: Option<f64>,
    /// The median similarity to the nearest training molecule, of train and of test.
    pub median_support: [Option<f64>; 2],
    pub labels: Figure,
    pub support: Figure,
    pub graph: Figure,
}

#[derive(Serialize, Deserialize)]
pub struct EvaluationView {
    /// Those on CliffSplit, and then those on the random split. The reference leads each.
    pub series: Vec<SeriesView>,
    /// Of the series on CliffSplit.
    pub standing: Standing,
    /// The errors of those, and their paired differences, where a model was trained.
    pub compared: Option<[Figure; 2]>,
    /// Where a model was trained with several arms.
    pub ablation: Option<[Figure; 3]>,
    /// One model on both splits.
    pub by_split: Figure,
    pub sensitivity: Figure,
}

#[derive(Serialize, Deserialize)]
pub struct SeriesView {
    pub name: String,
    pub method: SplitMethod,
    /// `None` for a model that draws nothing at random.
    pub seeds: Option<usize>,
    pub metrics: Metrics,
    pub against_severity: Figure,
    pub parity: Figure,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Some entries of a list, drawn.
    Entries {
        list: List,
        skip: usize,
        take: usize,
    },
    /// What a dot stands for, drawn.
    Describe(Subject),
    File(Export),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum List {
    Molecules,
    Skipped,
    Replicates,
    Cliffs(Option<(cliffs::Plane, Region)>),
    Suspects,
    SaltEffects,
    /// Test molecules by descending error, for one of [`EvaluationView::series`].
    Worst(usize, Option<(errors::Plane, Region)>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Export {
    List(List),
    Pairs,
    TrainingTable(SplitMethod),
    ChempropSplits(SplitMethod),
    InspectionTable(SplitMethod),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Entries { total: usize, entries: Vec<Entry> },
    File(String),
}

/// One item of a list: a row, a molecule or a pair.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub members: Vec<Member>,
    pub facts: Vec<(String, Fact)>,
    /// Q0 to Q4.
    pub group: Option<u8>,
    /// What sets a pair apart, where it is not plain chemistry.
    pub cause: Option<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub row: u32,
    pub name: String,
    pub smiles: String,
    pub value: f64,
    /// SVG markup that holds nothing of the user's text; empty if none could be made.
    pub drawing: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Fact {
    Count(usize),
    Number(f64),
    Text(String),
}
