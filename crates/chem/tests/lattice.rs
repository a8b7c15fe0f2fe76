//! LatticePhysicsTower's features against values stored by `scripts/lattice_values.py`.

#![cfg(test)]

use cliffscope_chem::{
    Conformer, FingerprintKind, LATTICE_FEATURES, Molecule, Shape, lattice_names,
};
use serde::Deserialize;

#[derive(Deserialize)]
struct Stored {
    flat: Vec<Flat>,
    placed: Vec<Placed>,
    weighted: Vec<(String, Shape)>,
}

#[derive(Deserialize)]
struct Flat {
    smiles: String,
    maccs: Vec<u32>,
    values: [f32; 20],
}

#[derive(Deserialize)]
struct Placed {
    conformer: Conformer,
    shape: Shape,
}

fn stored() -> Stored {
    serde_json::from_str(include_str!("data/lattice.json")).unwrap()
}

fn is_near(got: Shape, expected: Shape, share: f64) -> bool {
    std::iter::zip(got, expected).all(|(a, b)| (a - b).abs() <= share * b.abs().max(0.1))
}

#[test]
fn the_flat_features_equal_rdkits() {
    let (names, mut differing) = (lattice_names(), Vec::new());
    assert_eq!((names.len(), LATTICE_FEATURES), (2243, 2243));
    for case in stored().flat {
        let molecule = Molecule::parse(&case.smiles).unwrap();
        let (mut got, mut expected) = ([0.0; 2235], [0.0; 2235]);
        molecule
            .lattice()
            .unwrap()
            .into_iter()
            .for_each(|own| got[own.0 as usize] = own.1);
        let bits = molecule
            .fingerprint(FingerprintKind::default())
            .unwrap()
            .into_iter();
        bits.chain(case.maccs.iter().map(|key| 2048 + key))
            .for_each(|own| expected[own as usize] = 1.0);
        expected[2215..].copy_from_slice(&case.values);
        let wrong = (0..2235).filter(|&own| (got[own] - expected[own]).abs() > 1e-4);
        differing.extend(wrong.map(|own| {
            format!(
                "{} of {}: {}, not {}",
                names[own], case.smiles, got[own], expected[own]
            )
        }));
    }
    assert_eq!(differing, [""; 0]);
}

#[test]
fn the_shape_of_given_coordinates_equals_rdkits() {
    for Placed { conformer, shape } in stored().placed {
        assert!(
            is_near(conformer.shape(), shape, 1e-4),
            "{:?}, not {shape:?}",
            conformer.shape()
        );
    }
}

#[test]
fn minimised_conformers_have_rdkits_shape() {
    for (smiles, expected) in stored().weighted {
        let shape = Molecule::parse(&smiles).unwrap().shape().unwrap();
        assert!(
            is_near(shape, expected, 0.03),
            "{smiles}: {shape:?}, not {expected:?}"
        );
    }
}

#[test]
fn a_salt_has_its_parents_shape_and_the_impossible_have_none() {
    let shape = |smiles: &str| Molecule::parse(smiles).unwrap().shape();
    assert!(is_near(
        shape("c1cc[nH+]cc1.[Cl-]").unwrap(),
        shape("c1ccncc1").unwrap(),
        1e-3
    ));
    for heavy in ["[2H]C(Cl)(Cl)Cl", "[2H]C([2H])([2H])O"] {
        assert!(shape(heavy).unwrap()[2] > 0.02);
    }
    assert!(
        shape(&"C".repeat(90))
            .unwrap_err()
            .to_string()
            .contains("more than 250 atoms")
    );
    assert!(
        shape("C1C[C@@H]2CC[C@@H]1C2")
            .and(shape("C1C[C@H]2CC[C@@H]1C2"))
            .is_err()
    );
}
