//! Each row's set, from a column, from Chemprop's JSON or from another table.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Join;
use crate::table::{decode, has_word};
use crate::text::{count, counted, list, quoted};
use crate::{Error, Result, Runner, Set, Skipped, Structures, Table};

const SET_WORDS: &[&str] = &[
    "fold",
    "folds",
    "partition",
    "set",
    "split",
    "splits",
    "subset",
];
const MAX_FOLDS: usize = 100;

type Sets = Vec<std::result::Result<Set, String>>;

/// A split of a table's rows that was made elsewhere.
#[derive(Debug, Clone, Default)]
pub struct Assignment {
    /// Where it came from, to follow “the split in”.
    pub origin: String,
    /// Rows that it lists under both train and test. They count as test.
    pub in_both: Vec<usize>,
    /// The rows of a split file that match no row of the data.
    pub unmatched: Vec<Skipped>,
    /// How it was read, where that is not plain.
    pub notes: Vec<String>,
    /// Each row's set, or why it has none.
    sets: Sets,
}

/// A file that holds a split.
pub enum SplitFile {
    /// Chemprop's `splits.json`.
    Indices(Value),
    /// A column of sets beside structures or ids, as DataSAIL writes.
    Table(std::sync::Arc<Table>),
}

impl SplitFile {
    /// The file's JSON, if that is what it holds. A SMILES may start with `[` too, but not with `[{`.
    pub fn json(bytes: &[u8]) -> Option<Result<Self>> {
        let start = bytes
            .iter()
            .find(|byte| byte.is_ascii_graphic() && **byte != b'[');
        let parse = || serde_json::from_str(&decode(bytes)?).map_err(Error::damaged);
        (start == Some(&b'{')).then(|| parse().map(Self::Indices))
    }
}

impl Set {
    pub(crate) fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Train => &["train", "training", "tr", "trn"],
            Self::Val => &["val", "valid", "validation", "validate", "dev"],
            Self::Test => &["test", "testing", "te", "tst", "holdout"],
        }
    }

    /// As in `TEST` or `Training set`.
    fn read(cell: &str) -> Option<Self> {
        let cell = cell.to_lowercase().replace([' ', '_', '-'], "");
        let word = cell.strip_suffix("set").unwrap_or(&cell);
        Self::ALL
            .into_iter()
            .find(|set| set.spellings().contains(&word))
    }
}

/// As in `3`, `3.0`, `fold_3` or `true`.
fn fold_number(cell: &str) -> Option<u64> {
    match cell.to_lowercase().as_str() {
        "false" | "no" => Some(0),
        "true" | "yes" => Some(1),
        cell => {
            let digits = cell
                .trim_start_matches("fold")
                .trim_start_matches([' ', '_', '-']);
            digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
        }
    }
}

impl Table {
    /// The first column whose cells name sets, or else one that is named like a column of folds.
    pub fn set_column(&self) -> Option<usize> {
        let holds = |column: usize, is_one: fn(&str) -> bool| {
            let cells = self.sample(column);
            2 * cells.iter().filter(|cell| is_one(cell)).count() > cells.len()
        };
        let has_folds = |&column: &usize| {
            let name = &self.columns()[column];
            (has_word(name, SET_WORDS) || has_word(name, &["test", "train"]))
                && holds(column, |cell| {
                    fold_number(cell).is_some_and(|own| own <= MAX_FOLDS as u64)
                })
        };
        let columns = || 0..self.columns().len();
        (columns().find(|&column| holds(column, |cell| Set::read(cell).is_some())))
            .or_else(|| columns().find(has_folds))
    }
}

impl Assignment {
    /// A row's set, or why it has none.
    pub(crate) fn set(&self, index: usize) -> std::result::Result<Set, String> {
        self.sets[index].clone()
    }

    /// Whether it has both training and test rows.
    pub fn is_split(&self) -> bool {
        [Set::Train, Set::Test]
            .iter()
            .all(|&set| self.sets.contains(&Ok(set)))
    }

    /// How many rows are in no set.
    pub fn unassigned(&self) -> usize {
        self.sets.iter().filter(|set| set.is_err()).count()
    }

    /// From a column of set names, or of fold numbers, of which `fold` is the test set.
    pub fn of_column(table: &Table, name: &str, fold: Option<u64>) -> Result<Self> {
        let column = table.find_column(name)?;
        let name = &table.columns()[column];
        let mut own = Self {
            origin: format!("column {}", quoted(name)),
            ..Self::default()
        };
        let has_names = table.column(column).any(|cell| Set::read(cell).is_some());
        let folds = BTreeSet::from_iter(table.column(column).filter_map(fold_number));
        let mut test = None;
        if !has_names && !folds.is_empty() {
            // In a column such as is_test, 1 says yes.
            let is_flag = has_word(name, Set::Test.spellings()) && folds.contains(&1);
            let first = folds.first().copied();
            test = fold.or(is_flag.then_some(1)).or(first);
            let folds = Vec::from_iter(folds);
            let Some(test) = test.filter(|test| folds.contains(test)) else {
                return Err(no_such_fold(fold, &folds));
            };
            own.notes.push(format!(
                "Of the folds in {} ({}), {test} is taken as test and the rest as train.",
                own.origin,
                list(&folds)
            ));
        }
        let by_fold = |cell| {
            Some(if fold_number(cell)? == test? {
                Set::Test
            } else {
                Set::Train
            })
        };
        let set = |cell| {
            Set::read(cell).or_else(|| by_fold(cell)).ok_or_else(|| {
                let cause = match cell {
                    "" => "the cell is empty".into(),
                    _ => format!("{} is not train, val or test", quoted(cell)),
                };
                table.in_column(column, &format!("{cause}, so the row is in no set"))
            })
        };
        own.sets = table.column(column).map(set).collect();
        Ok(own)
    }

