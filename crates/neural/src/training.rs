//! The training loop: one for every backbone, arm and device.

use burn::backend::Dispatch;
use burn::tensor::{Device, Tensor};
use cliffscope_core::{Error, Result, stats};
use cliffscope_learn::{Epoch, Example, Extra, Fit, Plan, Scaler, Stopwatch, Task, Weighting};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::backbones::{Design, Lesson};
use crate::cliff_loss::{Controller, Loss};
use crate::kernels::{DECAYS, Optimiser};
use crate::layers::Parameters;
use crate::network::{Network, read};
use crate::schedule::Schedule;

/// With fewer validation molecules in Q1 to Q4, their errors are too noisy to steer by.
const FEWEST_IN_QUARTILES: usize = 8;
/// A GPU is waited for after so many steps, so that work does not pile up past a Stop.
const STEPS_IN_FLIGHT: usize = 64;

/// A network in training.
pub struct Trainer<'a> {
    task: &'a Task,
    plan: &'a Plan,
    scaler: &'a Scaler,
    pub network: Network,
    schedule: Schedule,
    /// The moving average of the weights, where the schedule has one.
    average: Option<Parameters>,
    /// Adam's two moments for each matrix.
    moments: Vec<[Tensor<2>; 2]>,
    steps_taken: usize,
    lambda: f64,
    /// Apart from the batches' generator, so that all arms see the same batches.
    pair_rng: Pcg32,
    batch_rng: Pcg32,
}

impl<'a> Trainer<'a> {
    pub fn new(
        task: &'a Task,
        plan: &'a Plan,
        design: Design,
        scaler: &'a Scaler,
        device: &Device,
    ) -> Result<Self> {
        let network = Network::seeded(&plan.setup, design, plan.seed, device)?;
        let schedule = Schedule::of(plan.setup.model);
        let zeros = |weights: &Tensor<2>| [weights.zeros_like(), weights.zeros_like()];
        Ok(Self {
            task,
            plan,
            scaler,
            moments: network.parameters.0.iter().map(zeros).collect(),
            average: schedule.averaging(0).map(|_| network.parameters.clone()),
            network,
            schedule,
            steps_taken: 0,
            lambda: plan.setup.loss.first_lambda(plan.arm),
            pair_rng: stats::generator(plan.seed, "pairs"),
            batch_rng: stats::generator(plan.seed, "batches"),
        })
    }

    /// How many steps the whole run has.
    pub fn steps(&self) -> usize {
        let recipe = &self.network.recipe;
        recipe.epochs * self.task.train.len().div_ceil(recipe.batch)
    }

    /// Trains to the end, and keeps the weights of the epoch with the least validation error.
    pub async fn fit(mut self, report: &mut dyn FnMut(f64, Option<&Epoch>)) -> Result<Fit> {
        let mut controller = Controller::new(self.plan.setup.loss);
        let mut order = Vec::from_iter(&self.task.train);
        let (mut history, mut best) = (
            Vec::new(),
            (f64::INFINITY, 0, self.network.parameters.clone()),
        );
        for number in 0..self.network.recipe.epochs {
            let start = Stopwatch::start();
            let loss = self.pass_over(&mut order, report).await?;
            self.swap_average();
            let (error, epoch) = self.validate(loss, start).await?;
            if !(loss + error).is_finite() {
                return Err(Error::Training(
                    "Training diverged. Lower the learning rate.".into(),
                ));
            }
            if error < best.0 {
                best = (error, number, self.network.parameters.clone());
            }
            self.swap_average();
            if let (Weighting::Adaptive, Some(errors)) = (self.plan.arm.weighting, epoch.quartiles)
            {
                self.lambda = controller.next(errors);
            }
            report(self.share(), Some(&epoch));
            history.push(epoch);
            if number - best.1 >= self.schedule.patience() {
                break;
            }
        }
        self.network.parameters = best.2;
        Ok(Fit {
            weights: self.network.weights().await?,
            notes: self.notes(),
            history,
        })
    }

    /// Trains to the end without validation.
    pub async fn rehearse(mut self, report: &mut dyn FnMut(f64)) -> Result<Network> {
        let mut order = Vec::from_iter(&self.task.train);
        for _ in 0..self.network.recipe.epochs {
            self.pass_over(&mut order, &mut |share, _| report(share))
                .await?;
        }
        self.swap_average();
        Ok(self.network)
    }

    fn share(&self) -> f64 {
        self.steps_taken as f64 / self.steps() as f64
    }

    /// Puts the moving average in the network's place, or back.
    fn swap_average(&mut self) {
        if let Some(average) = &mut self.average {
            std::mem::swap(average, &mut self.network.parameters);
        }
    }

