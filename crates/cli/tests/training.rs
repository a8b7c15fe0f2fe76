//! `train` and `predict` as a script sees them.

#![cfg(test)]

mod folder;

use folder::Folder;
use serde_json::json;

const FREESOLV: &str = include_str!("../../../public/examples/freesolv.csv");
const QUICK: &str = "train in.csv --model mlp --epochs 3 --width 8";

#[test]
fn train_gives_its_fixed_fields_whatever_the_threads() {
    let folder = Folder::with(FREESOLV);
    let [one, result] =
        [1, 3].map(|threads| folder.json(&format!("{QUICK} --seeds 1,2,2 --threads {threads}")));
    let runs = result["runs"].as_array().unwrap();
    let which = runs
        .iter()
        .map(|run| format!("{} {} {}", run["model"], run["loss"], run["seed"]).replace('"', ""));
    assert_eq!(
        Vec::from_iter(which).join(", "),
        "mlp base 1, mlp fixed 1, mlp adaptive 1, mlp base 2, mlp fixed 2, mlp adaptive 2"
    );
    assert_eq!(runs[1]["lambda"], json!([0.1, 0.1, 0.1]));
    assert!(runs[0]["fold"].is_null() && runs[0]["seconds"].is_f64());

    let labels = Vec::from_iter(
        FREESOLV
            .lines()
            .skip(1)
            .map(|line| line.rsplit(',').next().unwrap()),
    );
    let errors = result["test"]
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
        .map(|(position, index)| {
            let label: f64 = labels[index.as_u64().unwrap() as usize].parse().unwrap();
            (runs[0]["predictions"][position].as_f64().unwrap() - label).abs()
        });
    let metrics = &runs[0]["metrics"];
    assert!((errors.sum::<f64>() / 64.0 - metrics["mae"].as_f64().unwrap()).abs() < 1e-12);
    assert!(
        ["rmse", "r2", "nmae", "ratio"]
            .iter()
            .all(|name| metrics[name].is_f64())
    );
    assert!(metrics["group_mae"][4].is_f64() && metrics["ratio_interval"][1].is_f64());
    assert_eq!(
        [&result["series"][0]["name"], &result["baseline"]],
        ["knn (reference)", "mlp base"]
    );
    assert_eq!(
        [&one["series"], &one["verdict"]],
        [&result["series"], &result["verdict"]]
    );
}

#[test]
fn an_exported_split_comes_back_through_its_column() {
    let folder = Folder::with(FREESOLV);
    folder.json("split in.csv --out split.csv");
    let table = folder
        .file("split.csv")
        .replacen("ΔG hydration (kcal/mol)", "y", 1);
    let imported =
        Folder::with(&table).json("train in.csv --model gp --target y --split-column split");
    let made = folder.json("train in.csv --model gp");
    assert_eq!(made["runs"].as_array().unwrap().len(), 2);
    assert_eq!(imported["series"], made["series"]);
}

#[test]
fn a_saved_model_predicts_for_a_table_without_a_target() {
    let folder = Folder::with(FREESOLV);
    folder.json(&format!("{QUICK} --seeds 1 --loss base,pair --out models"));
    folder.json("train in.csv --model knn --out knn.safetensors");
    folder.write(
        "new.csv",
        "Name;SMILES\n=1+1;CCCCCO\nbroken;C1CC\nfar;[U]\n",
    );
    let result =
        folder.json("predict new.csv --model-file models/mlp-pair-1.safetensors --out out.csv");
    assert_eq!(
        [
            &result["predictions"][1]["index"],
            &result["skipped"][0]["index"]
        ],
        [2, 1]
    );
    let csv = folder.file("out.csv");
    let lines = Vec::from_iter(csv.lines());
    assert!(lines[0].starts_with("Name,SMILES,prediction,near_cliff,note,nearest_1_smiles"));
    assert!(lines[1].starts_with(&format!(
        "'=1+1,CCCCCO,{},",
        result["predictions"][0]["value"]
    )));
    assert!(
        lines[2].contains("skipped: in column “SMILES”")
            && lines[3].contains("no training molecule is similar")
    );
    let by_knn = folder.run("predict new.csv --model-file knn.safetensors");
    assert_eq!(String::from_utf8_lossy(&by_knn.stdout).lines().count(), 4);
}

