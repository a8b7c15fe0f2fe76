//! MoleculeACE's cliffs: pairs at least 90% alike in any of three ways, and over tenfold apart.

use rapidfuzz::distance::levenshtein;
use serde::{Deserialize, Serialize};

use super::Profiles;
use crate::{Dataset, Job, JobKind, Result, Runner, SimilarPairs, Transform, max_pairs, stats};

const SIMILARITY: f64 = 0.9;
/// Tenfold, in log10 units. The slack keeps exactly tenfold from rounding up to more.
const GAP: f64 = 1.0 + 1e-9;
const STRINGS_PER_PART: usize = 128;

/// The cliffs of a whole table, by MoleculeACE's rule.
pub struct MoleculeAce {
    /// The cliffs, in the order of their molecules.
    pub pairs: Vec<[u32; 2]>,
    /// `cliff_mol`: whether each molecule is in one.
    pub flags: Vec<bool>,
}

impl MoleculeAce {
    /// The target is taken to be in log10 units, unless its unit or name is a concentration's.
    pub async fn new(dataset: &Dataset, profiles: &Profiles, runner: &impl Runner) -> Result<Self> {
        let logs = logarithms(dataset);
        let is_cliff = |&[a, b]: &[u32; 2]| (logs[a as usize] - logs[b as usize]).abs() > GAP;
        let mut pairs = Vec::new();
        for fingerprints in [&profiles.short, &profiles.generic] {
            let similar = SimilarPairs::among(
                fingerprints,
                SIMILARITY,
                max_pairs(dataset.molecules.len()),
                runner,
            )
            .await?;
            pairs.extend(similar.iter().map(|pair| [pair.a, pair.b]).filter(is_cliff));
        }
        let string = |own: u32| Written::new(own, dataset.smiles(own), logs[own as usize]);
        let mut strings = Vec::from_iter(dataset.all().map(string));
        strings.sort_by_key(|own| own.text.len());
        pairs.extend(runner.collect(&EditJob { strings }).await?.concat());
        pairs.sort_unstable();
        pairs.dedup();
        let mut flags = vec![false; logs.len()];
        pairs
            .iter()
            .flatten()
            .for_each(|&end| flags[end as usize] = true);
        Ok(Self { pairs, flags })
    }
}

fn logarithms(dataset: &Dataset) -> Vec<f64> {
    let mut values = dataset.values.clone();
    // Replicates that a split keeps apart are still one molecule, and no cliff.
    for group in dataset.replicate_groups() {
        let molecules = Vec::from_iter(group.iter().filter_map(|own| Some(dataset.rows[own.0]?.0)));
        let median = stats::median(group.iter().map(|own| own.1));
        if let (Some(median), true) = (median, dataset.are_replicates(molecules[0], molecules[1])) {
            molecules
                .iter()
                .for_each(|&own| values[own as usize] = median);
        }
    }
    if dataset.transform == Transform::None && dataset.logarithm.is_some() {
        let log = |own: &mut f64| *own = Transform::Log10.apply(*own).unwrap_or(f64::NAN);
        values.iter_mut().for_each(log);
    }
    values
}

#[derive(Serialize, Deserialize)]
struct Written {
    molecule: u32,
    text: String,
    value: f64,
    /// How many characters of each class it has. One edit changes at most two counts, by one.
    census: [u8; 16],
}

impl Written {
    fn new(molecule: u32, text: &str, value: f64) -> Self {
        const OWN_CLASSES: &[u8] = b"cC(NOn=12";
        let mut census = [0u8; 16];
        for byte in text.bytes() {
            let own = OWN_CLASSES.iter().position(|&other| other == byte);
            let count = &mut census[own.unwrap_or(OWN_CLASSES.len() + usize::from(byte) % 7)];
            *count = count.saturating_add(1);
        }
        Self {
            molecule,
            text: text.into(),
            value,
            census,
        }
    }
}

/// Finds the cliffs among SMILES, ascending by length, that differ by at most one edit in ten.
#[derive(Serialize, Deserialize)]
pub(crate) struct EditJob {
    strings: Vec<Written>,
}

impl Job for EditJob {
    type Output = Vec<[u32; 2]>;
    const KIND: JobKind = JobKind::Edits;

    fn parts(&self) -> usize {
        self.strings.len().div_ceil(STRINGS_PER_PART)
    }

    fn run(&self, part: usize) -> Self::Output {
        let mut pairs = Vec::new();
        let own = self
            .strings
            .iter()
            .enumerate()
            .skip(part * STRINGS_PER_PART);
        for (position, long) in own.take(STRINGS_PER_PART) {
            let edits = long.text.len() / 10;
            let pattern = levenshtein::BatchComparator::new(long.text.bytes());
            let within = levenshtein::Args::default().score_cutoff(edits);
            let first =
                (self.strings).partition_point(|own| own.text.len() + edits < long.text.len());
            for short in &self.strings[first..position] {
                let counts = long.census.iter().zip(&short.census);
                let changes: u32 = counts.map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
                if changes as usize + long.text.len() - short.text.len() <= 2 * edits
                    && (long.value - short.value).abs() > GAP
                    && pattern
                        .distance_with_args(short.text.bytes(), &within)
                        .is_some()
                {
                    let ends = [long.molecule, short.molecule];
                    pairs.push([ends[0].min(ends[1]), ends[0].max(ends[1])]);
                }
            }
        }
        pairs
    }
}
