//! Parsing, identity and fingerprints against values stored by `scripts/rdkit_values.py`.

#![cfg(test)]

use std::collections::BTreeMap;

use cliffscope_chem::{Error, FINGERPRINT_BITS, FingerprintKind, Kinship, Molecule};
use serde::Deserialize;

#[derive(Deserialize)]
struct Stored {
    molecules: Vec<Case>,
    refused: Vec<String>,
}

#[derive(Deserialize)]
struct Case {
    smiles: String,
    canonical: String,
    parent: String,
    counts: BTreeMap<u32, u32>,
    chiral_counts: BTreeMap<u32, u32>,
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