#[test]
fn a_prediction_is_flagged_where_a_similar_training_molecule_is_on_a_cliff() {
    let table =
        "smiles,y,set\nCCCCCCCC,1.5,train\nCCCCCCCCC,7,train\nc1ccccc1O,2,train\nCCO,1,test\n";
    let folder = Folder::with(table);
    folder.json("train in.csv --model gp --split-column set --out gp.safetensors");
    folder.write("new.csv", "CCCCCCCCCC\nOc1ccccc1\n");
    let predictions = &folder.json("predict new.csv --model-file gp.safetensors")["predictions"];
    assert_eq!(
        [&predictions[0]["near_cliff"], &predictions[1]["near_cliff"]],
        [true, false]
    );
    assert_eq!(
        predictions[1]["nearest"][0],
        json!({"smiles": "c1ccccc1O", "value": 2.0, "similarity": 1.0, "on_cliff": false})
    );
}

#[test]
fn a_refusal_comes_before_any_training() {
    let folder = Folder::with(FREESOLV);
    for (arguments, cause) in [
        (
            "--model gp --loss adaptive",
            "no meaning for gp, which takes base, fixed",
        ),
        ("--model gp --epochs 5", "gp is not one network"),
        ("--model mlp --epochs 0", "The number of epochs is 0"),
        ("--model mlp --lambda -1", "λ is -1"),
        ("--model mlp --clip-low 5", "The upper clip is 4"),
        ("--model mlp --baseline pair", "one of the arms"),
        (
            "--model mlp --split-column name",
            "is not train, val or test",
        ),
        ("--model mlp --out in.csv", "is the input"),
        (
            "--model mlp --out missing/model.safetensors",
            "Cannot write",
        ),
    ] {
        let output = folder.run(&format!("train in.csv {arguments}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(cause) && !message.contains("Training on"),
            "{message}"
        );
    }
}

const RINGS: &str = "smiles,mp\nc1ccccc1,5.5\nCc1ccccc1,-95\nC1CCCCC1,6.5\nOC1CCCCC1,26\nc1ccncc1,-42\nNc1ccccn1,59\n\
                     c1ccsc1,-38\nC1CCOC1,-108\nCCO,-114\nCC(=O)O,16.6\nc1ccc2ccccc2c1,80\nc1cc[nH]c1,-23\n";

#[test]
fn folds_test_every_molecule_once_and_compare_models() {
    let folder = Folder::with(RINGS);
    let result = folder.json(
        "train in.csv --transform lattice-C --model tower,gp --loss base --folds 3 --figures svg",
    );
    let folds = Vec::from_iter(
        result["runs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own["fold"].as_u64().unwrap()),
    );
    assert_eq!(folds, [0, 1, 2, 0, 1, 2]);
    let tested = result["folds"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|own| own["test"].as_array().unwrap());
    let mut tested = Vec::from_iter(tested.map(|own| own.as_u64().unwrap()));
    tested.sort_unstable();
    assert_eq!(tested, Vec::from_iter(0..12));
    let mean = |runs: std::ops::Range<usize>| {
        runs.map(|own| result["runs"][own]["metrics"]["mae"].as_f64().unwrap() / 3.0)
            .sum::<f64>()
    };
    let change = result["series"][2]["change"]["mae"]["value"]
        .as_f64()
        .unwrap();
    assert!((change - (mean(3..6) - mean(0..3))).abs() < 1e-9);
    assert!(folder.file("svg/nmae-by-fold.svg").contains("tower base"));
}

#[test]
fn features_come_last_and_the_cache_repeats_them() {
    let folder = Folder::with(RINGS);
    for out in ["first.csv", "second.csv"] {
        assert_eq!(
            folder.json(&format!("features in.csv --out {out} --cache shapes.json"))["molecules"],
            12
        );
    }
    let table = folder.file("first.csv");
    assert_eq!(table, folder.file("second.csv"));
    assert!(table.starts_with("index,smiles,mp,note,morgan_0,"));
    for line in table.lines().skip(1) {
        let values = Vec::from_iter(
            line.split(',')
                .skip(4)
                .map(|own| own.parse::<f64>().unwrap()),
        );
        assert!(values.len() == 2243 && values[2241] > 0.0);
        assert!((values.iter().map(|own| own * own).sum::<f64>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_resumed_command_makes_only_what_is_missing() {
    let folder = Folder::with(FREESOLV);
    let resumed = format!("{QUICK} --loss base --resume kept");
    let first = folder.json(&format!("{resumed} --seeds 1"));
    let second = folder.json(&format!("{resumed} --seeds 1,2"));
    // A run that was made again would have another time.
    assert_eq!(first["runs"][0], second["runs"][0]);
    let fresh = folder.json(&format!("{QUICK} --loss base --seeds 1,2"));
    assert_eq!(second["series"], fresh["series"]);
    for change in ["--rate 0.01", "--seed 7"] {
        let other = folder.json(&format!("{resumed} --seeds 1 {change}"));
        assert_ne!(other["runs"][0]["epochs"], first["runs"][0]["epochs"]);
    }
    assert!(
        folder
            .run(&format!("{resumed} --seeds 1 --out m.safetensors"))
            .status
            .success()
    );
    assert!(
        folder.json("predict in.csv --model-file m.safetensors")["predictions"][0]["value"]
            .is_f64()
    );
}

#[test]
fn the_papers_tables_are_written_in_three_markups() {
    let folder = Folder::with(FREESOLV);
    let result = folder.json(&format!("{QUICK} --seeds 1 --tables out"));
    let mae = result["series"][1]["metrics"]["mae"].as_f64().unwrap();
    for table in ["tables-1-2", "table-3", "table-6"] {
        assert!(
            folder
                .file(&format!("out/{table}.csv"))
                .contains(&mae.to_string())
        );
        for ending in ["md", "tex"] {
            let text = folder.file(&format!("out/{table}.{ending}"));
            assert!(text.contains(&cliffscope_core::text::number(mae)), "{text}");
        }
    }
    assert!(folder.file("out/table-5.tex").contains("\\begin{tabular}"));
}

#[test]
fn a_run_that_would_not_fit_is_refused_with_a_size_that_would() {
    let folder = Folder::with(FREESOLV);
    let output = folder.run("train in.csv --model gotennet --width 1024 --batch 512 --memory 1");
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("more than --memory allows. Try --batch 8 --width"),
        "{message}"
    );
}

#[test]
fn best_gives_intervals_that_no_test_label_moves() {
    let [honest, changed] = [1.0, -3.0].map(|factor| {
        let rows = FREESOLV.lines().skip(1).zip(0..300).map(|(line, i)| {
            let [value, smiles] = [0, 1].map(|column| line.rsplit(',').nth(column).unwrap());
            let value: f64 = value.parse().unwrap();
            match i % 4 {
                0 => format!("{smiles},{},test\n", factor * value),
                _ => format!("{smiles},{value},train\n"),
            }
        });
        Folder::with(&format!("smiles,y,set\n{}", String::from_iter(rows)))
            .json("train in.csv --split-column set --model best --loss base --seeds 1")
    });
    for field in ["predictions", "half_widths"] {
        assert_eq!(honest["runs"][0][field].as_array().unwrap().len(), 75);
        assert_eq!(honest["runs"][0][field], changed["runs"][0][field]);
    }
    let held = |result: &serde_json::Value| {
        result["series"][1]["coverage"]["all"]["value"]
            .as_f64()
            .unwrap()
    };
    assert!(held(&honest) > 0.75 && held(&changed) < 0.5);
}
