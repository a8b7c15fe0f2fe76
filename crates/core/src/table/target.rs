//! Which column is the target, and which one names the molecules.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::number::{is_censored, is_number};
use super::{Table, spread};
use crate::text::quoted;
use crate::{Error, Result};

const SAMPLED_ROWS: usize = 2000;

const IDENTIFIER_WORDS: &[&str] = &[
    "aid",
    "cas",
    "cid",
    "fold",
    "id",
    "identifier",
    "ids",
    "idx",
    "index",
    "key",
    "molregno",
    "name",
    "no",
    "nr",
    "regno",
    "row",
    "serial",
    "set",
    "sid",
    "split",
    "unnamed",
    "year",
];
const PREDICTION_WORDS: &[&str] = &["est", "fit", "fitted", "hat", "model", "yhat", "ypred"];
const PREDICTION_STEMS: &[&str] = &["calc", "comput", "estimat", "forecast", "pred"];
const MEASUREMENT_WORDS: &[&str] = &[
    "activity", "ec50", "exp", "expt", "ic50", "kd", "ki", "label", "measured", "nm", "observed",
    "pchembl", "pec50", "pic50", "pkd", "pki", "target", "value", "y",
];
const RELATION_WORDS: &[&str] = &["modifier", "operator", "qualifier", "relation"];
const MISSING: &[&str] = &["", "-", "#n/a", "n/a", "na", "nan", "nd", "none", "null"];

/// A column of numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The column's name.
    pub name: String,
    /// Why it is never taken as the target unasked.
    pub doubt: Option<Doubt>,
}

/// Why a column of numbers is probably no measurement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    /// Its name or its values are those of an index or an id.
    Identifier,
    /// Its name is that of a prediction.
    Prediction,
}

impl Candidate {
    /// The name and any doubt, without quotation marks, for a button or a menu.
    pub fn label(&self) -> String {
        self.to_string().replace(['“', '”'], "")
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doubt = match self.doubt {
            None => "",
            Some(Doubt::Identifier) => " (looks like an index or an id)",
            Some(Doubt::Prediction) => " (looks like a prediction)",
        };
        write!(f, "{}{doubt}", quoted(&self.name))
    }
}

impl Table {
    /// The columns of numbers: those named like a measurement first, the doubtful ones last.
    pub fn candidates(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (column, name) in self.columns.iter().enumerate() {
            let cells = self.sample(column);
            let numbers = cells
                .iter()
                .filter(|c| is_number(c) || is_censored(c))
                .count();
            // An assay's column may say "inactive" more often than it gives a number.
            if numbers > 0 && 5 * numbers >= cells.len() {
                let doubt = doubt(name, &cells);
                let name = name.clone();
                candidates.push(Candidate { name, doubt });
            }
        }
        candidates.sort_by_key(|c| (c.doubt.is_some(), !has_word(&c.name, MEASUREMENT_WORDS)));
        candidates
    }

    /// The named column, or else the only one that can be the target.
    pub fn target_column(&self, name: Option<&str>, structures: usize) -> Result<usize> {
        if let Some(name) = name {
            return self.find_column(name);
        }
        let candidates = self.candidates();
        let plausible: Vec<_> = candidates.iter().filter(|c| c.doubt.is_none()).collect();
        match plausible[..] {
            [only] => self.find_column(&only.name),
            [] if candidates.is_empty() => Err(self.no_target(structures)),
            _ => Err(Error::WhichTarget { candidates }),
        }
    }

    /// The column beside `column` that says whether its values are exact, as ChEMBL's does.
    pub(super) fn relation_column(&self, column: usize) -> Option<usize> {
        let is_relation = |&other: &usize| {
            (self.columns.get(other)).is_some_and(|name| has_word(name, RELATION_WORDS))
        };
        [column.wrapping_sub(1), column + 1]
            .into_iter()
            .find(is_relation)
    }

    /// The first column whose cells could tell molecules apart for a reader.
    pub(crate) fn name_column(&self, used: [usize; 2]) -> Option<usize> {
        (0..self.columns.len())
            .filter(|c| !used.contains(c))
            .find(|&column| {
                let cells = self.sample(column);
                let is_varied = 2 * cells.iter().collect::<BTreeSet<_>>().len() > cells.len();
                let is_short =
                    cells.iter().map(|cell| cell.len()).sum::<usize>() < 50 * cells.len();
                let mostly_text = 2 * cells.iter().filter(|c| is_number(c)).count() < cells.len();
                is_varied && is_short && mostly_text
            })
    }

    fn no_target(&self, structures: usize) -> Error {
        let last = (0..self.columns.len()).rfind(|&column| column != structures);
        let example = last.map(|column| {
            let (name, cell) = (quoted(&self.columns[column]), quoted(self.cell(0, column)));
            format!(" Row {}, column {name}, holds {cell}.", self.row_number(0))
        });
        Error::NoTarget { example }
    }

    /// Cells from all over a column, without those that say that a value is missing.
    fn sample(&self, column: usize) -> Vec<&str> {
        let is_given = |cell: &&str| !MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell));
        let cells = (0..self.rows()).map(|index| self.cell(index, column));
        let given: Vec<&str> = cells.filter(is_given).collect();
        spread(given.len(), SAMPLED_ROWS)
            .map(|i| given[i])
            .collect()
    }
}

fn doubt(name: &str, cells: &[&str]) -> Option<Doubt> {
    let has_stem = |word: &String| PREDICTION_STEMS.iter().any(|stem| word.starts_with(stem));
    if has_word(name, PREDICTION_WORDS) || words(name).iter().any(has_stem) {
        return Some(Doubt::Prediction);
    }
    let numbers = cells.iter().filter(|cell| is_number(cell));
    let whole = |cell: &&str| cell.strip_suffix(".0").unwrap_or(cell).parse::<u64>().ok();
    // A refractive index is no row index: only whole numbers can be one.
    let whole: Vec<u64> = numbers.map(whole).collect::<Option<_>>()?;
    let is_numbering = is_numbering(name, &whole) && !has_word(name, MEASUREMENT_WORDS);
    (is_numbering || has_word(name, IDENTIFIER_WORDS)).then_some(Doubt::Identifier)
}

/// Whole measurements soon repeat. Numbers that never do are an index if they run on without a
/// gap or have no name, and ids if they are long or many.
fn is_numbering(name: &str, numbers: &[u64]) -> bool {
    let distinct: BTreeSet<u64> = numbers.iter().copied().collect();
    let (Some(&first), Some(&last)) = (distinct.first(), distinct.last()) else {
        return false;
    };
    let is_run = numbers.len() > 1 && last - first < numbers.len() as u64;
    let is_telling = is_run || name == "column 1" || first >= 10_000 || numbers.len() >= 100;
    distinct.len() == numbers.len() && is_telling
}

fn has_word(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| list.contains(&word.as_str()))
}

/// The lower-case words of a name, both as written and cut at humps: `yPred` has `ypred` and `pred`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = format!("{name} ");
    for (previous, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words.map(str::to_lowercase).collect()
}
