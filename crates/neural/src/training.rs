//! The training loop: one for every backbone, arm and device.

use burn::backend::Dispatch;
use burn::tensor::{Device, Tensor};
use cliffscope_core::{Error, Result, stats};
use cliffscope_learn::{Epoch, Example, Extra, Fit, Plan, Scaler, Stopwatch, Task, Weighting};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::backbones::Parameters;
use crate::cliff_loss::{Controller, Loss};
use crate::kernels::{DECAYS, Optimiser};
use crate::network::{Network, read};

/// The share of all steps over which the learning rate rises. It then falls to zero, in a line.
const WARM_UP: f64 = 0.05;
/// With fewer validation molecules in Q1 to Q4, their errors are too noisy to steer by.
const FEWEST_IN_QUARTILES: usize = 8;
/// A GPU is waited for after so many steps, so that work does not pile up past a Stop.
const STEPS_IN_FLIGHT: usize = 64;

/// A network in training.
pub struct Trainer<'a> {
    task: &'a Task,
    plan: &'a Plan,
    scaler: &'a Scaler,
    network: Network,
    /// Adam's two moments for each matrix.
    moments: Vec<[Tensor<2>; 2]>,
    steps_taken: usize,
    lambda: f64,
    /// Apart from the batches' generator, so that all arms see the same batches.
    pair_rng: Pcg32,
}

impl<'a> Trainer<'a> {
    pub fn new(
        task: &'a Task,
        plan: &'a Plan,
        scaler: &'a Scaler,
        device: &Device,
    ) -> Result<Self> {
        let network = Network::seeded(&plan.setup, plan.seed, device)?;
        let zeros = |weights: &Tensor<2>| [weights.zeros_like(), weights.zeros_like()];
        Ok(Self {
            task,
            plan,
            scaler,
            moments: network.parameters.0.iter().map(zeros).collect(),
            network,
            steps_taken: 0,
            lambda: plan.setup.loss.first_lambda(plan.arm),
            pair_rng: stats::generator(plan.seed, "pairs"),
        })
    }

    /// How many steps the whole run has.
    pub fn steps(&self) -> usize {
        let recipe = &self.network.recipe;
        recipe.epochs * self.task.train.len().div_ceil(recipe.batch)
    }

    /// Trains to the end, and keeps the weights of the epoch with the least validation error.
    pub async fn fit(mut self, report: &mut dyn FnMut(f64, Option<&Epoch>)) -> Result<Fit> {
        let (task, recipe) = (self.task, self.network.recipe);
        let mut batch_rng = stats::generator(self.plan.seed, "batches");
        let mut controller = Controller::new(self.plan.setup.loss);
        let mut order = Vec::from_iter(&task.train);
        let (mut history, mut best) = (Vec::new(), (f64::INFINITY, Vec::new()));
        for _ in 0..recipe.epochs {
            let start = Stopwatch::start();
            order.shuffle(&mut batch_rng);
            let mut losses = Vec::new();
            for part in order.chunks(recipe.batch * STEPS_IN_FLIGHT) {
                losses.extend(self.take_steps(part).await?);
                report(self.steps_taken as f64 / self.steps() as f64, None);
            }
            let (validation, quartiles) = self.validate().await?;
            let epoch = Epoch {
                lambda: self.lambda,
                loss: self.scaler.unit()
                    * stats::mean(losses.into_iter().map(f64::from)).unwrap_or(0.0),
                validation,
                quartiles,
                seconds: start.seconds(),
            };
            if !(epoch.loss + validation).is_finite() {
                return Err(Error::Training(
                    "Training diverged. Lower the learning rate.".into(),
                ));
            }
            if validation < best.0 {
                best = (validation, self.network.parameters.0.clone());
            }
            if let (Weighting::Adaptive, Some(errors)) = (self.plan.arm.weighting, quartiles) {
                self.lambda = controller.next(errors);
            }
            report(self.steps_taken as f64 / self.steps() as f64, Some(&epoch));
            history.push(epoch);
        }
        self.network.parameters.0 = best.1;
        Ok(Fit {
            weights: self.network.weights().await?,
            notes: self.notes(),
            history,
        })
    }

