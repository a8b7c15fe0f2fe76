//! The exported files, to the letter.

use super::*;

const TABLE: &str = "name,smiles,y,split\n=cmd(),CCCCCCCC,-1,a\nbroken,C1CC,2,b\n\n\
                     @x,CCCCCCCCC,4,c\nagain,C(C)CCCCCC,-3,d\nfar,c1ccccc1,0.5,e\n";

fn study() -> (Study, Split, Severity) {
    let study = Study::new(TABLE, &every_pair());
    let split = Split {
        sets: vec![Set::Train, Set::Test, Set::Val],
    };
    let severity = block_on(Severity::new(&study.dataset, &study.pairs, &split, &Serial));
    (study, split, severity)
}

#[test]
fn the_training_table_holds_four_columns_and_every_row() {
    let (study, split, severity) = study();
    assert_eq!(
        export::training_table(&study.dataset, &split, &severity).unwrap(),
        "smiles,y,split,weight\nCCCCCCCC,-1,train,1\n*,,,1\nCCCCCCCCC,4,test,1\n\
         C(C)CCCCCC,-3,train,1\nc1ccccc1,0.5,val,1\n"
    );
}

#[test]
fn chemprop_indices_count_skipped_rows_but_no_blank_lines() {
    let (study, split, _) = study();
    let json = export::chemprop_splits(&study.dataset, &split).unwrap();
    assert_eq!(json, r#"[{"train":[0,3],"val":[4],"test":[2]}]"#);
}

#[test]
fn the_inspection_table_keeps_the_users_cells_as_text() {
    let (study, split, severity) = study();
    let groups = severity.groups(Grouping::Difficulty, &study.graph, &split, Set::Test);
    let table = export::inspection_table(&study.dataset, &split, &severity, &groups).unwrap();
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(
        lines[0],
        "name,smiles,y,split,cliffscope_split,severity,group,note"
    );
    assert_eq!(lines[1], "'=cmd(),CCCCCCCC,-1,a,train,0,,");
    assert!(lines[2].starts_with(
        "broken,C1CC,2,b,,,,\"skipped: in column “smiles”, “C1CC” is not valid SMILES"
    ));
    assert_eq!(
        lines[3..5],
        [
            "'@x,CCCCCCCCC,4,c,test,0,Q1,",
            "again,C(C)CCCCCC,-3,d,train,0,,merged with row 2"
        ]
    );
}

#[test]
fn pairs_name_indices_and_rows() {
    let (study, ..) = study();
    let table = export::pairs_table(&study.dataset, &study.graph).unwrap();
    assert_eq!(
        table.lines().nth(1),
        Some("0,2,2,5,'=cmd(),'@x,CCCCCCCC,CCCCCCCCC,-2,4,1,6,1,1,inf")
    );
}

#[test]
fn formulas_are_defused_and_numbers_are_not() {
    let cells = ["+A1", "-1+2", " =1", "\tx", "-1.5e-3", "+2", "a=b"];
    assert_eq!(
        export::csv([cells]).unwrap(),
        "'+A1,'-1+2,' =1,'\tx,-1.5e-3,+2,a=b\n"
    );
}
