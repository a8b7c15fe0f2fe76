//! About how long a run takes and how much memory it needs, before it is made.

use cliffscope_chem::Molecule;
use cliffscope_core::text::{duration, megabytes};
use cliffscope_core::{Dataset, Lattice, stats};
use serde::{Deserialize, Serialize};

use crate::{Extra, HEADS, Model, Plan, Recipe, Setup, best, gp};

/// So many molecules, evenly spaced, stand for a table.
const SAMPLE: usize = 200;
/// An atom has about so many others within the cutoff, where its molecule has them.
const NEIGHBOURS: f64 = 15.0;
/// A conformer takes this many seconds times the square of its heavy atoms.
const CONFORMER: f64 = 6e-5;
/// WebAssembly has narrow vectors, and is about so many times slower.
const SLOWDOWN: f64 = if usize::BITS == 32 { 2.5 } else { 1.0 };

/// How large a table's molecules are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Bulk {
    molecules: usize,
    /// The mean number of heavy atoms, the mean of its square, and its largest.
    atoms: f64,
    squares: f64,
    largest: f64,
}

/// A network's work is a number of rows for each molecule, times its width, times its depth.
#[derive(Clone, Copy)]
pub(crate) struct Work {
    pub rows: Rows,
    /// These three are measured for each number: nanoseconds, more of those for each unit of width,
    /// and memory.
    pub fixed: f64,
    pub by_width: f64,
    pub bytes: f64,
    /// The square matrices of a layer.
    pub matrices: f64,
}

/// What a network has a row for, in each molecule.
#[derive(Clone, Copy)]
pub(crate) enum Rows {
    One,
    Atoms,
    Neighbours,
    Pairs,
}

/// What one run takes on one core of the machine in the manual's benchmarks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "about {} and {}",
            duration(self.seconds),
            megabytes(self.bytes)
        )
    }
}

impl Bulk {
    /// Measures a sample, and the molecule with the longest SMILES.
    pub fn of(dataset: &Dataset) -> Self {
        let atoms = |own: u32| Some(Molecule::skim(dataset.smiles(own)).ok()?.atom_count() as f64);
        let molecules = dataset.molecules.len();
        let sample = Vec::from_iter(
            dataset
                .all()
                .step_by(molecules.div_ceil(SAMPLE).max(1))
                .filter_map(atoms),
        );
        let longest = dataset.all().max_by_key(|&own| dataset.smiles(own).len());
        Self {
            molecules,
            atoms: stats::mean(sample.iter().copied()).unwrap_or(1.0),
            squares: stats::mean(sample.iter().map(|own| own * own)).unwrap_or(1.0),
            largest: sample
                .into_iter()
                .chain(longest.and_then(atoms))
                .fold(1.0, f64::max),
        }
    }

    /// The seconds of one core that a setup's conformers take, unless they are there already.
    pub fn conformer_seconds(&self, setup: &Setup) -> f64 {
        let each = match setup.lattice {
            Some(Lattice::Flat) => 0.0,
            Some(_) => 4.0,
            None => setup.model.is_spatial().into(),
        };
        each * CONFORMER * self.squares * self.molecules as f64 * SLOWDOWN.sqrt()
    }

    /// A run on so many training molecules.
    pub fn cost(&self, plan: &Plan, train: usize) -> Cost {
        let (setup, n) = (&plan.setup, train as f64);
        let extra = if plan.arm.extra == Extra::None {
            0.0
        } else {
            2.0 * setup.loss.pair_share
        };
        let held = n * (2000.0 + 60.0 * self.atoms);
        let process = gp::cost(train);
        let own = match setup.model {
            Model::Best => {
                let each = self.network(&best::network_setup(train), n, 1.5).seconds;
                let networks = best::networks(train).iter().sum::<usize>() as f64;
                Cost {
                    seconds: networks * each + 2.0 * (process.seconds + 1.0 + 6e-4 * n),
                    bytes: process.bytes + 3e7,
                }
            }
            Model::Gp => process,
            _ => self.network(setup, n, 1.0 + extra),
        };
        Cost {
            seconds: own.seconds * SLOWDOWN,
            bytes: own.bytes + held + 3e7,
        }
    }

    /// Nothing for any other model.
    fn network(&self, setup: &Setup, train: f64, with_pairs: f64) -> Cost {
        let (Some(recipe), Some((_, work))) = (setup.recipe, setup.model.about().network) else {
            return Cost::default();
        };
        let rows = |atoms: f64, squares: f64| match work.rows {
            Rows::One => 1.0,
            Rows::Atoms => atoms,
            Rows::Neighbours => squares.min(atoms * NEIGHBOURS) + 3.0 * atoms,
            Rows::Pairs => squares + 20.0 * atoms,
        };
        let (width, depth) = (recipe.width as f64, recipe.depth as f64);
        let batch = (recipe.batch as f64).min(train) * with_pairs;
        let (usual, most) = (
            rows(self.atoms, self.squares),
            rows(self.largest, self.largest.powi(2)),
        );
        let epochs = (recipe.epochs + setup.pretraining.unwrap_or(0)) as f64;
        Cost {
            seconds: 1e-9
                * epochs
                * train
                * with_pairs
                * usual
                * width
                * depth
                * (work.fixed + work.by_width * width),
            // A weight has a gradient, two moments, and a copy from the best epoch.
            bytes: width
                * depth
                * (work.bytes * (1.3 * batch * usual + most) + 24.0 * work.matrices * width),
        }
    }

    /// A network like that of `plan` which fits in so many bytes: with smaller batches, and then
    /// narrower.
    pub fn smaller(&self, mut plan: Plan, train: usize, limit: f64) -> Option<Recipe> {
        while self.cost(&plan, train).bytes > limit {
            let recipe = plan.setup.recipe.as_mut()?;
            match (recipe.batch, recipe.width) {
                (9.., _) | (2.., ..=HEADS) => recipe.batch /= 2,
                (_, ..=HEADS) => return None,
                (_, width) => recipe.width = (width / 2).next_multiple_of(HEADS),
            }
        }
        plan.setup.recipe
    }
}
