//! The stages of a retrieval model: a space, a memory of the training set in it, and a gated tower.

use burn::tensor::Device;
use cliffscope_core::{Error, Features, Recall, Result, stats};
use cliffscope_learn::{
    Arm, Epoch, Example, Fit, Gate, Memory, Plan, Scaler, Search, Setup, Task, Vector, Weights,
};

use crate::backbones::{DIMENSIONS, Design, TEMPERATURE};
use crate::network::Network;
use crate::training::Trainer;

const PROTOTYPES: Search = Search {
    nearest: 64,
    temperature: TEMPERATURE,
    is_own: false,
};
/// The values of σ that are tried on the validation set, in deviations of the target.
const SIGMAS: [f32; 3] = [0.25, 0.5, 1.0];
/// Each projection trains for this fraction of the tower's epochs.
const PROJECTION_EPOCHS: usize = 4;

struct Recaller {
    memory: Memory,
    /// Only the contrastive gate has a space of its own, and prototypes in it.
    learned: Option<(Network, Memory)>,
}

impl Recaller {
    async fn new(
        train: &[Example],
        projection: Option<Network>,
        seed: u64,
        scaler: &Scaler,
    ) -> Result<Self> {
        let vectors = vectors(projection.as_ref(), &features(train), scaler).await?;
        let memory = Memory::new(
            vectors,
            train
                .iter()
                .map(|own| scaler.standard(own.value) as f32)
                .collect(),
        );
        let learned = projection.map(|own| (own, memory.prototypes(PROTOTYPES.nearest, seed)));
        Ok(Self { memory, learned })
    }

    fn recall(&self, queries: &[Vector], is_own: bool) -> Vec<Recall> {
        let mut all = self.memory.recall(
            queries,
            Search {
                is_own,
                ..Search::NEIGHBOURS
            },
        );
        if let Some((_, prototypes)) = &self.learned {
            for (own, general) in all.iter_mut().zip(prototypes.recall(queries, PROTOTYPES)) {
                own.value = (own.value + general.value) / 2.0;
            }
        }
        all
    }

    /// For molecules that it does not hold.
    async fn recall_new(&self, molecules: &[&Features], scaler: &Scaler) -> Result<Vec<Recall>> {
        let projection = self.learned.as_ref().map(|own| &own.0);
        Ok(self.recall(&vectors(projection, molecules, scaler).await?, false))
    }
}

fn features(examples: &[Example]) -> Vec<&Features> {
    examples.iter().map(|own| &own.features).collect()
}

async fn vectors(
    projection: Option<&Network>,
    molecules: &[&Features],
    scaler: &Scaler,
) -> Result<Vec<Vector>> {
    let Some(projection) = projection else {
        return Ok(molecules.iter().map(|own| own.lattice.clone()).collect());
    };
    let all = projection.predict(molecules, scaler).await?;
    Ok(all
        .chunks(DIMENSIONS)
        .map(|own| (0..).zip(own.iter().map(|&value| value as f32)).collect())
        .collect())
}

/// The projection whose memory best predicts the validation set, and its σ.
async fn project(
    task: &Task,
    plan: &Plan,
    scaler: &Scaler,
    device: &Device,
) -> Result<(Recaller, f32)> {
    let mut plan = Plan {
        arm: Arm::BASE,
        ..*plan
    };
    plan.setup
        .recipe
        .iter_mut()
        .for_each(|own| own.epochs = own.epochs.div_ceil(PROJECTION_EPOCHS));
    let mut tried = Vec::new();
    for sigma in SIGMAS {
        let network = Trainer::new(task, &plan, Design::Projection { sigma }, scaler, device)?
            .rehearse(&mut |_| {})
            .await?;
        let recaller = Recaller::new(&task.train, Some(network), plan.seed, scaler).await?;
        let recalled = recaller.recall_new(&features(&task.val), scaler).await?;
        let errors = (task.val.iter().zip(recalled))
            .map(|(own, recall)| (scaler.standard(own.value) - f64::from(recall.value)).abs());
        tried.push((stats::mean(errors).unwrap_or(0.0), recaller, sigma));
    }
    let best = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|own| (own.1, own.2))
        .ok_or_else(|| Error::internal("no projection"))
}

pub async fn fit(
    task: &Task,
    plan: &Plan,
    scaler: &Scaler,
    device: &Device,
    report: &mut dyn FnMut(f64, Option<&Epoch>),
) -> Result<Fit> {
    let (recaller, note) = match plan.setup.gate {
        Some(Gate::Contrastive) => {
            let (recaller, sigma) = project(task, plan, scaler, device).await?;
            (
                recaller,
                Some(format!(
                    "The validation set chose σ = {sigma} deviations for a projection."
                )),
            )
        }
        _ => (
            Recaller::new(&task.train, None, plan.seed, scaler).await?,
            None,
        ),
    };
    let recalled = [
        recaller.recall(recaller.memory.vectors(), true),
        recaller.recall_new(&features(&task.val), scaler).await?,
    ];
    let mut task = task.clone();
    for (own, recall) in task
        .train
        .iter_mut()
        .chain(&mut task.val)
        .zip(recalled.concat())
    {
        own.features.recall = recall;
    }
    let mut fit = Trainer::new(&task, plan, Design::Whole, scaler, device)?
        .fit(report)
        .await?;
    fit.notes.extend(note);
    recaller.memory.store("memory", &mut fit.weights);
    if let Some((projection, prototypes)) = &recaller.learned {
        fit.weights.0.extend(projection.weights().await?.0);
        prototypes.store("prototypes", &mut fit.weights);
    }
    Ok(fit)
}

/// The molecules, each with what a saved model's memory says of it.
pub async fn recalled(
    setup: &Setup,
    weights: &Weights,
    scaler: &Scaler,
    molecules: &[&Features],
    device: &Device,
) -> Result<Vec<Features>> {
    let learned = || -> Result<_> {
        let projection = Network::load(setup, Design::Projection { sigma: 1.0 }, weights, device)?;
        Ok((projection, Memory::load("prototypes", weights)?))
    };
    let recaller = Recaller {
        memory: Memory::load("memory", weights)?,
        learned: (setup.gate == Some(Gate::Contrastive))
            .then(learned)
            .transpose()?,
    };
    let recalled = recaller.recall_new(molecules, scaler).await?;
    Ok(molecules
        .iter()
        .zip(recalled)
        .map(|(&own, recall)| Features {
            recall,
            ..own.clone()
        })
        .collect())
}
