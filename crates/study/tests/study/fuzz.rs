//! Seeded damage to every kind of file. Each must give a result or a refusal that is no bug.
//! `FUZZ_ROUNDS` makes it longer.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;

const TOKENS: &[&str] = &[
    "\"",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    " ",
    "\0",
    "\u{feff}",
    "é",
    "−",
    "-",
    ".",
    "<",
    "≥",
    "[",
    "]",
    "(",
    ")",
    "%",
    "1e999",
    "NaN",
    "0",
    "-1",
    "99999999999999999999",
    "4294967295",
    "$$$$\n",
    "M  END\n",
    "M  V30 ",
    "> <y>\n",
    "test",
    "train",
    " nM",
    "2020-13-45",
    "{",
    "}",
];

fn damaged(bytes: &[u8], random: &mut impl RngExt) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=bytes.len());
        let end = bytes
            .len()
            .min(start + [0, 1, 1, 3, 40].choose(random).unwrap());
        let new = match random.random_range(0..5) {
            0 => Vec::new(),
            1 => vec![random.random()],
            2 => bytes[start..end].repeat(2),
            _ => TOKENS.choose(random).unwrap().as_bytes().into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

#[test]
fn no_damage_to_a_file_is_a_bug() {
    let studies: [&[(&str, &[u8])]; 7] = [
        &[("a.sdf", include_bytes!("../../../core/tests/data/v2000.sdf"))],
        &[("a.sdf", include_bytes!("../../../core/tests/data/v3000.sdf"))],
        &[("a.xlsx", include_bytes!("../../../core/tests/data/workbook.xlsx"))],
        &[("a.smi", b"CCO ethanol 1.5\nC[C@H](N)C(=O)O alanine 2\nc1ccccc1/C=C/Cl other 3\n")],
        &[("a.csv", "A title\n\nSmiles;Ki;Unit;Relation;Year\n\"CCCCO\";1,5;nM;'=';2001\nCCCCCO;<2;µM;=;2002-03-04\nCCCCN.Cl;3;nM;=;2003\nCCCCCS;4;nM;=;2004\n".as_bytes())],
        &[("a.csv", DATA.as_bytes()), ("splits.json", br#"[{"train": "2-3", "test": [0, 1]}]"#), ("pred.csv", b"id,pred\nm1,1.5\nm2,2.5\n")],
        &[("a.csv", DATA.as_bytes()), ("sets.csv", b"smiles,split\nCCO,test\nCCN,val\nCCC,train\nCCS,train\n")],
    ];
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(700, |own| own.parse().unwrap());
    let mut read = 0;
    for round in 0..rounds {
        let (mut random, files) = (
            stats::generator(round, "fuzz"),
            studies[round as usize % studies.len()],
        );
        let mut files = Vec::from_iter(files.iter().map(|&(name, bytes)| File {
            name: name.into(),
            role: None,
            bytes: bytes.into(),
        }));
        let position = random.random_range(0..files.len());
        files[position].bytes = damaged(&files[position].bytes, &mut random);
        let shown = format!("round {round}: {}", files[position].bytes.escape_ascii());
        let study = Pipeline::new(files);
        let views = async {
            study.data_view(&Serial).await?;
            read += 1;
            study.results().entries(List::Molecules)?.get(0).drawn();
            study.cliff_view(&Serial).await?;
            study.splits_view(&Serial).await.map(drop)
        };
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| block_on(views)));
        assert!(
            !matches!(result, Err(_) | Ok(Err(Error::Internal(_)))),
            "{shown}"
        );
    }
    assert!(
        read > rounds / 3,
        "too few files were readable to reach the later stages"
    );
}
