//! What the user has chosen to train.

use cliffscope_core::text::quoted;
use cliffscope_core::{Error, Named, Result, SplitMethod};
use cliffscope_learn::{Arm, DEFAULT_SEEDS, DeviceChoice, Model, Plan, Setup};

#[derive(Clone, PartialEq)]
pub struct Form {
    pub setup: Setup,
    /// Those that the model does not take stay chosen, for the next one that does.
    pub arms: Vec<Arm>,
    pub seeds: String,
    pub also_control: bool,
}

/// A run to be made, and the split to make it on.
pub type Job = (Plan, SplitMethod);

impl Default for Form {
    fn default() -> Self {
        Self {
            setup: Setup::new(Model::Mlp),
            arms: Arm::ABLATION.into(),
            seeds: DEFAULT_SEEDS.map(|seed| seed.to_string()).join(", "),
            also_control: true,
        }
    }
}

impl Form {
    pub fn choose_model(&mut self, model: Model) {
        (self.setup.model, self.setup.recipe) = (model, model.recipe());
    }

    pub fn jobs(&self, method: SplitMethod) -> Result<Vec<Job>> {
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
        let control = plans
            .iter()
            .filter(|plan| self.also_control && plan.arm == arms[0]);
        let control = control.map(|&plan| (plan, method.control()));
        Ok(plans
            .iter()
            .map(|&plan| (plan, method))
            .chain(control)
            .collect())
    }

    /// The paper's table 3: every network with `base`, `fixed` and `adaptive`.
    pub fn ablation(&self, method: SplitMethod) -> Result<Vec<Job>> {
        let mut jobs = Vec::new();
        for model in Model::OPTIONS
            .iter()
            .map(|option| option.0)
            .filter(|model| model.is_network())
        {
            let mut form = Self {
                arms: Arm::ABLATION.into(),
                also_control: false,
                ..self.clone()
            };
            if model != self.setup.model {
                form.choose_model(model);
            }
            jobs.extend(form.jobs(method)?);
        }
        Ok(jobs)
    }
}
