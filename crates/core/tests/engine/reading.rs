//! Tables as people save them.

use super::*;

#[test]
fn every_ordinary_spelling_reads_alike() {
    let clean = "name,smiles,y\nx,CCO,-1.5\nz,CCN,1234.25\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let spellings = [
        clean,
        "name\tsmiles\ty\n1,2-x\tCCO\t-1.5\nN,N-z\tCCN\t1234.25",
        "name;SMILES;Y\r\nx;CCO;-1,5\r\nz;CCN;1.234,25\r\n",
        "\u{feff}smiles,y\rCCO,\"−1,5\"\rCCN,\"1 234,25\"\r",
        "smiles, y\nCCO , -1.5\nCCN, 1.23425e3\n",
        "smiles,y\nCCO,-1.5\nCCN,\"1,234.25\"\n",
        "sep=;\nsmiles;y;\nCCO;-1.5;\nCCN;1234.25;\n",
        "Assay 7 (SMILES and values),,\nRun,2024,\n,,\nname,structure,y\n,,\nx,CCO,-1.5\n\n  \nz,CCN,1234.25\n,,\n",
        "Results\n\nsmiles,y\n,log units\nCCO,-1.5\nCCN,1234.25\nTotal,1232.75\n",
        "# no header\nCCO,-1.5\nCCN,1234.25\n",
        "CCO -1.5\nCCN 1234.25\n",
        ",flag,mol,y\n0,N,CCO,-1.5\n1,N,CCN,1234.25\n",
        "name,smiles,y\n\"two\nlines\",CCO,-1.5\n5\" plate,CCN,1234.25\n",
    ];
    let latin1 = b"name,smiles,y\ncaf\xe9,CCO,-1.5\nz,CCN,1234.25\n";
    for bytes in spellings
        .map(str::as_bytes)
        .into_iter()
        .chain([&utf16[..], latin1])
    {
        let text = String::from_utf8_lossy(bytes);
        let dataset = read(bytes).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            molecules(&dataset),
            [("CCO", -1.5), ("CCN", 1234.25)],
            "{text}"
        );
    }
}

#[test]
fn skipped_rows_name_their_row_column_and_cause() {
    let table = "Title\n\nsmiles,y,note\nC1CC,1,\"a\nb\"\nCCO,2.5\n\nCCN,>10\nCCC,\n,3\nCCF,1,a,x\nCCS,NaN\n,,\nCCI,1e999\n";
    let dataset = read(table).unwrap();
    let expected = [
        (
            0,
            4,
            "in column “smiles”, “C1CC” is not valid SMILES: unmatched ring closure",
        ),
        (2, 7, "in column “y”, “>10” is a limit, not a value"),
        (3, 8, "in column “y”, the cell is empty"),
        (4, 9, "in column “smiles”, the cell is empty"),
        (5, 10, "it has 4 cells, but the table has 3 columns"),
        (6, 11, "in column “y”, “NaN” is not a number"),
        (7, 12, "the row is empty"),
        (8, 13, "in column “y”, “1e999” is too large"),
    ];
    assert_eq!(dataset.skipped.len(), expected.len());
    for (skipped, (index, row, reason)) in dataset.skipped.iter().zip(expected) {
        assert_eq!((skipped.index, skipped.row), (index, row));
        assert!(skipped.reason.starts_with(reason), "{}", skipped.reason);
    }
}

#[test]
fn a_relation_column_marks_limits() {
    let dataset =
        read("Smiles;Standard Relation;Standard Value\nCCO;'=';5\nCCN;'>';100\nCCC;;7\n").unwrap();
    assert_eq!(molecules(&dataset), [("CCO", 5.0), ("CCC", 7.0)]);
    assert!(
        dataset.skipped[0]
            .reason
            .ends_with("“>100” is a limit, not a value")
    );
}

