//! All that a model may see of a split.

use cliffscope_core::text::{counted, list};
use cliffscope_core::{
    CliffGraph, Dataset, Error, Features, Grouping, Result, Runner, Set, Settings, Severity,
    SimilarPairs, Split,
};
use serde::{Deserialize, Serialize};

use crate::{Library, Model, Setup};

/// More similar pairs than this are thinned evenly: no run draws as many.
const MAX_PAIRS: usize = 2_000_000;
/// The article's, in kJ/mol.
const LATTICE_DELTA: f64 = 5.0;

/// Labelled molecules to learn from, and unlabelled ones to predict.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    /// The training set.
    pub train: Vec<Example>,
    /// The validation set. A lone network always has one.
    pub val: Vec<Example>,
    /// `best` has its validation set within `train`, at these ascending positions.
    pub held: Vec<u32>,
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
    pub async fn new(
        (dataset, pairs, graph): (&Dataset, &SimilarPairs, &CliffGraph),
        split: &Split,
        settings: &Settings,
        setup: &Setup,
        features: &[Features],
        runner: &impl Runner,
    ) -> Result<Self> {
        setup.check()?;
        let given = split;
        let split = match setup.model {
            Model::Best => &split.without_validation(),
            model if model.is_network() => &split.with_validation(dataset, settings.split.seed),
            _ => split,
        };
        let [train, val, test] = Set::ALL.map(|set| split.members(set));
        if train.len() < 2 {
            return Err(Error::Training(
                "A model needs at least two training molecules.".into(),
            ));
        }

        let severity = Severity::with(dataset, pairs, split, setup.loss.severity, runner).await;
        let groups = severity.groups(Grouping::Difficulty, graph, split, Set::Val);
        let example = |&molecule: &u32| Example {
            features: features[molecule as usize].clone(),
            value: dataset.value(molecule),
            severity: severity.severity[molecule as usize],
            group: groups[molecule as usize].unwrap_or(0),
        };
        let stride = pairs.within(&train).count().div_ceil(MAX_PAIRS).max(1);
        let library = Library::new(dataset, graph, &train, settings);
        runner.pause().await;
        let shapeless = dataset
            .all()
            .zip(features)
            .filter(|own| own.1.shapeless.is_some());
        let rows = Vec::from_iter(shapeless.map(|own| dataset.row_number(own.0)));
        let note = format!(
            "No conformer, and so {}, for {}, by row: {}.",
            if setup.model.is_spatial() {
                "the positions of a flat drawing"
            } else {
                "zeros for the shape"
            },
            counted(rows.len(), "molecule"),
            list(&rows)
        );
        Ok(Self {
            huber_delta: settings.labels.transform.kelvin().map(|_| LATTICE_DELTA),
            notes: Vec::from_iter((!rows.is_empty()).then_some(note)),
            held: (0..)
                .zip(&train)
                .filter(|own| given.set(*own.1) == Set::Val)
                .map(|own| own.0)
                .collect(),
            pairs: pairs.within(&train).step_by(stride).collect(),
            library,
            train: train.iter().map(example).collect(),
            val: val.iter().map(example).collect(),
            test: test
                .iter()
                .map(|&molecule| features[molecule as usize].clone())
                .collect(),
        })
    }

    /// The task without its held molecules, and those.
    pub(crate) fn rehearsal(&self) -> (Self, Vec<Example>) {
        let moved = |own: u32| {
            self.held
                .binary_search(&own)
                .err()
                .map(|before| own - before as u32)
        };
        let (kept, held): (Vec<_>, Vec<_>) = (0..)
            .zip(&self.train)
            .partition(|own| moved(own.0).is_some());
        let [train, held] =
            [kept, held].map(|own| Vec::from_iter(own.into_iter().map(|own| own.1.clone())));
        let rest = Self {
            train,
            pairs: self
                .pairs
                .iter()
                .filter_map(|&[a, b]| Some([moved(a)?, moved(b)?]))
                .collect(),
            val: Vec::new(),
            held: Vec::new(),
            test: Vec::new(),
            library: self.library.clone(),
            huber_delta: self.huber_delta,
            notes: Vec::new(),
        };
        (rest, held)
    }
}
