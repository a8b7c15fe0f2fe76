//! The CliffSplit paper's tables, filled with the runs on the split in use.

use cliffscope_core::text::percent;
use cliffscope_core::{Difference, Measure, Metrics, Undefined};
use cliffscope_learn::LEVEL;

use super::evaluation::{change, seeds};
use crate::{Cell, EvaluationView, SeriesView, Sheet};

/// A row for each series that `cells` has any for.
fn sheet(
    view: &EvaluationView,
    title: &str,
    header: &str,
    cells: impl Fn(&SeriesView) -> Option<Vec<Cell>>,
) -> Sheet {
    let row =
        |series: &SeriesView| Some([vec![Cell::text(&*series.name)], cells(series)?].concat());
    let rows = view
        .series
        .iter()
        .filter(|own| !own.is_control)
        .filter_map(row);
    Sheet::new(title, &format!("Model|{header}"), rows.collect())
}

fn measures<const N: usize>(all: [Measure; N]) -> Vec<Cell> {
    all.iter().map(Cell::measure).collect()
}

/// Tables 1 to 3, 5 and 6, table 9 where there are components, and the intervals' coverage where
/// there are intervals. Each comes with a name for its files.
pub fn paper(view: &EvaluationView) -> Vec<(&'static str, Sheet)> {
    let all = [
        ("tables-1-2", quartiles(view)),
        ("table-3", ablation(view)),
        ("table-5", diagnostics(view)),
        ("table-6", cliffs(view)),
        ("table-9", regrouped(view)),
        ("coverage", coverage(view)),
    ];
    all.into_iter()
        .filter(|own| !own.1.rows.is_empty())
        .collect()
}

fn quartiles(view: &EvaluationView) -> Sheet {
    let gain = |own: Result<Difference, Undefined>| {
        let share = own
            .ok()
            .map(|own| -own.change.value / own.baseline)
            .filter(|own| own.is_finite());
        Cell::percent(share, "base has no error there")
            .stressed(own.is_ok_and(|own| own.change.excludes(0.0)))
    };
    sheet(view, "Tables 1 and 2: MAE by quartile", "Q1|Q2|Q3|Q4|Q4/Q1|All|Gain in Q4|Gain in all", |series| {
        let Metrics { group_mae: [_, q1, q2, q3, q4], ratio, mae, .. } = series.metrics;
        let gains = series.against_base.as_ref().map(|own| [own.group_mae[4], own.mae].map(gain));
        Some([measures([q1, q2, q3, q4, ratio, mae]), gains.unwrap_or_default().into()].concat())
    })
    .noted("Means over the seeds, with 95% intervals. A gain is against the same model’s base, and is bold where it is beyond noise.")
}

/// The paper's table 3.
pub fn ablation(view: &EvaluationView) -> Sheet {
    sheet(view, "Table 3: ablation", "Seeds|MAE|Q1|Q4|Q4/Q1|Change in MAE|Change in Q4", |series| {
        let own = &series.metrics;
        let changes = series.against_base.as_ref().map(|own| [own.mae, own.group_mae[4]].map(change));
        let figures = measures([own.mae, own.group_mae[1], own.group_mae[4], own.ratio]);
        Some([vec![seeds(series)], figures, changes.unwrap_or_default().into()].concat())
    })
    .noted(
        "Means over the seeds, with 95% intervals. A change is against the same model’s base; the intervals of a \
         column hold together, and bold ones exclude zero. A gain on cliffs is judged by Q4.",
    )
}

fn diagnostics(view: &EvaluationView) -> Sheet {
    let header = "Pearson|Q4/Q1|Error with difficulty|Pair error over MAE|Right sign|Pairs";
    sheet(view, "Table 5: diagnostics", header, |series| {
        let Metrics { pearson, ratio, error_with_difficulty, test_pairs: pairs, .. } = &series.metrics;
        let figures = measures([*pearson, *ratio, *error_with_difficulty, pairs.relative_mae, pairs.right_sign]);
        Some([figures, vec![Cell::count(pairs.count)]].concat())
    })
    .noted("Pairs are similar molecules that are both in test. “Error with difficulty” is Spearman’s ρ.")
}

fn cliffs(view: &EvaluationView) -> Sheet {
    let header =
        "MAE|Q4/Q1|Cliff gap|Pair MAE|Right sign|Error with difficulty|Error with similarity";
    sheet(view, "Table 6: cliff diagnostics", header, |series| {
        let (own, pairs) = (&series.metrics, &series.metrics.test_pairs);
        Some(measures([own.mae, own.ratio, own.cliff_gap, pairs.mae, pairs.right_sign, own.error_with_difficulty, own.error_with_similarity]))
    })
    .noted(
        "The cliff gap is the MAE of the molecules with a cliff to train, less that of the others. Pairs are as in \
         table 5. Similarity is that to the nearest training molecule.",
    )
}

fn regrouped(view: &EvaluationView) -> Sheet {
    let header = "Q4/Q1|Q4/Q1 by components|Change in Q4/Q1|ρ|ρ by components|Change in ρ";
    sheet(view, "Table 9: regrouped by components", header, |series| {
        let (plain, own) = (series.without_components.as_ref()?, &series.metrics);
        let three = |[old, new]: [Measure; 2]| {
            let change = old.ok().zip(new.ok()).map(|(old, new)| new.value - old.value);
            [Cell::measure(&old), Cell::measure(&new), Cell::number(change, "one side is undefined")]
        };
        Some([[plain.ratio, own.ratio], [plain.error_with_difficulty, own.error_with_difficulty]].map(three).concat())
    })
    .noted("Groups by the target’s own difficulty, and by the largest rank in any component. ρ is Spearman’s, of the error with each.")
}

/// How often intervals hold, for the series that have any.
pub fn coverage(view: &EvaluationView) -> Sheet {
    sheet(view, "How often the intervals hold", "All|Q0|Q1|Q2|Q3|Q4|Mean half-width", |series| {
        let own = series.coverage.as_ref()?;
        Some([measures([own.all]), measures(own.groups), vec![Cell::number(Some(own.half_width), "")]].concat())
    })
    .noted(format!(
        "The share of test molecules whose measured value lies in the interval, which aims at {} overall. Groups use a \
         molecule’s own label, so no interval can be expected to hold as often in Q4.",
        percent(LEVEL)
    ))
}