    /// One epoch's steps, and their mean loss.
    async fn pass_over(
        &mut self,
        order: &mut [&Example],
        report: &mut dyn FnMut(f64, Option<&Epoch>),
    ) -> Result<f64> {
        order.shuffle(&mut self.batch_rng);
        let mut losses = Vec::new();
        for part in order.chunks(self.network.recipe.batch * STEPS_IN_FLIGHT) {
            losses.extend(self.take_steps(part).await?);
            report(self.share(), None);
        }
        Ok(stats::mean(losses.into_iter().map(f64::from)).unwrap_or(0.0))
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
            huber: self.huber(),
        };
        let tracked = self
            .network
            .parameters
            .0
            .drain(..)
            .map(|own| own.autodiff().require_grad());
        let tracked = Parameters(tracked.collect());
        let molecules = Vec::from_iter(examples.iter().map(|own| &own.features));
        let lesson = Lesson {
            molecules: &molecules,
            labels: &Vec::from_iter(
                examples
                    .iter()
                    .map(|own| self.scaler.standard(own.value) as f32),
            ),
            scaler: self.scaler,
            // Anew for each step, so that arms with more molecules drop the same units of a batch.
            rng: &mut stats::generator(self.plan.seed, &format!("dropout {}", self.steps_taken)),
        };
        let pass = self.network.backbone.learn(&tracked, lesson);
        let term = |(output, weight): (Tensor<2>, f64)| match loss.of(output, self.scaler) {
            own if weight == 1.0 => own,
            own => own * weight,
        };
        let mut terms = pass.outputs.into_iter().map(term).chain(pass.penalty);
        let main = terms
            .next()
            .unwrap_or_else(|| tracked.0[0].clone().sum() * 0.0);
        let mut gradients = terms.fold(main.clone(), |sum, own| sum + own).backward();
        let gradient = |weights: Tensor<2>| {
            let gradient = weights.grad_remove(&mut gradients);
            let weights = weights.inner();
            (gradient.unwrap_or_else(|| weights.zeros_like()), weights)
        };
        let all = Vec::from_iter(tracked.0.into_iter().map(gradient));
        self.descend(all);
        main.inner()
    }

    /// A step of Adam for each gradient and its matrix, and one of their moving average.
    fn descend(&mut self, all: Vec<(Tensor<2>, Tensor<2>)>) {
        self.steps_taken += 1;
        let done = (self.steps_taken as f64 - 0.5) / self.steps() as f64;
        let rate = self.schedule.rate(self.network.recipe.rate, done);
        let keep = (1.0 - rate * self.schedule.weight_decay()) as f32;
        // Adam's correction for its empty moments.
        let [first, second] =
            DECAYS.map(|decay| 1.0 - f64::from(decay).powf(self.steps_taken as f64));
        let rate = (rate * second.sqrt() / first) as f32;
        for ((gradient, weights), moments) in all.into_iter().zip(std::mem::take(&mut self.moments))
        {
            let [first, second] = moments.map(Tensor::into_dispatch);
            let (weights, first, second) = Dispatch::adam_step(
                weights.into_dispatch(),
                gradient.into_dispatch(),
                first,
                second,
                rate,
                keep,
            );
            self.network
                .parameters
                .0
                .push(Tensor::from_dispatch(weights));
            self.moments
                .push([first, second].map(Tensor::from_dispatch));
        }
        if let (Some(average), Some(keep)) =
            (&mut self.average, self.schedule.averaging(self.steps_taken))
        {
            let step = |(own, weights): (Tensor<2>, &Tensor<2>)| {
                Tensor::from_dispatch(Dispatch::average_step(
                    own.into_dispatch(),
                    weights.clone().into_dispatch(),
                    keep,
                ))
            };
            average.0 = average
                .0
                .drain(..)
                .zip(&self.network.parameters.0)
                .map(step)
                .collect();
        }
    }

    /// Huber's δ in standardised units: the task's own, or else one deviation.
    fn huber(&self) -> Option<f32> {
        let delta = self
            .task
            .huber_delta
            .map_or(1.0, |own| own / self.scaler.unit());
        (self.schedule == Schedule::Lattice).then_some(delta.min(f32::MAX.into()) as f32)
    }

    fn can_steer(&self) -> bool {
        self.task.val.iter().filter(|own| own.group > 0).count() >= FEWEST_IN_QUARTILES
    }

    /// The error that epochs are judged by, and the record of the epoch that had this `loss`.
    async fn validate(&self, loss: f64, start: Stopwatch) -> Result<(f64, Epoch)> {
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
        let squares = val
            .iter()
            .zip(&predictions)
            .map(|(own, &p)| (self.scaler.original(p) - own.value).powi(2));
        let (error, loss) = match self.schedule {
            Schedule::Plain => (overall, loss),
            Schedule::Lattice => (squares.sum(), (2.0 * loss).sqrt()),
        };
        let epoch = Epoch {
            lambda: self.lambda,
            loss: self.scaler.unit() * loss,
            validation: overall,
            quartiles: quartiles.filter(|_| self.can_steer()).map(Into::into),
            gate: self.network.gate(&molecules).await?,
            seconds: start.seconds(),
        };
        Ok((error, epoch))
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
