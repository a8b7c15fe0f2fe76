//! Error figures and their intervals.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

/// From each molecule's label, prediction and group.
fn test_set(rows: &[(f64, f64, u8)]) -> (TestSet, Predictions) {
    let molecule = |&(measured, _, group)| TestMolecule {
        measured,
        group,
        ..TestMolecule::default()
    };
    let test = TestSet {
        molecules: rows.iter().map(molecule).collect(),
        similar: Vec::new(),
    };
    (
        test,
        Predictions {
            seed: 0,
            values: rows.iter().map(|row| row.1).collect(),
        },
    )
}

fn measure(test: TestSet, runs: &[Predictions]) -> Metrics {
    block_on(Metrics::new(&Arc::new(test), runs, 0, &Serial)).unwrap()
}

fn metrics(rows: &[(f64, f64, u8)]) -> Metrics {
    let (test, run) = test_set(rows);
    measure(test, &[run])
}

#[test]
fn figures_equal_a_worked_example() {
    let (mut test, run) = test_set(&[(1.0, 2.0, 1), (2.0, 2.0, 1), (4.0, 1.0, 4), (5.0, 7.0, 4)]);
    // The errors are 1, 0, 3 and 2.
    test.similar = vec![[0, 1], [1, 3], [0, 2]];
    test.molecules[2].partners = vec![0.0, 2.0];
    for (molecule, difficulty) in
        test.molecules
            .iter_mut()
            .zip([None, Some(0.1), Some(0.2), Some(0.9)])
    {
        molecule.difficulty = difficulty;
    }
    let metrics = measure(test, &[run]);
    for (measure, expected) in [
        (metrics.mae, 1.5),
        (metrics.rmse, 3.5f64.sqrt()),
        (metrics.r2, 1.0 - 14.0 / 10.0),
        (metrics.nmae, 1.5 / 2.5f64.sqrt()),
        (metrics.pearson, 9.0 / 220f64.sqrt()),
        (metrics.spearman, 1.5 / 22.5f64.sqrt()),
        (metrics.group_mae[1], 0.5),
        (metrics.ratio, 5.0),
        (metrics.cliff_gap, 3.0 - 1.0),
        (metrics.error_with_difficulty, 0.5),
        (metrics.test_pairs.mae, (1.0 + 2.0 + 4.0) / 3.0),
        (metrics.test_pairs.relative_mae, 7.0 / 3.0 / 1.5),
        (metrics.test_pairs.right_sign, 1.0 / 3.0),
        (metrics.cliff_pairs.mae, 3.0),
        (metrics.cliff_pairs.right_sign, 0.5),
    ] {
        assert_near(measure.unwrap().value, expected, 1e-7);
    }
    assert_eq!(metrics.group_sizes, [0, 2, 0, 0, 2]);
    assert_eq!(
        [metrics.test_pairs.count, metrics.cliff_pairs.count],
        [3, 2]
    );
    assert_eq!(metrics.group_mae[4].unwrap().interval, Some([2.0, 3.0]));
}

#[test]
fn correlations_with_ties_equal_scipys() {
    let (x, y) = (
        [1.0, 2.0, 2.0, 4.0, 7.0, 11.0],
        [0.5, 3.0, 1.0, 1.0, 9.0, 4.0],
    );
    let metrics = metrics(&Vec::from_iter((0..6).map(|i| (x[i], y[i], 0))));
    assert_near(metrics.pearson.unwrap().value, 0.5908728306, 1e-9);
    assert_near(metrics.spearman.unwrap().value, 0.8088235294, 1e-9);
}

#[test]
fn an_undefined_figure_says_why() {
    let own = metrics(&[(0.1, 0.1, 1), (0.1, 0.1, 1), (0.1, 0.7, 4)]);
    assert_eq!(
        [own.r2, own.nmae, own.pearson, own.spearman],
        [Err(Undefined::Constant); 4]
    );
    assert_eq!(
        [
            own.ratio,
            own.group_mae[2],
            own.cliff_gap,
            own.test_pairs.mae
        ],
        [
            Undefined::NoErrorInQ1,
            Undefined::EmptyGroup,
            Undefined::OneSided,
            Undefined::NoPairs
        ]
        .map(Err)
    );
    assert_eq!(own.group_mae[4].unwrap().interval, None);
    assert_eq!(metrics(&[]).mae, Err(Undefined::EmptyGroup));
}

