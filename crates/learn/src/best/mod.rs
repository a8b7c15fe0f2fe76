//! `best`: graph networks, a Gaussian process and boosted trees, blended.
//!
//! A rehearsal trains each member without some held-out molecules. Half of those choose the blend,
//! and the other half calibrate the intervals. The members are then trained on all molecules.

mod blend;
mod trees;

use cliffscope_chem::DESCRIPTORS;
use cliffscope_core::text::{count, number};
use cliffscope_core::{Error, Features, Named, Result, stats};
use rand::seq::SliceRandom;

use crate::{
    Arm, Epoch, Example, Extra, Fit, Model, Networks, Plan, Recipe, Scaler, Setup, Task, Weighting,
    Weights, gp,
};
use blend::{Blend, Votes};
use trees::Row;

pub use blend::LEVEL;

const NAMES: [&str; MEMBERS] = ["dmpnn", "gp", "trees"];
const MEMBERS: usize = 3;
/// So many of the descriptors are totals, which are also given for each heavy atom.
const TOTALS: usize = 21;

/// How many networks are trained in the rehearsal, and after it. Small sets gain most from many.
pub(crate) fn networks(molecules: usize) -> [usize; 2] {
    let after = (8000 / molecules.max(1)).clamp(2, 8);
    [after / 2, after]
}

/// Large sets take fewer epochs.
pub(crate) fn network_setup(molecules: usize) -> Setup {
    let usual = Setup::new(Model::Dmpnn);
    let epochs = |own: Recipe| Recipe {
        epochs: (200_000 / molecules.max(1)).clamp(20, 60),
        ..own
    };
    Setup {
        recipe: usual.recipe.map(epochs),
        ..usual
    }
}

/// Descriptors, the same for each heavy atom, how symmetric the molecule is, and its environments.
fn row(molecule: &Features) -> Row {
    let atoms = molecule.graph.atoms.len().max(1) as f32;
    let environments = molecule
        .environments
        .iter()
        .map(|&(key, count)| (key, count as f32));
    let variety = molecule.environments.len() as f32
        / environments.clone().map(|own| own.1).sum::<f32>().max(1.0);
    let descriptors = molecule.descriptors.iter().copied();
    let dense = descriptors
        .clone()
        .chain(descriptors.take(TOTALS).map(|own| own / atoms))
        .chain([variety]);
    // No environment's hash is likely to be as small as these keys.
    let hashed = environments.filter(|own| own.0 as usize > 2 * DESCRIPTORS);
    let mut row = Vec::from_iter((0..).zip(dense).filter(|own| own.1 != 0.0).chain(hashed));
    row.sort_unstable_by_key(|own| own.0);
    row
}

pub(crate) async fn fit(
    task: &Task,
    plan: &Plan,
    scaler: &Scaler,
    device: &impl Networks,
    report: &mut dyn FnMut(f64, Option<&Epoch>),
) -> Result<Fit> {
    let [before, after] = networks(task.train.len());
    let (mut weights, share) = (Weights::default(), before as f64 / (before + after) as f64);
    let (rehearsal, mut held) = task.rehearsal();
    let stage = Stage {
        plan,
        scaler,
        device,
        setup: network_setup(task.train.len()),
    };
    stage
        .fit(&rehearsal, 0..before, &mut weights, &mut |own| {
            report(share * own, None)
        })
        .await?;

    held.shuffle(&mut stats::generator(plan.seed, "halves"));
    let votes = votes(
        &weights,
        scaler,
        &features(&rehearsal.train),
        &features(&held),
        device,
    )
    .await?;
    let errors = Vec::from_iter(
        votes
            .into_iter()
            .zip(held.iter().map(|own| scaler.standard(own.value))),
    );
    let (choosing, calibrating) = errors.split_at(errors.len() / 2);
    let blend = Blend::new(choosing, calibrating);
    blend.store(&mut weights);

    let mut notes = stage
        .fit(task, before..before + after, &mut weights, &mut |own| {
            report(share + (1.0 - share) * own, None)
        })
        .await?;
    let mae = |predict: &dyn Fn(&Votes) -> f64| {
        stats::mean(
            calibrating
                .iter()
                .map(|own| (predict(&own.0) - own.1).abs()),
        )
        .map_or("–".into(), |own| number(own * scaler.unit()))
    };
    let member = |own: usize| {
        format!(
            "{:.0}% {} (MAE {})",
            100.0 * blend.shares[own],
            NAMES[own],
            mae(&|votes| votes[own])
        )
    };
    notes.push(format!(
        "{plan} learned from the training and validation sets. It is {}. On the {} held-out molecules that calibrate its intervals, the blend’s MAE was {}.",
        Vec::from_iter((0..MEMBERS).map(member)).join(", "),
        count(calibrating.len()),
        mae(&|votes| blend.value(votes)),
    ));
    notes.extend(
        (!blend.has_intervals()).then(|| "Those are too few, so it gives no intervals.".into()),
    );
    Ok(Fit {
        weights,
        notes,
        ..Fit::default()
    })
}

