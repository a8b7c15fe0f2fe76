//! The tables of the audit.

use std::rc::Rc;

use cliffscope_core::measures::{Leakage, sali};
use cliffscope_core::text::count;
use cliffscope_core::{Dataset, Measure, SimilarPairs};

use crate::{Cell, FieldMeasures, Scored, Sheet};

pub fn measures(
    dataset: &Dataset,
    pairs: &SimilarPairs,
    field: &FieldMeasures,
    leakage: Leakage,
) -> Sheet {
    let sampled = |sample: Option<usize>| {
        sample.map_or(String::new(), |size| {
            format!("of {} molecules", count(size))
        })
    };
    let [cliffs, flagged] = match &field.moleculeace {
        Ok(own) => [
            own.pairs.len(),
            own.flags.iter().filter(|&&flag| flag).count(),
        ]
        .map(Cell::count),
        Err(_) => {
            [(); 2].map(|()| Cell::dash("too many frameworks are alike for MoleculeACE’s rule"))
        }
    };
    let apart = pairs
        .iter()
        .filter(|own| dataset.family(own.a) != dataset.family(own.b));
    let (mut largest, mut infinite) = (None, 0);
    for index in apart.map(|own| sali(own.similarity, dataset.difference(own.a, own.b))) {
        match index.is_finite() {
            true => largest = Some(index.max(largest.unwrap_or(0.0))),
            false => infinite += 1,
        }
    }
    let row = |name, hint, cell| vec![Cell::text(name).with_hint(hint), cell];
    let rogi = Cell::number(field.rogi.value, "the labels do not vary");
    let rows = vec![
        row(
            "MoleculeACE cliffs",
            "pairs 90% alike and over tenfold apart",
            cliffs,
        ),
        row("MoleculeACE cliff molecules", "its cliff_mol", flagged),
        row(
            "Largest finite SALI",
            "difference over 1 − similarity",
            Cell::number(largest, "there is no such pair"),
        ),
        row(
            "Pairs with infinite SALI",
            "one fingerprint, two values",
            Cell::count(infinite),
        ),
        row(
            "ROGI",
            "roughness, from 0 for a smooth landscape",
            rogi.with_hint(sampled(field.rogi.sample)),
        ),
        row(
            "DataSAIL leakage",
            "the share of all similarity that crosses between sets",
            Cell::number(Some(leakage.value), "").with_hint(sampled(leakage.sample)),
        ),
    ];
    Sheet::new("The field’s measures", "Measure|Value", rows).noted(
        "MoleculeACE’s rule is for potencies: tenfold is a difference of 1, unless the target is a raw concentration.",
    )
}

pub fn on_flags(models: &[(Rc<Scored>, Measure)]) -> Sheet {
    let row = |(own, rmse_cliff): &(Rc<Scored>, Measure)| {
        let metrics = &own.metrics;
        let measures = [
            &metrics.mae,
            &metrics.rmse,
            rmse_cliff,
            &metrics.group_mae[4],
        ]
        .map(Cell::measure);
        let names = [
            Cell::text(&own.series.name),
            Cell::count(metrics.group_sizes.iter().sum()),
        ];
        names.into_iter().chain(measures).collect()
    };
    Sheet::new("The models", "Model|Test molecules|MAE|RMSE|RMSE_cliff|MAE in Q4", models.iter().map(row).collect())
        .noted(
            "The truth is that of the data file. RMSE_cliff is over the test molecules that MoleculeACE flags, and \
             Q4 is the quarter on the sharpest cliffs. Ranges are 95% intervals.",
        )
}
