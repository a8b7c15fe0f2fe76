//! The messages between the page and a training worker, which answers one request at a time.

use cliffscope_learn::{DeviceChoice, Epoch, Plan, Prediction, Run};
use serde::{Deserialize, Serialize};

use crate::channel::Parcel;

/// Predictions to a page of the list.
pub const PAGE: usize = 5;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Which WebGPU adapter is there?
    Probe,
    /// Hold this task, in place of any other.
    Hold(Parcel),
    /// Is the GPU the device for so many runs like this one?
    Choose {
        plan: Plan,
        runs: usize,
        cores: usize,
    },
    Train {
        plan: Plan,
        on_gpu: bool,
    },
    /// Hold this saved model, in place of any other.
    Load(Parcel),
    Predict(Molecules, DeviceChoice),
    /// The last predictions, from this position on.
    Page(usize),
    /// The last predictions, as CSV.
    Csv,
}

#[derive(Serialize, Deserialize)]
pub enum Molecules {
    Table(Parcel),
    Typed(String),
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The share of a run that is done, and its epochs since the last message.
    Progress(f64, Vec<Epoch>),
    Reply(Box<Reply>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Done,
    /// A device, or the adapter that `Probe` found.
    Device(DeviceView),
    /// With the saved model.
    Trained(Box<Run>, Parcel),
    /// What a model is.
    Text(String),
    File(Parcel),
    Page(PredictionPage),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DeviceView {
    pub name: String,
    pub is_gpu: bool,
    pub is_software: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PredictionPage {
    /// What was predicted, and what was not.
    pub sentence: String,
    pub skip: usize,
    pub total: usize,
    pub entries: Vec<PredictionEntry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PredictionEntry {
    pub row: u32,
    pub smiles: String,
    pub answer: Result<Prediction, String>,
    /// Of the molecule and of its nearest ones, as in [`crate::protocol::Member`].
    pub drawings: Vec<String>,
}