#[test]
fn what_cannot_be_read_says_why() {
    for (text, cause) in [
        ("", "The file is empty."),
        (" \n\n", "The file is empty."),
        ("smiles,y\n", "a header but no rows"),
        ("%PDF\0\0", "not a text table"),
        ("PK\u{3}\u{4}\0\0", "The file is damaged"),
        ("name,y\nethanol,1.5\n", "No column holds SMILES"),
        (
            "smiles,y\nC1CC,1.5\n",
            "Row 2: in column “smiles”, “C1CC” is not valid",
        ),
        ("smiles,y\nCCO,high\n", "Row 2, column “y”, holds “high”"),
        (
            "smiles,y\nCCO,1.5\n\"CCN,2\nCCC,3\n",
            "Row 3 opens a quotation mark",
        ),
        (
            "smiles,y\nCCO,1,5\nCCN,2,5\nCCC,3\n",
            "Row 2 has more cells than the header",
        ),
        (
            "smiles,y\nCCO,\"1,234\"\nCCN,7\n",
            "Row 2, column “y”: “1,234” could have a decimal mark",
        ),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
}

#[test]
fn an_ambiguous_number_follows_its_column_or_the_setting() {
    let first = |text: &str, decimal_mark| {
        let mut settings = Settings::default();
        settings.labels.decimal_mark = decimal_mark;
        read_with(text, &settings).unwrap().value(0)
    };
    assert_eq!(first("smiles\ty\nCCO\t1,234\nCCN\t0,5\n", None), 1.234);
    assert_eq!(first("smiles\ty\nCCO\t1,234\nCCN\t0.5\n", None), 1234.0);
    assert_eq!(first("smiles\ty\nCCO\t1.234\nCCN\t0,5\n", None), 1234.0);
    assert_eq!(
        first("smiles\ty\nCCO\t1,234\n", Some(DecimalMark::Comma)),
        1.234
    );
}

#[test]
fn an_index_an_id_or_a_prediction_is_never_taken_unasked() {
    let target = |header: &str, rows: [&str; 2]| {
        let dataset = read(format!(
            "smiles,{header}\nCCO,{}\nCCN,{}\n",
            rows[0], rows[1]
        ));
        dataset
            .map(|dataset| dataset.target)
            .map_err(|e| matches!(e, Error::WhichTarget { .. }))
    };
    for doubtful in ["index", "Unnamed: 0", "compound", "PUBCHEM_CID", "molID"] {
        assert_eq!(
            target(&format!("{doubtful},logS"), ["17,0.5", "18,0.7"]),
            Ok("logS".into())
        );
        assert_eq!(target(doubtful, ["17", "18"]), Err(true));
    }
    for doubtful in ["calc", "y_pred", "yPred", "Predicted logS", "pred_0"] {
        assert_eq!(
            target(&format!("{doubtful},expt"), ["0.4,0.5", "0.6,0.7"]),
            Ok("expt".into())
        );
        assert_eq!(target(doubtful, ["0.4", "0.6"]), Err(true));
    }
    assert_eq!(target("homo,lumo", ["0.4,0.5", "0.6,0.7"]), Err(true));
    assert_eq!(target("mp,weight", ["114,46.07", "81,45.08"]), Err(true));
    assert_eq!(
        target("refractive index", ["1.36", "1.37"]),
        Ok("refractive index".into())
    );
    assert_eq!(target("IC50", ["1", "2"]), Ok("IC50".into()));
}

#[test]
fn columns_are_named_in_any_letter_case() {
    let mut settings = Settings::default();
    (settings.structures.column, settings.labels.column) =
        (Some("solvent".into()), Some("B".into()));
    let table = "smiles,Solvent,a,b\nCCO,O,1.5,2.5\n";
    assert_eq!(
        molecules(&read_with(table, &settings).unwrap()),
        [("O", 2.5)]
    );
    settings.labels.column = Some("c".into());
    assert!(matches!(
        read_with(table, &settings),
        Err(Error::UnknownColumn { .. })
    ));
}

#[test]
fn replicates_merge_by_structure_with_stereochemistry() {
    let table = "smiles,y\nOCC,1.0\nC[C@H](N)O,5.0\nCCO,9.0\nC[C@@H](N)O,6.0\n[H]OCC,2.0\n";
    let merged = read(table).unwrap();
    assert_eq!(
        molecules(&merged),
        [("OCC", 2.0), ("C[C@H](N)O", 5.0), ("C[C@@H](N)O", 6.0)]
    );
    assert_eq!(merged.replicate_groups(), [[(0, 1.0), (2, 9.0), (4, 2.0)]]);
    let mut settings = Settings::default();
    settings.labels.replicates = Replicates::Keep;
    assert_eq!(read_with(table, &settings).unwrap().molecules.len(), 5);
}

#[test]
fn transforms_give_log_units_and_skip_what_has_no_logarithm() {
    for (name, expected) in [
        ("log10", 2.0),
        ("neglog-nM", 7.0),
        ("neglog-um", 4.0),
        ("neglog-M", -2.0),
    ] {
        let mut settings = Settings::default();
        settings.labels.transform = Transform::from_name(name).unwrap();
        let dataset = read_with("smiles,Ki\nCCO,100\nCCN,0\n", &settings).unwrap();
        assert_eq!(dataset.values, [expected]);
        assert_eq!(
            dataset.skipped[0].reason,
            "in column “Ki”, 0 has no logarithm"
        );
    }
}

#[test]
fn a_pile_at_an_assays_limit_is_flagged() {
    let notes = |values: &[f64]| read(alkanes(values)).unwrap().summary().notes;
    assert!(
        notes(&[4.5, 4.5, 4.5, 4.5, 4.5, 5.1, 6.2, 7.3])[0]
            .contains("exactly the lowest value, 4.5")
    );
    assert!(notes(&[4.1, 4.2, 4.3, 4.4, 4.5, 5.1, 6.2, 7.3]).is_empty());
}