#[test]
fn the_interval_of_a_mean_is_as_wide_as_theory_says() {
    let mut rng = Pcg32::seed_from_u64(4);
    let rows: Vec<_> = (0..400)
        .map(|_| (0.0, rng.random_range(0.0..1.0), 0))
        .collect();
    let errors: Vec<f64> = rows.iter().map(|row| row.1).collect();
    let half_width = 1.96 * stats::deviation(&errors).unwrap() / 20.0;
    let Estimate { value, interval } = metrics(&rows).mae.unwrap();
    assert_near(interval.unwrap()[0], value - half_width, 0.1 * half_width);
    assert_near(interval.unwrap()[1], value + half_width, 0.1 * half_width);
}

#[test]
fn seeds_are_averaged_and_resampled() {
    let (test, _) = test_set(&[(0.0, 0.0, 0); 10]);
    let runs = [1.0, -3.0].map(|value| Predictions {
        seed: 0,
        values: vec![value; 10],
    });
    assert_eq!(
        measure(test, &runs).mae,
        Ok(Estimate {
            value: 2.0,
            interval: Some([1.0, 3.0])
        })
    );
}

fn last_rows_in_test(study: &Study, test: usize, settings: &Settings) -> Result<TestSet> {
    let mut sets = vec![Set::Train; study.dataset.molecules.len() - test];
    sets.extend(vec![Set::Test; test]);
    let split = Split { sets };
    let severity = block_on(Severity::new(&study.dataset, &study.pairs, &split, &Serial));
    block_on(TestSet::new(
        &study.dataset,
        &study.pairs,
        &study.graph,
        &(split, severity),
        settings,
        &Serial,
    ))
}

#[test]
fn a_test_set_knows_its_pairs_and_its_partners_in_train() {
    let study = Study::new(&alkanes(&[1.0, 2.0, 2.0, 5.0]), &every_pair());
    let test = last_rows_in_test(&study, 2, &every_pair()).unwrap();
    assert_eq!(test.similar, [[0, 1]]);
    let partners = test
        .molecules
        .iter()
        .map(|own| stats::sorted(own.partners.clone()));
    assert_eq!(Vec::from_iter(partners), [vec![1.0], vec![1.0, 2.0]]);
    assert_eq!(test.molecules[1].difficulty, Some(4.0));
}

#[test]
fn components_regroup_by_the_largest_of_their_ranks() {
    // All are equally similar to the one training molecule, so difficulty is the value itself.
    let rows = [
        [0, 0, 0],
        [1, 5, 1],
        [2, 1, 2],
        [3, 2, 5],
        [4, 3, 3],
        [5, 4, 4],
    ];
    let row = |(i, [gap, homo, lumo]): (usize, [u8; 3])| {
        format!("{},{gap},{homo},{lumo}\n", "C".repeat(8 + i))
    };
    let table = format!(
        "smiles,gap,homo,lumo\n{}",
        String::from_iter(rows.into_iter().enumerate().map(row))
    );
    let mut settings = Settings::default();
    settings.labels.column = Some("gap".into());
    let study = Study::new(&table, &settings);
    let mut groups = |components: &[&str]| {
        settings.components = components.iter().map(|&name| name.into()).collect();
        last_rows_in_test(&study, 5, &settings)
            .map(|test| Vec::from_iter(test.molecules.iter().map(|own| own.group)))
    };
    assert_eq!(groups(&[]).unwrap(), [1, 1, 2, 3, 4]);
    assert_eq!(groups(&["homo", "lumo"]).unwrap(), [3, 1, 4, 1, 2]);
    assert!(matches!(
        groups(&["smiles"]),
        Err(Error::NoComponent { .. })
    ));
}

#[test]
fn another_quantile_only_rescales_severity() {
    let study = Study::new(&example("freesolv"), &Settings::default());
    let (split, _) = study
        .split(SplitMethod::Random, SplitSettings::default())
        .unwrap();
    let with = |quantile| {
        let settings = SeveritySettings {
            quantile,
            ..SeveritySettings::default()
        };
        block_on(Severity::with(
            &study.dataset,
            &study.pairs,
            &split,
            settings,
            &Serial,
        ))
    };
    let (usual, other) = (with(0.95), with(0.85));
    let [quantile, factor] = usual.factors[0];
    assert!(quantile == 0.85 && factor > 1.0);
    for (usual, other) in usual.severity.iter().zip(other.severity) {
        assert_near(usual * factor, other, 1e-12);
    }
}
