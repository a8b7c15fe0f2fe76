//! A backbone with its weights on a device.

use burn::tensor::{Device, Tensor, TensorData};
use cliffscope_core::{Error, Features, Result, stats};
use cliffscope_learn::{Recipe, Scaler, Setup, Weights};
use rand::RngExt;

use crate::backbones::{self, Backbone, Design};
use crate::layers::{Declared, Layout, Parameters};

/// A forward pass without gradients takes so many batches at once, in about the memory of one step.
const BATCHES: usize = 4;

pub struct Network {
    pub backbone: Box<dyn Backbone>,
    pub recipe: Recipe,
    pub parameters: Parameters,
    layout: Layout,
}

impl Network {
    /// Weights are drawn here and not on the device, so that a seed starts alike everywhere.
    pub fn seeded(setup: &Setup, design: Design, seed: u64, device: &Device) -> Result<Self> {
        let mut rng = stats::generator(seed, "weights");
        Self::new(
            setup,
            design,
            device,
            |&Declared { shape, bound, .. }| {
                Ok((0..shape[0] * shape[1])
                    .map(|_| {
                        if bound > 0.0 {
                            rng.random_range(-bound..bound)
                        } else {
                            0.0
                        }
                    })
                    .collect())
            },
        )
    }

    pub fn load(setup: &Setup, design: Design, weights: &Weights, device: &Device) -> Result<Self> {
        Self::new(setup, design, device, |own| {
            Ok(weights.get(&own.name, own.shape)?.to_vec())
        })
    }

    fn new(
        setup: &Setup,
        design: Design,
        device: &Device,
        mut values: impl FnMut(&Declared) -> Result<Vec<f32>>,
    ) -> Result<Self> {
        let recipe = setup
            .recipe
            .ok_or_else(|| Error::BadModel("it gives no size".into()))?;
        let mut layout = Layout::default();
        let backbone = backbones::build(setup, design, &recipe, &mut layout)?;
        let tensor = |own: &Declared| {
            Ok(Tensor::from_data(
                TensorData::new(values(own)?, own.shape),
                device,
            ))
        };
        Ok(Self {
            backbone,
            recipe,
            parameters: Parameters(layout.0.iter().map(tensor).collect::<Result<_>>()?),
            layout,
        })
    }

    /// Takes over those matrices of `other` that it has too.
    pub fn inherit(&mut self, other: &Self) {
        for (declared, tensor) in other.layout.0.iter().zip(&other.parameters.0) {
            if let Some(position) = self
                .layout
                .0
                .iter()
                .position(|own| own.name == declared.name)
            {
                self.parameters.0[position] = tensor.clone();
            }
        }
    }

    pub async fn weights(&self) -> Result<Weights> {
        let mut weights = Weights::default();
        for (own, tensor) in self.layout.0.iter().zip(&self.parameters.0) {
            weights.insert(&own.name, own.shape, read(tensor.clone()).await?);
        }
        Ok(weights)
    }

    /// Standardised predictions.
    pub async fn predict(&self, molecules: &[&Features], scaler: &Scaler) -> Result<Vec<f64>> {
        if molecules.is_empty() {
            return Ok(Vec::new());
        }
        let forward = |batch| self.backbone.forward(&self.parameters, batch, scaler);
        let predictions = Tensor::cat(
            molecules
                .chunks(BATCHES * self.recipe.batch)
                .map(forward)
                .collect(),
            0,
        );
        Ok(read(predictions)
            .await?
            .into_iter()
            .map(f64::from)
            .collect())
    }

    /// The mean of α, where there is a gate.
    pub async fn gate(&self, molecules: &[&Features]) -> Result<Option<f64>> {
        let columns = molecules
            .chunks(BATCHES * self.recipe.batch)
            .map(|batch| self.backbone.gate(&self.parameters, batch));
        match Option::<Vec<_>>::from_iter(columns) {
            Some(columns) => Ok(stats::mean(
                read(Tensor::cat(columns, 0))
                    .await?
                    .into_iter()
                    .map(f64::from),
            )),
            None => Ok(None),
        }
    }
}

/// A tensor's numbers. This waits for the device, and is where its loss shows.
pub async fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>> {
    let lost =
        |_| Error::Device("The GPU stopped answering: it was lost, or ran out of memory.".into());
    tensor
        .into_data_async()
        .await
        .map_err(lost)?
        .try_into_vec()
        .map_err(Error::internal)
}
