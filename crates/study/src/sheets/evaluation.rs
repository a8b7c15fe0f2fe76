//! The tables of Evaluate: a row for each series.

use cliffscope_core::{
    Comparison, Difference, GROUPS, Metrics, Named, PairMetrics, SplitMethod, Undefined,
};
use cliffscope_figures::Ink;
use cliffscope_web::protocol::{EvaluationView, METHODS, SeriesView};

use crate::components::{Cell, Sheet};

/// A series' name, with its split where that is not CliffSplit.
pub fn name(series: &SeriesView) -> String {
    match series.method {
        SplitMethod::Cliff => series.name.clone(),
        SplitMethod::Random => format!("{}, random split", series.name),
    }
}

fn heading(position: usize, series: &SeriesView) -> Cell {
    let cell = Cell::text(name(series));
    match series.method {
        SplitMethod::Cliff => cell.with_swatch(Ink::Series(position)),
        SplitMethod::Random => cell,
    }
}

fn seeds(series: &SeriesView) -> Cell {
    series.seeds.map_or(Cell::text(""), Cell::count)
}

fn sheet(view: &EvaluationView, header: &str, cells: impl Fn(&SeriesView) -> Vec<Cell>) -> Sheet {
    let row = |(position, series)| [vec![heading(position, series)], cells(series)].concat();
    Sheet::new(
        &format!("Model|{header}"),
        view.series.iter().enumerate().map(row).collect(),
    )
}

pub fn by_group(view: &EvaluationView) -> Sheet {
    let mut rows = Vec::new();
    for method in METHODS {
        let own = Vec::from_iter(
            view.series
                .iter()
                .enumerate()
                .filter(|own| own.1.method == method),
        );
        let sizes = own
            .first()
            .map_or([0; GROUPS], |own| own.1.metrics.group_sizes);
        let title = Cell::text(format!("Molecules, {}", method.label()));
        rows.push(
            [
                vec![title],
                sizes.map(Cell::count).into(),
                vec![Cell::text(""); 2],
            ]
            .concat(),
        );
        rows.extend(own.into_iter().map(|(position, series)| {
            let Metrics {
                group_mae,
                ratio,
                cliff_gap,
                ..
            } = &series.metrics;
            let cells = group_mae
                .iter()
                .chain([ratio, cliff_gap])
                .map(Cell::measure);
            [heading(position, series)]
                .into_iter()
                .chain(cells)
                .collect()
        }));
    }
    Sheet::new("Model|Q0|Q1|Q2|Q3|Q4|Q4/Q1|Cliff gap", rows)
}

pub fn overall(view: &EvaluationView) -> Sheet {
    let header =
        "Seeds|MAE|RMSE|R²|nMAE|Pearson|Spearman|Error with difficulty|Error with similarity";
    sheet(view, header, |series| {
        let m = &series.metrics;
        let all = [
            m.mae,
            m.rmse,
            m.r2,
            m.nmae,
            m.pearson,
            m.spearman,
            m.error_with_difficulty,
            m.error_with_similarity,
        ];
        [seeds(series)]
            .into_iter()
            .chain(all.iter().map(Cell::measure))
            .collect()
    })
}

pub fn pairs(view: &EvaluationView) -> Sheet {
    let cells = |PairMetrics {
                     count,
                     mae,
                     relative_mae,
                     right_sign,
                 }: &PairMetrics| {
        [
            Cell::count(*count),
            Cell::measure(mae),
            Cell::measure(relative_mae),
            Cell::measure(right_sign),
        ]
    };
    let header = "Similar pairs in test|Their MAE|Over the whole MAE|Right sign|\
                  Cliffs to train|Cliffs’ MAE|Cliffs’ over the whole|Cliffs’ right sign";
    sheet(view, header, |series| {
        [&series.metrics.test_pairs, &series.metrics.cliff_pairs]
            .map(cells)
            .concat()
    })
}

fn change(difference: Result<Difference, Undefined>) -> Cell {
    let change = difference.map(|own| own.change);
    Cell::measure(&change).stressed(change.is_ok_and(|own| own.excludes(0.0)))
}

pub fn differences(view: &EvaluationView) -> Option<Sheet> {
    let row = |(position, comparison): &(usize, Comparison)| {
        let cells = [comparison.mae]
            .into_iter()
            .chain(comparison.group_mae)
            .map(change);
        [heading(*position, &view.series[*position])]
            .into_iter()
            .chain(cells)
            .collect()
    };
    let rows: Vec<_> = view.standing.comparisons.iter().map(row).collect();
    (!rows.is_empty()).then(|| Sheet::new("Model|All|Q0|Q1|Q2|Q3|Q4", rows))
}

pub fn ablation(view: &EvaluationView) -> Sheet {
    let row = |(position, series): (usize, &SeriesView)| {
        let (m, comparison) = (
            &series.metrics,
            view.standing
                .comparisons
                .iter()
                .find(|own| own.0 == position),
        );
        let changes = comparison.map_or([Cell::text(""), Cell::text("")], |own| {
            [own.1.mae, own.1.group_mae[4]].map(change)
        });
        let cells = [m.mae, m.group_mae[1], m.group_mae[4], m.ratio].map(|own| Cell::measure(&own));
        [Cell::text(name(series)), seeds(series)]
            .into_iter()
            .chain(cells)
            .chain(changes)
            .collect()
    };
    let rows = view
        .series
        .iter()
        .enumerate()
        .filter(|own| own.1.method == SplitMethod::Cliff);
    let baseline = &view.series[view.standing.baseline].name;
    let header =
        format!("Model|Seeds|MAE|Q1|Q4|Q4/Q1|MAE against {baseline}|Q4 against {baseline}");
    Sheet::new(&header, rows.map(row).collect())
}
