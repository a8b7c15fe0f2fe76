//! Parsing, identity and features against values stored by `scripts/rdkit_values.py`.

#![cfg(test)]

use std::collections::BTreeMap;

use cliffscope_chem::{Error, FINGERPRINT_BITS, FingerprintKind, Kinship, Molecule};
use serde::Deserialize;

#[derive(Deserialize)]
struct Stored {
    molecules: Vec<Case>,
    refused: Vec<String>,
    descriptors: Vec<String>,
}

#[derive(Deserialize)]
struct Case {
    smiles: String,
    canonical: String,
    parent: String,
    counts: BTreeMap<u32, u32>,
    chiral_counts: BTreeMap<u32, u32>,
    environments: BTreeMap<u32, u32>,
    descriptors: Vec<f32>,
    atoms: Vec<Vec<u32>>,
    mass: f32,
    bonds: Vec<Vec<u32>>,
}

fn stored() -> Stored {
    serde_json::from_str(include_str!("data/rdkit.json")).unwrap()
}

#[test]
fn fingerprints_equal_rdkits() {
    for case in stored().molecules {
        let molecule = Molecule::parse(&case.smiles).unwrap();
        for (chiral, expected) in [(false, &case.counts), (true, &case.chiral_counts)] {
            let features = |counts| {
                molecule
                    .fingerprint(FingerprintKind { counts, chiral })
                    .unwrap()
            };
            assert!(
                features(false).iter().eq(expected.keys()),
                "{}",
                case.smiles
            );
            let mut counts = BTreeMap::new();
            for feature in features(true) {
                *counts.entry(feature % FINGERPRINT_BITS).or_insert(0) += 1;
            }
            assert_eq!(&counts, expected, "{}", case.smiles);
        }
    }
}

#[test]
fn environments_and_descriptors_equal_rdkits() {
    let stored = stored();
    assert_eq!(cliffscope_chem::descriptor_names(), stored.descriptors);
    assert_eq!(cliffscope_chem::DESCRIPTORS, stored.descriptors.len());
    let mut faults = Vec::new();
    for case in stored.molecules {
        let molecule = Molecule::parse(&case.smiles).unwrap();
        assert_eq!(
            molecule.environments().unwrap(),
            Vec::from_iter(case.environments)
        );
        let values = molecule.descriptors().into_iter().zip(case.descriptors);
        for (name, (got, expected)) in stored.descriptors.iter().zip(values) {
            if (got - expected).abs() > 2e-3 {
                faults.push(format!("{name} of {}: {got}, not {expected}", case.smiles));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn atom_and_bond_features_equal_chemprops_but_for_the_sense_of_a_centre() {
    fn ones(features: impl Iterator<Item = (u32, f32)>) -> Vec<u32> {
        features
            .map(|feature| feature.0)
            .filter(|&position| position != 71)
            .collect()
    }
    let unhanded = |ones: &Vec<u32>| -> Vec<u32> {
        ones.iter()
            .map(|&one| if (52..55).contains(&one) { 52 } else { one })
            .collect()
    };
    for case in stored().molecules {
        let graph = Molecule::parse(&case.smiles).unwrap().bond_graph();
        let atoms: Vec<_> = graph
            .atoms
            .iter()
            .map(|atom| unhanded(&ones(atom.features())))
            .collect();
        assert_eq!(
            atoms,
            Vec::from_iter(case.atoms.iter().map(unhanded)),
            "{}",
            case.smiles
        );
        let masses = graph
            .atoms
            .iter()
            .map(|atom| atom.features().last().unwrap().1);
        assert!(
            (masses.sum::<f32>() - case.mass).abs() < 1e-3,
            "{}",
            case.smiles
        );
        let mut bonds = [
            graph
                .bonds
                .iter()
                .map(|bond| ones(bond.1.features()))
                .collect(),
            case.bonds,
        ];
        bonds.iter_mut().for_each(|bonds| bonds.sort());
        assert_eq!(bonds[0], bonds[1], "{}", case.smiles);
    }
}

#[test]
fn a_centre_keeps_its_features_however_it_is_written() {
    let centre = |smiles, atom: usize| Molecule::parse(smiles).unwrap().bond_graph().atoms[atom];
    assert_eq!(centre("C[C@H](N)C(=O)O", 1), centre("C[C@@H](C(=O)O)N", 1));
    assert_ne!(centre("C[C@H](N)C(=O)O", 1), centre("C[C@@H](N)C(=O)O", 1));
}

#[test]
fn canonical_smiles_and_parents_equal_rdkits() {
    for case in stored().molecules {
        let molecule = Molecule::parse(&case.smiles).unwrap();
        assert_eq!(molecule.canonical_smiles().unwrap(), case.canonical);
        let parent = molecule.parent().unwrap_or(molecule);
        assert_eq!(
            parent.canonical_smiles().unwrap(),
            case.parent,
            "{}",
            case.smiles
        );
    }
}

#[test]
fn every_stored_molecule_is_drawn() {
    for case in stored().molecules {
        let svg = cliffscope_chem::draw(&Molecule::parse(&case.smiles).unwrap()).unwrap();
        assert!(
            svg.contains("<path") || svg.contains("<text"),
            "{}",
            case.smiles
        );
        assert!(!svg.contains("NaN"), "{}", case.smiles);
    }
}

#[test]
fn what_rdkit_refuses_is_refused() {
    for smiles in stored().refused {
        assert!(Molecule::parse(&smiles).is_err(), "{smiles}");
    }
}

#[test]
fn stray_text_and_giants_are_refused() {
    for text in ["", "CC O", "CCO ethanol", "CCÖ"] {
        assert!(
            matches!(Molecule::parse(text), Err(Error::Syntax(_))),
            "{text}"
        );
    }
    assert!(matches!(
        Molecule::parse(&"C".repeat(1001)),
        Err(Error::TooLarge)
    ));
    assert!(Molecule::parse("C[C@H](N)O |&1:1|").is_ok());
}

#[test]
fn kinship_names_the_only_difference() {
    for (a, b, expected) in [
        ("OCC", "[H]OCC", Some(Kinship::Same)),
        ("C[C@H](N)CO", "C[C@@H](N)CO", Some(Kinship::Stereoisomers)),
        ("C/C=C/CO", "CC=CCO", Some(Kinship::Stereoisomers)),
        ("[13CH3]CO", "CCO", Some(Kinship::Isotopologues)),
        ("CC(=O)[O-].[Na+]", "CC(=O)O", Some(Kinship::Forms)),
        ("[Na+].[Cl-]", "[K+].[Cl-]", None),
        ("CCO", "CCCO", None),
    ] {
        let [first, second] = [a, b].map(|smiles| Molecule::parse(smiles).unwrap());
        assert_eq!(first.kinship(&second).unwrap(), expected, "{a} and {b}");
    }
}
