//! The field's own measures: MoleculeACE's cliffs, SALI, ROGI and DataSAIL's leakage.

mod leakage;
mod moleculeace;
mod rogi;

use std::sync::Arc;

use cliffscope_chem::{FingerprintKind, Molecule};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::smiles_parts;
use crate::{Dataset, Fingerprints, Job, JobKind, Pair, Result, Runner, SimilarPairs, stats};

pub use leakage::Leakage;
pub(crate) use leakage::LeakageJob;
pub(crate) use moleculeace::EditJob;
pub use moleculeace::MoleculeAce;
pub use rogi::Rogi;
pub(crate) use rogi::RogiJob;

/// MoleculeACE and DataSAIL fold their fingerprints to this length.
const SHORT_BITS: u32 = 1024;

/// The fingerprints that these measures are defined on, whichever one the study uses.
pub struct Profiles {
    plain: Arc<Fingerprints>,
    short: Arc<Fingerprints>,
    /// The short fingerprint of each molecule's generic framework.
    generic: Arc<Fingerprints>,
}

impl Profiles {
    /// Computes them for every molecule.
    pub async fn new(dataset: &Dataset, runner: &impl Runner) -> Result<Self> {
        let smiles = dataset.all_smiles();
        let all = runner.collect(&ProfileJob { smiles }).await?.concat();
        let [plain, short, generic] = [0, 1, 2].map(|kind| {
            Fingerprints::new(&Vec::from_iter(all.iter().map(|own| &*own[kind]))).map(Arc::new)
        });
        Ok(Self {
            plain: plain?,
            short: short?,
            generic: generic?,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ProfileJob {
    smiles: Vec<String>,
}

impl Job for ProfileJob {
    type Output = Vec<[Vec<u32>; 3]>;
    const KIND: JobKind = JobKind::Profiles;

    fn parts(&self) -> usize {
        smiles_parts::count(&self.smiles)
    }

    fn is_brief(&self) -> bool {
        smiles_parts::are_brief(&self.smiles)
    }

    fn run(&self, part: usize) -> Self::Output {
        let bits = |molecule: &Molecule| molecule.fingerprint(FingerprintKind::default());
        let shortened = |bits: &[u32]| {
            let mut short = Vec::from_iter(bits.iter().map(|bit| bit % SHORT_BITS));
            short.sort_unstable();
            short.dedup();
            short
        };
        let profiles = smiles_parts::skim(&self.smiles, part, |molecule| {
            let plain = bits(&molecule)?;
            let scaffold = || Molecule::skim(&molecule.scaffold().ok()?).ok();
            let generic = molecule
                .generic()
                .or_else(scaffold)
                .and_then(|own| bits(&own).ok());
            let (short, generic) = (shortened(&plain), shortened(&generic.unwrap_or_default()));
            Ok([plain, short, generic])
        });
        profiles
            .into_iter()
            .map(|own| own.unwrap_or_default())
            .collect()
    }
}

/// Every molecule, or a fixed sample of `limit` of them, in the order of their rows.
fn at_most(dataset: &Dataset, limit: usize) -> Vec<u32> {
    let mut molecules = Vec::from_iter(dataset.all());
    molecules.shuffle(&mut stats::generator(0, "sample"));
    molecules.truncate(limit);
    molecules.sort_unstable();
    molecules
}

/// The structure–activity landscape index: infinite where unequal values share a fingerprint.
pub fn sali(similarity: f64, difference: f64) -> f64 {
    if difference == 0.0 {
        0.0
    } else {
        difference / (1.0 - similarity)
    }
}

/// The `most` similar pairs with the highest SALI, ties by difference. Forms of a parent are none.
pub fn by_sali(dataset: &Dataset, pairs: &SimilarPairs, most: usize) -> Vec<Pair> {
    let key = |pair: &Pair| {
        let difference = dataset.difference(pair.a, pair.b);
        [sali(pair.similarity, difference), difference]
    };
    let cut = |kept: &mut Vec<([f64; 2], Pair)>| {
        kept.sort_by(|(p, _), (q, _)| q[0].total_cmp(&p[0]).then(q[1].total_cmp(&p[1])));
        kept.truncate(most);
    };
    let mut kept = Vec::new();
    for pair in pairs
        .iter()
        .filter(|own| dataset.family(own.a) != dataset.family(own.b))
    {
        kept.push((key(&pair), pair));
        if kept.len() > 4 * most {
            cut(&mut kept);
        }
    }
    cut(&mut kept);
    kept.into_iter().map(|own| own.1).collect()
}
