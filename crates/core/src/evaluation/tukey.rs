//! Tukey's intervals for models that were scored on the same folds.

use std::f64::consts::SQRT_2;

use crate::stats;

/// Half the width of the 95% intervals of all differences between the means of `scores`, which has
/// a row for each model and a column for each fold. The fold is the subject of a repeated-measures
/// analysis of variance.
pub fn tukey(scores: &[Vec<f64>]) -> Option<f64> {
    let (models, folds) = (scores.len(), scores.first()?.len());
    let freedom = Some((models - 1) * folds.checked_sub(1)?).filter(|&own| own > 0)? as f64;
    let of_models = Vec::from_iter(
        scores
            .iter()
            .filter_map(|row| stats::mean(row.iter().copied())),
    );
    let of_folds = Vec::from_iter(
        (0..folds).filter_map(|fold| stats::mean(scores.iter().map(|row| row[fold]))),
    );
    let overall = stats::mean(of_models.iter().copied())?;
    let residuals = scores.iter().zip(&of_models).flat_map(|(row, of_model)| {
        row.iter()
            .zip(&of_folds)
            .map(move |(score, of_fold)| (score - of_model - of_fold + overall).powi(2))
    });
    let mean_square = residuals.sum::<f64>() / freedom;
    Some(critical_range(models, freedom) * (mean_square / folds as f64).sqrt())
}

/// The 0.95 quantile of the studentised range, by bisection.
fn critical_range(models: usize, freedom: f64) -> f64 {
    let (mut low, mut high) = (2.0, 100.0);
    for _ in 0..26 {
        let middle = (low + high) / 2.0;
        *(if chance_within(middle, models, freedom) < 0.95 {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    low
}

/// The chance that the range of so many normal values is within `q` estimated deviations.
///
/// Both integrands are smooth and die out, so plain sums on even grids converge quickly.
fn chance_within(q: f64, models: usize, freedom: f64) -> f64 {
    let below = |z: f64| libm::erfc(-z / SQRT_2) / 2.0;
    let grid = |low: f64, high: f64, steps: u32| {
        (0..=steps).map(move |step| low + (high - low) * f64::from(step) / f64::from(steps))
    };
    let largest =
        Vec::from_iter(grid(-6.0, 8.0, 56).map(|z| (z, libm::exp(-z * z / 2.0), below(z))));
    let within = |range: f64| {
        let terms = largest.iter().map(|&(z, density, under)| {
            density * (under - below(z - range)).powi(models as i32 - 1)
        });
        models as f64 * terms.sum::<f64>() / largest.iter().map(|own| own.1).sum::<f64>()
    };
    // Over the logarithm of the estimated deviation.
    let (mut sum, mut total, reach) = (0.0, 0.0, freedom.sqrt().recip());
    for log in grid(-14.0 * reach, (4.0 * reach).min(2.5), 120) {
        let weight = libm::exp(freedom * (log - (libm::exp(2.0 * log) - 1.0) / 2.0));
        sum += weight * within(q * libm::exp(log));
        total += weight;
    }
    sum / total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_studentised_range_equals_scipys() {
        for (models, freedom, expected) in [
            (2, 1.0, 17.96929),
            (3, 8.0, 4.04104),
            (6, 20.0, 4.44524),
            (12, 264.0, 4.66365),
        ] {
            assert!(
                (critical_range(models, freedom) / expected - 1.0).abs() < 1e-4,
                "{models}, {freedom}"
            );
        }
    }

    #[test]
    fn two_models_get_the_paired_t_interval() {
        let scores = [vec![1.0, 2.0, 3.5, 4.0, 6.0], vec![1.2, 2.1, 3.4, 4.6, 6.3]];
        assert!((tukey(&scores).unwrap() - 0.32140).abs() < 1e-4);
        assert_eq!(tukey(&scores[..1]), None);
    }
}