    /// From a file called `name`. Of several folds or replicates, `fold` is used.
    pub async fn of_file(
        structures: &Structures,
        (name, file): (&str, &SplitFile),
        fold: Option<u64>,
        runner: &impl Runner,
    ) -> Result<Self> {
        let rows = structures.rows.len();
        let mut own = Self {
            origin: quoted(name),
            sets: vec![Err(format!("{} puts the row in no set", quoted(name))); rows],
            ..Self::default()
        };
        let listed = match file {
            SplitFile::Indices(json) => own.indices(json, rows, fold),
            SplitFile::Table(table) => own.joined(structures, table, fold, runner).await,
        };
        let mut by_row: BTreeMap<usize, BTreeSet<Set>> = BTreeMap::new();
        for (index, set) in listed.map_err(|error| error.in_file(name))? {
            by_row.entry(index).or_default().insert(set);
        }
        for (index, sets) in by_row {
            own.sets[index] = Ok(sets.last().copied().unwrap_or(Set::Train));
            let is_in_both = sets.contains(&Set::Train) && sets.contains(&Set::Test);
            own.in_both.extend(is_in_both.then_some(index));
        }
        Ok(own)
    }

    /// Where only predictions were given: the rows that they cover are test. `None` if that is all.
    pub fn implied<'a>(rows: usize, joins: impl Iterator<Item = &'a Join>) -> Option<Self> {
        let mut sets: Sets = vec![Ok(Set::Train); rows];
        for own in joins.flat_map(|join| &join.matches) {
            // A replicate without a prediction of its own was in train, which is a leak to find.
            let predicted = own.rows.iter().take(own.own.len());
            predicted.for_each(|&index| sets[index] = Ok(Set::Test));
        }
        let note = "No split was given, so the rows with a prediction are taken as test, and all \
                    others as train.";
        let own = Self {
            origin: "the predictions".into(),
            notes: vec![note.into()],
            sets,
            ..Self::default()
        };
        own.is_split().then_some(own)
    }

    async fn joined(
        &mut self,
        structures: &Structures,
        table: &Table,
        fold: Option<u64>,
        runner: &impl Runner,
    ) -> Result<Vec<(usize, Set)>> {
        let column = table.set_column().ok_or_else(|| {
            let cause = "No column says train, val or test, or numbers folds. A file with only the \
                         test molecules is test data, not a split.";
            Error::Import(cause.into())
        })?;
        let given = Self::of_column(table, &table.columns()[column], fold)?;
        let join = Join::new(structures, table, runner)
            .await?
            .paired_in_order();
        self.notes = given.notes;
        if !join.unmatched.is_empty() {
            let rows = counted(join.unmatched.len(), "row");
            (self.notes).push(format!(
                "In {}, without a match in the data: {rows}.",
                self.origin
            ));
        }
        self.unmatched = join.unmatched;
        let mut listed = Vec::new();
        for own in join.matches {
            let sets = BTreeSet::from_iter(own.own.iter().flat_map(|&index| &given.sets[index]));
            listed.extend(
                sets.into_iter()
                    .flat_map(|&set| own.rows.iter().map(move |&row| (row, set))),
            );
        }
        Ok(listed)
    }

    fn indices(
        &mut self,
        json: &Value,
        rows: usize,
        fold: Option<u64>,
    ) -> Result<Vec<(usize, Set)>> {
        let all = json
            .as_array()
            .map_or(std::slice::from_ref(json), Vec::as_slice);
        let chosen = fold.unwrap_or(0);
        let replicate = all.get(chosen as usize).and_then(Value::as_object);
        let replicate =
            replicate.ok_or_else(|| no_such_fold(fold, &Vec::from_iter(0..all.len() as u64)))?;
        if all.len() > 1 {
            let (splits, origin) = (all.len(), &self.origin);
            (self.notes).push(format!(
                "Of the {splits} splits in {origin}, counted from 0, number {chosen} is used."
            ));
        }
        let mut listed = Vec::new();
        for (key, value) in replicate.iter().filter(|own| !own.1.is_null()) {
            let fault = |cause: String| Error::Import(format!("Under {}, {cause}.", quoted(key)));
            let set =
                Set::read(key).ok_or_else(|| fault("the key is not train, val or test".into()))?;
            let items = match value {
                Value::String(text) => Vec::from_iter(text.split_terminator(',').map(String::from)),
                Value::Array(items) => Vec::from_iter(items.iter().map(Value::to_string)),
                other => vec![other.to_string()],
            };
            let mut indices = BTreeSet::new();
            for item in items {
                let (first, last) = item.split_once('-').unwrap_or((&item, &item));
                let ends = first
                    .trim()
                    .parse::<usize>()
                    .ok()
                    .zip(last.trim().parse().ok());
                let (first, last) = (ends.filter(|ends| ends.0 <= ends.1))
                    .ok_or_else(|| fault(format!("{} is no index or range", quoted(&item))))?;
                if last >= rows {
                    let cause = format!(
                        "index {last} is past the data’s {} rows, which count from 0",
                        count(rows)
                    );
                    return Err(fault(cause));
                }
                indices.extend(first..=last);
            }
            listed.extend(indices.into_iter().map(|index| (index, set)));
        }
        Ok(listed)
    }
}

fn no_such_fold(fold: Option<u64>, folds: &[u64]) -> Error {
    let fold = fold.unwrap_or(0);
    Error::Import(format!(
        "There is no fold {fold}. The folds are {}.",
        list(folds)
    ))
}
