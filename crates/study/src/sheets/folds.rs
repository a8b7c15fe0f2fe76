//! The tables of cross-validation.

use cliffscope_core::text::{count, number};
use cliffscope_core::{Dataset, Estimate, Set, Settings, Split, Undefined, stats};
use cliffscope_figures::Ink;
use cliffscope_figures::folds::QUANTITIES;

use crate::{Cell, CrossValidation, Sheet, Validated};

pub(crate) fn folds(dataset: &Dataset, splits: &[Split], each: usize) -> Sheet {
    let row = |(split, fold): (&Split, usize)| {
        let [train, val, test] = Set::ALL.map(|set| split.members(set));
        let values = Vec::from_iter(test.iter().map(|&own| dataset.value(own)));
        let asked = format!("{} asked", count(split.sets.len() / each));
        let sizes = [
            Cell::count(train.len()),
            Cell::count(val.len()),
            Cell::count(test.len()).with_hint(asked),
        ];
        let labels = [
            stats::mean(values.iter().copied()),
            stats::deviation(&values),
        ]
        .map(|own| Cell::number(own, ""));
        [Cell::text(fold.to_string())]
            .into_iter()
            .chain(sizes)
            .chain(labels)
            .collect()
    };
    let header = "Fold|Train|Validation|Test|Mean test label|Label deviation";
    Sheet::new(
        "The folds",
        header,
        splits.iter().zip(1..).map(row).collect(),
    )
}

fn heading(position: usize, model: &Validated) -> Cell {
    Cell::text(&model.name).with_swatch(Ink::Series(position))
}

/// Each model's mean and deviation over the folds.
pub fn over_folds(view: &CrossValidation, settings: &Settings) -> Sheet {
    let mut columns = Vec::from_iter(QUANTITIES.map(|own| (own.0.to_string(), own, 1.0)));
    let in_kelvin = |factor| {
        QUANTITIES[..2]
            .iter()
            .map(move |&own| (format!("{}, K", own.0), own, factor))
    };
    columns.extend(
        settings
            .labels
            .transform
            .kelvin()
            .into_iter()
            .flat_map(in_kelvin),
    );
    let has_gate = view.models.iter().any(|own| own.gate.is_some());
    columns.push(("MAE in Q4".into(), Validated::COMPARED[4], 1.0));
    let row = |(position, model): (usize, &Validated)| {
        let cell = |&(_, quantity, factor): &(String, _, f64)| {
            let scores = model.scores(quantity).unwrap_or_default();
            let folds = scores.len() as f64;
            let spread = stats::deviation(&scores).map(|own| {
                format!(
                    "± {}",
                    number(factor * own * (folds / (folds - 1.0)).sqrt())
                )
            });
            let mean = stats::mean(scores).map(|own| own * factor);
            Cell::number(mean, "some fold has no such figure").with_hint(spread.unwrap_or_default())
        };
        [heading(position, model)]
            .into_iter()
            .chain(columns.iter().map(cell))
            .chain(has_gate.then(|| {
                model
                    .gate
                    .map_or(Cell::text(""), |own| Cell::decimals(Some(own), 2))
            }))
            .collect()
    };
    let header = String::from_iter(columns.iter().map(|own| format!("|{}", own.0)))
        + if has_gate { "|α" } else { "" };
    Sheet::new(
        "Over the folds",
        &format!("Model{header}"),
        view.models.iter().enumerate().map(row).collect(),
    )
    .noted("Means over the folds, each with its standard deviation among them.")
}

/// Each model against the baseline, where there are several.
pub fn tukey(view: &CrossValidation) -> Option<Sheet> {
    let cell = |own: &Option<Estimate>| {
        Cell::measure(&own.ok_or(Undefined::EmptyGroup))
            .stressed(own.is_some_and(|own| own.excludes(0.0)))
    };
    let row = |(position, model): (usize, &Validated)| {
        [heading(position, model)]
            .into_iter()
            .chain(model.changes.iter().map(cell))
            .collect()
    };
    let rows = Vec::from_iter(
        view.models
            .iter()
            .enumerate()
            .filter(|own| own.1.changes[0].is_some())
            .map(row),
    );
    let header = String::from_iter(Validated::COMPARED.map(|own| format!("|{}", own.0)));
    let note = format!(
        "Each model’s mean less that of {}, with Tukey’s 95% intervals; bold ones exclude zero. Folds share \
         training molecules, so the intervals are somewhat too narrow.",
        view.models[view.baseline].name
    );
    (!rows.is_empty())
        .then(|| Sheet::new("Change over the folds", &format!("Model{header}"), rows).noted(note))
}
