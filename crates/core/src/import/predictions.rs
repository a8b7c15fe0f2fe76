//! Other people's predictions. The truth never comes from their files.

use super::Join;
use crate::table::{Numbers, has_word, read_numbers};
use crate::text::{counted, list, quoted, value};
use crate::{
    Candidate, Dataset, DecimalMark, Doubt, Error, Predictions, Result, Skipped, Table, TestSet,
    stats,
};

const TRUTH_WORDS: &[&str] = &[
    "actual",
    "exp",
    "experimental",
    "expt",
    "label",
    "measured",
    "obs",
    "observed",
    "target",
    "true",
    "truth",
];
/// Columns about a prediction, which are none themselves.
const ASIDE_WORDS: &[&str] = &[
    "error",
    "lower",
    "near",
    "nearest",
    "residual",
    "sd",
    "severity",
    "std",
    "unc",
    "uncertainty",
    "upper",
    "var",
    "variance",
];
/// Two predictions for one structure this close are one, computed in different batches.
const ROUNDING: f64 = 1e-4;
/// Median errors, in deviations of the target: of a rounded copy of it, and of another quantity.
const COPY: f64 = 0.005;
const UNRELATED: f64 = 3.0;

/// One model's predictions, on the scale of the target.
#[derive(Debug, Clone)]
pub struct ImportedModel {
    /// From its file's name and its column's.
    pub name: String,
    /// For each row of the data.
    values: Vec<Option<f64>>,
}

/// All imported models, and what could not be used.
#[derive(Debug, Clone, Default)]
pub struct Imports {
    /// The models, in the order of their files and columns.
    pub models: Vec<ImportedModel>,
    /// The rows that are unmatched, ambiguous or without a number, each with its file's name.
    pub unused: Vec<(String, Skipped)>,
    /// How they were read.
    pub notes: Vec<String>,
}

impl ImportedModel {
    /// Its predictions for a test set.
    pub fn on(&self, dataset: &Dataset, test: &TestSet) -> Predictions {
        let value = |own: &crate::TestMolecule| self.values[dataset.index(own.molecule)];
        let values = test
            .molecules
            .iter()
            .map(|own| value(own).unwrap_or(f64::NAN));
        Predictions {
            seed: 0,
            values: values.collect(),
        }
    }
}

impl Imports {
    /// Adds the model in a column of the data.
    pub fn add_column(
        &mut self,
        dataset: &Dataset,
        name: &str,
        mark: Option<DecimalMark>,
    ) -> Result<()> {
        let column = dataset.table.find_column(name)?;
        let name = &dataset.table.columns()[column];
        if column == dataset.target_column {
            let cause = format!(
                "Column {} is the target, and cannot be its own prediction.",
                quoted(name)
            );
            return Err(Error::Import(cause));
        }
        let numbers = read_numbers(&dataset.table, column, mark)?;
        self.add(
            dataset,
            name.clone(),
            numbers.into_iter().map(|own| own.ok()).collect(),
        );
        Ok(())
    }

    /// Adds each model in a file that is called `name`.
    pub fn add_file(
        &mut self,
        dataset: &Dataset,
        (name, table, join): (&str, &Table, &Join),
        mark: Option<DecimalMark>,
    ) -> Result<()> {
        let mut unused = join.unmatched.clone();
        let mut columns = Vec::new();
        for candidate in table.candidates() {
            let column = table.find_column(&candidate.name)?;
            let numbers = read_numbers(table, column, mark).map_err(|error| error.in_file(name))?;
            let (values, faults) = by_data_row(dataset.rows.len(), (table, column), join, &numbers);
            columns.push((column, candidate, values, faults));
        }
        columns.sort_by_key(|own| own.0);
        let ranks = Vec::from_iter(columns.iter().map(|own| rank(dataset, &own.1, &own.2)));
        let best =
            ranks.iter().flatten().max().ok_or_else(|| {
                Error::Import("No column holds predictions.".into()).in_file(name)
            })?;
        let is_alone = ranks.iter().filter(|own| **own == Some(*best)).count() == 1;
        let stem = name
            .trim_end_matches(".gz")
            .rsplit_once('.')
            .map_or(name, |own| own.0);
        let (mut taken, mut passed) = (Vec::new(), Vec::new());
        for ((_, candidate, values, faults), rank) in columns.into_iter().zip(&ranks) {
            if *rank != Some(*best) {
                passed.push(quoted(&candidate.name));
                continue;
            }
            taken.push(quoted(&candidate.name));
            unused.extend(faults);
            self.add(
                dataset,
                if is_alone {
                    stem.into()
                } else {
                    candidate.name
                },
                values,
            );
        }
        let passed = (!passed.is_empty()).then(|| format!("; passed over {}", list(&passed)));
        self.notes.push(format!(
            "Predictions in {}: matched by {}, and read from {}{}.",
            quoted(name),
            join.key,
            list(&taken),
            passed.unwrap_or_default()
        ));
        unused.sort_by_key(|own| own.index);
        self.unused
            .extend(unused.into_iter().map(|own| (name.into(), own)));
        Ok(())
    }

