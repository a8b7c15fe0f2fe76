//! All that a model may see of a split.

use cliffscope_core::text::{counted, list};
use cliffscope_core::{
    CliffGraph, Dataset, Error, Features, Grouping, Result, Set, Settings, Severity, SimilarPairs,
    Split,
};
use serde::{Deserialize, Serialize};

use crate::{Library, Setup};

/// More similar pairs than this are thinned evenly: no run draws as many.
const MAX_PAIRS: usize = 2_000_000;
/// The article's, in kJ/mol.
const LATTICE_DELTA: f64 = 5.0;

/// Labelled molecules to learn from, and unlabelled ones to predict.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    /// The training set.
    pub train: Vec<Example>,
    /// The validation set. A network always has one.
    pub val: Vec<Example>,
    /// The similar pairs within `train`, as positions there.
    pub pairs: Vec<[u32; 2]>,
    /// The test molecules, in the order of their rows.
    pub test: Vec<Features>,
    /// The training set as a saved model lists it.
    pub library: Library,
    /// Where a Huber loss turns linear, if the target has a scale of its own for that.
    pub huber_delta: Option<f64>,
    /// What a reader of the results should know about the features.
    pub notes: Vec<String>,
}

/// A molecule with its label.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Example {
    pub features: Features,
    pub value: f64,
    pub severity: f64,
    /// Its quartile by difficulty within the validation set; otherwise 0.
    pub group: u8,
}

impl Task {
    /// Prepares a split for the model of `setup`. `features` are those of [`Setup::inputs`], for
    /// every molecule.
    pub fn new(
        (dataset, pairs, graph): (&Dataset, &SimilarPairs, &CliffGraph),
        split: &Split,
        settings: &Settings,
        setup: &Setup,
        features: &[Features],
    ) -> Result<Self> {
        setup.check()?;
        let split = match setup.model.is_network() {
            true => &split.with_validation(dataset, settings.split.seed),
            false => split,
        };
        let [train, val, test] = Set::ALL.map(|set| split.members(set));
        if train.len() < 2 {
            return Err(Error::Training(
                "A model needs at least two training molecules.".into(),
            ));
        }

        let severity = Severity::with(dataset, pairs, split, setup.loss.severity);
        let groups = severity.groups(Grouping::Difficulty, graph, split, Set::Val);
        let example = |&molecule: &u32| Example {
            features: features[molecule as usize].clone(),
            value: dataset.value(molecule),
            severity: severity.severity[molecule as usize],
            group: groups[molecule as usize].unwrap_or(0),
        };
        let stride = pairs.within(&train).count().div_ceil(MAX_PAIRS).max(1);
        let shapeless = dataset
            .all()
            .zip(features)
            .filter(|own| own.1.shapeless.is_some());
        let rows = Vec::from_iter(shapeless.map(|own| dataset.row_number(own.0)));
        let note = format!(
            "No conformer, and so zeros for the shape, for {}, by row: {}.",
            counted(rows.len(), "molecule"),
            list(&rows)
        );
        Ok(Self {
            huber_delta: settings.labels.transform.kelvin().map(|_| LATTICE_DELTA),
            notes: Vec::from_iter((!rows.is_empty()).then_some(note)),
            pairs: pairs.within(&train).step_by(stride).collect(),
            library: Library::new(dataset, graph, &train, settings),
            train: train.iter().map(example).collect(),
            val: val.iter().map(example).collect(),
            test: test
                .iter()
                .map(|&molecule| features[molecule as usize].clone())
                .collect(),
        })
    }
}
