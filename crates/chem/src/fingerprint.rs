//! Morgan fingerprints of radius 2, bit for bit as RDKit computes them.

use chematic_fp::RdkitMorganConfig;
use serde::{Deserialize, Serialize};

use crate::{Error, Molecule};

/// The length that fingerprints are folded to.
pub const FINGERPRINT_BITS: u32 = 2048;

/// Which variant of the Morgan fingerprint to compute. The default is plain bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FingerprintKind {
    /// Count how often each bit is set.
    pub counts: bool,
    /// Tell stereoisomers apart.
    pub chiral: bool,
}

impl Molecule {
    /// The fingerprint, as an ascending set of features.
    ///
    /// A bit `b` that occurs `n` times gives the features `b`, `b + 2048`, … up to `n` of them with
    /// `counts`, and only `b` without. Tanimoto similarity on these sets is therefore Σmin/Σmax on
    /// counts, and one search serves both.
    pub fn fingerprint(&self, kind: FingerprintKind) -> Result<Vec<u32>, Error> {
        let config = RdkitMorganConfig {
            include_chirality: kind.chiral,
            ..RdkitMorganConfig::default()
        };
        let features = if kind.counts {
            chematic_fp::rdkit_morgan_fingerprint(&self.graph, &config).map(|morgan| {
                let mut features = Vec::new();
                for (&bit, &count) in &morgan.folded_counts {
                    features.extend((0..count).map(|nth| bit as u32 + nth * FINGERPRINT_BITS));
                }
                features.sort_unstable();
                features
            })
        } else if kind.chiral {
            chematic_fp::rdkit_morgan_bitvec(&self.graph, &config)
                .map(|bits| set_bits(&bits.to_le_bytes()))
        } else {
            chematic_fp::rdkit_morgan_ecfp4_bitvec(&self.graph)
                .map(|bits| set_bits(&bits.to_le_bytes()))
        };
        features.map_err(|error| Error::Unsupported(error.to_string()))
    }

    /// The unfolded fingerprint: each atom environment's identifier and count, by identifier.
    pub fn environments(&self) -> Result<Vec<(u32, u32)>, Error> {
        let morgan = chematic_fp::rdkit_morgan_fingerprint(&self.graph, &Default::default())
            .map_err(|error| Error::Unsupported(error.to_string()))?;
        let mut counts: Vec<_> = morgan.sparse_counts.into_iter().collect();
        counts.sort_unstable();
        Ok(counts)
    }
}

fn set_bits(bytes: &[u8]) -> Vec<u32> {
    let mut bits = Vec::with_capacity(64);
    for (start, word) in (0..).step_by(64).zip(bytes.as_chunks::<8>().0) {
        let mut word = u64::from_le_bytes(*word);
        while word != 0 {
            bits.push(start + word.trailing_zeros());
            word &= word - 1;
        }
    }
    bits
}
