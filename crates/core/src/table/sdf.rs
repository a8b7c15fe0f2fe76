//! An SD file as a table: a row for each record, and a column for each data field.

use cliffscope_chem::SdRecord;
use serde::{Deserialize, Serialize};

use super::{MAX_ROWS, Records, Table, layout};
use crate::job::part_of;
use crate::{Error, Job, JobKind, Result, Runner};

const RECORDS_PER_PART: usize = 32;

pub(super) fn is_sdf(text: &str) -> bool {
    let is_counts_line = |line: &str| {
        let line = line.trim_end();
        line.ends_with(" V2000") || line.ends_with(" V3000") || line.ends_with("999V2000")
    };
    text.lines().take(8).any(is_counts_line) || text.lines().take(500).any(|line| line == "M  END")
}

pub(super) async fn read(text: &str, runner: &impl Runner) -> Result<Table> {
    let after_rule = |(position, record): (usize, &str)| match position {
        0 => record.to_string(),
        _ => record.split_once('\n').map_or("", |own| own.1).into(),
    };
    let records = text.split("\n$$$$").enumerate().map(after_rule);
    let mut job = SdfJob {
        records: Vec::new(),
    };
    for record in records.filter(|own| !own.trim().is_empty()) {
        job.records.push(record);
        runner.pause().await;
    }
    if job.records.len() > MAX_ROWS {
        return Err(Error::too_large("rows", MAX_ROWS));
    }
    let parsed = Vec::from_iter(runner.collect(&job).await?.into_iter().flatten());

    let mut names = vec!["structure", "title"];
    for (name, _) in parsed.iter().flatten().flat_map(|own| &own.fields) {
        names.extend((!names[2..].contains(&name.as_str())).then_some(name.as_str()));
    }
    let mut records = Records::default();
    for ((record, text), number) in parsed.iter().zip(&job.records).zip(1..) {
        let record = record.as_ref().ok();
        let field = |name: &&str| {
            let field = record.and_then(|own| own.fields.iter().find(|field| field.0 == *name));
            field.map_or("", |field| field.1.as_str())
        };
        let first = [
            record.map_or("", |own| &own.smiles),
            text.lines().next().unwrap_or(""),
        ];
        let cells = first.into_iter().chain(names[2..].iter().map(field));
        records.push(cells, number)?;
    }
    let mut table = Table::new(layout::unique_names(&names), records, 0, Some(0));
    for (index, record) in parsed.into_iter().enumerate() {
        match record {
            Ok(record) => table
                .conformers
                .extend(record.conformer.map(|own| (index, own))),
            Err(fault) => table.faults.extend([(index, fault)]),
        }
    }
    Ok(table)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SdfJob {
    records: Vec<String>,
}

impl Job for SdfJob {
    type Output = Vec<std::result::Result<SdRecord, String>>;
    const KIND: JobKind = JobKind::Sdf;

    fn parts(&self) -> usize {
        self.records.len().div_ceil(RECORDS_PER_PART)
    }

    fn piece(&self, part: usize) -> Option<Self> {
        let records = part_of(&self.records, RECORDS_PER_PART, part).to_vec();
        Some(Self { records })
    }

    fn run(&self, part: usize) -> Self::Output {
        let parse = |text: &String| {
            SdRecord::parse(&format!("{text}\n")).map_err(|fault| format!("the record {fault}"))
        };
        Vec::from_iter(
            part_of(&self.records, RECORDS_PER_PART, part)
                .iter()
                .map(parse),
        )
    }
}
