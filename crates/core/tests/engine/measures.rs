//! The field's measures against their authors' code.

use cliffscope_core::measures::*;

use super::*;

fn moleculeace(dataset: &Dataset) -> MoleculeAce {
    let profiles = block_on(Profiles::new(dataset, &Serial)).unwrap();
    block_on(MoleculeAce::new(dataset, &profiles, &Serial)).unwrap()
}

#[test]
fn flags_roughness_and_leakage_equal_the_peers() {
    let (dataset, peers) = (peers_dataset(), peers());
    let flags = moleculeace(&dataset).flags;
    let flagged = Vec::from_iter((0..flags.len()).filter(|&row| flags[row]));
    assert_eq!(serde_json::json!(flagged), peers["moleculeace"]);

    let profiles = block_on(Profiles::new(&dataset, &Serial)).unwrap();
    let rogi = block_on(Rogi::new(&dataset, &profiles, &Serial)).unwrap();
    assert_near(rogi.value.unwrap(), peers["rogi"].as_f64().unwrap(), 1e-9);
    let sets = Vec::from_iter((0..flags.len()).map(|row| Set::ALL[(row % 5).min(2)]));
    let leakage = block_on(Leakage::new(&dataset, &profiles, &Split { sets }, &Serial)).unwrap();
    assert_near(leakage.value, peers["leakage"].as_f64().unwrap(), 1e-7);
    assert_near(leakage.random, leakage.value, 0.005);
}

#[test]
fn exactly_tenfold_is_no_cliff_on_any_scale() {
    let table = |target: &str, values: [f64; 3]| {
        let row = |(halogen, value)| format!("{halogen}c1ccc(cc1)C(=O)NCCN1CCOCC1,{value}\n");
        format!(
            "smiles,{target}\n{}",
            String::from_iter(["F", "Cl", "Br"].into_iter().zip(values).map(row))
        )
    };
    let mut logs = Settings::default();
    logs.labels.transform = Transform::from_name("neglog-nM").unwrap();
    for nanomolar in [[0.2, 5.0, 50.0], [0.001, 0.03, 0.3], [0.02, 0.7, 7.0]] {
        for dataset in [
            read(table("Ki (nM)", nanomolar)),
            read_with(table("activity", nanomolar), &logs),
            read(table("pKi", nanomolar.map(|own| 9.0 - f64::log10(own)))),
        ] {
            assert_eq!(moleculeace(&dataset.unwrap()).pairs, [[0, 1], [0, 2]]);
        }
    }
}

#[test]
fn stereoisomers_are_a_cliff_and_lead_the_list_by_sali() {
    let table =
        "smiles,y\nCCCCCO,1.5\nCCCCCCO,9\nO[C@H]1CC[C@@H](N)CC1,5\nO[C@H]1CC[C@H](N)CC1,8\n";
    let Study {
        dataset,
        pairs,
        graph,
    } = Study::new(table, &every_pair());
    assert!(graph.edges.iter().any(|edge| (edge.a, edge.b) == (2, 3)));
    assert_eq!(dataset.cause(2, 3, 1.0), Some(Cause::Stereochemistry));
    let order = Vec::from_iter(
        by_sali(&dataset, &pairs, 10)
            .iter()
            .map(|own| [own.a, own.b]),
    );
    assert_eq!(order, [[2, 3], [0, 1]]);
    assert_eq!(
        [sali(1.0, 3.0), sali(1.0, 0.0), sali(0.75, 2.0)],
        [f64::INFINITY, 0.0, 8.0]
    );
}
