//! Limits, units, filters and salts, as databases export them.

use super::*;

const CHEMBL: &str = "\
Smiles;Standard Type;Standard Relation;Standard Value;Standard Units;pChEMBL Value;AlogP;Assay ChEMBL ID
CCO;IC50;'=';220;nM;6.66;1.5;A1
CCN;IC50;'=';0.22;uM;6.66;1.6;A2
CCC;Ki;'=';30;nM;7.52;1.7;A1
CCS;IC50;'>';10000;nM;;1.8;A3
CCF;IC50;'=';4;ug.mL-1;;1.9;A4
CCI;IC50;'=';4;;None;2.1;A5
";

fn of(target: &str, change: impl FnOnce(&mut Settings)) -> Dataset {
    let mut settings = Settings::default();
    settings.labels.column = Some(target.into());
    change(&mut settings);
    read_with(CHEMBL, &settings).unwrap()
}

#[test]
fn chembls_default_is_pchembl_and_its_assays_are_named() {
    let dataset = read(CHEMBL).unwrap();
    assert_eq!(dataset.values, [6.66, 6.66, 7.52]);
    let notes = dataset.summary().notes.join("\n");
    assert!(
        notes.contains("2 assays") && notes.contains("A1 (2), A2 (1)."),
        "{notes}"
    );
    assert!(notes.contains("IC50 (2), Ki (1)"), "{notes}");
    assert_eq!(dataset.summary().proposed_transform, None);
    assert_eq!(of("AlogP", |_| ()).molecules.len(), 6);
}

#[test]
fn units_are_converted_where_they_can_be_and_skipped_where_not() {
    let dataset = of("Standard Value", |_| ());
    assert_eq!(dataset.values, [220.0, 220.0, 30.0]);
    let causes = Vec::from_iter(
        dataset
            .skipped
            .iter()
            .map(|own| own.reason.split_once(", ").unwrap().1),
    );
    assert_eq!(
        causes,
        [
            "“>10000” is a limit, not a value",
            "the unit “ug.mL-1” does not convert to “nM”",
            "the value has no unit, where others are in “nM”"
        ]
    );
    assert_eq!(
        dataset.summary().proposed_transform,
        Transform::from_name("neglog-nM")
    );
    for name in ["neglog-nM", "neglog-uM"] {
        let logs = of("Standard Value", |s| {
            s.labels.transform = Transform::from_name(name).unwrap()
        });
        assert_near(logs.value(1), 6.657577, 1e-6);
    }
    let outvoted = read("smiles,Ki,unit\nCCO,5,%\nCCN,7,nM\nCCC,2,uM\n").unwrap();
    assert_eq!(outvoted.values, [7.0, 2000.0]);
    let in_cells = read("smiles,Ki\nCCO,5 nM\nCCN,7nM\nCCC,\"0,5 µM\"\nCCS,>1 uM\n").unwrap();
    assert_eq!(
        (in_cells.values, in_cells.skipped.len()),
        (vec![5.0, 7.0, 500.0], 1)
    );
}

#[test]
fn a_relation_column_is_found_wherever_it_stands_and_binds_only_its_own_value() {
    let kept = |header: &str, target: &str| {
        let mut settings = Settings::default();
        settings.labels.column = Some(target.into());
        let table = format!("smiles,{header}\nCCO,1.5,2.5,x,=\nCCN,3.5,4.5,y,>\n");
        read_with(table, &settings).unwrap().molecules.len()
    };
    assert_eq!(kept("AC50,Ki,note,AC50_Qualifier", "AC50"), 1);
    assert_eq!(kept("pAC50,Ki,note,AC50_Qualifier", "pAC50"), 1);
    assert_eq!(kept("AC50,Ki,note,AC50_Qualifier", "Ki"), 2);
    assert_eq!(kept("pIC50,Ki,note,standard_relation", "pIC50"), 1);
    assert_eq!(
        molecules(&read("smiles,op,y\nCCO,=,1.5\nCCN,<,2.5\n").unwrap()),
        [("CCO", 1.5)]
    );
}

#[test]
fn pubchems_further_header_rows_are_no_data_and_give_the_unit() {
    let table = "PUBCHEM_RESULT_TAG,PUBCHEM_EXT_DATASOURCE_SMILES,PUBCHEM_ACTIVITY_SCORE,Potency\n\
                 RESULT_TYPE,,,FLOAT\nRESULT_UNIT,,,MICROMOLAR\n1,CCO,40,2.5\n2,CCN,40,<1\n";
    let dataset = read(table).unwrap();
    assert_eq!(
        (molecules(&dataset), dataset.rows.len()),
        (vec![("CCO", 2.5)], 2)
    );
    assert_eq!((dataset.index(0), dataset.row_number(0)), (0, 4));
    assert_eq!(
        dataset.summary().proposed_transform,
        Transform::from_name("neglog-uM")
    );
}

#[test]
fn filters_keep_rows_and_list_the_others() {
    let kept = |filters: &[&str]| {
        let dataset = of("AlogP", |s| {
            s.labels.filters = filters.iter().map(|own| own.parse().unwrap()).collect()
        });
        assert_eq!(dataset.molecules.len() + dataset.skipped.len(), 6);
        Vec::from_iter(dataset.all().map(|own| dataset.index(own)))
    };
    assert_eq!(kept(&["standard type = ki"]), [2]);
    assert_eq!(
        kept(&[
            "Assay ChEMBL ID=A1",
            "Assay ChEMBL ID=A2",
            "Standard Type!=Ki"
        ]),
        [0, 1]
    );
    assert_eq!(kept(&["AlogP>=1.8", "AlogP<2"]), [3, 4]);
    assert_eq!(kept(&["pChEMBL Value="]), [3, 4, 5]);
    assert_eq!(kept(&["Standard Relation=>"]), [3]);
}

#[test]
fn stripping_salts_merges_the_forms_of_a_parent() {
    let table = "smiles,y\nCC[NH3+].[Cl-],1.5\nNCC,2.5\nOCC,7\n";
    let mut settings = Settings::default();
    assert_eq!(read_with(table, &settings).unwrap().molecules.len(), 3);
    settings.structures.strip_salts = true;
    assert_eq!(
        molecules(&read_with(table, &settings).unwrap()),
        [("CCN", 2.0), ("OCC", 7.0)]
    );
}
