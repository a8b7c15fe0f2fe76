//! What to train.

use cliffscope_core::text::list;
use cliffscope_core::{Error, Inputs, Lattice, Named, Result, Settings, require};
use serde::{Deserialize, Serialize};

use crate::{Arm, Gate, HEADS, LossSettings, Model, Recipe};

/// The training seeds of the paper.
pub const DEFAULT_SEEDS: [u64; 3] = [40, 42, 44];
const MAX_SEEDS: usize = 100;
const PRETRAINING: usize = 10;

/// Where networks are to run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// On whichever is faster, but never on a software adapter.
    #[default]
    Auto,
    /// On the processor.
    Cpu,
    /// Through WebGPU.
    Gpu,
}

impl Named for DeviceChoice {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Auto, "auto", "The faster"),
        (Self::Cpu, "cpu", "CPU"),
        (Self::Gpu, "gpu", "WebGPU"),
    ];
}

/// All that the arms and seeds of one model share.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Setup {
    pub model: Model,
    /// Only a network has one.
    pub recipe: Option<Recipe>,
    pub loss: LossSettings,
    pub device: DeviceChoice,
    /// Only the models on the 2,243 features have this, and only `retrieval` a gate.
    #[serde(default)]
    pub lattice: Option<Lattice>,
    #[serde(default)]
    pub gate: Option<Gate>,
    /// Only `unimol` has this: the epochs in which it restores corrupted training molecules first.
    #[serde(default)]
    pub pretraining: Option<usize>,
}

/// One run to be made.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Plan {
    pub setup: Setup,
    pub arm: Arm,
    /// Fixes the initial weights and the order of the batches, alike for every arm.
    pub seed: u64,
}

impl Setup {
    /// A model with its defaults.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            recipe: model.recipe(),
            loss: LossSettings::default(),
            device: DeviceChoice::Auto,
            lattice: model.about().reads.lattice,
            gate: (model == Model::Retrieval).then(Gate::default),
            pretraining: (model == Model::Unimol).then_some(PRETRAINING),
        }
    }

    /// The model's name, with its gate and any change to its features.
    pub fn name(&self) -> String {
        let lattice = self.lattice.filter(|&own| own != Lattice::default());
        let words = [
            Some(self.model.name()),
            self.gate.map(Gate::name),
            lattice.map(Lattice::name),
            (self.pretraining == Some(0)).then_some("scratch"),
        ];
        Vec::from_iter(words.into_iter().flatten()).join("-")
    }

    /// What its predictions take of each molecule.
    pub(crate) fn own_inputs(&self) -> Inputs {
        Inputs {
            lattice: self.lattice,
            ..self.model.about().reads
        }
    }

    /// What training takes of each molecule.
    pub fn inputs(&self, settings: &Settings) -> Inputs {
        Inputs {
            fingerprint: (self.model == Model::Knn).then_some(settings.structures.fingerprint),
            ..self.own_inputs()
        }
    }

    /// Refuses a setting that is out of its range.
    pub fn check(&self) -> Result<()> {
        self.recipe.as_ref().map(Recipe::check).transpose()?;
        let usual = Self::new(self.model);
        let options = |own: &Self| {
            [
                own.recipe.is_some(),
                own.lattice.is_some(),
                own.gate.is_some(),
                own.pretraining.is_some(),
            ]
        };
        if options(self) != options(&usual) {
            let cause = "Only networks have a size, only tower, funnel and retrieval a choice of features, only retrieval a gate, and only unimol pretraining.";
            return Err(Error::Training(cause.into()));
        }
        if let Some(Recipe { width, .. }) = self.recipe.filter(|_| self.model.is_spatial()) {
            let name = format!("The width of {}", self.model.name());
            require(
                &name,
                width as f64,
                width % HEADS == 0,
                &format!("a multiple of its {HEADS} heads"),
            )?;
        }
        if let Some(epochs) = self.pretraining {
            require(
                "The epochs of pretraining",
                epochs as f64,
                epochs <= 10_000,
                "at most 10,000",
            )?;
        }
        self.loss.check()
    }

    /// The runs for these arms and seeds, one seed after another. A model that draws nothing at
    /// random runs once for each arm.
    pub fn plans(self, arms: &[Arm], seeds: &[u64]) -> Result<Vec<Plan>> {
        self.check()?;
        let refuse = |message: String| Err(Error::Training(message));
        if let Some(arm) = arms.iter().find(|arm| !arm.suits(self.model)) {
            let suited = Arm::OPTIONS
                .iter()
                .filter(|option| option.0.suits(self.model));
            let names: Vec<_> = suited.map(|option| option.1).collect();
            let (arm, model) = (arm.name(), self.model.name());
            return refuse(format!(
                "The arm {arm} has no meaning for {model}, which takes {}.",
                list(&names)
            ));
        }
        if arms.is_empty() {
            return refuse("Choose at least one arm.".into());
        }
        if !(1..=MAX_SEEDS).contains(&seeds.len()) {
            return refuse(format!("Give from 1 to {MAX_SEEDS} seeds."));
        }
        let mut plans = Vec::new();
        for &seed in if self.model.has_seed() {
            seeds
        } else {
            &seeds[..1]
        } {
            for &arm in arms {
                let plan = Plan {
                    setup: self,
                    arm,
                    seed,
                };
                // A seed that counted twice would narrow every interval.
                if !plans.contains(&plan) {
                    plans.push(plan);
                }
            }
        }
        Ok(plans)
    }
}

impl Plan {
    /// The strong plain model that imported ones are held against.
    pub fn gp() -> Self {
        Self {
            setup: Setup::new(Model::Gp),
            arm: Arm::BASE,
            seed: DEFAULT_SEEDS[0],
        }
    }
}

impl std::fmt::Display for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.setup.name(), self.arm.name())?;
        match self.setup.model.has_seed() {
            true => write!(f, ", seed {}", self.seed),
            false => Ok(()),
        }
    }
}
