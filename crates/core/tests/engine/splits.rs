//! Splits and severity.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

/// Analogues, some of them salts or repeats of others.
fn random_table(rng: &mut Pcg32, rows: usize) -> String {
    let mut table = "smiles,y\n".to_string();
    for _ in 0..rows {
        let head = ["F", "Cl", "O", "N#C"][rng.random_range(0..4)];
        let (chain, salt) = (
            "C".repeat(rng.random_range(3..7)),
            ["", "", ".Cl"][rng.random_range(0..3)],
        );
        table += &format!(
            "{head}c1ccc(cc1){chain}N{salt},{}.5\n",
            rng.random_range(0..9)
        );
    }
    table
}

#[test]
fn cliff_split_equals_exhaustive_search() {
    let mut rng = Pcg32::seed_from_u64(2);
    for seed in 0..150 {
        let mut settings = Settings::default();
        settings.cliffs.fraction = rng.random_range(0.1..0.9);
        settings.labels.replicates = if seed % 2 == 0 {
            Replicates::Merge
        } else {
            Replicates::Keep
        };
        let study = Study::new(&random_table(&mut rng, 12), &settings);
        let n = study.dataset.molecules.len() as u32;
        let test = rng.random_range(1..n - 1);
        let exposed = |set: u32| {
            let has = |molecule: u32| set >> molecule & 1 == 1;
            let family = |molecule| study.dataset.family(molecule);
            let is_whole =
                (0..n).all(|a| (0..a).all(|b| family(a) != family(b) || has(a) == has(b)));
            let edges = || study.graph.edges.iter();
            (is_whole && !edges().any(|e| has(e.a) && has(e.b)))
                .then(|| edges().filter(|e| has(e.a) || has(e.b)).count())
        };
        let most = (0..1u32 << n)
            .filter(|set| set.count_ones() <= test)
            .filter_map(exposed)
            .max();

        let settings = SplitSettings {
            seed,
            ..sizes(test.into(), 1.0)
        };
        let (split, summary) = study.split(SplitMethod::Cliff, settings).unwrap();
        let chosen = split
            .members(Set::Test)
            .iter()
            .map(|molecule| 1 << molecule)
            .sum();
        assert_eq!(
            [
                exposed(chosen),
                Some(summary.exposed_edges),
                Some(summary.bound)
            ],
            [most; 3]
        );
        let is_short = summary.sizes[2] < test as usize;
        assert_eq!(
            is_short,
            summary
                .notes
                .iter()
                .any(|note| note.starts_with("The test set has"))
        );
    }
}

#[test]
fn no_test_test_edge_and_no_leak_whatever_the_settings() {
    let mut rng = Pcg32::seed_from_u64(3);
    for seed in 0..60 {
        let mut settings = Settings::default();
        settings.cliffs.fraction = rng.random_range(0.05..1.0);
        let study = Study::new(&random_table(&mut rng, 60), &settings);
        let exposure = rng.random_bool(0.5).then(|| rng.random_range(0.0..1.0));
        let settings = SplitSettings {
            seed,
            exposure,
            ..sizes(rng.random_range(0.05..0.7), 0.2)
        };
        for method in [SplitMethod::Cliff, SplitMethod::Random] {
            let (split, _) = study.split(method, settings).unwrap();
            let molecules = || 0..split.sets.len() as u32;
            for (a, b) in molecules().flat_map(|a| molecules().map(move |b| (a, b))) {
                let parent = |molecule| study.dataset.smiles(molecule).trim_end_matches(".Cl");
                assert!(parent(a) != parent(b) || split.set(a) == split.set(b));
            }
            let inside = |edge: &Edge| [split.set(edge.a), split.set(edge.b)] == [Set::Test; 2];
            assert!(method == SplitMethod::Random || !study.graph.edges.iter().any(inside));
        }
    }
}

#[test]
fn a_seed_gives_one_split_for_good() {
    let study = Study::new(&example("freesolv"), &Settings::default());
    let test = |seed| {
        study
            .split(
                SplitMethod::Cliff,
                SplitSettings {
                    seed,
                    ..sizes(0.1, 0.1)
                },
            )
            .unwrap()
            .0
    };
    // If this changes, so do the splits that users have published.
    assert_eq!(
        test(42).members(Set::Test)[..8],
        [5, 20, 30, 38, 39, 51, 55, 65]
    );
    assert_eq!(
        test(42).members(Set::Val)[..8],
        [12, 41, 44, 53, 58, 60, 67, 71]
    );
    assert_ne!(test(42), test(43));
}

#[test]
fn sizes_that_cannot_be_met_are_refused_or_reported() {
    let study = Study::new(&alkanes(&[0.5, 1.5, 2.5, 3.5, 4.5]), &every_pair());
    let split = |test, val| {
        study
            .split(SplitMethod::Cliff, sizes(test, val))
            .map(|made| made.1)
    };
    assert_eq!(
        split(4.0, 1.0),
        Err(Error::Sizes {
            test: 4,
            val: 1,
            molecules: 5
        })
    );
    for test in [0.0, -1.0, 2.5, f64::INFINITY] {
        assert!(matches!(split(test, 0.0), Err(Error::Setting { .. })));
    }
    let short = split(3.0, 0.0).unwrap();
    assert_eq!(short.sizes, [4, 0, 1]);
    assert!(short.notes[0].starts_with("The test set has 1 molecule, not the 3 asked for"));
}

