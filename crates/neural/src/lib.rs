//! Networks on Burn, their one training loop, and CliffLoss.
//!
//! This is the only crate that names Burn. To the rest it is a [`Device`], which implements
//! [`cliffscope_learn::Networks`].

#![deny(missing_docs)]

mod backbones;
mod cliff_loss;
mod curve;
mod device;
mod index;
mod kernels;
mod layers;
mod network;
mod pretraining;
mod retrieval;
mod schedule;
mod sparse;
mod training;

pub use device::{Device, Devices};
