//! CliffLoss: weights by severity, the pair term, and the controller that sets λ.

use burn::tensor::{Tensor, TensorData};
use cliffscope_learn::{Example, Extra, LossSettings, Scaler};

use crate::sparse::Sparse;

/// The loss of one step.
///
/// `examples` are the `batch` molecules, and then the two ends of each pair. Every term is a
/// function of a sum of residuals, so one sparse product gives them all.
pub struct Loss<'a> {
    pub examples: &'a [&'a Example],
    pub batch: usize,
    pub lambda: f64,
    pub extra: Extra,
    pub pair_weight: f64,
    /// Huber's δ, in standardised units; without one, errors count by their size.
    pub huber: Option<f32>,
}

impl Loss<'_> {
    /// `predictions` is a column, standardised by `scaler`.
    pub fn of(&self, predictions: Tensor<2>, scaler: &Scaler) -> Tensor<1> {
        let (mut terms, mut weights) = (Sparse::default(), Vec::new());
        let mut add = |weight: f32, signs: &[(u32, f32)]| {
            // A weight can go inside an absolute value, which saves a pass.
            let inner = if self.huber.is_some() { 1.0 } else { weight };
            terms.push(
                signs
                    .iter()
                    .map(|&(position, sign)| (position, sign * inner)),
            );
            weights.push(weight);
        };
        for (example, position) in self.examples[..self.batch].iter().zip(0..) {
            let weight = (1.0 + self.lambda * example.severity) / self.batch as f64;
            add(weight as f32, &[(position, 1.0)]);
        }
        let ends = self.batch as u32..self.examples.len() as u32;
        let each = (self.pair_weight / ends.len() as f64) as f32;
        match self.extra {
            Extra::None => {}
            Extra::Pair => ends
                .step_by(2)
                .for_each(|a| add(2.0 * each, &[(a, 1.0), (a + 1, -1.0)])),
            Extra::Control => ends.for_each(|end| add(each, &[(end, 1.0)])),
        }
        let labels = self
            .examples
            .iter()
            .map(|own| scaler.standard(own.value) as f32);
        let labels = TensorData::new(labels.collect(), [self.examples.len(), 1]);
        let labels = Tensor::from_data(labels, &predictions.device());
        let errors = terms.times(predictions - labels);
        let Some(delta) = self.huber else {
            return errors.abs().sum();
        };
        let shape = [weights.len(), 1];
        let weights = Tensor::from_data(TensorData::new(weights, shape), &errors.device());
        // The clamped error is the gradient, so none needs to pass through it.
        let slopes = errors.clone().detach().clamp(-delta, delta);
        ((errors - slopes.clone() / 2.0) * (slopes * weights)).sum()
    }
}

/// Raises λ while Q4 is harder than Q1 on the validation set, and lowers it otherwise.
pub struct Controller {
    settings: LossSettings,
    smoothed_gap: f64,
}

impl Controller {
    pub fn new(settings: LossSettings) -> Self {
        Self {
            settings,
            smoothed_gap: 0.0,
        }
    }

    /// The λ that follows an epoch with these errors in Q1 and Q4.
    pub fn next(&mut self, [q1, q4]: [f64; 2]) -> f64 {
        let LossSettings {
            lambda,
            smoothing,
            gain,
            clip,
            ..
        } = self.settings;
        let gap = (q4 - q1) / (0.5 * (q4 + q1) + 1e-8);
        self.smoothed_gap = smoothing * self.smoothed_gap + (1.0 - smoothing) * gap;
        lambda * (gain * self.smoothed_gap).exp().clamp(clip[0], clip[1])
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;

    #[test]
    fn the_controller_follows_a_worked_sequence() {
        let mut controller = Controller::new(LossSettings::default());
        // The gaps are 0.4, 0, 2, −2, −2; smoothed, 0.12, 0.084, 0.6588, −0.13884, −0.697188.
        for (errors, lambda) in [
            ([0.4, 0.6], 0.1 * 0.48f64.exp()),
            ([0.5, 0.5], 0.1 * 0.336f64.exp()),
            ([0.0, 1.0], 0.4),
            ([1.0, 0.0], 0.1 * (-0.55536f64).exp()),
            ([1.0, 0.0], 0.025),
        ] {
            assert!(
                (controller.next(errors) - lambda).abs() < 1e-7,
                "{errors:?}"
            );
        }
    }

    #[test]
    fn the_loss_and_its_gradient_equal_a_plain_computation() {
        // A batch of three, then two pairs.
        let values = [3.0, -1.0, 0.5, 2.0, 7.0, -4.0, 1.0];
        let severities = [0.0, 2.0, 0.7, 9.0, 9.0, 9.0, 9.0];
        let predictions = [0.3, 0.9, -1.2, 0.1, 0.4, 1.5, -0.6];
        let example = |(value, severity)| Example {
            features: Default::default(),
            value,
            severity,
            group: 0,
        };
        let examples: Vec<_> = values.into_iter().zip(severities).map(example).collect();
        let scaler = Scaler::new(&examples);
        let extras = [Extra::None, Extra::Pair, Extra::Control];
        for (extra, huber) in extras
            .into_iter()
            .flat_map(|own| [(own, None), (own, Some(0.8))])
        {
            let size = |error: f64| match huber.map(f64::from) {
                None => error.abs(),
                Some(delta) if error.abs() <= delta => error * error / 2.0,
                Some(delta) => delta * (error.abs() - delta / 2.0),
            };
            let plain = |predictions: [f64; 7]| {
                let e: Vec<f64> = (0..7)
                    .map(|i| predictions[i] - scaler.standard(values[i]))
                    .collect();
                let weighted = (0..3)
                    .map(|i| (1.0 + 0.3 * severities[i]) * size(e[i]))
                    .sum::<f64>()
                    / 3.0;
                weighted
                    + 0.5
                        * match extra {
                            Extra::None => 0.0,
                            Extra::Pair => (size(e[3] - e[4]) + size(e[5] - e[6])) / 2.0,
                            Extra::Control => e[3..].iter().map(|&e| size(e)).sum::<f64>() / 4.0,
                        }
            };
            let loss = Loss {
                examples: &Vec::from_iter(&examples),
                batch: 3,
                lambda: 0.3,
                extra,
                pair_weight: 0.5,
                huber,
            };
            let column = predictions.map(|own| [own as f32]);
            let column = Tensor::<2>::from_data(column, &Device::flex().autodiff()).require_grad();
            let value = loss.of(column.clone(), &scaler);
            let gradient = column.grad(&value.backward()).unwrap().into_data();
            assert!((value.into_scalar::<f64>() - plain(predictions)).abs() < 1e-6);
            for (i, slope) in gradient.iter::<f64>().enumerate() {
                let mut moved = predictions;
                moved[i] += 1e-6;
                assert!(
                    (slope - (plain(moved) - plain(predictions)) / 1e-6).abs() < 1e-6,
                    "{extra:?}"
                );
            }
        }
    }
}
