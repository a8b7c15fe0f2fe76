//! Folds, the lattice transform, and features with their conformers.

use std::collections::BTreeMap;

use super::*;

fn folds(
    dataset: &Dataset,
    scheme: FoldScheme,
    count: usize,
    repeats: usize,
) -> Result<Vec<Split>> {
    let scaffolds = block_on(Groups::scaffolds(dataset, &Serial))?;
    let settings = FoldSettings {
        count: Some(count),
        scheme,
        repeats,
    };
    let groups = (scheme != FoldScheme::Random).then_some(&scaffolds);
    Ok(Folds::new(dataset, groups, &settings, &SplitSettings::default())?.splits)
}

#[test]
fn each_molecule_is_tested_once_a_repeat_and_no_scaffold_is_divided() {
    let dataset = read(example("esol")).unwrap();
    let scaffolds = block_on(Groups::scaffolds(&dataset, &Serial)).unwrap().keys;
    for &(scheme, ..) in FoldScheme::OPTIONS {
        let splits = folds(&dataset, scheme, 5, 2).unwrap();
        assert_ne!(splits[..5], splits[5..]);
        for repeat in splits.chunks(5) {
            let mut tested = Vec::from_iter(repeat.iter().flat_map(|own| own.members(Set::Test)));
            tested.sort_unstable();
            assert_eq!(tested, Vec::from_iter(dataset.all()));
        }
        for split in &splits {
            let sets = BTreeMap::from_iter(scaffolds.iter().zip(&split.sets));
            let is_whole = scaffolds
                .iter()
                .zip(&split.sets)
                .all(|(key, set)| sets[key] == set);
            assert_eq!(is_whole, scheme != FoldScheme::Random);
            assert_eq!(split.members(Set::Val).len(), dataset.molecules.len() / 10);
        }
    }
}

#[test]
fn stratified_folds_are_more_even_than_plain_ones() {
    let dataset = peers_dataset();
    let all = stats::sorted(dataset.values.iter().copied());
    let unevenness = |scheme| -> f64 {
        let labels = |split: &Split| {
            stats::sorted(
                split
                    .members(Set::Test)
                    .into_iter()
                    .map(|own| dataset.value(own)),
            )
        };
        let splits = folds(&dataset, scheme, 5, 1).unwrap();
        splits
            .iter()
            .map(|own| stats::wasserstein(&labels(own), &all).unwrap())
            .sum()
    };
    assert!(2.0 * unevenness(FoldScheme::Stratified) < unevenness(FoldScheme::Scaffold));
}

#[test]
fn too_few_scaffolds_or_too_many_folds_are_refused() {
    let dataset = read(alkanes(&[1.5, 2.0, 3.0, 4.0, 5.0, 6.0])).unwrap();
    let refusal = |scheme, count, repeats| {
        folds(&dataset, scheme, count, repeats)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(FoldScheme::Stratified, 3, 1).contains("only 1 scaffold, too few for 3 folds"));
    assert!(refusal(FoldScheme::Random, 1, 1).contains("from 2 to 50"));
    assert!(refusal(FoldScheme::Random, 5, 11).contains("from 1 to 10"));
    assert!(folds(&dataset, FoldScheme::Random, 6, 1).is_ok());
}

#[test]
fn melting_points_become_enthalpies_from_either_scale() {
    for (name, table) in [
        ("lattice-C", "smiles,mp\nCCO,126.85\nCCN,-300\n"),
        ("lattice-K", "smiles,mp\nCCO,400.0\nCCN,-1\n"),
    ] {
        let mut settings = Settings::default();
        settings.labels.transform = Transform::from_name(name).unwrap();
        let dataset = read_with(table, &settings).unwrap();
        assert_near(dataset.value(0), 22.6, 1e-9);
        assert_near(
            dataset.value(0) * settings.labels.transform.kelvin().unwrap(),
            400.0,
            1e-9,
        );
        assert!(
            dataset.skipped[0]
                .reason
                .ends_with("is not above absolute zero")
        );
    }
}

