//! Pairs whose difference the fingerprint cannot speak to.

use cliffscope_chem::{Kinship, Molecule};

use crate::Dataset;

/// What sets a pair apart, where it is not an ordinary change of structure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum Cause {
    #[error("Same structure, measured twice")]
    Replicate,
    #[error("Stereochemistry only")]
    Stereochemistry,
    #[error("Isotopes only")]
    Isotopes,
    #[error("Counter-ion or charge state")]
    CounterIon,
    #[error("Identical fingerprints: a blind spot")]
    IdenticalFingerprints,
}

impl Dataset {
    /// What sets two molecules of this `similarity` apart; `None` for an ordinary pair.
    pub fn cause(&self, a: u32, b: u32, similarity: f64) -> Option<Cause> {
        let parse = |molecule| Molecule::parse(self.smiles(molecule)).ok();
        match parse(a)?.kinship(&parse(b)?).ok()? {
            Some(Kinship::Same) => Some(Cause::Replicate),
            Some(Kinship::Stereoisomers) => Some(Cause::Stereochemistry),
            Some(Kinship::Isotopologues) => Some(Cause::Isotopes),
            Some(Kinship::Forms) => Some(Cause::CounterIon),
            None => (similarity == 1.0).then_some(Cause::IdenticalFingerprints),
        }
    }
}
