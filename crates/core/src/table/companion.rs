//! The columns that qualify a column of values: its relation (`>`) and its unit.

use super::Table;
use super::number::is_inexact;
use super::target::{has_word, words};

const RELATION_WORDS: &[&str] = &["modifier", "operator", "qualifier", "relation"];
const UNIT_WORDS: &[&str] = &["unit", "units", "uom"];
/// Words that tie a companion to no measurement in particular.
const GENERAL_WORDS: &[&str] = &["activity", "measurement", "result", "standard", "value"];
/// Columns that an export gives beside its measurement.
const DESCRIPTOR_WORDS: &[&str] = &["alogp", "mw", "phase", "violations", "weight"];

impl Table {
    /// The column that says whether the values in `column` are exact.
    pub(super) fn relation_column(&self, column: usize) -> Option<usize> {
        let holds_relations = |other: usize| {
            let cells = || self.column(other).filter(|cell| !cell.is_empty());
            let is_sign = |cell: &str| cell.chars().all(|letter| "<>=≤≥~' ".contains(letter));
            cells().all(is_sign) && cells().any(is_inexact)
        };
        let candidates = Vec::from_iter((0..self.columns.len()).filter(|&other| {
            has_word(&self.columns[other], RELATION_WORDS) || holds_relations(other)
        }));
        // A value worked out from a limit, such as a pIC50, is a limit too.
        let is_descriptor = has_word(&self.columns[column], DESCRIPTOR_WORDS);
        let anywhere = |&other: &usize| {
            let is_named = has_word(&self.columns[other], RELATION_WORDS);
            !is_descriptor && is_named && self.subject(other).is_empty()
        };
        let beside = |&other: &usize| {
            let is_taken = (0..self.columns.len())
                .any(|own| !candidates.contains(&own) && self.is_named_after(other, own));
            other.abs_diff(column) == 1 && !is_taken
        };
        let all = || candidates.iter().copied().filter(|&other| other != column);
        (all().find(|&other| self.is_named_after(other, column)))
            .or_else(|| all().find(beside))
            .or_else(|| all().find(anywhere))
    }

    /// The column that gives the unit of each value in `column`.
    pub(super) fn unit_column(&self, column: usize) -> Option<usize> {
        let name = &self.columns[column];
        // Beside a pIC50, a column of units is that of the concentration behind it.
        if is_logarithm(name) {
            return None;
        }
        let all = || {
            let others = (0..self.columns.len()).filter(move |&other| other != column);
            others.filter(|&other| has_word(&self.columns[other], UNIT_WORDS))
        };
        let is_bare = |other: usize| stem(&self.columns[other]).is_empty();
        let is_measurement = has_word(name, GENERAL_WORDS) || is_potency(name);
        (all().find(|&other| self.is_named_after(other, column)))
            .or_else(|| all().find(|&other| other == column + 1 && self.subject(other).is_empty()))
            .or_else(|| all().find(|&other| is_measurement && is_bare(other)))
    }

    /// Whether `companion` has the name of `column` in its own, as `IC50 qualifier` has `pIC50`'s.
    fn is_named_after(&self, companion: usize, column: usize) -> bool {
        let (stem, own) = (stem(&self.columns[companion]), words(&self.columns[column]));
        let is_in = |word: &String| own.contains(word) || own.contains(&format!("p{word}"));
        !stem.is_empty() && stem.iter().all(is_in)
    }

    /// The words of a companion's name that say which measurement it belongs to.
    fn subject(&self, companion: usize) -> Vec<String> {
        let mut words = stem(&self.columns[companion]);
        words.retain(|word| !GENERAL_WORDS.contains(&word.as_str()));
        words
    }
}

fn stem(name: &str) -> Vec<String> {
    let mut words = words(name);
    let is_role = |word: &str| [RELATION_WORDS, UNIT_WORDS].concat().contains(&word);
    // A name with humps is there both whole and in pieces.
    words.retain(|word| !(0..word.len()).any(|at| word.get(at..).is_some_and(is_role)));
    words
}

const POTENCIES: &[&str] = &["ac50", "cc50", "ec50", "gi50", "ic50", "kd", "ki", "xc50"];

/// Whether a column is named like a concentration at which something has an effect.
pub(super) fn is_potency(name: &str) -> bool {
    has_word(name, POTENCIES) && !is_logarithm(name)
}

pub(super) fn is_logarithm(name: &str) -> bool {
    let is_p = |word: &str| {
        let rest = word.strip_prefix('p');
        rest.is_some_and(|rest| {
            ["", "chembl", "activity"].contains(&rest) || POTENCIES.contains(&rest)
        })
    };
    (words(name).iter()).any(|word| word.starts_with("log") || word == "ln" || is_p(word))
}
