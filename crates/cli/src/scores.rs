//! Metrics and comparisons, as JSON and as a table to read.

use cliffscope_core::text::number;
use cliffscope_core::{Comparison, Difference, GROUPS, Measure, Metrics, Undefined};
use cliffscope_learn::Standing;
use cliffscope_study::{Cell, SeriesView, Sheet};
use serde_json::{Map, Value, json};

/// Each figure as a number or null, beside its `_interval`. `undefined` says why one is null.
pub fn metrics_json(metrics: &Metrics) -> Value {
    let (mut fields, mut undefined) = (Map::new(), Map::new());
    let value = |measure: &Measure| measure.ok().map(|estimate| estimate.value);
    let interval = |measure: &Measure| measure.ok().and_then(|estimate| estimate.interval);
    let (test, cliff) = (&metrics.test_pairs, &metrics.cliff_pairs);
    let overall = Metrics::NAMES
        .map(|(name, _)| name)
        .into_iter()
        .zip(metrics.overall());
    for (name, measure) in overall.chain([
        ("ratio", metrics.ratio),
        ("cliff_gap", metrics.cliff_gap),
        ("test_pairs_mae", test.mae),
        ("test_pairs_relative_mae", test.relative_mae),
        ("test_pairs_right_sign", test.right_sign),
        ("cliff_pairs_mae", cliff.mae),
        ("cliff_pairs_relative_mae", cliff.relative_mae),
        ("cliff_pairs_right_sign", cliff.right_sign),
    ]) {
        fields.insert(name.into(), json!(value(&measure)));
        fields.insert(format!("{name}_interval"), json!(interval(&measure)));
        undefined.extend(
            measure
                .err()
                .map(|reason| (name.into(), reason.to_string().into())),
        );
    }
    let others = [
        ("group_sizes", json!(metrics.group_sizes)),
        ("group_mae", json!(metrics.group_mae.each_ref().map(value))),
        (
            "group_mae_interval",
            json!(metrics.group_mae.each_ref().map(interval)),
        ),
        ("test_pairs", json!(test.count)),
        ("cliff_pairs", json!(cliff.count)),
        ("undefined", undefined.into()),
    ];
    fields.extend(others.map(|(name, value)| (name.into(), value)));
    fields.into()
}

/// Each change in MAE as `{value, interval}`, or null.
pub fn comparison_json(comparison: &Comparison) -> Value {
    let change = |own: Result<Difference, Undefined>| own.ok().map(|own| own.change);
    json!({"mae": change(comparison.mae), "group_mae": comparison.group_mae.map(change)})
}

/// A row for each series, with its errors and its change against the baseline.
pub fn table(series: &[&SeriesView], standing: &Standing, kelvin: Option<f64>) -> Vec<String> {
    let whole = |measure: Measure| measure.map_or("–".into(), |estimate| estimate.to_string());
    let bare = |measure: Measure| measure.map_or("–".into(), |estimate| number(estimate.value));
    let sizes = series
        .first()
        .map_or([0; GROUPS], |own| own.metrics.group_sizes);
    let mut header =
        Vec::from(["Model", "MAE", "RMSE", "R²", "nMAE", "Deviation"].map(String::from));
    header.extend(
        kelvin
            .iter()
            .flat_map(|_| ["MAE, K", "RMSE, K"].map(String::from)),
    );
    header.extend(
        sizes
            .iter()
            .enumerate()
            .map(|(group, size)| format!("Q{group} ({size})")),
    );
    header.extend(["Q4/Q1", "Change in Q4"].map(String::from));
    let mut rows = vec![header];
    for (position, series) in series.iter().enumerate() {
        let own = &series.metrics;
        let comparison = standing
            .comparisons
            .iter()
            .find(|other| other.0 == position);
        let change = comparison.map(|own| whole(own.1.group_mae[4].map(|own| own.change)));
        let role = if position == standing.baseline {
            "baseline"
        } else {
            ""
        };
        let mut row = vec![
            series.title(),
            whole(own.mae),
            bare(own.rmse),
            bare(own.r2),
            bare(own.nmae),
            bare(own.deviation),
        ];
        row.extend(kelvin.iter().flat_map(|&factor| {
            [own.mae, own.rmse].map(|own| bare(own.map(|own| own.times(factor))))
        }));
        row.extend(own.group_mae.map(bare));
        row.extend([whole(own.ratio), change.unwrap_or(role.into())]);
        rows.push(row);
    }
    aligned(&rows)
}

/// One of the page's tables, with its caption and an empty line after it.
pub fn sheet(sheet: &Sheet) -> Vec<String> {
    let rows = sheet
        .rows
        .iter()
        .map(|row| row.iter().map(Cell::inline).collect());
    let rows = Vec::from_iter([sheet.header.clone()].into_iter().chain(rows));
    [aligned(&rows), vec![sheet.caption(), String::new()]].concat()
}

fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_string()
    };
    rows.iter().map(line).collect()
}
