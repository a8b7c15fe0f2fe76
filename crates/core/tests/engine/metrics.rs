//! Error figures and their intervals.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

fn outcomes(rows: &[(f64, f64, u8)]) -> Vec<Outcome> {
    let outcome = |&(measured, predicted, group)| Outcome {
        molecule: 0,
        measured,
        predicted,
        group,
    };
    rows.iter().map(outcome).collect()
}

#[test]
fn figures_equal_a_worked_example() {
    let metrics = Metrics::new(
        &outcomes(&[(1.0, 2.0, 1), (2.0, 2.0, 1), (4.0, 1.0, 4), (5.0, 7.0, 4)]),
        0,
    );
    for (measure, expected) in [
        (metrics.mae, 1.5),
        (metrics.rmse, 3.5f64.sqrt()),
        (metrics.r2, 1.0 - 14.0 / 10.0),
        (metrics.nmae, 1.5 / 2.5f64.sqrt()),
        (metrics.pearson, 9.0 / 220f64.sqrt()),
        (metrics.spearman, 1.5 / 22.5f64.sqrt()),
        (metrics.group_mae[1], 0.5),
        (metrics.ratio, 5.0),
    ] {
        assert_near(measure.unwrap().value, expected, 1e-7);
    }
    assert_eq!(metrics.group_sizes, [0, 2, 0, 0, 2]);
    assert_eq!(metrics.group_mae[4].unwrap().interval, Some([2.0, 3.0]));
}

#[test]
fn an_undefined_figure_says_why() {
    let metrics = Metrics::new(&outcomes(&[(0.1, 0.1, 1), (0.1, 0.1, 1), (0.1, 0.7, 4)]), 0);
    assert_eq!(
        [metrics.r2, metrics.nmae, metrics.pearson, metrics.spearman],
        [Err(Undefined::Constant); 4]
    );
    assert_eq!(
        (metrics.ratio, metrics.group_mae[2]),
        (Err(Undefined::NoErrorInQ1), Err(Undefined::EmptyGroup))
    );
    assert_eq!(metrics.group_mae[4].unwrap().interval, None);
    assert_eq!(Metrics::new(&[], 0).mae, Err(Undefined::EmptyGroup));
}

#[test]
fn the_interval_of_a_mean_is_as_wide_as_theory_says() {
    let mut rng = Pcg32::seed_from_u64(4);
    let rows: Vec<_> = (0..400)
        .map(|_| (0.0, rng.random_range(0.0..1.0), 0))
        .collect();
    let errors: Vec<f64> = rows.iter().map(|row| row.1).collect();
    let half_width = 1.96 * stats::deviation(&errors).unwrap() / 20.0;
    let Estimate { value, interval } = Metrics::new(&outcomes(&rows), 0).mae.unwrap();
    assert_near(interval.unwrap()[0], value - half_width, 0.1 * half_width);
    assert_near(interval.unwrap()[1], value + half_width, 0.1 * half_width);
}