fn by_hand(sets: &str) -> Split {
    let set = |letter| match letter {
        'T' => Set::Test,
        'v' => Set::Val,
        _ => Set::Train,
    };
    Split {
        sets: sets.chars().map(set).collect(),
    }
}

#[test]
fn severity_difficulty_and_weights_equal_a_worked_example() {
    let table = alkanes(&[0.0, 1.0, 3.0, 10.0, 2.0]) + "c1ccccc1,5.0\n";
    let Study {
        dataset,
        pairs,
        graph,
    } = Study::new(&table, &every_pair());
    let split = by_hand("...TvT");
    let severity = block_on(Severity::new(&dataset, &pairs, &split, &Serial));
    // Training differences are 1, 1, 2, 2, 3, 3, so q is 3 and the divisor 12.
    assert_eq!(
        severity.severity,
        [4.0, 3.0, 5.0, 26.0, 4.0, 0.0].map(|sum| sum / 12.0)
    );
    assert_eq!(
        severity.difficulty,
        [Some(3.0), Some(2.0), Some(3.0), Some(10.0), Some(2.0), None]
    );
    let groups = |grouping| severity.groups(grouping, &graph, &split, Set::Test);
    assert_eq!(
        groups(Grouping::Difficulty),
        [None, None, None, Some(1), None, Some(0)]
    );
    assert_eq!(
        groups(Grouping::Edge),
        [None, None, None, Some(4), None, Some(0)]
    );

    let weights = severity.row_weights(&dataset, &split);
    assert_near(weights[2], (1.0 + 0.5 / 12.0) / (1.0 + 0.4 / 12.0), 1e-12);
    assert_near(weights[..3].iter().sum(), 3.0, 1e-12);
    assert_eq!(weights[3..], [1.0; 3]);
}

#[test]
fn severity_sees_32_neighbours_and_difficulty_all() {
    let mut values = [0.5; 40];
    (values[1], values[39]) = (1.5, 100.5);
    let Study { dataset, pairs, .. } = Study::new(&alkanes(&values), &Settings::default());
    let severity = block_on(Severity::new(
        &dataset,
        &pairs,
        &by_hand(&".".repeat(40)),
        &Serial,
    ));
    // Ties go by row, so the last row is nobody's neighbour; q is then 1.
    assert_eq!(
        (severity.severity[0], severity.difficulty[0]),
        (0.25, Some(100.0))
    );
}

#[test]
fn no_label_outside_train_reaches_a_weight() {
    let weights = |test, val| {
        let Study { dataset, pairs, .. } =
            Study::new(&alkanes(&[0.0, 1.0, 3.5, test, val]), &every_pair());
        let split = by_hand("...Tv");
        block_on(Severity::new(&dataset, &pairs, &split, &Serial)).row_weights(&dataset, &split)
    };
    assert_eq!(weights(2.0, 2.0), weights(-70.0, 900.0));
}

fn with_split_column(table: &str) -> Result<(Dataset, Split)> {
    let mut settings = Settings::default();
    settings.labels.split_column = Some("set".into());
    let dataset = read_with(table, &settings)?;
    Split::imported(&dataset).map(|split| (dataset, split))
}

#[test]
fn an_imported_split_takes_rows_as_given_and_lists_those_without_a_set() {
    let table = "smiles,y,Set\nCCO,1.5,Train\nOCC,2,TEST\nCCN,3,valid\nCCC,4,\nCCS,5,tets\n";
    let (dataset, split) = with_split_column(table).unwrap();
    assert_eq!(split.sets, [Set::Train, Set::Test, Set::Val]);
    assert_eq!(
        Vec::from_iter(dataset.skipped.iter().map(|own| own.row)),
        [5, 6]
    );
    assert_eq!(
        dataset.skipped[1].reason,
        "in column “Set”, “tets” is not train, val or test, so the row is in no set"
    );
    let refusal = with_split_column("smiles,y,set\nCCO,1.5,train\nCCN,2,val\n")
        .err()
        .unwrap();
    assert_eq!(
        refusal.to_string(),
        "The split in column “set” puts no molecule in test."
    );
}

#[test]
fn a_missing_validation_set_is_a_tenth_of_train_with_its_replicates() {
    let rows = (1..=20).map(|length| format!("{0},1.5,train\n{0},2.5,train\n", "C".repeat(length)));
    let table = format!("smiles,y,set\n{}CCO,1,test\n", String::from_iter(rows));
    let (dataset, split) = with_split_column(&table).unwrap();
    let split = split.with_validation(&dataset, 42);
    assert_eq!(Set::ALL.map(|set| split.members(set).len()), [36, 4, 1]);
    assert!(split.sets[..40].chunks(2).all(|twins| twins[0] == twins[1]));
}
