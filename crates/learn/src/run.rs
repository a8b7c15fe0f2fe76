//! Training a model of any kind, and predicting with it.

use cliffscope_core::{Error, Features, Result};
use serde::{Deserialize, Serialize};

use crate::{
    Card, Library, Model, Plan, SavedModel, Scaler, Setup, Stopwatch, Task, Weights, best, gp, knn,
};

/// Something that trains and runs networks, on a device.
pub trait Networks {
    /// The device, for people.
    fn name(&self) -> String;

    /// Trains a network. `report` gets the share that is done, and each epoch as it ends.
    fn fit(
        &self,
        task: &Task,
        plan: &Plan,
        scaler: &Scaler,
        report: &mut dyn FnMut(f64, Option<&Epoch>),
    ) -> impl Future<Output = Result<Fit>>;

    /// A trained network's standardised predictions.
    fn predict(
        &self,
        setup: &Setup,
        weights: &Weights,
        scaler: &Scaler,
        molecules: &[&Features],
    ) -> impl Future<Output = Result<Vec<f64>>>;
}

/// What fitting gives.
#[derive(Default)]
pub struct Fit {
    /// For a network, those of the epoch with the least validation error.
    pub weights: Weights,
    /// A network's epochs.
    pub history: Vec<Epoch>,
    /// What a reader of the results should know.
    pub notes: Vec<String>,
}

/// One pass over the training set. Errors are in the target's units.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// The λ that it used.
    pub lambda: f64,
    /// The mean loss of its steps; of a Huber loss, the error that would give it.
    pub loss: f64,
    /// The MAE on the validation set, at its end.
    pub validation: f64,
    /// The same in Q1 and in Q4, where the validation set has enough molecules in its quartiles.
    pub quartiles: Option<[f64; 2]>,
    /// A retrieval model's mean α on the validation set.
    pub gate: Option<f64>,
    /// How long it took.
    pub seconds: f64,
}

/// A finished run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// What was asked for.
    pub plan: Plan,
    /// Where it ran.
    pub device: String,
    /// How long fitting and predicting took.
    pub seconds: f64,
    /// A network's epochs.
    pub history: Vec<Epoch>,
    /// What a reader of the results should know.
    pub notes: Vec<String>,
    /// One for each test molecule.
    pub predictions: Vec<f64>,
    /// How far each one's interval reaches to either side, where the model gives intervals.
    pub half_widths: Vec<f64>,
}

/// Carries out a plan. `report` gets the share that is done, and each epoch as it ends.
pub async fn train(
    task: &Task,
    plan: &Plan,
    networks: &impl Networks,
    report: &mut dyn FnMut(f64, Option<&Epoch>),
) -> Result<(Run, SavedModel)> {
    let (start, scaler) = (Stopwatch::start(), Scaler::new(&task.train));
    let Fit {
        mut weights,
        history,
        notes,
    } = match plan.setup.model {
        Model::Knn => Fit::default(),
        Model::Gp => gp::fit(task, plan, &scaler, &mut |share| report(share, None))?,
        Model::Best => best::fit(task, plan, &scaler, networks, report).await?,
        _ => networks.fit(task, plan, &scaler, report).await?,
    };
    scaler.store(&mut weights);
    let card = Card {
        plan: *plan,
        library: task.library.clone(),
    };
    let model = SavedModel { card, weights };
    let known: Vec<_> = task.train.iter().map(|own| &own.features).collect();
    let [predictions, half_widths] = model
        .predict(&known, &Vec::from_iter(&task.test), networks)
        .await?;
    let run = Run {
        plan: *plan,
        device: plan.setup.model.device_name(networks),
        seconds: start.seconds(),
        history,
        notes: [task.notes.clone(), notes].concat(),
        predictions,
        half_widths,
    };
    Ok((run, model))
}

impl Model {
    pub(crate) fn device_name(self, networks: &impl Networks) -> String {
        if self.is_network() {
            networks.name()
        } else {
            "CPU".into()
        }
    }
}

impl SavedModel {
    /// Predictions in the target's units, and any intervals' half-widths. `known` are the features of
    /// the training molecules.
    pub(crate) async fn predict(
        &self,
        known: &[&Features],
        molecules: &[&Features],
        networks: &impl Networks,
    ) -> Result<[Vec<f64>; 2]> {
        let (
            setup,
            Library {
                molecules: library, ..
            },
        ) = (&self.card.plan.setup, &self.card.library);
        let values: Vec<f64> = library.iter().map(|own| own.value).collect();
        let scaler = Scaler::load(&self.weights, values.iter().copied())?;
        let [standard, half_widths] = match setup.model {
            Model::Knn => {
                return Ok([
                    knn::predict_new(known, &values, molecules).await?,
                    Vec::new(),
                ]);
            }
            Model::Best => {
                best::predict(&self.weights, &scaler, known, molecules, networks).await?
            }
            Model::Gp => [
                gp::predict(&self.weights, &scaler, known, molecules)?,
                Vec::new(),
            ],
            _ => [
                networks
                    .predict(setup, &self.weights, &scaler, molecules)
                    .await?,
                Vec::new(),
            ],
        };
        let predictions: Vec<f64> = standard
            .into_iter()
            .map(|own| scaler.original(own))
            .collect();
        match predictions.iter().all(|value| value.is_finite()) {
            true => Ok([
                predictions,
                half_widths.iter().map(|own| own * scaler.unit()).collect(),
            ]),
            false => Err(Error::Training(
                "The model predicts values that are not numbers.".into(),
            )),
        }
    }
}
