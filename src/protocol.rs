//! The messages between the page and the analysis worker.

use std::collections::BTreeMap;
use std::sync::Arc;

use cliffscope_core::{Error, JobKind, Role, Settings};
use cliffscope_figures::Figure;
use cliffscope_learn::{Run, Setup};
use cliffscope_study::lessons::{Lesson, Outcome};
use cliffscope_study::{
    AuditView, CliffView, Columns, DataView, Entry, EvaluationView, Export, List, Place, Query,
    Sheet, SplitsView, Step,
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::channel::Parcel;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Replaces the files, each with its name and any role.
    Open(Vec<(String, Option<Role>, Parcel)>),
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
    /// From another worker: run a part of the job that is held, or else this piece of it.
    Run {
        job: u32,
        part: usize,
        piece: Option<(JobKind, ByteBuf)>,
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
    /// The step on show. Later ones wait a moment, in case the settings change again. Audit is
    /// computed only while it is on show.
    pub shown: Step,
    /// How many more workers may share a long job.
    pub helpers: usize,
    /// Tasks to prepare for the training workers, before Evaluate.
    pub tasks: Vec<(Setup, Place)>,
    /// Every finished run, with the digest of the split that it was trained on.
    pub runs: Vec<(u64, Arc<Run>)>,
    /// The name of the series that the others are compared with.
    pub baseline: Option<String>,
}

/// A task for the training workers.
#[derive(Serialize, Deserialize)]
pub struct PackedTask {
    pub digest: u64,
    /// The split, in Chemprop's format.
    pub sets: Parcel,
    pub bytes: Parcel,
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
        output: Option<(usize, ByteBuf)>,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Progress(Progress),
    Columns(Columns),
    Data(Box<DataView>),
    Cliffs(Box<CliffView>),
    Split(Arc<SplitsView>),
    Tasks(Result<Vec<PackedTask>, Error>),
    Evaluate(Arc<EvaluationView>),
    Audit(Arc<AuditView>),
    Failed(Error),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub activity: String,
    /// From 0 to 1, where it is known.
    pub share: Option<f64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Some entries of a list, drawn.
    Entries {
        list: List,
        query: Query,
        skip: usize,
        take: usize,
    },
    File(Export),
    /// What a figure draws.
    Table(Box<Figure>),
    Lesson(Lesson),
    /// Take in any stored conformers, and give all if there are more.
    Conformers(Option<Parcel>),
    Pack(BTreeMap<String, Parcel>),
    Unpack(Parcel),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Answer {
    Entries {
        total: usize,
        skip: usize,
        entries: Vec<Entry>,
    },
    File(Parcel),
    Table(Sheet),
    Lesson(Box<Outcome>),
    Conformers(Option<Parcel>),
    Unpacked(BTreeMap<String, Parcel>),
}
