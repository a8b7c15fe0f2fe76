//! How a job on a list of SMILES is cut into parts.

use cliffscope_chem::{Error, Molecule};

use crate::job::part_of;
use crate::text::quoted;

const ROWS_PER_PART: usize = 64;
/// Work on a molecule grows with about the square of its size.
const BRIEF: usize = ROWS_PER_PART * 200 * 200;

pub(crate) fn count(smiles: &[String]) -> usize {
    smiles.len().div_ceil(ROWS_PER_PART)
}

pub(crate) fn are_brief(smiles: &[String]) -> bool {
    let work = |part: &[String]| {
        part.iter()
            .map(|text| text.len().min(2000).pow(2))
            .sum::<usize>()
    };
    smiles.chunks(ROWS_PER_PART).all(|part| work(part) <= BRIEF)
}

/// Applies `read` to each text of a part, or says why that failed.
pub(crate) fn read<T>(
    smiles: &[String],
    part: usize,
    read: impl Fn(&str) -> Result<T, Error>,
) -> Vec<Result<T, String>> {
    let each = |text: &String| match text.is_empty() {
        true => Err("the cell is empty".into()),
        false => read(text).map_err(|cause| format!("{} {cause}", quoted(text))),
    };
    part_of(smiles, ROWS_PER_PART, part)
        .iter()
        .map(each)
        .collect()
}

/// As [`read`], on each text's [`Molecule::skim`].
pub(crate) fn skim<T>(
    smiles: &[String],
    part: usize,
    then: impl Fn(Molecule) -> Result<T, Error>,
) -> Vec<Result<T, String>> {
    read(smiles, part, |text| then(Molecule::skim(text)?))
}
