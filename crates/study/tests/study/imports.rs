//! Splits and predictions from elsewhere.

use super::*;

/// Each row's set, or a dash.
fn sets(study: &Pipeline) -> String {
    let (dataset, chosen) = block_on(async {
        Result::Ok((study.dataset(&Serial).await?, study.chosen(&Serial).await?))
    })
    .unwrap();
    let name =
        |row: &Option<(u32, f64)>| row.map_or("-", |row| chosen[0].scored.0.set(row.0).name());
    Vec::from_iter(dataset.rows.iter().map(name)).join(" ")
}

/// Each imported model's name and RMSE.
fn scores(study: &Pipeline) -> String {
    let audit = audit(study).unwrap();
    let imported = audit
        .models
        .iter()
        .map(|own| &own.0)
        .filter(|own| own.series.trained.is_none());
    let score =
        |own: &Rc<Scored>| format!("{} {:.3}", own.series.name, own.metrics.rmse.unwrap().value);
    Vec::from_iter(imported.map(score)).join(", ")
}

fn refusal(files: &[(&str, &str)]) -> String {
    audit(&open(files)).err().unwrap().to_string()
}

#[test]
fn every_form_of_a_split_file_gives_the_same_sets() {
    for split in [
        (
            "splits.json",
            r#"[{"train": [2], "val": [1], "test": [0]}]"#,
        ),
        (
            "splits.json",
            "\u{feff}{\"train\": \"2-2\", \"valid\": \"1\", \"test\": \"0\"}",
        ),
        (
            "Molecule_x_splits.tsv",
            "ID\tSplit\nm3\ttrain\nm4\tnot selected\nm1\ttest\nm2\tval\n",
        ),
        (
            "sets.csv",
            "SMILES;subset\nC(C)C;Training set\nNCC;Validation\nOCC;TEST\nc1ccccc1;test\n",
        ),
    ] {
        assert_eq!(
            sets(&open(&[split, ("data.csv", DATA)])),
            "test val train -",
            "{}",
            split.1
        );
    }
    let study = open(&[
        ("data.csv", DATA),
        ("a.json", r#"[{"train": "0,2-3", "test": [1]}]"#),
    ]);
    assert_eq!(sets(&study), "train test train train");
    let past = refusal(&[
        ("data.csv", DATA),
        ("a.json", r#"[{"train": [0], "test": "1-4"}]"#),
    ]);
    assert_eq!(
        past,
        "a.json: Under “test”, index 4 is past the data’s 4 rows, which count from 0."
    );
}

#[test]
fn folds_and_flags_name_the_test_set() {
    let read = |name: &str, cells: [&str; 3], fold| {
        let table = format!(
            "smiles,y,{name}\nCCO,1.5,{}\nCCN,2.5,{}\nCCC,3.5,{}\n",
            cells[0], cells[1], cells[2]
        );
        sets(&open_with(&[("data.csv", &table)], |s| {
            (s.labels.column, s.labels.split_column, s.labels.fold) =
                (Some("y".into()), Some(name.into()), fold);
        }))
    };
    assert_eq!(read("fold", ["2", "1", "3"], None), "train test train");
    assert_eq!(read("cv", ["fold_2", "1.0", ""], Some(2)), "test train -");
    assert_eq!(
        read("is_test", ["True", "False", "False"], None),
        "test train train"
    );
    assert_eq!(read("is_train", ["1", "0", "1"], None), "train test train");
}

#[test]
fn separate_files_are_stacked_by_column_name() {
    let study = open(&[
        ("my_test.csv", "Y;mol\n1,5;OCC\n2,5;C1CC\n"),
        ("my_train.csv", "smiles,y\nCCN,3.5\nCCO,4.5\n"),
    ]);
    assert_eq!(sets(&study), "train train test -");
    assert_eq!(
        found(&study, "same_structure"),
        (Gravity::Grave, vec![vec![2, 1]])
    );
    let dataset = block_on(study.dataset(&Serial)).unwrap();
    assert_eq!(dataset.values, [3.5, 4.5, 1.5]);
    assert_eq!(dataset.skipped[0].row, 3);
    assert!(
        dataset.skipped[0]
            .reason
            .starts_with("in “my_test.csv”, in column “smiles”")
    );
}

#[test]
fn the_truth_comes_from_the_data_whatever_the_predictions_are_called() {
    for predictions in [
        "smiles,y\nCCO,1.4\nCCN,1.6\n",
        "smiles,y,y_unc\nNCC,1.6,0.1\nOCC,1.4,0.2\nCCC,9,0.3\n",
        "smiles,y,pred\nCCO,1.4,1.4\nCCN,1.6,1.6\n",
        "smiles,y_true,rf,weight\nCCN,2,1.6,45.1\nCCO,1,1.4,46.1\n",
        "compound;prediction\nm2;1,6\nm1;1,4\n",
        "m2,1.6\nm1,1.4\n",
        ",smiles,y\n0,CCN,1.6\n1,CCO,1.4\n",
    ] {
        let (data, own) = (("data.csv", DATA), ("preds.csv", predictions));
        assert_eq!(
            scores(&open(&[data, SPLIT, own])),
            "preds 0.400",
            "{predictions}"
        );
    }
    let alone = open(&[
        ("preds.csv", "smiles,y\nCCO,1.4\nCCN,1.6\n"),
        ("data.csv", DATA),
    ]);
    assert_eq!(
        (&*scores(&alone), &*sets(&alone)),
        ("preds 0.400", "test test train train")
    );
}

#[test]
fn several_models_come_from_one_file_or_from_the_datas_columns() {
    let file = ("out.csv", "id,y,rf,gnn\nm1,1,1.4,1.1\nm2,2,1.6,2.1\n");
    assert_eq!(
        scores(&open(&[("data.csv", DATA), SPLIT, file])),
        "rf 0.400, gnn 0.100"
    );
    let table = "smiles,y,set,y_pred\nCCO,1,test,1.4\nCCN,2,test,1.6\nCCC,3.5,train,\n";
    let study = open_with(&[("data.csv", table)], |s| {
        s.labels.split_column = Some("set".into())
    });
    assert_eq!(scores(&study), "y_pred 0.400");
}

#[test]
fn position_alone_never_joins() {
    let data = (
        "data.csv",
        ",smiles,y\n0,CCO,1\n1,CCN,2\n2,CCC,3.5\n3,CCS,4.5\n",
    );
    for predictions in [
        "pred\n1.4\n1.6\n",
        ",pred\n0,1.4\n1,1.6\n",
        "index,pred\n0,1.4\n1,1.6\n2,3\n3,4\n",
    ] {
        let refusal = refusal(&[data, SPLIT, ("preds.csv", predictions)]);
        assert!(
            refusal.ends_with("never matched by their position alone."),
            "{refusal}"
        );
    }
}

#[test]
fn unmatched_ambiguous_and_missing_predictions_are_listed() {
    let predictions = "smiles,y\nCCO,1.5\nCCN,1.6\nNCC,2.6\nc1ccccc1,3\n";
    let study = open(&[("data.csv", DATA), SPLIT, ("preds.csv", predictions)]);
    assert_eq!(scores(&study), "preds 0.500");
    assert_eq!(
        found(&study, "missing_predictions"),
        (Gravity::Grave, vec![vec![1]])
    );
    let imports = block_on(study.imports(&Serial)).unwrap();
    let unused = Vec::from_iter(
        imports
            .unused
            .iter()
            .map(|own| (own.1.row, own.1.reason.contains("ambiguous"))),
    );
    assert_eq!(unused, [(3, true), (4, true), (5, false)]);
}

#[test]
fn ids_tell_replicates_apart_unless_they_contradict_the_structures() {
    let data = (
        "data.csv",
        "id,smiles,y\n1,CCO,1\n2,CCO,2\n3,CCC,3.5\n4,CCS,4.5\n",
    );
    let apart = ("preds.csv", "id,smiles,y\n2,CCO,1.6\n1,CCO,1.4\n");
    assert_eq!(scores(&open(&[data, SPLIT, apart])), "preds 0.400");
    let foreign = ("preds.csv", "id,smiles,y\n3,CCO,1.5\n2,c1ccccc1,90\n");
    assert_eq!(scores(&open(&[data, SPLIT, foreign])), "preds 0.500");
}

#[test]
fn predictions_on_the_raw_scale_follow_the_transform() {
    let data = (
        "data.csv",
        "smiles,Ki\nCCO,100\nCCN,1000\nCCC,35\nCCS,4500\n",
    );
    for predictions in [
        "smiles,Ki\nCCO,1000\nCCN,100\n",
        "smiles,pred\nCCO,6\nCCN,7\n",
    ] {
        let transform =
            |s: &mut Settings| s.labels.transform = Transform::from_name("neglog-nM").unwrap();
        assert_eq!(
            scores(&open_with(
                &[data, SPLIT, ("preds.csv", predictions)],
                transform
            )),
            "preds 1.000"
        );
    }
}

#[test]
fn imported_predictions_are_never_scored_on_another_split() {
    let files = [
        ("data.csv", DATA),
        SPLIT,
        ("preds.csv", "smiles,y\nCCO,1.4\nCCN,1.6\nCCC,3\nCCS,4\n"),
    ];
    let study = open_with(&files, |s| s.methods.chosen = Some(SplitMethod::Random));
    assert_eq!(scores(&study), "");
    assert!(
        audit(&study).unwrap().view.notes[0].starts_with("The imported predictions are not scored")
    );
}

#[test]
fn a_broken_row_shifts_no_index_in_or_out() {
    let data = ("data.csv", "smiles,y\nCCO,1.5\nC1CC,2\nCCN,3\nCCC,4\n");
    let study = open(&[
        data,
        ("a.json", r#"[{"train": [0, 1], "val": [3], "test": [2]}]"#),
    ]);
    assert_eq!(sets(&study), "train - test val");
    let exported = block_on(
        study
            .results()
            .export(Export::ChempropSplits(SplitMethod::Imported), async || ()),
    );
    assert_eq!(exported.unwrap(), r#"[{"train":[0],"val":[3],"test":[2]}]"#);
}
