//! One error figure over several test sets: the folds of a cross-validation, or two splits.

use cliffscope_core::{Measure, Metrics};

use crate::bars::bars;
use crate::{Figure, Ink};

/// An error figure's name, whether it is in the target's units, and where [`Metrics`] has it.
pub type Quantity = (&'static str, bool, fn(&Metrics) -> Measure);

/// Those that the article reports, and the spread of the labels that two of them depend on.
pub const QUANTITIES: [Quantity; 5] = [
    ("MAE", true, |own| own.mae),
    ("RMSE", true, |own| own.rmse),
    ("R²", false, |own| own.r2),
    ("nMAE", false, |own| own.nmae),
    ("Label deviation", true, |own| own.deviation),
];

/// A name and an ink for the legend, with the metrics in each category.
pub type Row<'a> = (&'a str, Ink, Vec<&'a Metrics>);

/// A bar for each row in each of the `categories`, which `by` names.
pub fn compared(
    (name, has_unit, pick): Quantity,
    target: &str,
    by: &str,
    categories: &[String],
    rows: &[Row],
) -> Figure {
    let row = |(name, ink, all): &Row| {
        (
            name.to_string(),
            *ink,
            all.iter().map(|own| pick(own).ok()).collect(),
        )
    };
    let caption = match name {
        "R²" | "nMAE" => "This depends on the spread of the test labels as much as on the errors.",
        "Label deviation" => "The standard deviation of the test labels.",
        _ => "This does not depend on the spread of the test labels.",
    };
    let label = if has_unit {
        format!("{name} in {target}")
    } else {
        name.into()
    };
    let title = format!("{name} by {}", by.to_lowercase());
    bars(
        &title,
        caption.into(),
        [by, &label],
        categories.into(),
        rows.iter().map(row).collect(),
    )
}
