//! The Gaussian process against brute force.

use cliffscope_core::Serial;
use faer::linalg::solvers::DenseSolveCore;
use rand::RngExt;

use super::*;
use crate::{Example, Model};

const SMILES: &str = "CCO CCCO CCCCO CCCCN CC(C)O c1ccccc1 Cc1ccccc1 Oc1ccccc1 CC(=O)O ClCCl";
const LABELS: [f64; 10] = [0.3, 0.1, -0.4, 0.6, 0.2, -1.1, -1.6, -0.2, 1.4, 0.7];
const WEIGHTS: [f64; 10] = [1.0, 1.0, 3.0, 1.0, 1.5, 1.0, 1.0, 2.0, 1.0, 1.0];

fn with_sample(check: impl Fn(Sample)) {
    let smiles = SMILES.split(' ').map(Into::into).collect();
    with_molecules(smiles, &LABELS, &WEIGHTS, check);
}

fn with_molecules(smiles: Vec<String>, labels: &[f64], weights: &[f64], check: impl Fn(Sample)) {
    let features = pollster::block_on(Features::compute(
        (smiles, &[]),
        Model::Gp.about().reads,
        &Default::default(),
        &Serial,
    ));
    let example = |features| Example {
        features,
        value: 0.0,
        severity: 0.0,
        group: 0,
    };
    let examples: Vec<_> = features
        .unwrap()
        .into_iter()
        .flatten()
        .map(example)
        .collect();
    check(Sample {
        molecules: &Vec::from_iter(examples.iter().map(|own| &own.features)),
        labels,
        weights,
        scaler: &Scaler::new(&examples),
    });
}

fn fitted(sample: Sample, coefficients: Col<f64>, at: &[&Features]) -> Col<f64> {
    Basis::new(sample.molecules, sample.scaler)
        .kernel(at, 0.5)
        .transpose()
        * coefficients
}

#[test]
fn the_kernel_equals_its_definition() {
    with_sample(
        |Sample {
             molecules, scaler, ..
         }| {
            let kernel = Basis::new(molecules, scaler).kernel(molecules, 0.25);
            for (i, a) in molecules.iter().enumerate() {
                for (j, b) in molecules.iter().enumerate() {
                    let mut counts = BTreeMap::<u32, [u32; 2]>::new();
                    for (side, molecule) in [a, b].into_iter().enumerate() {
                        molecule
                            .environments
                            .iter()
                            .for_each(|&(id, n)| counts.entry(id).or_default()[side] = n);
                    }
                    let sum = |pick: fn(u32, u32) -> u32| {
                        f64::from(counts.values().map(|c| pick(c[0], c[1])).sum::<u32>())
                    };
                    let steps = scaler.descriptors(a).zip(scaler.descriptors(b));
                    let distance =
                        stats::mean(steps.map(|(a, b)| f64::from(a - b).powi(2))).unwrap();
                    let expected =
                        0.25 * sum(u32::min) / sum(u32::max) + 0.75 * (-distance / 2.0).exp();
                    assert!((kernel[(i, j)] - expected).abs() < 1e-6);
                }
            }
        },
    );
}

#[test]
fn the_leave_one_out_error_equals_that_of_leaving_each_out() {
    with_sample(|sample| {
        fn without<T: Copy>(items: &[T], i: usize) -> Vec<T> {
            [&items[..i], &items[i + 1..]].concat()
        }
        let error = |i: usize| {
            let rest = Sample {
                molecules: &without(sample.molecules, i),
                labels: &without(&LABELS, i),
                weights: &without(&WEIGHTS, i),
                ..sample
            };
            let predicted = fitted(
                rest,
                rest.solve(0.5, 0.1).unwrap(),
                &sample.molecules[i..=i],
            );
            WEIGHTS[i] * (predicted[0] - LABELS[i]).powi(2)
        };
        let pairs = Triangle::new(sample.molecules, sample.scaler, |own| own);
        let quick = sample.leave_one_out(&pairs, 0.5, 0.1).unwrap();
        // It is computed in single precision.
        let gap = (quick - (0..10).map(error).sum::<f64>()).abs();
        assert!(gap < 1e-5, "{gap}");
    });
}

