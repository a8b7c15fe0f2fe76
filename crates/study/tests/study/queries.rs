//! Searching and sorting lists.

use super::*;

fn listed(study: &Pipeline, query: Query) -> Result<Vec<String>> {
    block_on(study.dataset(&Serial))?;
    let results = study.results();
    let entries = block_on(results.arranged(List::Molecules, &query, async || ()))?;
    Ok((0..entries.total)
        .map(|own| entries.get(own).members.remove(0).name)
        .collect())
}

#[test]
fn substructures_are_found_as_rdkit_finds_them() {
    let study = open(&[(
        "esol.csv",
        include_str!("../../../../public/examples/esol.csv"),
    )]);
    let mut settings = Settings::default();
    settings.labels.replicates = Replicates::Keep;
    study.set(&settings);
    let search = |text: &str| {
        listed(
            &study,
            Query {
                search: text.into(),
                by_structure: true,
                sort: None,
            },
        )
    };
    for (text, count) in [
        ("c1ccncc1", 44),
        ("C1=CC=NC=C1", 44),
        ("C(=O)N", 220),
        ("CCCCCC", 220),
        ("Clc1ccccc1Cl", 53),
        ("[OX2H]c", 91),
        ("[#7;R]~[#6]=O", 140),
        ("[N+](=O)[O-]", 58),
        ("C=C", 159),
    ] {
        assert_eq!(search(text).unwrap().len(), count, "{text}");
    }
    assert!(
        search("C(")
            .unwrap_err()
            .to_string()
            .contains("neither SMILES nor SMARTS")
    );
}

#[test]
fn text_is_found_in_any_cell_and_numbers_sort_as_numbers() {
    let study = open(&[(
        "a.csv",
        "name,smiles,y,note\na,CCO,10.5,Keep\nb,CCN,9.5,keep it\nc,CCC,-1,other\n",
    )]);
    let sorted = |search: &str, is_falling| {
        listed(
            &study,
            Query {
                search: search.into(),
                by_structure: false,
                sort: Some(("Value".into(), is_falling)),
            },
        )
        .unwrap()
    };
    assert_eq!(sorted("", false), ["c", "b", "a"]);
    assert_eq!(sorted("KEEP", true), ["a", "b"]);
}