    /// Takes a step for each batch of `examples`, and gives their losses once the device is done.
    pub async fn take_steps(&mut self, examples: &[&Example]) -> Result<Vec<f32>> {
        let losses = examples
            .chunks(self.network.recipe.batch)
            .map(|batch| self.step(batch));
        read(Tensor::cat(losses.collect(), 0)).await
    }

    fn step(&mut self, batch: &[&Example]) -> Tensor<1> {
        let (task, settings, extra) = (self.task, &self.plan.setup.loss, self.plan.arm.extra);
        let mut examples = batch.to_vec();
        if extra != Extra::None && !task.pairs.is_empty() {
            for _ in 0..(settings.pair_share * batch.len() as f64).ceil() as usize {
                let pair =
                    task.pairs[self.pair_rng.random_range(0..task.pairs.len() as u32) as usize];
                examples.extend(pair.map(|end| &task.train[end as usize]));
            }
        }
        let loss = Loss {
            examples: &examples,
            batch: batch.len(),
            lambda: self.lambda,
            extra,
            pair_weight: settings.pair_weight,
        };
        let tracked = self
            .network
            .parameters
            .0
            .drain(..)
            .map(|own| own.autodiff().require_grad());
        let tracked = Parameters(tracked.collect());
        let molecules = Vec::from_iter(examples.iter().map(|own| &own.features));
        let loss = loss.of(
            self.network
                .backbone
                .forward(&tracked, &molecules, self.scaler),
            self.scaler,
        );
        let mut gradients = loss.backward();

        self.steps_taken += 1;
        let rate = self.rate();
        for (weights, moments) in tracked.0.into_iter().zip(std::mem::take(&mut self.moments)) {
            let gradient = weights.grad_remove(&mut gradients);
            let weights = weights.inner();
            let gradient = gradient
                .unwrap_or_else(|| weights.zeros_like())
                .into_dispatch();
            let [first, second] = moments.map(Tensor::into_dispatch);
            let (weights, first, second) =
                Dispatch::adam_step(weights.into_dispatch(), gradient, first, second, rate);
            self.network
                .parameters
                .0
                .push(Tensor::from_dispatch(weights));
            self.moments
                .push([first, second].map(Tensor::from_dispatch));
        }
        loss.inner()
    }

    /// The learning rate of the step just counted, with Adam's correction for its empty moments.
    fn rate(&self) -> f32 {
        let done = (self.steps_taken as f64 - 0.5) / self.steps() as f64;
        let schedule = (done / WARM_UP)
            .min((1.0 - done) / (1.0 - WARM_UP))
            .max(0.0);
        let [first, second] =
            DECAYS.map(|decay| 1.0 - f64::from(decay).powf(self.steps_taken as f64));
        (self.network.recipe.rate * schedule * second.sqrt() / first) as f32
    }

    fn can_steer(&self) -> bool {
        self.task.val.iter().filter(|own| own.group > 0).count() >= FEWEST_IN_QUARTILES
    }

    /// The MAE on the validation set, and in its Q1 and Q4.
    async fn validate(&self) -> Result<(f64, Option<[f64; 2]>)> {
        let val = &self.task.val;
        let molecules = Vec::from_iter(val.iter().map(|own| &own.features));
        let predictions = self.network.predict(&molecules, self.scaler).await?;
        let mae = |counts: &dyn Fn(u8) -> bool| {
            let members = val
                .iter()
                .zip(&predictions)
                .filter(|own| counts(own.0.group));
            stats::mean(members.map(|(own, &p)| (self.scaler.original(p) - own.value).abs()))
        };
        let quartiles = mae(&|group| group == 1).zip(mae(&|group| group == 4));
        let overall =
            mae(&|_| true).ok_or_else(|| Error::internal("there is no validation set"))?;
        Ok((
            overall,
            quartiles.filter(|_| self.can_steer()).map(Into::into),
        ))
    }

    fn notes(&self) -> Vec<String> {
        let (arm, mut notes) = (self.plan.arm, Vec::new());
        if arm.weighting == Weighting::Adaptive && !self.can_steer() {
            notes.push(format!(
                "Fewer than {FEWEST_IN_QUARTILES} validation molecules have a similar training \
                 molecule, so λ stayed fixed."
            ));
        }
        if arm.extra != Extra::None && self.task.pairs.is_empty() {
            notes.push("No two training molecules are similar, so no pairs were drawn.".into());
        }
        notes
    }
}
