//! Each row's structure: its fingerprint, and which other rows share it or its parent.

use std::hash::BuildHasher;
use std::sync::Arc;

use cliffscope_chem::{FingerprintKind, Molecule};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use crate::job::part_of;
use crate::text::quoted;
use crate::{Job, JobKind, Result, Runner, StructureSettings, Table};

pub(crate) const ROWS_PER_PART: usize = 128;

/// The structure column of a table, parsed.
pub struct Structures {
    pub(crate) table: Arc<Table>,
    pub(crate) column: usize,
    /// For each row, its structure or why it has none.
    pub(crate) rows: Vec<std::result::Result<Structure, String>>,
}

pub(crate) struct Structure {
    pub features: Vec<u32>,
    /// The first row with the same structure, stereochemistry included.
    pub identity: u32,
    /// The first row with the same parent.
    pub parent: u32,
}

impl Structures {
    /// Parses and fingerprints every row.
    pub async fn read(
        table: &Arc<Table>,
        settings: &StructureSettings,
        runner: &impl Runner,
    ) -> Result<Self> {
        let column = table.structure_column(settings.column.as_deref())?;
        let smiles_of = |index| table.cell(index, column).to_string();
        let job = ParseJob {
            smiles: (0..table.rows()).map(smiles_of).collect(),
            kind: settings.fingerprint,
        };
        let parsed: Vec<_> = runner.collect(&job).await?.into_iter().flatten().collect();
        drop(job);

        // A canonical SMILES costs more than all the rest, so only rows that may have a twin get one.
        let mut digests: FxHashMap<u32, u32> = FxHashMap::default();
        for row in parsed.iter().flatten() {
            *digests.entry(row.parent_digest).or_default() += 1;
        }
        let may_repeat = |&index: &usize| {
            (parsed[index].as_ref()).is_ok_and(|row| digests[&row.parent_digest] > 1)
        };
        let suspected: Vec<usize> = (0..parsed.len()).filter(may_repeat).collect();
        let smiles = suspected.iter().copied().map(smiles_of).collect();
        let names = runner.collect(&IdentityJob { smiles }).await?;

        let alone = |(row, index): (std::result::Result<Parsed, String>, u32)| {
            row.map(|row| Structure {
                features: row.features,
                identity: index,
                parent: index,
            })
        };
        let mut rows: Vec<_> = parsed.into_iter().zip(0..).map(alone).collect();
        let (mut identities, mut parents) = (FxHashMap::default(), FxHashMap::default());
        for (index, names) in suspected.into_iter().zip(names.into_iter().flatten()) {
            match (&mut rows[index], names) {
                (Ok(row), Ok([identity, parent])) => {
                    row.identity = *identities.entry(identity).or_insert(row.identity);
                    row.parent = *parents.entry(parent).or_insert(row.parent);
                }
                (row, Err(reason)) => *row = Err(reason),
                (Err(_), Ok(_)) => {}
            }
        }
        let table = Arc::clone(table);
        Ok(Self {
            table,
            column,
            rows,
        })
    }
}

/// Parses each text of a part and applies `then`, or says why that failed.
pub(crate) fn parse_part<T>(
    smiles: &[String],
    part: usize,
    then: impl Fn(Molecule) -> std::result::Result<T, cliffscope_chem::Error>,
) -> Vec<std::result::Result<T, String>> {
    let parse = |text: &String| match text.is_empty() {
        true => Err("the cell is empty".into()),
        false => {
            (Molecule::parse(text).and_then(&then)).map_err(|e| format!("{} {e}", quoted(text)))
        }
    };
    part_of(smiles, ROWS_PER_PART, part)
        .iter()
        .map(parse)
        .collect()
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ParseJob {
    smiles: Vec<String>,
    kind: FingerprintKind,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Parsed {
    features: Vec<u32>,
    /// Equal for all forms of one parent, and seldom otherwise.
    parent_digest: u32,
}

impl Job for ParseJob {
    type Output = Vec<std::result::Result<Parsed, String>>;
    const KIND: JobKind = JobKind::Parse;

    fn parts(&self) -> usize {
        self.smiles.len().div_ceil(ROWS_PER_PART)
    }

    fn run(&self, part: usize) -> Self::Output {
        let plain = FingerprintKind::default();
        let digest = |bits: &[u32]| FxBuildHasher.hash_one(bits) as u32;
        parse_part(&self.smiles, part, |molecule| {
            let features = molecule.fingerprint(self.kind)?;
            let parent_digest = match molecule.parent() {
                None if self.kind == plain => digest(&features),
                parent => digest(&parent.unwrap_or(molecule).fingerprint(plain)?),
            };
            Ok(Parsed {
                features,
                parent_digest,
            })
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct IdentityJob {
    smiles: Vec<String>,
}

impl Job for IdentityJob {
    /// The canonical SMILES of each molecule and of its parent.
    type Output = Vec<std::result::Result<[String; 2], String>>;
    const KIND: JobKind = JobKind::Identity;

    fn parts(&self) -> usize {
        self.smiles.len().div_ceil(ROWS_PER_PART)
    }

    fn run(&self, part: usize) -> Self::Output {
        parse_part(&self.smiles, part, |molecule| {
            let own = molecule.canonical_smiles()?;
            let parent = molecule
                .parent()
                .map(|p| p.canonical_smiles())
                .transpose()?;
            Ok([own.clone(), parent.unwrap_or(own)])
        })
    }
}
