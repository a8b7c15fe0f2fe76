//! What a model is to the rest of cliffscope, and the models that need no neural network.
//!
//! A [`Task`] holds all that a model may see of a split, and so no test label. [`train`] carries out
//! one [`Plan`] on it, and gives a [`Run`] to evaluate and a [`SavedModel`] to keep. A [`Predictor`]
//! applies a saved model to new molecules. Networks come in through the trait [`Networks`].

#![deny(missing_docs)]

mod arm;
mod best;
mod cost;
mod gp;
pub mod knn;
mod memory;
mod model;
mod plan;
mod predict;
mod recipe;
mod run;
mod saved;
mod series;
mod stopwatch;
mod task;
mod weights;

pub use arm::{Arm, Extra, LossSettings, Weighting};
pub use best::LEVEL;
pub use cost::{Bulk, Cost};
pub use memory::{Memory, Search, Vector};
pub use model::{CUTOFF, HEADS, Model, Profile};
pub use plan::{DEFAULT_SEEDS, DeviceChoice, Plan, Setup};
pub use predict::{Prediction, Predictor};
pub use recipe::{Gate, Recipe};
pub use run::{Epoch, Fit, Networks, Run, train};
pub use saved::{Card, Known, Library, MAX_MODEL_BYTES, SavedModel};
pub use series::{Series, Standing};
pub use stopwatch::Stopwatch;
pub use task::{Example, Task};
pub use weights::{Matrix, Scaler, Weights};