    fn add(&mut self, dataset: &Dataset, mut name: String, mut values: Vec<Option<f64>>) {
        let (stem, mut number) = (name.clone(), 1);
        while self.models.iter().any(|other| other.name == name) {
            number += 1;
            name = format!("{stem} #{number}");
        }
        // Under a transform a model may predict on either scale, and those lie far apart.
        let transformed = Vec::from_iter(values.iter().map(|own| dataset.transform.apply((*own)?)));
        if miss(dataset, &transformed) < miss(dataset, &values) {
            values = transformed;
            let note = "are on the scale of the raw values, so they were transformed too";
            self.notes
                .push(format!("The predictions of {name} {note}."));
        }
        self.models.push(ImportedModel { name, values });
    }
}

/// The median absolute error.
fn miss(dataset: &Dataset, values: &[Option<f64>]) -> f64 {
    let both = dataset.rows.iter().zip(values);
    let errors = both.filter_map(|(row, own)| Some(((*row)?.1 - (*own)?).abs()));
    stats::median(errors).unwrap_or(f64::INFINITY)
}

/// How surely a column holds predictions; a file's surest columns are its models.
fn rank(dataset: &Dataset, candidate: &Candidate, values: &[Option<f64>]) -> Option<u8> {
    let Candidate { name, doubt } = candidate;
    let in_data = dataset.table.find_column(name).ok();
    let is_target =
        in_data == Some(dataset.target_column) || name.eq_ignore_ascii_case(&dataset.target);
    let transformed = Vec::from_iter(values.iter().map(|own| dataset.transform.apply((*own)?)));
    let miss = miss(dataset, values).min(miss(dataset, &transformed));
    let spread = stats::deviation(&dataset.values).unwrap_or(0.0);
    let is_prediction = *doubt == Some(Doubt::Prediction);
    // Chemprop writes its predictions under the target's own name, among the data's other columns.
    match () {
        _ if !is_target && has_word(name, ASIDE_WORDS) => None,
        _ if is_prediction && in_data.is_none() => Some(3),
        _ if !is_target && (doubt.is_some() || in_data.is_some()) => is_prediction.then_some(1),
        _ if miss <= COPY * spread => Some(0),
        _ if is_target => Some(2),
        _ if has_word(name, TRUTH_WORDS) => None,
        _ if miss > UNRELATED * spread => Some(1),
        _ => Some(3),
    }
}

/// A column's value for each row of the data, and the rows of its own table that give none.
fn by_data_row(
    rows: usize,
    (table, column): (&Table, usize),
    join: &Join,
    numbers: &Numbers,
) -> (Vec<Option<f64>>, Vec<Skipped>) {
    let (mut values, mut faults) = (vec![None; rows], Vec::new());
    let mut fault = |index: usize, cause: &str| {
        let (row, reason) = (table.row_number(index), table.in_column(column, cause));
        faults.push(Skipped { index, row, reason });
    };
    for own in &join.matches {
        let mut given = Vec::new();
        for &index in &own.own {
            match &numbers[index] {
                Ok(number) => given.push((index, *number)),
                // Training rows are often left empty.
                Err(_) if table.cell(index, column).is_empty() => {}
                Err(cause) => fault(index, cause),
            }
        }
        let Some(&(_, first)) = given.first() else {
            continue;
        };
        if given
            .iter()
            .all(|own| (own.1 - first).abs() <= ROUNDING * first.abs())
        {
            own.rows.iter().for_each(|&row| values[row] = Some(first));
            continue;
        }
        let all = list(&Vec::from_iter(given.iter().map(|own| value(own.1))));
        let cause = format!(
            "it is ambiguous: {} give one molecule {all}",
            counted(given.len(), "row")
        );
        given.iter().for_each(|own| fault(own.0, &cause));
    }
    (values, faults)
}
