//! The splits compared.

use cliffscope_core::Named;
use cliffscope_core::text::count;

use crate::{Cell, Sheet, SplitRow, SplitsView};

const CONSTANT: &str = "the labels do not vary";

/// A row for each split that could be made.
pub fn splits(view: &SplitsView) -> Sheet {
    let row = |row: &SplitRow| {
        let summary = &row.summary;
        let is_in_use = view
            .shown
            .first()
            .is_some_and(|own| own.summary.method == summary.method);
        let hint = |applies: bool, hint: &'static str| if applies { hint } else { "" };
        let mut cells =
            vec![Cell::text(summary.method.label()).with_hint(hint(is_in_use, "in use"))];
        cells.extend((0..3).map(|set| {
            let asked = summary
                .requested_sizes
                .map(|own| format!("{} asked", count(own[set])));
            Cell::count(summary.sizes[set]).with_hint(asked.unwrap_or_default())
        }));
        cells.extend([
            Cell::count(summary.exposed_edges)
                .with_hint(hint(summary.optimal && summary.edge_count > 0, "optimal")),
            Cell::count(summary.bound),
            Cell::percent(summary.coverage, "there are no cliffs"),
            Cell::count(summary.test_test_edges),
            Cell::decimals(summary.partners_per_test_molecule, 2),
            Cell::count(summary.leaked_molecules),
            Cell::number(row.label_shift, CONSTANT),
            Cell::percent(row.label_overlap, CONSTANT),
        ]);
        cells.extend(row.median_support.map(|median| Cell::decimals(median, 2)));
        cells
    };
    Sheet::new(
        "The splits compared",
        "Split|Train|Validation|Test|Exposed cliffs|Bound|Coverage|Test–test cliffs|Partners per test molecule|\
         Leaks|Label shift|Label overlap|Nearest, train|Nearest, test",
        view.rows.iter().flat_map(|own| &own.1).map(row).collect(),
    )
    .noted(
        "A cliff is exposed when one end is in test, and covered when the other is in train. The bound is \
         proven for test sets of the size asked for, with no cliff inside. Leaks are test molecules that are \
         in train too. Shift is the Wasserstein distance of test from training labels, in standard \
         deviations. Nearest is the median similarity to the nearest training molecule.",
    )
}
