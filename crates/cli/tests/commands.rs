//! The command as a script sees it.

#![cfg(test)]

mod folder;

use folder::Folder;
use serde_json::{Value, json};

const TABLE: &str =
    "smiles,y\nCCCCCCCC,1.5\nC1CC,2\nCCCCCCCCC,4.5\nC(C)CCCCCC,0.5\nc1ccccc1,2.5\nCCO,0\n";

#[test]
fn inspect_gives_its_fixed_fields() {
    let result = Folder::with(TABLE).json("inspect in.csv");
    assert_eq!([&result["rows"], &result["molecules"]], [6, 4]);
    assert_eq!(result["skipped"][0]["index"], 1);
    assert!(
        result["skipped"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("C1CC")
    );
    assert_eq!(
        result["target"],
        json!({"name": "y", "label": "y", "min": 0.0, "max": 4.5, "mean": 2.0})
    );
    assert_eq!(result["replicates"], json!([[0, 3]]));
}

#[test]
fn cliffs_names_molecules_by_their_first_rows() {
    let folder = Folder::with(TABLE);
    let result = folder.json("cliffs in.csv --out pairs.csv");
    assert_eq!(
        [
            &result["molecules"],
            &result["similar_pairs"],
            &result["nodes"]
        ],
        [4, 1, 2]
    );
    let edge =
        json!({"a": 0, "b": 2, "similarity": 1.0, "difference": 3.5, "score": 1.0, "quartile": 1});
    assert_eq!(result["edges"], json!([edge]));
    assert_eq!(folder.file("pairs.csv").lines().count(), 2);
}

#[test]
fn split_lists_every_row_of_a_molecule_and_writes_chemprops_file() {
    let folder = Folder::with(TABLE);
    let result = folder.json("split in.csv --test 1 --val 0 --out splits.json");
    assert!([json!([0, 3]), json!([2])].contains(&result["test"]));
    assert_eq!(
        [
            &result["exposed_edges"],
            &result["bound"],
            &result["test_test_edges"]
        ],
        [1, 1, 0]
    );
    assert_eq!(result["coverage"], 1.0);
    let severity = result["severity"].as_array().unwrap();
    assert!(
        severity
            .iter()
            .map(Value::is_null)
            .eq([false, true, false, false, false, false])
    );
    let written: Value = serde_json::from_str(&folder.file("splits.json")).unwrap();
    assert_eq!(
        written,
        json!([{"train": result["train"], "val": [], "test": result["test"]}])
    );
}

#[test]
fn threads_change_no_result() {
    let folder = Folder::with(include_str!("../../../public/examples/esol.csv"));
    assert_eq!(
        folder.json("split in.csv --threads 1"),
        folder.json("split in.csv --threads 5")
    );
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_files_alone() {
    for (table, arguments, cause) in [
        ("", "inspect in.csv", "The file is empty."),
        (TABLE, "inspect missing.csv", "Cannot read missing.csv"),
        (
            "smiles,a,b\nCCO,0.5,1.5\n",
            "cliffs in.csv",
            "“a”, “b”. Name it with --target.",
        ),
        ("smiles,y\nCCO,1.5\n", "split in.csv", "there is only 1"),
        (
            TABLE,
            "split in.csv --test 3 --val 1",
            "leave no molecule to train on",
        ),
        (TABLE, "split in.csv --exposure 57", "The exposure is 57"),
        (
            TABLE,
            "split in.csv --method random --exposure 0.5",
            "only to --method cliff",
        ),
        (TABLE, "split in.csv --out ./in.csv", "is the input"),
        (
            TABLE,
            "split in.csv --out split.xlsx",
            "must end in .csv or .json",
        ),
        (
            TABLE,
            "cliffs in.csv --out nowhere/pairs.csv",
            "Cannot write",
        ),
    ] {
        let folder = Folder::with(table);
        let output = folder.run(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), output.stdout.len()),
            (Some(1), 0),
            "{arguments}"
        );
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!(folder.file("in.csv"), table);
        assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);
    }
}

#[test]
fn timings_go_to_standard_error_and_only_when_asked_for() {
    let folder = Folder::with("smiles,y\nCCCCCO,1.5\nCCCCCCO,3\n");
    let [plain, timed] = ["cliffs in.csv", "cliffs in.csv --timings"].map(|own| folder.run(own));
    let has_timing =
        |errors: &[u8]| String::from_utf8_lossy(errors).contains("similar pairs took ");
    assert!(has_timing(&timed.stderr) && !has_timing(&plain.stderr));
    assert_eq!(timed.stdout, plain.stdout);
}
