//! What training leaves: named matrices.

use std::collections::BTreeMap;

use cliffscope_chem::DESCRIPTORS;
use cliffscope_core::{Error, Features, Result, stats};

use crate::Example;

/// A descriptor further out than this many deviations would drown the others.
const FURTHEST: f32 = 5.0;

/// Numbers in rows.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Matrix {
    pub shape: [usize; 2],
    pub values: Vec<f32>,
}

/// A model's matrices, by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Weights(pub BTreeMap<String, Matrix>);

impl Weights {
    /// Adds a matrix.
    pub fn insert(&mut self, name: &str, shape: [usize; 2], values: Vec<f32>) {
        self.0.insert(name.into(), Matrix { shape, values });
    }

    /// Adds an ensemble's member, under its name.
    pub(crate) fn nest(&mut self, member: &str, weights: Self) {
        self.0.extend(
            weights
                .0
                .into_iter()
                .map(|(name, own)| (format!("{member}/{name}"), own)),
        );
    }

    /// A member's weights, if it has any.
    pub(crate) fn nested(&self, member: &str) -> Option<Self> {
        let own = |(name, matrix): (&String, &Matrix)| {
            Some((
                name.strip_prefix(member)?.strip_prefix('/')?.into(),
                matrix.clone(),
            ))
        };
        Some(Self(self.0.iter().filter_map(own).collect())).filter(|own| !own.0.is_empty())
    }

    /// A matrix's values, if it is there in this shape.
    pub fn get(&self, name: &str, shape: [usize; 2]) -> Result<&[f32]> {
        let matrix = self.0.get(name).filter(|matrix| matrix.shape == shape);
        let missing = || {
            Error::BadModel(format!(
                "it has no {} × {} matrix “{name}”",
                shape[0], shape[1]
            ))
        };
        Ok(&matrix.ok_or_else(missing)?.values)
    }
}

/// Standardises labels and descriptors by the training set's mean and deviation.
pub struct Scaler {
    target: [f64; 2],
    /// The descriptors' means, and then their deviations.
    descriptors: Vec<f32>,
}

impl Scaler {
    /// Measures the training set.
    pub fn new(train: &[Example]) -> Self {
        let descriptor = |column: usize| {
            let values = train
                .iter()
                .filter_map(|own| own.features.descriptors.get(column));
            let [mean, deviation] =
                moments(values.map(|&value| value.into())).map(|moment| moment as f32);
            [mean, if deviation > 0.0 { deviation } else { 1.0 }]
        };
        let descriptors: Vec<[f32; 2]> = (0..DESCRIPTORS).map(descriptor).collect();
        let moment = |which: usize| descriptors.iter().map(move |own| own[which]);
        Self {
            target: moments(train.iter().map(|own| own.value)),
            descriptors: moment(0).chain(moment(1)).collect(),
        }
    }

    /// The scaler of a saved model, whose training labels were `values`.
    pub fn load(weights: &Weights, values: impl Iterator<Item = f64>) -> Result<Self> {
        Ok(Self {
            target: moments(values),
            descriptors: weights.get("descriptor_scale", [2, DESCRIPTORS])?.to_vec(),
        })
    }

    /// Adds what [`Self::load`] needs.
    pub fn store(&self, weights: &mut Weights) {
        weights.insert(
            "descriptor_scale",
            [2, DESCRIPTORS],
            self.descriptors.clone(),
        );
    }

    /// A label, standardised.
    pub fn standard(&self, value: f64) -> f64 {
        let [mean, deviation] = self.target;
        if deviation > 0.0 {
            (value - mean) / deviation
        } else {
            0.0
        }
    }

    /// A standardised value, in the target's units.
    pub fn original(&self, standard: f64) -> f64 {
        self.target[0] + standard * self.target[1]
    }

    /// One standardised unit, in the target's units.
    pub fn unit(&self) -> f64 {
        self.target[1]
    }

    /// A molecule's descriptors, standardised.
    pub fn descriptors(&self, features: &Features) -> impl Iterator<Item = f32> {
        let standard = |((value, mean), deviation): ((&f32, &f32), &f32)| {
            ((value - mean) / deviation).clamp(-FURTHEST, FURTHEST)
        };
        let (means, deviations) = self.descriptors.split_at(DESCRIPTORS);
        features
            .descriptors
            .iter()
            .zip(means)
            .zip(deviations)
            .map(standard)
    }
}

/// The mean and the deviation.
fn moments(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let values: Vec<f64> = values.collect();
    [
        stats::mean(values.iter().copied()),
        stats::deviation(&values),
    ]
    .map(|own| own.unwrap_or(0.0))
}
