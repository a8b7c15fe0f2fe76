//! The tables of Evaluate: a row for each series.

use cliffscope_core::{
    Comparison, Difference, GROUPS, Grouping, Metrics, Named, PairMetrics, Settings, Undefined,
};
use cliffscope_figures::Ink;

use crate::{Cell, EvaluationView, SeriesView, Sheet};

fn heading(position: usize, series: &SeriesView) -> Cell {
    let cell = Cell::text(series.title());
    match series.is_control {
        false => cell.with_swatch(Ink::Series(position)),
        true => cell,
    }
}

pub(super) fn seeds(series: &SeriesView) -> Cell {
    series.seeds.map_or(Cell::text(""), Cell::count)
}

fn sheet(
    view: &EvaluationView,
    title: &str,
    header: &str,
    cells: impl Fn(&SeriesView) -> Vec<Cell>,
) -> Sheet {
    let row = |(position, series)| [vec![heading(position, series)], cells(series)].concat();
    Sheet::new(
        title,
        &format!("Model|{header}"),
        view.series.iter().enumerate().map(row).collect(),
    )
}

/// The MAE in Q0 to Q4.
pub fn by_group(view: &EvaluationView, settings: &Settings) -> Sheet {
    let (mut rows, all) = (Vec::new(), Vec::from_iter(view.series.iter().enumerate()));
    for own in all.chunk_by(|a, b| a.1.method == b.1.method) {
        let sizes: [usize; GROUPS] = own[0].1.metrics.group_sizes;
        let title = Cell::text(format!("Molecules, {}", own[0].1.method.label()));
        rows.push(
            [
                vec![title],
                sizes.map(Cell::count).into(),
                vec![Cell::text(""); 2],
            ]
            .concat(),
        );
        rows.extend(own.iter().map(|&(position, series)| {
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
    let way = match settings.grouping {
        Grouping::Difficulty if !settings.components.is_empty() => {
            "Grouped by components: quartiles of a molecule’s largest rank by difficulty in any of them. Q0 has none."
        }
        Grouping::Difficulty => {
            "Grouped by difficulty: quartiles of the largest similarity × difference to a training \
             neighbour. Q0 has no such neighbour."
        }
        Grouping::Edge => {
            "Grouped by cliff edge: the highest quartile among a molecule’s cliffs to train. Q0 has none."
        }
    };
    Sheet::new("MAE by group", "Model|Q0|Q1|Q2|Q3|Q4|Q4/Q1|Cliff gap", rows).noted(format!(
        "{way} The cliff gap is the MAE of the molecules with a cliff to train, less that of the others."
    ))
}

/// The figures over the whole test set.
pub fn overall(view: &EvaluationView, settings: &Settings) -> Sheet {
    let kelvin = settings.labels.transform.kelvin();
    let in_kelvin = kelvin.map_or("", |_| "|MAE, K|RMSE, K");
    let header = &format!(
        "Seeds|{}{in_kelvin}",
        Metrics::NAMES.map(|(_, label)| label).join("|")
    );
    let note = "Ranges are 95% intervals from 2,000 resamples of the test molecules and of the seeds; with one seed, \
                training noise is not included. nMAE is the MAE over the deviation of the test labels. The “Error with” \
                columns are Spearman’s ρ of the absolute error with difficulty, and with the similarity to the nearest \
                training molecule.";
    sheet(view, "Overall", header, |series| {
        let m = &series.metrics;
        [seeds(series)]
            .into_iter()
            .chain(m.overall().iter().map(Cell::measure))
            .chain(kelvin.into_iter().flat_map(|factor| {
                [m.mae, m.rmse].map(|own| Cell::measure(&own.map(|own| own.times(factor))))
            }))
            .collect()
    })
    .noted(note)
}

/// How well differences within pairs are predicted.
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
    let note = "How well the difference between two similar molecules is predicted, and the share of those with the \
                right sign. Across a cliff to train, the training molecule keeps its measured value.";
    sheet(view, "Differences within pairs", header, |series| {
        [&series.metrics.test_pairs, &series.metrics.cliff_pairs]
            .map(cells)
            .concat()
    })
    .noted(note)
}

pub(super) fn change(difference: Result<Difference, Undefined>) -> Cell {
    let change = difference.map(|own| own.change);
    Cell::measure(&change).stressed(change.is_ok_and(|own| own.excludes(0.0)))
}

/// Each model against the baseline, where there are several.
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
    let note = format!(
        "Each model’s MAE less that of {}, on the same molecules and seeds. The intervals of a column hold \
         together with a chance of 95%; bold ones exclude zero. More seeds narrow them.",
        view.series[view.standing.baseline].name
    );
    (!rows.is_empty())
        .then(|| Sheet::new("Change in MAE", "Model|All|Q0|Q1|Q2|Q3|Q4", rows).noted(note))
}
