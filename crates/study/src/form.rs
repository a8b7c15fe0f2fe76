//! What the user has chosen to train.

use cliffscope_core::text::quoted;
use cliffscope_core::{Error, Named, Result};
use cliffscope_learn::{Arm, DEFAULT_SEEDS, DeviceChoice, Model, Plan, Setup};
use serde::{Deserialize, Serialize};

use crate::Place;

/// The form of the Train step.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// The chosen model.
    pub setup: Setup,
    /// Models that are queued after it, at their defaults.
    pub others: Vec<Model>,
    /// Those that the model does not take stay chosen, for the next one that does.
    pub arms: Vec<Arm>,
    /// As they were typed.
    pub seeds: String,
    /// Whether the first arm is trained on the control split too.
    pub also_control: bool,
}

/// A run to be made, and the split to make it on.
pub type Job = (Plan, Place);

impl Default for Form {
    fn default() -> Self {
        Self {
            setup: Setup::new(Model::Mlp),
            others: Vec::new(),
            arms: Arm::ABLATION.into(),
            seeds: DEFAULT_SEEDS.map(|seed| seed.to_string()).join(", "),
            also_control: true,
        }
    }
}

impl Form {
    /// Takes a model at its defaults, and keeps the device and the constants of the loss.
    pub fn choose_model(&mut self, model: Model) {
        let Setup { loss, device, .. } = self.setup;
        self.setup = Setup {
            loss,
            device,
            ..Setup::new(model)
        };
    }

    /// Folds and ensembles already repeat a model's training, so with them one seed is the default.
    pub fn suit_seeds(&mut self, has_folds: bool) {
        let [several, one] = [Self::default().seeds, DEFAULT_SEEDS[0].to_string()];
        let (from, to) = if has_folds || self.setup.model == Model::Best {
            (several, one)
        } else {
            (one, several)
        };
        if self.seeds == from {
            self.seeds = to;
        }
    }

    /// Models × arms × seeds.
    pub fn jobs(&self, places: &[Place]) -> Result<Vec<Job>> {
        let mut jobs = self.own_jobs(places)?;
        for &model in self.others.iter().filter(|&&own| own != self.setup.model) {
            let mut form = self.clone();
            form.choose_model(model);
            jobs.extend(form.own_jobs(places)?);
        }
        Ok(jobs)
    }

    fn own_jobs(&self, places: &[Place]) -> Result<Vec<Job>> {
        let seeds = self
            .seeds
            .split([',', ';', ' '])
            .filter(|word| !word.is_empty())
            .map(|word| {
                let fault = |_| {
                    Error::Training(format!("The seed {} is not a whole number.", quoted(word)))
                };
                word.parse().map_err(fault)
            });
        let seeds: Vec<u64> = seeds.collect::<Result<_>>()?;
        let mut setup = self.setup;
        if !setup.model.is_network() {
            setup.device = DeviceChoice::Auto;
        }
        let all = Arm::OPTIONS.iter().map(|option| option.0);
        let arms =
            Vec::from_iter(all.filter(|arm| self.arms.contains(arm) && arm.suits(setup.model)));
        let plans = setup.plans(&arms, &seeds)?;
        let mut jobs = Vec::from_iter(
            places
                .iter()
                .flat_map(|&place| plans.iter().map(move |&plan| (plan, place))),
        );
        if let (&[Place::Split(method)], true) = (places, self.also_control) {
            let first = plans.iter().filter(|plan| plan.arm == arms[0]);
            jobs.extend(first.map(|&plan| (plan, Place::Split(method.control()))));
        }
        Ok(jobs)
    }

    /// The paper's table 3: the chosen networks with `base`, `fixed` and `adaptive`. Where only one
    /// is chosen, the two that need no conformers join it.
    pub fn ablation(&self, places: &[Place]) -> Result<Vec<Job>> {
        let mut form = Self {
            arms: Arm::ABLATION.into(),
            also_control: false,
            ..self.clone()
        };
        if form.others.is_empty() {
            form.others = vec![Model::Mlp, Model::Dmpnn];
        }
        let mut jobs = form.jobs(places)?;
        jobs.retain(|own| own.0.setup.model.is_network());
        Ok(jobs)
    }
}