fn lattice(dataset: &Dataset, kind: Lattice, shapes: &Shapes) -> Vec<Features> {
    let inputs = Inputs {
        lattice: Some(kind),
        ..Inputs::default()
    };
    block_on(Features::of_dataset(dataset, inputs, shapes, &Serial)).unwrap()
}

#[test]
fn a_structure_is_embedded_once_however_it_is_spelled_and_failures_get_zeros() {
    let mut settings = Settings::default();
    settings.labels.replicates = Replicates::Keep;
    let dataset = read_with(
        format!("smiles,y\nCCCO,1.5\nOCCC,2\n{},3\n", "C".repeat(90)),
        &settings,
    )
    .unwrap();
    let shapes = Shapes::default();
    lattice(&dataset, Lattice::Flat, &shapes);
    assert_eq!(shapes.count(), 0);
    let features = lattice(&dataset, Lattice::Article, &shapes);
    assert_eq!(shapes.count(), 2);
    assert_eq!(features[0].lattice.last(), features[1].lattice.last());
    assert!(features[2].shapeless.is_some() && features[2].lattice.iter().all(|own| own.0 < 2235));
    for own in features
        .iter()
        .chain(&lattice(&dataset, Lattice::Blocks, &shapes))
    {
        assert_near(
            own.lattice.iter().map(|own| f64::from(own.1).powi(2)).sum(),
            1.0,
            1e-5,
        );
    }

    let stored = Shapes::default();
    stored
        .read(br#"{"version":1,"shapes":{"CCCO":{"Ok":[1,2,3,4,5,6,7,8]}}}"#)
        .unwrap();
    assert_eq!(
        lattice(&dataset, Lattice::Raw, &stored)[1].lattice.last(),
        Some(&(2242, 8.0))
    );
    assert!(stored.read(br#"{"version":2,"shapes":{}}"#).is_err());
}

#[test]
fn coordinates_from_an_sd_file_are_used_as_given() {
    let (dataset, shapes) = (
        read(include_str!("../data/v3000.sdf")).unwrap(),
        Shapes::default(),
    );
    let features = lattice(&dataset, Lattice::Raw, &shapes);
    let given = dataset
        .table
        .conformer(0)
        .unwrap()
        .shape()
        .map(|own| own as f32);
    assert_eq!(
        Vec::from_iter(
            features[0]
                .lattice
                .iter()
                .filter(|own| own.0 >= 2235)
                .map(|own| own.1)
        ),
        given
    );
    assert_eq!(shapes.count(), 0);
}

#[test]
fn each_atom_keeps_its_own_coordinates_in_any_order() {
    // Each atom lies at its atomic number along x, and hydrogens come between the others.
    let atoms = [("H", 1), ("Cl", 17), ("O", 8), ("H", 1), ("F", 9), ("C", 6)];
    let line =
        |(symbol, x): (&str, u8)| format!("{x:5}.0000    0.0000    1.0000 {symbol:<3} 0  0\n");
    let bonds = "  1  3  1  0\n  2  6  1  0\n  6  3  1  0\n  4  6  1  0\n  5  6  1  0\n";
    let block = format!(
        "a\n                    3D\n\n  6  5  0  0  0  0  0  0  0  0999 V2000\n{}{bonds}M  END\n>  <y>\n1.5\n\n$$$$\n",
        atoms.map(line).concat()
    );
    let (dataset, shapes) = (read(&block).unwrap(), Shapes::default());
    let inputs = Inputs {
        graph: true,
        positions: true,
        ..Inputs::default()
    };
    let own = &block_on(Features::of_dataset(&dataset, inputs, &shapes, &Serial)).unwrap()[0];
    let numbers = own
        .graph
        .atoms
        .iter()
        .map(|atom| atom.united()[0] as f32 + 1.0);
    assert_eq!(
        Vec::from_iter(own.positions.iter().map(|at| at[0])),
        Vec::from_iter(numbers)
    );
    assert_eq!((own.positions.len(), shapes.count()), (4, 0));
}
