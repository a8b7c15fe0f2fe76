//! Whole audits, from files to the report.

#![cfg(test)]

mod findings;
mod fuzz;
mod imports;
mod lessons;
mod queries;
mod sharing;

use std::rc::Rc;

use cliffscope_core::*;
use cliffscope_study::*;
use pollster::block_on;

const DATA: &str = "id,smiles,y\nm1,CCO,1\nm2,CCN,2\nm3,CCC,3.5\nm4,CCS,4.5\n";
const SPLIT: (&str, &str) = ("splits.json", r#"[{"train": [2, 3], "test": [0, 1]}]"#);

fn open_with(files: &[(&str, &str)], change: impl FnOnce(&mut Settings)) -> Pipeline {
    let file = |&(name, text): &(&str, &str)| File {
        name: name.into(),
        role: None,
        bytes: text.into(),
    };
    let (study, mut settings) = (
        Pipeline::new(files.iter().map(file).collect()),
        Settings::default(),
    );
    change(&mut settings);
    study.set(&settings);
    study
}

fn open(files: &[(&str, &str)]) -> Pipeline {
    open_with(files, |_| ())
}

fn audit(study: &Pipeline) -> Result<Rc<Audit>> {
    block_on(async {
        study.splits_view(&Serial).await?;
        study.evaluation_view(&[], None, &Serial).await?;
        study.audit(&Serial).await
    })
}

/// A check's gravity, and the row indices of its evidence.
fn found(study: &Pipeline, check: &str) -> (Gravity, Vec<Vec<usize>>) {
    let (audit, dataset) = (
        audit(study).unwrap(),
        block_on(study.dataset(&Serial)).unwrap(),
    );
    let finding = audit
        .findings
        .iter()
        .find(|own| own.check == check)
        .unwrap();
    let indices = |own: &Evidence| {
        own.molecules
            .iter()
            .map(|&own| dataset.index(own))
            .collect()
    };
    (
        finding.gravity,
        finding.evidence.iter().map(indices).collect(),
    )
}
