//! The networks. Each declares its weights and has a forward pass; none knows of cliffs.

mod dmpnn;
mod empp;
mod gated;
mod gotennet;
mod mlp;
mod moleculeformer;
mod projection;
mod tower;
mod unimol;
mod unimol_pretraining;
mod visnet;

use burn::tensor::Tensor;
use cliffscope_core::{Error, Features, Result};
use cliffscope_learn::{Model, Recipe, Scaler, Setup};
use rand_pcg::Pcg32;

use crate::layers::{Layout, Parameters};
pub use projection::{DIMENSIONS, TEMPERATURE};

pub trait Backbone {
    /// A column of standardised predictions, one for each molecule.
    fn forward(&self, weights: &Parameters, molecules: &[&Features], scaler: &Scaler) -> Tensor<2>;

    /// The same in a training step, where units may drop out and the loss may have further terms.
    fn learn(&self, weights: &Parameters, lesson: Lesson) -> Pass {
        Pass::of(self.forward(weights, lesson.molecules, lesson.scaler))
    }

    /// A column of α, where there is a gate.
    fn gate(&self, _weights: &Parameters, _molecules: &[&Features]) -> Option<Tensor<2>> {
        None
    }
}

/// What a training step gives a backbone.
pub struct Lesson<'a> {
    pub molecules: &'a [&'a Features],
    /// Standardised.
    pub labels: &'a [f32],
    pub scaler: &'a Scaler,
    pub rng: &'a mut Pcg32,
}

/// What it gets back.
pub struct Pass {
    /// Columns to hold against the labels, each with its weight in the loss; the prediction first.
    pub outputs: Vec<(Tensor<2>, f64)>,
    pub penalty: Option<Tensor<1>>,
}

impl Pass {
    fn of(predictions: Tensor<2>) -> Self {
        Self {
            outputs: vec![(predictions, 1.0)],
            penalty: None,
        }
    }
}

/// Which of a model's networks is meant.
#[derive(Clone, Copy)]
pub enum Design {
    /// The one that predicts.
    Whole,
    /// The first stage of the contrastive gate.
    Projection { sigma: f32 },
    /// Uni-Mol's encoder, with the heads that restore a corrupted molecule.
    Pretraining,
}

/// A model's network, with its weights declared in `layout`.
pub fn build(
    setup: &Setup,
    design: Design,
    recipe: &Recipe,
    layout: &mut Layout,
) -> Result<Box<dyn Backbone>> {
    match design {
        Design::Whole => {}
        Design::Projection { sigma } => {
            return Ok(Box::new(projection::Projection::new(recipe, sigma, layout)));
        }
        Design::Pretraining => {
            return Ok(Box::new(unimol_pretraining::Pretraining::new(
                recipe, layout,
            )));
        }
    }
    Ok(match setup.model {
        Model::Mlp => Box::new(mlp::Mlp::new(recipe, layout)),
        Model::Dmpnn => Box::new(dmpnn::Dmpnn::new(recipe, layout)),
        Model::Visnet => Box::new(visnet::Visnet::new(recipe, 1, layout)),
        Model::Gotennet => Box::new(gotennet::Gotennet::new(recipe, layout)),
        Model::Empp => Box::new(empp::Empp::new(recipe, layout)),
        Model::Moleculeformer => Box::new(moleculeformer::Moleculeformer::new(recipe, layout)),
        Model::Unimol => Box::new(unimol::Unimol::new(recipe, layout)),
        Model::Tower => Box::new(tower::Tower::new(recipe, layout)),
        Model::Funnel => Box::new(tower::Tower::funnel(recipe, layout)),
        Model::Retrieval => Box::new(gated::Gated::new(
            setup.gate.unwrap_or_default(),
            recipe,
            layout,
        )),
        Model::Best | Model::Gp | Model::Knn => {
            return Err(Error::internal("this model is no network"));
        }
    })
}

#[cfg(test)]
mod spatial_tests;
#[cfg(test)]
mod tests;
