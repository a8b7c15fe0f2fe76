//! `cliffscope audit`, and the options that came with it.

#![cfg(test)]

mod folder;

use folder::Folder;
use serde_json::json;

const TABLE: &str = "smiles,y,set,year\nCCO,1,test,2021\nCCN,2,test,2021\nOCC,3.5,train,2020\nCCS,4.5,train,2019\nCCC,5,,2018\n";

fn refusal(folder: &Folder, arguments: &str) -> String {
    let output = folder.run(arguments);
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_audit_gives_the_fixed_fields_and_a_report() {
    let folder = Folder::with(TABLE);
    folder.write("mine.csv", "smiles,y\nCCO,1.4\nCCN,1.6\n");
    let result =
        folder.json("audit in.csv --split-column set --predictions mine.csv --out report.html");
    assert_eq!(
        [
            &result["leaked_molecules"],
            &result["test_test_edges"],
            &result["unassigned_rows"]
        ],
        [1, 0, 1]
    );
    let models = result["models"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(models.iter().map(|own| &own["name"])),
        ["mine", "knn", "gp"]
    );
    assert!((models[0]["metrics"]["rmse"].as_f64().unwrap() - 0.4).abs() < 1e-12);
    assert_eq!(result["findings"][0]["molecules"], json!([[0, 2]]));
    assert!(
        folder
            .file("report.html")
            .contains("1 of 2 test molecules (50.0%) is in the training set too.")
    );
}

#[test]
fn a_split_may_be_a_file_a_second_table_or_found_in_the_data() {
    let folder = Folder::with(TABLE);
    folder.write("s.json", r#"[{"train": "1-4", "test": [0]}]"#);
    folder.write("held.csv", "smiles,y\nSCC,4\nCCF,2.5\n");
    for (options, sizes) in [
        ("", [2, 0, 2]),
        (" --split s.json", [4, 0, 1]),
        (" --test-file held.csv", [5, 0, 2]),
    ] {
        let result = folder.json(&format!("audit in.csv{options}"));
        assert_eq!(
            (&result["sizes"], &result["leaked_molecules"]),
            (&json!(sizes), &json!(1))
        );
    }
    assert_eq!(
        folder.json("train in.csv --model knn --split s.json")["test"],
        json!([0])
    );
    assert!(refusal(&folder, "audit held.csv").contains("no split to audit"));
    assert!(
        refusal(&folder, "train in.csv --model knn --split s.json --test 2")
            .contains("cannot be used with")
    );
}

#[test]
fn the_other_splitters_and_filters_reach_the_engine() {
    let folder = Folder::with(TABLE);
    assert_eq!(
        folder.json("split in.csv --method time --test 1 --val 0")["test"],
        json!([1])
    );
    assert!(refusal(&folder, "split in.csv --method scaffold").contains("Use --method cluster."));
    assert_eq!(
        folder.json("split in.csv --method cluster")["sizes"],
        json!([2, 1, 1])
    );
    assert_eq!(
        folder.json("inspect in.csv --where year<2021")["molecules"],
        3
    );
    assert_eq!(
        folder.json("cliffs in.csv --measures")["cliff_mol"],
        json!([1, 1, 1, 1, 1])
    );
}