fn features(examples: &[Example]) -> Vec<&Features> {
    examples.iter().map(|own| &own.features).collect()
}

struct Stage<'a, N> {
    plan: &'a Plan,
    scaler: &'a Scaler,
    device: &'a N,
    setup: Setup,
}

impl<N: Networks> Stage<'_, N> {
    /// Adds the networks of these `numbers`, and replaces the other members. It gives their notes.
    async fn fit(
        &self,
        task: &Task,
        numbers: std::ops::Range<usize>,
        weights: &mut Weights,
        report: &mut dyn FnMut(f64),
    ) -> Result<Vec<String>> {
        // The process and the trees together take about as long as a third of a network.
        let parts = numbers.len() as f64 + 0.3;
        for (done, number) in numbers.enumerate() {
            let plan = Plan {
                setup: Setup {
                    loss: self.plan.setup.loss,
                    ..self.setup
                },
                arm: Arm {
                    extra: Extra::Pair,
                    weighting: Weighting::Base,
                },
                seed: self.plan.seed.wrapping_mul(100).wrapping_add(number as u64),
            };
            let fit = self
                .device
                .fit(task, &plan, self.scaler, &mut |own, _| {
                    report((done as f64 + own) / parts)
                })
                .await?;
            weights.nest(&network_name(number), fit.weights);
        }
        let process = gp::fit(task, &Plan::gp(), self.scaler, &mut |own| {
            report(1.0 - (0.3 - 0.15 * own) / parts)
        })?;
        weights.nest(Model::Gp.name(), process.weights);
        let rows = Vec::from_iter(task.train.iter().map(|own| row(&own.features)));
        let labels = Vec::from_iter(
            task.train
                .iter()
                .map(|own| self.scaler.standard(own.value) as f32),
        );
        let forest = trees::fit(&rows, &labels, self.plan.seed, &mut |own| {
            report(1.0 - 0.15 * (1.0 - own) / parts)
        });
        weights.0.insert("trees".into(), forest);
        Ok(process.notes)
    }
}

fn network_name(number: usize) -> String {
    format!("{}{}", Model::Dmpnn.name(), number + 1)
}

async fn votes(
    weights: &Weights,
    scaler: &Scaler,
    known: &[&Features],
    new: &[&Features],
    device: &impl Networks,
) -> Result<Vec<Votes>> {
    let mut networks = Vec::new();
    for own in (0..).map_while(|number| weights.nested(&network_name(number))) {
        networks.push(
            device
                .predict(&network_setup(known.len()), &own, scaler, new)
                .await?,
        );
    }
    let (Some(process), Some(forest), false) = (
        weights.nested(Model::Gp.name()),
        weights.0.get("trees"),
        networks.is_empty(),
    ) else {
        return Err(Error::BadModel("it lacks one of its members".into()));
    };
    let process = gp::predict(&process, scaler, known, new)?;
    let forest = trees::predict(forest, &Vec::from_iter(new.iter().map(|own| row(own))))?;
    let mean =
        |position: usize| stats::mean(networks.iter().map(|own| own[position])).unwrap_or(0.0);
    Ok((0..new.len())
        .map(|own| [mean(own), process[own], forest[own]])
        .collect())
}

/// Standardised predictions, and their intervals' half-widths if there are any.
pub(crate) async fn predict(
    weights: &Weights,
    scaler: &Scaler,
    known: &[&Features],
    new: &[&Features],
    device: &impl Networks,
) -> Result<[Vec<f64>; 2]> {
    let (blend, votes) = (
        Blend::load(weights)?,
        votes(weights, scaler, known, new, device).await?,
    );
    Ok([
        votes.iter().map(|own| blend.value(own)).collect(),
        votes
            .iter()
            .filter_map(|own| blend.half_width(own))
            .collect(),
    ])
}
