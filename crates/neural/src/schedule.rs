//! How a network is trained, apart from its size: plainly, or as LatticePhysicsTower is.

use cliffscope_learn::Model;

/// The share of all steps over which the plain learning rate rises.
const WARM_UP: f64 = 0.05;
const LEAST_RATE: f64 = 1e-6;
const LONGEST_MEMORY: f64 = 0.999;

#[derive(Clone, Copy, PartialEq)]
pub enum Schedule {
    /// Absolute errors and Adam. The rate rises, and then falls to zero in a line.
    Plain,
    /// A Huber loss and AdamW on a cosine. The moving average of the weights is judged, by its RMSE.
    Lattice,
}

impl Schedule {
    pub fn of(model: Model) -> Self {
        if model.is_lattice() {
            Self::Lattice
        } else {
            Self::Plain
        }
    }

    /// The learning rate once this share of the steps is done.
    pub fn rate(self, peak: f64, done: f64) -> f64 {
        match self {
            Self::Plain => {
                peak * (done / WARM_UP)
                    .min((1.0 - done) / (1.0 - WARM_UP))
                    .max(0.0)
            }
            Self::Lattice => {
                LEAST_RATE
                    + (peak - LEAST_RATE) * (1.0 + (std::f64::consts::PI * done.min(1.0)).cos())
                        / 2.0
            }
        }
    }

    pub fn weight_decay(self) -> f64 {
        if self == Self::Lattice { 1e-3 } else { 0.0 }
    }

    /// How many epochs without a better validation error end the run.
    pub fn patience(self) -> usize {
        if self == Self::Lattice {
            10
        } else {
            usize::MAX
        }
    }

    /// How much of the moving average a step keeps. It starts short: otherwise a small set would
    /// never leave its initial weights.
    pub fn averaging(self, step: usize) -> Option<f32> {
        (self == Self::Lattice)
            .then(|| ((1.0 + step as f64) / (10.0 + step as f64)).min(LONGEST_MEMORY) as f32)
    }
}
