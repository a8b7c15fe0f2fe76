//! Each row's structure: its fingerprint, and which other rows share it or its parent.

use std::hash::BuildHasher;
use std::sync::Arc;

use cliffscope_chem::{FingerprintKind, Molecule};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::smiles_parts;
use crate::{Job, JobKind, Result, Runner, StructureSettings, Table};

/// The structure column of a table, parsed.
pub struct Structures {
    pub(crate) table: Arc<Table>,
    pub(crate) column: usize,
    strip_salts: bool,
    /// For each row, its structure or why it has none.
    pub(crate) rows: Vec<std::result::Result<Structure, String>>,
}

pub(crate) struct Structure {
    pub features: Vec<u32>,
    /// The first row with the same structure, stereochemistry included.
    pub identity: u32,
    /// The first row with the same parent.
    pub parent: u32,
    /// The first row with the same parent, stereochemistry aside.
    pub skeleton: u32,
    /// Its SMILES, where stripping salts changed it.
    pub stripped: Option<String>,
    parent_digest: u32,
}

impl Structures {
    /// Parses and fingerprints every row.
    pub async fn read(
        table: &Arc<Table>,
        settings: &StructureSettings,
        runner: &impl Runner,
    ) -> Result<Self> {
        let column = table.structure_column(settings.column.as_deref())?;
        let strip_salts = settings.strip_salts;
        let smiles_of = |index| table.cell(index, column).to_string();
        let job = ParseJob {
            smiles: (0..table.rows()).map(smiles_of).collect(),
            kind: settings.fingerprint,
            strip_salts,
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
        let names = runner
            .collect(&IdentityJob {
                smiles,
                strip_salts,
            })
            .await?;

        let alone = |(row, index): (std::result::Result<Parsed, String>, u32)| {
            row.map(|row| Structure {
                features: row.features,
                identity: index,
                parent: index,
                skeleton: index,
                stripped: row.stripped,
                parent_digest: row.parent_digest,
            })
        };
        let mut rows: Vec<_> = parsed.into_iter().zip(0..).map(alone).collect();
        let mut firsts: [FxHashMap<String, u32>; 3] = Default::default();
        for (index, names) in suspected.into_iter().zip(names.into_iter().flatten()) {
            match (&mut rows[index], names) {
                (Ok(row), Ok(names)) => {
                    let keys = [&mut row.identity, &mut row.parent, &mut row.skeleton];
                    for ((key, name), firsts) in keys.into_iter().zip(names).zip(&mut firsts) {
                        *key = *firsts.entry(name).or_insert(*key);
                    }
                }
                (row, Err(reason)) => *row = Err(reason),
                (Err(_), Ok(_)) => {}
            }
        }
        let table = Arc::clone(table);
        Ok(Self {
            table,
            column,
            strip_salts,
            rows,
        })
    }

    /// For each SMILES, the first row that has its structure, however that is written there.
    pub(crate) async fn find(
        &self,
        smiles: &[&str],
        runner: &impl Runner,
    ) -> Result<Vec<Option<u32>>> {
        let known = || {
            let rows = self.table.column(self.column).zip(&self.rows);
            rows.filter_map(|(text, row)| Some((text, row.as_ref().ok()?)))
        };
        let verbatim = FxHashMap::from_iter(known().map(|(text, row)| (text, row.identity)));
        let mut found = Vec::from_iter(smiles.iter().map(|text| verbatim.get(text).copied()));
        let open = Vec::from_iter((0..smiles.len()).filter(|&own| found[own].is_none()));
        let strip_salts = self.strip_salts;
        let job = ParseJob {
            smiles: open.iter().map(|&own| smiles[own].into()).collect(),
            kind: FingerprintKind::default(),
            strip_salts,
        };
        let parsed = runner.collect(&job).await?.into_iter().flatten().flatten();
        let digests = FxHashSet::from_iter(parsed.map(|own| own.parent_digest));
        let alike = Vec::from_iter(known().filter(|own| digests.contains(&own.1.parent_digest)));
        let smiles = alike
            .iter()
            .map(|own| own.0.into())
            .chain(job.smiles)
            .collect();
        let names = runner
            .collect(&IdentityJob {
                smiles,
                strip_salts,
            })
            .await?;
        let mut names = names
            .into_iter()
            .flatten()
            .map(|own| own.ok().map(|[name, ..]| name));
        let rows = alike.iter().zip(names.by_ref());
        let rows =
            FxHashMap::from_iter(rows.filter_map(|(own, name)| Some((name?, own.1.identity))));
        for (own, name) in open.into_iter().zip(names) {
            found[own] = name.and_then(|name| rows.get(&name).copied());
        }
        Ok(found)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ParseJob {
    smiles: Vec<String>,
    kind: FingerprintKind,
    strip_salts: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Parsed {
    features: Vec<u32>,
    stripped: Option<String>,
    /// Equal for all forms of one parent, and seldom otherwise.
    parent_digest: u32,
}

impl Job for ParseJob {
    type Output = Vec<std::result::Result<Parsed, String>>;
    const KIND: JobKind = JobKind::Parse;

    fn parts(&self) -> usize {
        smiles_parts::count(&self.smiles)
    }

    fn is_brief(&self) -> bool {
        smiles_parts::are_brief(&self.smiles)
    }

    fn run(&self, part: usize) -> Self::Output {
        let plain = FingerprintKind::default();
        let digest = |bits: &[u32]| FxBuildHasher.hash_one(bits) as u32;
        smiles_parts::skim(&self.smiles, part, |molecule| {
            let parent = molecule.parent();
            let stripped = parent.as_ref().filter(|_| self.strip_salts);
            let features = stripped.unwrap_or(&molecule).fingerprint(self.kind)?;
            let parent_digest = match &parent {
                None if self.kind == plain => digest(&features),
                parent => digest(&parent.as_ref().unwrap_or(&molecule).fingerprint(plain)?),
            };
            Ok(Parsed {
                features,
                stripped: stripped.map(Molecule::canonical_smiles).transpose()?,
                parent_digest,
            })
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct IdentityJob {
    pub smiles: Vec<String>,
    pub strip_salts: bool,
}

impl Job for IdentityJob {
    /// The canonical SMILES of each molecule, of its parent, and of that without stereochemistry.
    type Output = Vec<std::result::Result<[String; 3], String>>;
    const KIND: JobKind = JobKind::Identity;

    fn parts(&self) -> usize {
        smiles_parts::count(&self.smiles)
    }

    fn is_brief(&self) -> bool {
        smiles_parts::are_brief(&self.smiles)
    }

    fn run(&self, part: usize) -> Self::Output {
        smiles_parts::skim(&self.smiles, part, |molecule| {
            let own = molecule.canonical_smiles()?;
            let (parent, name) = match molecule.parent() {
                Some(parent) => (parent.clone(), parent.canonical_smiles()?),
                None => (molecule, own.clone()),
            };
            let skeleton = match name.contains(['@', '/', '\\']) {
                true => parent.skeleton_smiles()?,
                false => name.clone(),
            };
            Ok([
                if self.strip_salts { name.clone() } else { own },
                name,
                skeleton,
            ])
        })
    }
}
