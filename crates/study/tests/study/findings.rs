//! What the audit finds, and how the report shows it.

use super::*;

fn with_sets(table: &str) -> Pipeline {
    open_with(&[("data.csv", table)], |s| {
        (s.labels.split_column, s.cliffs.fraction) = (Some("set".into()), 1.0)
    })
}

#[test]
fn each_planted_leak_is_found_under_its_own_name() {
    let study = with_sets(
        "smiles,y,set\nc1ccccc1CCO,1.5,train\nCCCN,2,train\nC[C@H](N)CO,3,train\nCCCCCCCCCCS,4,train\nCCF,5,val\n\
         OCCC1=CC=CC=C1,1.5,test\nCCC[NH3+].[Cl-],2,test\nC[C@@H](N)CO,3,test\nCCCCCCCCCCCS,4,test\nFCC,5,test\n\
         Cc1ccccc1,6,test\nC1CC1,7,test\n",
    );
    for (check, gravity, pairs) in [
        ("same_structure", Gravity::Grave, vec![[5, 0]]),
        ("other_salt", Gravity::Grave, vec![[6, 1]]),
        ("stereoisomer", Gravity::Grave, vec![[7, 2]]),
        ("near_duplicate", Gravity::Caution, vec![[8, 3]]),
        ("in_validation", Gravity::Caution, vec![[9, 4]]),
        ("shared_scaffolds", Gravity::Note, vec![[5, 0], [10, 0]]),
        ("conflicting_replicates", Gravity::Passed, vec![]),
    ] {
        assert_eq!(
            found(&study, check),
            (gravity, pairs.iter().map(|own| own.to_vec()).collect()),
            "{check}"
        );
    }
    let audit = audit(&study).unwrap();
    assert!(audit.findings.is_sorted_by_key(|own| own.gravity));
    assert_eq!(
        audit.findings[0].sentence,
        "1 of 7 test molecules (14.3%) is in the training set too."
    );
}

#[test]
fn a_row_that_a_split_lists_on_both_sides_is_a_leak() {
    let study = open(&[
        ("data.csv", DATA),
        ("a.json", r#"[{"train": "1-3", "test": [0, 1]}]"#),
    ]);
    assert_eq!(
        found(&study, "same_structure"),
        (Gravity::Grave, vec![vec![1, 1]])
    );
}

#[test]
fn a_replicate_without_a_prediction_is_taken_as_train() {
    let data = "smiles,y\nOCC,1.5\nCCO,2\nCCN,3\n";
    let study = open(&[("data.csv", data), ("preds.csv", "smiles,y\nCCO,2.5\n")]);
    assert_eq!(
        found(&study, "same_structure"),
        (Gravity::Grave, vec![vec![1, 0]])
    );
}

#[test]
fn two_spellings_of_phenol_conflict_and_are_no_cliff() {
    let study = with_sets("smiles,y,set\nOc1ccccc1,4,train\nC1=CC=C(O)C=C1,7,test\n");
    assert_eq!(
        found(&study, "conflicting_replicates"),
        (Gravity::Caution, vec![vec![0]])
    );
    let (_, _, graph) = block_on(study.cliffs(&Serial)).unwrap();
    assert!(graph.edges.is_empty() && graph.salt_effects.is_empty());
    for list in [List::MoleculeAce, List::Sali] {
        assert_eq!(study.results().entries(list).unwrap().total, 0);
    }
}

#[test]
fn a_shift_is_found_and_a_fair_split_raises_nothing_grave() {
    let table = |set: fn(usize) -> bool| {
        let row = |row: usize| {
            format!(
                "{}O,{row}.5,{}\n",
                "C".repeat(row + 1),
                if set(row) { "test" } else { "train" }
            )
        };
        format!("smiles,y,set\n{}", String::from_iter((0..80).map(row)))
    };
    assert_eq!(
        found(&with_sets(&table(|row| row >= 60)), "label_shift").0,
        Gravity::Caution
    );
    let fair = with_sets(&table(|row| row % 4 == 1));
    assert_eq!(found(&fair, "label_shift").0, Gravity::Passed);
    assert!(
        audit(&fair)
            .unwrap()
            .view
            .headline
            .contains("has no grave finding")
    );
}

#[test]
fn models_are_told_apart_only_beyond_noise() {
    let column = |row: usize, size: f64, step: usize| {
        row as f64 + 0.5 + size * ((row * step % 7) as f64 - 3.0)
    };
    let gravity = |rival: f64, step| {
        let row = |row: usize| {
            let set = if row.is_multiple_of(2) {
                "test"
            } else {
                "train"
            };
            format!(
                "{}O,{row}.5,{set},{},{}\n",
                "C".repeat(row + 1),
                column(row, 0.1, 1),
                column(row, rival, step)
            )
        };
        let table = format!(
            "smiles,y,set,pred_a,pred_b\n{}",
            String::from_iter((0..80).map(row))
        );
        found(&with_sets(&table), "between_models").0
    };
    assert_eq!(gravity(0.5, 3), Gravity::Note);
    assert_eq!(gravity(0.1, 3), Gravity::Caution);
    let copy = open(&[("data.csv", DATA), SPLIT, ("preds.csv", DATA)]);
    assert_eq!(found(&copy, "copied_truth").0, Gravity::Grave);
}

#[test]
fn the_users_text_stays_text_in_the_report_and_every_export() {
    const TAG: &str = "<img src=x onerror=alert(1)>";
    let data = format!(
        "name,smiles,{TAG}\n{TAG},CCCCCO,1.5\n=1+1,OCCCCC,7\n@x,CCCCCCO,3.5\n-a,CCS,4.5\nz,{TAG},2\n"
    );
    let predictions = format!("smiles,{TAG} pred,=2+2 pred\nCCCCCO,2,3\nCCS,4,5\n");
    let (name, split) = (
        format!("{TAG}.csv"),
        r#"[{"train": [0, 2], "test": [1, 3]}]"#,
    );
    let study = open(&[
        (&name, &data),
        ("a.json", split),
        ("preds.csv", &predictions),
    ]);
    let (audit, results) = (audit(&study).unwrap(), study.results());
    let export = |which| block_on(results.export(which, async || ())).unwrap();
    let report = export(Export::Report);
    assert!(
        !report.contains("<img") && !report.contains("<script") && report.contains("&lt;img src=x")
    );
    // As sha256sum gives it for the split.
    assert!(report.contains("9129626ca3793a819f1a7c456fd9d2fb9465e9a73b7748742ecae0fa0b434d93"));

    let method = SplitMethod::Imported;
    let lists = [
        List::Molecules,
        List::Skipped,
        List::Sali,
        List::Worst(1, None),
        List::Finding(0),
    ]
    .map(|list| Export::List(list, Query::default()));
    let tables = [
        Export::Pairs,
        Export::TrainingTable(method),
        Export::InspectionTable(method),
    ];
    let files = String::from_iter(lists.into_iter().chain(tables).map(export))
        + &audit.view.models.csv().unwrap();
    assert!(files.contains("'=1+1") && files.contains("'=2+2"));
    assert!(
        !files
            .split([',', '\n'])
            .any(|cell| cell.trim_start_matches('"').starts_with(['=', '@']))
    );
}
