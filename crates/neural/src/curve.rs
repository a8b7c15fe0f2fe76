//! Functions of one number, each computed with its slope and a bias in one pass.

use burn::backend::Dispatch;
use burn::cubecl;
use burn::cubecl::prelude::*;
use burn::tensor::Tensor;

use crate::kernels::Kernels;

/// No exponent is further from zero: a softmax then needs no pass for its maximum.
const LARGEST_EXPONENT: f32 = 25.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Curve {
    Line,
    Relu,
    Silu,
    /// As x σ(1.702 x).
    Gelu,
    Sigmoid,
    Tanh,
    Exp,
    /// exp(−x² / 2).
    Bell,
    /// Of a sum of exponentials, which is 0 in a row of padding.
    Reciprocal,
    /// Of a squared length: √(x + 10⁻⁸).
    Root,
    /// Of a variance: 1 / √(x + 10⁻⁵).
    InverseRoot,
}

impl Curve {
    pub fn of(self, input: Tensor<2>) -> Tensor<2> {
        let bias = Tensor::zeros([1, input.dims()[1]], &input.device());
        self.with_bias(input, bias)
    }

    /// `bias` is a row, which is added to each row of `input` first.
    pub fn with_bias(self, input: Tensor<2>, bias: Tensor<2>) -> Tensor<2> {
        Tensor::from_dispatch(Dispatch::activate(
            input.into_dispatch(),
            bias.into_dispatch(),
            self,
        ))
    }
}

/// The power of e that [`bend`] takes. Each device raises e in its own way.
#[cube]
#[inline(always)]
pub fn exponent(x: f32, #[comptime] curve: Curve) -> f32 {
    let power = match curve {
        Curve::Gelu => -1.702f32 * x,
        Curve::Tanh => -2.0f32 * x,
        Curve::Exp => x,
        Curve::Bell => -0.5f32 * x * x,
        _ => -x,
    };
    power.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT)
}

/// The value and the slope at `x`, where `power` is e to its [`exponent`].
#[cube]
#[inline(always)]
pub fn bend(x: f32, power: f32, #[comptime] curve: Curve) -> (f32, f32) {
    let sigmoid = 1.0f32 / (1.0f32 + power);
    let rise = sigmoid * (1.0f32 - sigmoid);
    let value = match curve {
        Curve::Line => x,
        Curve::Relu => x.max(0.0f32),
        Curve::Silu | Curve::Gelu => x * sigmoid,
        Curve::Sigmoid => sigmoid,
        Curve::Tanh => 2.0f32 * sigmoid - 1.0f32,
        Curve::Exp | Curve::Bell => power,
        Curve::Reciprocal => 1.0f32 / (x + 1e-17f32),
        Curve::Root => (x + 1e-8f32).sqrt(),
        Curve::InverseRoot => 1.0f32 / (x + 1e-5f32).sqrt(),
    };
    let slope = match curve {
        Curve::Line => select(true, 1.0f32, x),
        Curve::Relu => select(x > 0.0f32, 1.0f32, 0.0f32),
        Curve::Silu => sigmoid + x * rise,
        Curve::Gelu => sigmoid + 1.702f32 * x * rise,
        Curve::Sigmoid => rise,
        Curve::Tanh => 4.0f32 * rise,
        Curve::Exp => select(x.abs() < LARGEST_EXPONENT, power, 0.0f32),
        Curve::Bell => -x * power,
        Curve::Reciprocal => -value * value,
        Curve::Root => 0.5f32 / value,
        Curve::InverseRoot => -0.5f32 * value * value * value,
    };
    (value, slope)
}

#[cfg(test)]
mod tests {
    use burn::tensor::{Device, TensorData};

    use super::*;

    #[test]
    fn values_and_slopes_equal_their_formulas() {
        fn sigmoid(x: f64) -> f64 {
            1.0 / (1.0 + (-x).exp())
        }
        type Formula = fn(f64) -> f64;
        let curves: [(Curve, f64, Formula); 11] = [
            (Curve::Line, -9.0, |x| x),
            (Curve::Relu, -9.0, |x| x.max(0.0)),
            (Curve::Silu, -9.0, |x| x * sigmoid(x)),
            (Curve::Gelu, -9.0, |x| x * sigmoid(1.702 * x)),
            (Curve::Sigmoid, -9.0, sigmoid),
            (Curve::Tanh, -9.0, f64::tanh),
            (Curve::Exp, -9.0, f64::exp),
            (Curve::Bell, -9.0, |x| (-x * x / 2.0).exp()),
            (Curve::Reciprocal, 0.1, f64::recip),
            (Curve::Root, 0.1, f64::sqrt),
            (Curve::InverseRoot, 0.1, |x| (x + 1e-5).sqrt().recip()),
        ];
        let device = Device::flex().autodiff();
        for (curve, first, formula) in curves {
            let points = Vec::from_iter((0..1500).map(|step| first + 0.013 * f64::from(step)));
            let input = TensorData::new(points.iter().map(|&x| x as f32 - 1.0).collect(), [500, 3]);
            let input = Tensor::<2>::from_data(input, &device).require_grad();
            let bias = Tensor::<2>::ones([1, 3], &device).require_grad();
            let values = curve.with_bias(input.clone(), bias.clone());
            let gradients = values.clone().sum().backward();
            let slopes = input.grad(&gradients).unwrap();
            let (values, summed) = (values.into_data(), slopes.clone().sum_dim(0));
            for ((x, value), slope) in points
                .iter()
                .zip(values.iter::<f64>())
                .zip(slopes.into_data().iter::<f64>())
            {
                let expected = (formula(x + 1e-6) - formula(x - 1e-6)) / 2e-6;
                assert!(
                    (value - formula(*x)).abs() < 5e-6 * value.abs().max(1.0),
                    "{curve:?} at {x}"
                );
                assert!(
                    (slope - expected).abs() < 1e-5 * slope.abs().max(1.0),
                    "{curve:?} at {x}"
                );
            }
            assert!(
                bias.grad(&gradients)
                    .unwrap()
                    .all_close(summed, Some(1e-4), None)
            );
        }
    }
}
