//! The shape of each structure, computed once however many rows, models or splits ask for it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cliffscope_chem::{Conformer, Molecule, Shape};
use serde::{Deserialize, Serialize};

use crate::structures::IdentityJob;
use crate::{Error, Job, JobKind, Result, Runner};

/// Rises with any change to how conformers are made.
const VERSION: u32 = 1;

/// A shape, or why a structure has none.
type Outcome = std::result::Result<Shape, String>;

/// The shapes computed so far, by canonical SMILES.
#[derive(Default)]
pub struct Shapes(Mutex<BTreeMap<String, Outcome>>);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    shapes: BTreeMap<String, Outcome>,
}

impl Shapes {
    fn known(&self) -> MutexGuard<'_, BTreeMap<String, Outcome>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each molecule's shape: that of its own coordinates where it has any. What is finished stays,
    /// even if this is stopped.
    pub(crate) async fn of(
        &self,
        smiles: Vec<String>,
        given: &[Option<&Conformer>],
        strip_salts: bool,
        runner: &impl Runner,
    ) -> Result<Vec<Outcome>> {
        // From the canonical SMILES, every spelling gets the same conformers.
        let names = runner
            .collect(&IdentityJob {
                smiles,
                strip_salts,
            })
            .await?;
        let names = Vec::from_iter(
            names
                .into_iter()
                .flatten()
                .map(|own| own.map(|[name, ..]| name)),
        );
        let given = |position: usize| given.get(position).copied().flatten();
        let wanted = names
            .iter()
            .enumerate()
            .filter(|own| given(own.0).is_none());
        let mut missing = BTreeSet::from_iter(wanted.filter_map(|own| own.1.as_ref().ok()));
        missing.retain(|name| !self.known().contains_key(*name));
        let job = ShapeJob {
            smiles: missing.into_iter().cloned().collect(),
        };
        let keep = |part: usize, outcome| {
            self.known().insert(job.smiles[part].clone(), outcome);
            Ok(())
        };
        runner.run(&job, keep).await?;
        let outcome = |(position, name): (usize, std::result::Result<String, String>)| match given(
            position,
        ) {
            Some(conformer) => Ok(conformer.shape()),
            None => self
                .known()
                .get(&name?)
                .cloned()
                .unwrap_or(Err("it was lost".into())),
        };
        Ok(names.into_iter().enumerate().map(outcome).collect())
    }

    /// Adds the shapes in a file that [`Self::write`] made.
    pub fn read(&self, bytes: &[u8]) -> Result<()> {
        let stored: Stored = serde_json::from_slice(bytes).map_err(Error::damaged)?;
        if stored.version > VERSION {
            return Err(Error::Import(
                "It was written by a later version of cliffscope.".into(),
            ));
        }
        self.known().extend(stored.shapes);
        Ok(())
    }

    /// All the shapes, as JSON.
    pub fn write(&self) -> Result<String> {
        let stored = Stored {
            version: VERSION,
            shapes: self.known().clone(),
        };
        serde_json::to_string(&stored).map_err(Error::internal)
    }

    /// How many structures have been tried.
    pub fn count(&self) -> usize {
        self.known().len()
    }
}

/// One molecule to a part, since each takes tens of milliseconds.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShapeJob {
    smiles: Vec<String>,
}

impl Job for ShapeJob {
    type Output = Outcome;
    const KIND: JobKind = JobKind::Conformers;

    fn parts(&self) -> usize {
        self.smiles.len()
    }

    fn run(&self, part: usize) -> Outcome {
        let shape = Molecule::parse(&self.smiles[part]).and_then(|own| own.shape());
        shape.map_err(|error| format!("the structure {error}"))
    }
}