/// Close analogues, twins with unequal labels and the largest weights make the hardest equations.
#[test]
fn single_precision_and_conjugate_gradients_agree_with_a_direct_solution() {
    let mut rng = stats::generator(0, "test");
    let ends = ["O", "N", "Cl", "c1ccccc1", "C(=O)O"];
    let chain = |own: usize| format!("{}{}", "C".repeat(1 + own / 5 % 30), ends[own % 5]);
    let labels = Vec::from_iter((0..200).map(|_| rng.random_range(-1.0..1.0)));
    let weights = Vec::from_iter((0..200).map(|own| [1.0, 1.0, 1001.0][own % 3]));
    with_molecules((0..200).map(chain).collect(), &labels, &weights, |sample| {
        let pairs = Triangle::new(sample.molecules, sample.scaler, |own| own);
        for (mix, noise) in [
            (MIXES[0], NOISES[0]),
            (MIXES[5], NOISES[0]),
            (MIXES[0], NOISES[6]),
        ] {
            let kernel = Basis::new(sample.molecules, sample.scaler).kernel(sample.molecules, mix);
            let noisy = &kernel
                + column(&sample.noises(noise)).as_diagonal() * Mat::<f64>::identity(200, 200);
            let inverse = noisy.partial_piv_lu().inverse();
            let direct = &inverse * column(&labels);
            let single =
                Triangle::new(sample.molecules, sample.scaler, |own| own.mixed(mix) as f32);
            let solve = |pivots, molecules| {
                let effort = exact::Effort {
                    pivots,
                    ..exact::Effort::usual(molecules)
                };
                exact::solve(&single, &sample.noises(noise), &labels, effort).unwrap()
            };
            for solution in [solve(200, 200), solve(50, EXACT)] {
                let gap = (&kernel * (solution - &direct)).norm_max();
                assert!(gap < 1e-3, "{mix}, {noise}: {gap}");
            }
            let by_another_way = (solve(200, 200) - solve(199, 200)).norm_max() / direct.norm_max();
            assert!(by_another_way < 1e-9, "{mix}, {noise}: {by_another_way}");
            let error = |i: usize| weights[i] * (direct[i] / inverse[(i, i)]).powi(2);
            let ratio = sample.leave_one_out(&pairs, mix, noise).unwrap()
                / (0..200).map(error).sum::<f64>();
            assert!((ratio - 1.0).abs() < 1e-3, "{mix}, {noise}: {ratio}");
        }
    });
}

#[test]
fn a_weight_divides_its_molecules_noise() {
    with_sample(|sample| {
        let coefficients = sample.solve(0.5, 0.3).unwrap();
        // The equations are those of the kernel in single precision.
        let kernel = Basis::new(sample.molecules, sample.scaler).kernel(sample.molecules, 0.5);
        let values = Mat::from_fn(10, 10, |i, j| f64::from(kernel[(i, j)] as f32)) * &coefficients;
        for i in 0..10 {
            let residual = LABELS[i] - values[i];
            assert!((residual - 0.3 / WEIGHTS[i] * coefficients[i]).abs() < 1e-9);
        }
    });
}

#[test]
fn with_every_molecule_a_regressor_the_approximation_is_exact() {
    with_sample(|sample| {
        let solutions = [
            sample.solve(0.5, 0.1),
            sample.solve_with_regressors(10, 0.5, 0.1, &mut |_| {}),
        ];
        let [exact, approximate] =
            solutions.map(|own| fitted(sample, own.unwrap(), sample.molecules));
        assert!((exact - approximate).norm_max() < 2e-3);
    });
}
