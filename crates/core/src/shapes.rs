//! What takes conformers, computed once for a structure however many rows, models or splits ask.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cliffscope_chem::{Conformer, Molecule, Positions, Shape};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::structures::IdentityJob;
use crate::{Error, Job, JobKind, Result, Runner};

/// Rises with any change to how conformers are made.
const VERSION: u32 = 1;

/// A result, or why a structure has none.
type Outcome<T> = std::result::Result<T, String>;

/// The shapes and positions computed so far, by canonical SMILES.
#[derive(Default)]
pub struct Shapes(Mutex<Known>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Known {
    shapes: BTreeMap<String, Outcome<Shape>>,
    #[serde(default)]
    positions: BTreeMap<String, Outcome<Positions>>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    known: Known,
}

/// Something that is computed from generated conformers.
pub(crate) trait Generated:
    Clone + Serialize + DeserializeOwned + Send + Sync + 'static
{
    const KIND: JobKind;
    fn of(molecule: &Molecule) -> std::result::Result<Self, cliffscope_chem::Error>;
    fn kept(known: &mut Known) -> &mut BTreeMap<String, Outcome<Self>>;
}

impl Generated for Shape {
    const KIND: JobKind = JobKind::Shapes;

    fn of(molecule: &Molecule) -> std::result::Result<Self, cliffscope_chem::Error> {
        molecule.shape()
    }

    fn kept(known: &mut Known) -> &mut BTreeMap<String, Outcome<Self>> {
        &mut known.shapes
    }
}

impl Generated for Positions {
    const KIND: JobKind = JobKind::Positions;

    fn of(molecule: &Molecule) -> std::result::Result<Self, cliffscope_chem::Error> {
        molecule.positions()
    }

    fn kept(known: &mut Known) -> &mut BTreeMap<String, Outcome<Self>> {
        &mut known.positions
    }
}

impl Shapes {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Computes what is missing for these canonical SMILES, from which every spelling gets the same
    /// conformers. What is finished stays, even if this is stopped.
    pub(crate) async fn generate<T: Generated>(
        &self,
        names: Vec<String>,
        runner: &impl Runner,
    ) -> Result<()> {
        let mut missing = BTreeSet::from_iter(names);
        missing.retain(|name| !T::kept(&mut self.known()).contains_key(name));
        let job = ConformerJob::<T> {
            smiles: missing.into_iter().collect(),
            output: PhantomData,
        };
        let keep = |part: usize, outcome| {
            T::kept(&mut self.known()).insert(job.smiles[part].clone(), outcome);
            Ok(())
        };
        runner.run(&job, keep).await
    }

    /// What [`Self::generate`] gave.
    pub(crate) fn get<T: Generated>(&self, name: &str) -> Outcome<T> {
        let kept = T::kept(&mut self.known()).get(name).cloned();
        kept.unwrap_or(Err("it was lost".into()))
    }

    /// Each molecule's shape: that of its own coordinates where it has any.
    pub(crate) async fn of(
        &self,
        smiles: Vec<String>,
        given: &[Option<&Conformer>],
        strip_salts: bool,
        runner: &impl Runner,
    ) -> Result<Vec<Outcome<Shape>>> {
        let job = IdentityJob {
            smiles,
            strip_salts,
        };
        let names = runner.collect(&job).await?.into_iter().flatten();
        let given = given.iter().copied().chain(std::iter::repeat(None));
        let all = Vec::from_iter(names.map(|own| own.map(|[name, ..]| name)).zip(given));
        let wanted = all.iter().filter(|own| own.1.is_none());
        self.generate::<Shape>(wanted.flat_map(|own| own.0.clone()).collect(), runner)
            .await?;
        let outcome = |(name, given): (Outcome<String>, Option<&Conformer>)| match given {
            Some(conformer) => Ok(conformer.shape()),
            None => self.get(&name?),
        };
        Ok(all.into_iter().map(outcome).collect())
    }

    /// Adds what is in a file that [`Self::write`] made.
    pub fn read(&self, bytes: &[u8]) -> Result<()> {
        let stored: Stored = serde_json::from_slice(bytes).map_err(Error::damaged)?;
        if stored.version > VERSION {
            return Err(Error::Import(
                "It was written by a later version of cliffscope.".into(),
            ));
        }
        let mut known = self.known();
        known.shapes.extend(stored.known.shapes);
        known.positions.extend(stored.known.positions);
        Ok(())
    }

    /// All of it, as JSON.
    pub fn write(&self) -> Result<String> {
        let stored = Stored {
            version: VERSION,
            known: self.known().clone(),
        };
        serde_json::to_string(&stored).map_err(Error::internal)
    }

    /// How many shapes and sets of positions have been tried.
    pub fn count(&self) -> usize {
        let known = self.known();
        known.shapes.len() + known.positions.len()
    }
}

/// One molecule to a part, since each takes tens of milliseconds, and a large one seconds.
#[derive(Serialize, Deserialize)]
pub(crate) struct ConformerJob<T> {
    smiles: Vec<String>,
    output: PhantomData<T>,
}

impl<T: Generated> Job for ConformerJob<T> {
    type Output = Outcome<T>;
    const KIND: JobKind = T::KIND;

    fn parts(&self) -> usize {
        self.smiles.len()
    }

    fn is_brief(&self) -> bool {
        false
    }

    fn run(&self, part: usize) -> Outcome<T> {
        let outcome = Molecule::parse(&self.smiles[part]).and_then(|own| T::of(&own));
        outcome.map_err(|error| format!("the structure {error}"))
    }
}
