//! A split by date: train on the past, and test on what came later.

use rustc_hash::FxHashMap;

use super::{Set, Sizes, Split, Splitter};
use crate::table::read_dates;
use crate::text::{counted, quoted};
use crate::{Dataset, Error, Result, SplitSettings};

pub(super) const SPLITTER: Splitter = Splitter {
    name: "time",
    label: "Time split",
    groups: None,
    applies: |dataset, settings| {
        settings.methods.date_column.is_some() || !dataset.table.date_columns().is_empty()
    },
    constraint: "a date is never divided",
    is_rough: true,
    split: |from| {
        let column = from.settings.methods.date_column.as_deref();
        Split::by_time(from.dataset, column, &from.settings.split)
    },
};

impl Split {
    /// The latest molecules are test and those before them validation, with notes on the cuts.
    ///
    /// A molecule's date is the first on which any form of it was measured.
    pub fn by_time(
        dataset: &Dataset,
        column: Option<&str>,
        settings: &SplitSettings,
    ) -> Result<(Self, Vec<String>)> {
        let (table, sizes) = (
            &dataset.table,
            Sizes::new(settings, dataset.molecules.len())?,
        );
        let first = || {
            let missing =
                || Error::Split("A split by time needs a column of dates or years.".into());
            table.date_columns().first().copied().ok_or_else(missing)
        };
        let column = column.map_or_else(first, |name| table.find_column(name))?;
        let mut firsts = FxHashMap::default();
        for (row, date) in dataset.rows.iter().zip(read_dates(table, column)?) {
            if let (Some((molecule, _)), Some(date)) = (row, date) {
                let first = firsts.entry(dataset.family(*molecule)).or_insert(date);
                *first = date.min(*first);
            }
        }
        let dates = Vec::from_iter(dataset.all().map(|own| firsts.get(&dataset.family(own))));
        let mut ascending = Vec::from_iter(dates.iter().flatten().copied());
        ascending.sort_unstable();

        // Where each date but the earliest starts.
        let cuts =
            Vec::from_iter((1..ascending.len()).filter(|&at| ascending[at - 1] < ascending[at]));
        let nearest = |cuts: &[usize], end: usize, size: usize| {
            (cuts.iter().copied().filter(|&at| at < end)).min_by_key(|at| (end - at).abs_diff(size))
        };
        let later = cuts.get(usize::from(sizes.val > 0)..).unwrap_or_default();
        let name = quoted(&table.columns()[column]);
        let test = nearest(later, ascending.len(), sizes.test).ok_or_else(|| {
            let distinct = counted(cuts.len() + ascending.len().min(1), "distinct date");
            let sets = sizes.sets();
            Error::Split(format!(
                "Column {name} has {distinct}, so {sets} sets cannot be filled."
            ))
        })?;
        let val = nearest(&cuts, test, sizes.val).filter(|_| sizes.val > 0);
        let (test, val) = (ascending[test], ascending[val.unwrap_or(test)]);
        let set = |&date| match date {
            Some(date) if date >= test => Set::Test,
            Some(date) if date >= val => Set::Val,
            _ => Set::Train,
        };
        let mut notes = vec![format!("By column {name}, the test set starts at {test}.")];
        if let undated @ 1.. = dates.len() - ascending.len() {
            notes.push(format!(
                "Without a date, and so in train: {}.",
                counted(undated, "molecule")
            ));
        }
        let sets = dates.iter().map(set).collect();
        Ok((Self { sets }, notes))
    }
}
