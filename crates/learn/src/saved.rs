//! A model as one file: safetensors, with a card in its metadata.

use cliffscope_chem::FingerprintKind;
use cliffscope_core::{CliffGraph, Dataset, Error, Result, Settings};
use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::{Deserialize, Serialize};

use crate::{Plan, Weights};

/// The largest file that is read as a model.
pub const MAX_MODEL_BYTES: u64 = 200_000_000;
const VERSION: u32 = 1;
/// The metadata entry that holds the version and the card, as JSON.
const KEY: &str = "cliffscope";

/// All that predicting takes.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct SavedModel {
    pub card: Card,
    pub weights: Weights,
}

/// How a model was made, and from what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Card {
    pub plan: Plan,
    pub library: Library,
}

/// A model's training set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Library {
    /// The target's name, after its transform.
    pub target: String,
    /// The fingerprint that similarity is measured on.
    pub fingerprint: FingerprintKind,
    /// Whether salts were stripped, as they then are from new molecules.
    #[serde(default)]
    pub strip_salts: bool,
    /// The least similarity of a similar pair.
    pub threshold: f64,
    /// The training molecules.
    pub molecules: Vec<Known>,
}

/// A training molecule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Known {
    pub smiles: String,
    pub value: f64,
    /// Its row in the table, as a spreadsheet numbers it.
    pub row: u32,
    /// Whether it has an edge in the table's cliff graph. No prediction depends on this.
    pub on_cliff: bool,
}

impl Library {
    pub(crate) fn new(
        dataset: &Dataset,
        graph: &CliffGraph,
        train: &[u32],
        settings: &Settings,
    ) -> Self {
        let mut on_cliff = vec![false; dataset.molecules.len()];
        for end in graph.edges.iter().flat_map(|edge| [edge.a, edge.b]) {
            on_cliff[end as usize] = true;
        }
        let known = |&molecule: &u32| Known {
            smiles: dataset.smiles(molecule).into(),
            value: dataset.value(molecule),
            row: dataset.row_number(molecule),
            on_cliff: on_cliff[molecule as usize],
        };
        Self {
            target: dataset.target.clone(),
            fingerprint: settings.structures.fingerprint,
            strip_salts: settings.structures.strip_salts,
            threshold: settings.cliffs.threshold,
            molecules: train.iter().map(known).collect(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    card: T,
}

impl SavedModel {
    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let card = Versioned {
            version: VERSION,
            card: &self.card,
        };
        let metadata = [(
            KEY.into(),
            serde_json::to_string(&card).map_err(Error::internal)?,
        )];
        let bytes: Vec<Vec<u8>> = (self.weights.0.values())
            .map(|matrix| {
                matrix
                    .values
                    .iter()
                    .flat_map(|value| value.to_le_bytes())
                    .collect()
            })
            .collect();
        let mut views = Vec::new();
        for ((name, matrix), bytes) in self.weights.0.iter().zip(&bytes) {
            let view = TensorView::new(Dtype::F32, matrix.shape.into(), bytes);
            views.push((name, view.map_err(Error::internal)?));
        }
        safetensors::serialize(views, Some(metadata.into())).map_err(Error::internal)
    }

    /// Refuses a file past [`MAX_MODEL_BYTES`], so that callers need not load it first.
    pub fn check_size(bytes: u64) -> Result<()> {
        match bytes > MAX_MODEL_BYTES {
            true => Err(bad(format!(
                "it is larger than {} MB",
                MAX_MODEL_BYTES / 1_000_000
            ))),
            false => Ok(()),
        }
    }

    /// Reads a file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let unreadable = |_| bad("it is not a whole safetensors file");
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let json = header
            .metadata()
            .as_ref()
            .and_then(|metadata| metadata.get(KEY));
        let json = json.ok_or_else(|| bad("another program made it"))?;
        let damaged = |error| bad(format!("its settings are damaged ({error})"));
        let Versioned::<serde::de::IgnoredAny> { version, .. } =
            serde_json::from_str(json).map_err(damaged)?;
        if version != VERSION {
            return Err(bad(format!(
                "it has format version {version}, and needs a later cliffscope"
            )));
        }
        let Versioned::<Card> { card, .. } = serde_json::from_str(json).map_err(damaged)?;
        card.plan
            .setup
            .check()
            .map_err(|error| bad(error.to_string().trim_end_matches('.')))?;
        if card.library.molecules.is_empty() {
            return Err(bad("it lists no training molecule"));
        }

        let mut weights = Weights::default();
        for (name, view) in SafeTensors::deserialize(bytes).map_err(unreadable)?.iter() {
            let (Dtype::F32, &[rows, columns]) = (view.dtype(), view.shape()) else {
                return Err(bad(format!("“{name}” is no matrix of 32-bit numbers")));
            };
            let values = view
                .data()
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(f32::from_le_bytes);
            weights.insert(name, [rows, columns], values.collect());
        }
        Ok(Self { card, weights })
    }
}

fn bad(cause: impl Into<String>) -> Error {
    Error::BadModel(cause.into())
}
