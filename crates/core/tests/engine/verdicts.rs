//! Paired differences, and how often they are taken for real.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

/// Every label is 0, and every molecule in Q4.
fn test_set(molecules: usize) -> TestSet {
    let molecule = TestMolecule {
        group: 4,
        ..TestMolecule::default()
    };
    TestSet {
        molecules: vec![molecule; molecules],
        similar: Vec::new(),
    }
}

fn runs<const N: usize>(values: &[[f64; N]]) -> Vec<Predictions> {
    values
        .iter()
        .zip(0..)
        .map(|(values, seed)| Predictions {
            seed,
            values: values.to_vec(),
        })
        .collect()
}

#[test]
fn one_run_each_gives_scipys_paired_t_interval() {
    let (old, new) = (
        runs(&[[1.0, -2.0, 3.0, 1.5, 0.5]]),
        runs(&[[0.5, 1.0, -2.5, 1.5, 0.25]]),
    );
    let Difference { baseline, change } = Comparison::new(&test_set(5), &old, &new, 1).mae.unwrap();
    assert_near(baseline, 1.6, 1e-12);
    assert_near(change.interval.unwrap()[0], -0.9104216700, 1e-6);
    assert_near(change.interval.unwrap()[1], 0.0104216700, 1e-6);
}

#[test]
fn runs_are_paired_by_their_seeds() {
    let (old, new) = (
        runs(&[[9.0; 2], [1.0; 2], [5.0; 2]]),
        runs(&[[0.0; 2], [0.5; 2], [4.5; 2]]),
    );
    let comparison = Comparison::new(&test_set(2), &old, &new[1..], 1);
    assert_eq!(comparison.seeds, 2);
    assert_eq!(
        comparison.mae.unwrap().change,
        Estimate {
            value: -0.5,
            interval: Some([-0.5; 2])
        }
    );
}

/// How simulated errors vary, besides from one molecule to the next.
#[derive(Debug, Clone, Copy)]
struct World {
    molecules: usize,
    seeds: u64,
    /// Models beside the baseline.
    others: usize,
    /// How much a model's error on a molecule is its own, whatever the seed.
    by_model: f64,
    /// How much a run is better or worse on all molecules.
    by_run: f64,
    /// The others' errors over the baseline's.
    quality: f64,
}

/// The share of simulated studies whose verdict claims a difference.
fn claims(world: World) -> f64 {
    const STUDIES: usize = 2000;
    let (test, mut rng) = (test_set(world.molecules), Pcg32::seed_from_u64(1));
    let mut normal = move || (0..12).map(|_| rng.random_range(0.0..1.0)).sum::<f64>() - 6.0;
    let mut study = || {
        let shared = Vec::from_iter((0..world.molecules).map(|_| normal()));
        let mut model = |quality: f64| {
            let own = Vec::from_iter(shared.iter().map(|error| error + world.by_model * normal()));
            let run = |seed| {
                let scale = quality * (world.by_run * normal()).exp();
                Predictions {
                    seed,
                    values: own
                        .iter()
                        .map(|error| scale * (error + 0.3 * normal()))
                        .collect(),
                }
            };
            Vec::from_iter((0..world.seeds).map(run))
        };
        let baseline = model(1.0);
        let compare = |_| Comparison::new(&test, &baseline, &model(world.quality), world.others);
        let comparisons = Vec::from_iter((0..world.others).map(compare));
        let named = Vec::from_iter(comparisons.iter().map(|own| ("other", own)));
        verdict("base", &named, false)
            .unwrap()
            .contains("beyond noise")
    };
    (0..STUDIES).filter(|_| study()).count() as f64 / STUDIES as f64
}

const USUAL: World = World {
    molecules: 25,
    seeds: 3,
    others: 1,
    by_model: 0.0,
    by_run: 0.0,
    quality: 1.0,
};

#[test]
fn equal_models_are_called_different_about_one_time_in_twenty() {
    let shares = [
        USUAL,
        World {
            seeds: 1,
            by_model: 0.3,
            ..USUAL
        },
        World {
            by_model: 0.3,
            ..USUAL
        },
        World {
            by_run: 0.05,
            ..USUAL
        },
        World {
            by_run: 0.3,
            ..USUAL
        },
        World {
            seeds: 2,
            by_run: 0.1,
            ..USUAL
        },
        World {
            molecules: 100,
            by_model: 0.1,
            by_run: 0.03,
            ..USUAL
        },
        World {
            others: 3,
            by_run: 0.05,
            ..USUAL
        },
    ]
    .map(claims);
    // 2,000 studies measure a share of 5% to within 1%.
    assert!(
        shares.iter().all(|share| (0.015..0.06).contains(share)),
        "{shares:?}"
    );
    assert!(
        (0.03..0.05).contains(&stats::mean(shares).unwrap()),
        "{shares:?}"
    );
}

#[test]
fn a_model_that_is_a_fifth_better_is_found_out() {
    assert!(
        claims(World {
            molecules: 100,
            quality: 0.8,
            ..USUAL
        }) > 0.9
    );
}

#[test]
fn the_verdict_names_who_is_better_and_what_it_leaves_out() {
    let mut test = test_set(3);
    let compare = |test: &TestSet, new| Comparison::new(test, &runs(&[[2.0; 3]]), &runs(&[new]), 2);
    let (better, alike) = (
        compare(&test, [1.0, 1.01, 0.99]),
        compare(&test, [1.0, 2.0, 3.0]),
    );
    assert_eq!(
        verdict("base", &[("fixed", &alike), ("pair", &better)], true).unwrap(),
        "On the sharpest cliffs (Q4), pair is better than base by 1.00 in MAE (50.0%), which is \
         beyond noise; fixed is within noise; with one seed, training noise is not included."
    );
    test.molecules.iter_mut().for_each(|own| own.group = 0);
    let sentence = verdict(
        "base",
        &[("fixed", &compare(&test, [1.0, 2.0, 3.0]))],
        false,
    )
    .unwrap();
    assert!(sentence.starts_with("Over the whole test set, fixed is within noise of base"));
}
