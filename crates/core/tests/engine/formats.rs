//! SD files, workbooks, archives and `.smi` files.

use std::io::Write;

use super::*;

const V2000: &str = include_str!("../data/v2000.sdf");
const V3000: &str = include_str!("../data/v3000.sdf");
const WORKBOOK: &[u8] = include_bytes!("../data/workbook.xlsx");
const IN_SD_FILES: [(&str, f64); 3] = [
    ("C[C@H](N)C(=O)O", 1.5),
    ("C/C=C/c1cc[nH]c1", 2.5),
    ("C[N+](C)(C)C.[Cl-]", 3.5),
];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn zip(names: &[&str], content: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in names {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn sd_files_give_rdkits_structures_however_they_are_saved() {
    let crlf = V2000.replace('\n', "\r\n");
    let unended = V2000.trim_end().trim_end_matches('$');
    let untitled = V2000.replace("compound 1", "").replace("compound 2", "");
    let texts = [V2000, V3000, &crlf, unended, &untitled].map(|own| own.as_bytes().to_vec());
    for bytes in texts
        .into_iter()
        .chain([gzip(V3000.as_bytes()), zip(&["a.sdf"], V2000)])
    {
        assert_eq!(molecules(&read(bytes).unwrap()), IN_SD_FILES);
    }
    assert_eq!(read(V2000).unwrap().name(1), "compound 2");
}

#[test]
fn coordinates_are_kept_with_their_hydrogens_only_in_three_dimensions() {
    assert!(read(V2000).unwrap().table.conformer(0).is_none());
    let dataset = read(V3000).unwrap();
    let alanine = dataset.table.conformer(0).unwrap();
    assert_eq!(alanine.elements, [6, 6, 7, 1, 1, 6, 8, 8, 1, 1, 1, 1, 1]);
    let bond =
        std::iter::zip(alanine.positions[0], alanine.positions[1]).map(|(a, b)| (a - b).powi(2));
    assert_near(bond.sum::<f64>().sqrt(), 1.52, 0.05);
}

#[test]
fn a_broken_record_is_named_and_keeps_its_place() {
    let dataset = read(format!(
        "broken\n\n\n  9  9  0  0  0  0  0  0  0  0999 V2000\nM  END\n$$$$\n{V2000}"
    ))
    .unwrap();
    assert_eq!(
        (molecules(&dataset), dataset.index(0)),
        (IN_SD_FILES.into(), 1)
    );
    assert_eq!(dataset.skipped[0].row, 1);
    assert!(
        dataset.skipped[0]
            .reason
            .starts_with("the record is not a valid mol block")
    );
}

#[test]
fn marvins_implicit_hydrogen_picks_the_tautomer() {
    let atom = |symbol| {
        format!("    0.0000    0.0000    0.0000 {symbol}   0  0  0  0  0  0  0  0  0  0  0  0\n")
    };
    let atoms = String::from_iter(["C", "N", "N", "C", "C", "C"].map(atom));
    let bonds =
        "  1  2  4  0\n  2  3  4  0\n  3  4  4  0\n  4  5  4  0\n  5  1  4  0\n  1  6  1  0\n";
    for (nitrogen, expected) in [(2, "Cc1ccn[nH]1"), (3, "Cc1cc[nH]n1")] {
        let group = format!(
            "M  STY  1   1 DAT\nM  SAL   1  1   {nitrogen}\nM  SDT   1 MRV_IMPLICIT_H\nM  SED   1 IMPL_H1\n"
        );
        let text = format!(
            "\n\n\n  6  6  0  0  0  0            999 V2000\n{atoms}{bonds}{group}M  END\n> <Ki>\n 0.9\n\n$$$$\n"
        );
        assert_eq!(molecules(&read(text).unwrap()), [(expected, 0.9)]);
    }
}

#[test]
fn a_workbook_is_read_from_its_sheet_of_structures_with_its_own_row_numbers() {
    let dataset = read(WORKBOOK).unwrap();
    assert_eq!(molecules(&dataset), [("CCO", 1.234), ("CCN", 0.5)]);
    assert_eq!([dataset.row_number(1), dataset.skipped[0].row], [6, 7]);
    let cell = |name| {
        dataset
            .table
            .cell(0, dataset.table.find_column(name).unwrap())
    };
    assert_eq!(
        [cell("date"), cell("note")],
        ["2024-02-01", "a \"tab\"\there"]
    );
    assert!(
        dataset
            .summary()
            .notes
            .contains(&"Read the sheet “Results”, and passed over “Sheet”.".into())
    );
}

#[test]
fn damaged_and_crowded_archives_say_so() {
    let packed = gzip(V2000.as_bytes());
    assert!(refusal(&packed[..packed.len() / 2]).starts_with("The file is damaged"));
    assert!(refusal(&WORKBOOK[..WORKBOOK.len() / 2]).starts_with("The file is damaged"));
    assert!(refusal(zip(&["a.csv", "b.csv"], "x")).contains("several files: “a.csv”, “b.csv”"));
}

#[test]
fn smi_files_may_be_aligned_and_have_names_of_several_words() {
    for text in [
        "CCO   ethyl alcohol  1.5\nCCN   amine          2.5\n",
        "SMILES Name pIC50\nCCO ethyl alcohol 1.5\nCCN amine 2.5\n",
    ] {
        let dataset = read(text).unwrap();
        assert_eq!(molecules(&dataset), [("CCO", 1.5), ("CCN", 2.5)]);
        assert_eq!(dataset.name(0), "ethyl alcohol");
    }
    assert!(refusal("CCO ethyl alcohol\nCCN amine\n").starts_with("No column holds numbers"));
}
