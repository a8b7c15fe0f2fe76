//! The tower, blended with what a memory recalls: α × memory + (1 − α) × tower.

use burn::tensor::activation::sigmoid;
use burn::tensor::{Tensor, TensorData};
use cliffscope_core::{Features, Recall};
use cliffscope_learn::{Gate, Recipe, Scaler};
use rand_pcg::Pcg32;

use super::tower::Tower;
use super::{Backbone, Lesson, Pass};
use crate::layers::{Handle, Layout, Linear, Parameters};

/// The static gate is a half at this cosine, and nearly shut or open a tenth from it.
const HALF_OPEN: f32 = 0.85;
const STEEPNESS: f32 = 20.0;
const BOOST: f32 = 0.85;
/// In a mixture, the weight of each part's own loss, and of the gate's entropy.
const PART_WEIGHT: f64 = 0.5;
const ENTROPY_WEIGHT: f32 = 0.05;

pub struct Gated {
    gate: Gate,
    tower: Tower,
    /// The learned gate reads the tower's last layer, and how sure the memory is.
    from_tower: Linear,
    from_recall: Handle,
    /// A correction to the memory's value, without which its own loss could teach nothing.
    calibration: Handle,
}

/// Columns, with a row for each molecule.
struct Parts {
    alpha: Tensor<2>,
    memory: Tensor<2>,
    tower: Tensor<2>,
}

impl Parts {
    fn blend(&self) -> Tensor<2> {
        self.tower.clone() + self.alpha.clone() * (self.memory.clone() - self.tower.clone())
    }
}

impl Gated {
    pub fn new(gate: Gate, recipe: &Recipe, layout: &mut Layout) -> Self {
        let tower = Tower::new(recipe, layout);
        Self {
            gate,
            from_tower: layout.linear("gate", tower.trunk.width, 1),
            from_recall: layout.zeros("gate.recall", [2, 1]),
            calibration: layout.zeros("calibration", [2, 1]),
            tower,
        }
    }

    fn parts(
        &self,
        weights: &Parameters,
        molecules: &[&Features],
        rng: Option<&mut Pcg32>,
    ) -> Parts {
        let hidden = self.tower.trunk.apply(weights, molecules, rng);
        let device = hidden.device();
        let recalled = |values: &dyn Fn(Recall) -> Vec<f32>| {
            let all = Vec::from_iter(molecules.iter().flat_map(|own| values(own.recall)));
            let shape = [molecules.len(), all.len() / molecules.len()];
            Tensor::<2>::from_data(TensorData::new(all, shape), &device)
        };
        let learned = || {
            let sureness =
                recalled(&|own| vec![own.best, own.spread]).matmul(weights.get(self.from_recall));
            sigmoid(self.from_tower.apply(weights, &hidden) + sureness)
        };
        let mut memory = recalled(&|own| vec![own.value]);
        let alpha = match self.gate {
            Gate::Static => sigmoid(recalled(&|own| vec![STEEPNESS * (own.best - HALF_OPEN)])),
            Gate::Boosted => {
                (learned() + recalled(&|own| vec![BOOST * own.best.max(0.0)])).clamp_max(1.0)
            }
            Gate::Mixture | Gate::Contrastive => {
                memory = memory
                    + recalled(&|own| vec![own.value, 1.0]).matmul(weights.get(self.calibration));
                learned()
            }
        };
        Parts {
            alpha,
            memory,
            tower: self.tower.head(weights, hidden),
        }
    }
}

impl Backbone for Gated {
    fn forward(&self, weights: &Parameters, molecules: &[&Features], _: &Scaler) -> Tensor<2> {
        self.parts(weights, molecules, None).blend()
    }

    fn learn(&self, weights: &Parameters, lesson: Lesson) -> Pass {
        let parts = self.parts(weights, lesson.molecules, Some(lesson.rng));
        let mut pass = Pass::of(parts.blend());
        if matches!(self.gate, Gate::Mixture | Gate::Contrastive) {
            let shares = Tensor::cat(vec![parts.alpha.clone(), 1.0 - parts.alpha], 0);
            let negentropy = (shares.clone() * (shares + 1e-6).log()).mean() * 2.0;
            pass.penalty = Some(negentropy * ENTROPY_WEIGHT);
            pass.outputs
                .extend([(parts.tower, PART_WEIGHT), (parts.memory, PART_WEIGHT)]);
        }
        pass
    }

    fn gate(&self, weights: &Parameters, molecules: &[&Features]) -> Option<Tensor<2>> {
        Some(self.parts(weights, molecules, None).alpha)
    }
}
