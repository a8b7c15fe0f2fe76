//! The quick ways give what the library's model of RDKit gives.

#![cfg(test)]

use std::collections::BTreeMap;

use cliffscope_chem::{FingerprintKind, Molecule};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const TOKENS: &str = r"c n o s C N O S P F Cl b [nH] [n+] [N+] [O-] [C@H] [S@] [CH] [13C] [H] [Cl-] [Na+] = # / \ - : . 1 2 ( ) (=O) (C)";

fn examples() -> Vec<&'static str> {
    let tables = [
        include_str!("../../../public/examples/esol.csv"),
        include_str!("../../../public/examples/lipophilicity.csv"),
    ];
    let cells = tables.iter().flat_map(|table| table.split([',', '\n']));
    cells.filter(|cell| Molecule::parse(cell).is_ok()).collect()
}

fn assert_skims_alike(smiles: &str) {
    let facts = |molecule: Molecule| {
        let all = [false, true].map(|is_on| FingerprintKind {
            counts: is_on,
            chiral: is_on,
        });
        let parent = molecule.parent().map(|parent| parent.canonical_smiles());
        (
            all.map(|kind| molecule.fingerprint(kind)),
            molecule.canonical_smiles(),
            parent,
            molecule.scaffold_key(),
        )
    };
    assert_eq!(
        Molecule::skim(smiles).map(facts),
        Molecule::parse(smiles).map(facts),
        "{smiles}"
    );
}

#[test]
fn skimming_refuses_and_gives_what_parsing_does() {
    let (examples, tokens) = (examples(), Vec::from_iter(TOKENS.split(' ')));
    let mut rng = rand_pcg::Pcg32::seed_from_u64(0);
    examples
        .iter()
        .step_by(5)
        .copied()
        .for_each(assert_skims_alike);
    for _ in 0..20_000 {
        let mut smiles = examples.choose(&mut rng).unwrap().to_string();
        let start = rng.random_range(0..smiles.len());
        smiles.replace_range(
            start..start + rng.random_range(0..2),
            tokens.choose(&mut rng).unwrap(),
        );
        assert_skims_alike(&smiles);
    }
}

#[test]
fn structures_that_only_look_plain_take_the_long_way() {
    let odd_valences = "[F-]OS C#[SiH3] N#c1occc1 CC=P(O)=O c1ccs[n+]1 CC=(O)C";
    let without_kekule_form = "Cc1ccocc1=O On2nn-1ccccc12 o1c(oc1)CSCc2ccco2";
    let aromatic_rims = "Cc1ccc(C)c2Cc1c(C)ccc2C C=1C=Cc2ccc3C=CC=Cc4ccc(C=1)c2Cc43";
    let all = [odd_valences, without_kekule_form, aromatic_rims].join(" ");
    all.split(' ').for_each(assert_skims_alike);
}

#[test]
fn scaffold_keys_divide_molecules_as_rdkits_scaffolds_do() {
    let (mut keys, mut scaffolds) = (BTreeMap::new(), BTreeMap::new());
    for smiles in examples() {
        let molecule = Molecule::parse(smiles).unwrap();
        let (key, scaffold) = (molecule.scaffold_key(), molecule.scaffold().unwrap());
        assert_eq!(key.is_empty(), scaffold.is_empty());
        assert_eq!(
            *keys.entry(scaffold.clone()).or_insert(key.clone()),
            key,
            "{smiles}"
        );
        assert_eq!(
            *scaffolds.entry(key).or_insert(scaffold.clone()),
            scaffold,
            "{smiles}"
        );
    }
    assert!(keys.len() > 2000);
}
