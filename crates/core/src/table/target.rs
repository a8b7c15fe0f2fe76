//! Which column is the target, and which one names the molecules.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::number::{is_number, is_value};
use super::{Table, spread};
use crate::text::quoted;
use crate::{Error, Result};

const SAMPLED_ROWS: usize = 2000;

const IDENTIFIER_WORDS: &[&str] = &[
    "aid",
    "cas",
    "chembldocid",
    "cid",
    "csid",
    "date",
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
/// How the names start of the columns that PubChem and BindingDB add to every export.
const BOOKKEEPING: &[&str] = &[
    "number of protein chains",
    "pmid",
    "pubchem_",
    "temp (c)",
    "temp c",
];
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
    /// It describes the record or the experiment, as a database's score or a row's weight does.
    Bookkeeping,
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
            Some(Doubt::Bookkeeping) => " (describes the record)",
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
            let numbers = cells.iter().filter(|cell| is_value(cell)).count();
            // An assay's column may say "inactive" more often than it gives a number.
            if numbers > 0 && 5 * numbers >= cells.len() {
                let doubt = self.bookkeeping(column).or_else(|| doubt(name, &cells));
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
        // ChEMBL fills this one only for exact values, and always in one unit.
        let pchembl = plausible.iter().find(|c| has_word(&c.name, &["pchembl"]));
        match *pchembl.map_or(&plausible[..], std::slice::from_ref) {
            [only] => self.find_column(&only.name),
            [] if candidates.is_empty() => Err(self.no_target(structures)),
            _ => Err(Error::WhichTarget { candidates }),
        }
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

    /// Whether a column of numbers is named or filled like one of ids.
    pub(crate) fn is_identifier(&self, column: usize) -> bool {
        doubt(&self.columns[column], &self.sample(column)) == Some(Doubt::Identifier)
    }

    fn bookkeeping(&self, column: usize) -> Option<Doubt> {
        let name = self.columns[column].to_lowercase();
        let has = |other: &str| self.find_column(other).is_ok();
        let is_listed = BOOKKEEPING.iter().any(|start| name.starts_with(start));
        let is_ours = name == "weight" && has("split");
        let is_condition = name == "ph" && has("BindingDB MonomerID");
        (is_listed || is_ours || is_condition).then_some(Doubt::Bookkeeping)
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
    pub(crate) fn sample(&self, column: usize) -> Vec<&str> {
        let given = Vec::from_iter(self.column(column).filter(|cell| !is_missing(cell)));
        spread(given.len(), SAMPLED_ROWS)
            .map(|i| given[i])
            .collect()
    }
}

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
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

pub(crate) fn has_word(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| list.contains(&word.as_str()))
}

/// The lower-case words of a name, both as written and cut at humps: `yPred` has `ypred` and `pred`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = format!("{name} ");
    for (previous, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
