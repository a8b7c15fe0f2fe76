//! Comparisons with one baseline, in one sentence.

use super::{Comparison, Difference};
use crate::text::{number, percent};

/// Whether any of the named models is better or worse than `baseline` by more than noise.
///
/// It is judged on Q4, since Q4/Q1 also falls when Q1 gets worse. A test set with no Q4 to speak of
/// is judged whole.
pub fn verdict(
    baseline: &str,
    comparisons: &[(&str, &Comparison)],
    has_one_seed: bool,
) -> Option<String> {
    let changes = |pick: fn(&Comparison) -> Option<Difference>| -> Option<Vec<(&str, Difference)>> {
        let change = |own| pick(own).filter(|own| own.change.interval.is_some());
        comparisons
            .iter()
            .map(|&(name, own)| Some((name, change(own)?)))
            .collect()
    };
    let on_cliffs =
        changes(|own| own.group_mae[4].ok()).map(|all| ("On the sharpest cliffs (Q4)", all));
    let overall = || changes(|own| own.mae.ok()).map(|all| ("Over the whole test set", all));
    let (place, mut changes) = on_cliffs.or_else(overall)?;
    changes.sort_by(|a, b| a.1.change.value.total_cmp(&b.1.change.value));
    let (clear, unclear): (Vec<_>, Vec<_>) =
        changes.iter().partition(|own| own.1.change.excludes(0.0));

    let finding = match (clear.as_slice(), unclear.as_slice()) {
        ([], []) => return None,
        ([], [(name, Difference { change, .. })]) => {
            format!("{name} is within noise of {baseline}: its MAE differs by {change}")
        }
        ([], [(name, Difference { change, .. }), ..]) => format!(
            "no model differs from {baseline} by more than noise: the best, {name}, changes the MAE \
             by {change}"
        ),
        _ => {
            let claim = |&(
                name,
                Difference {
                    baseline: before,
                    change,
                },
            ): &(&str, Difference)| {
                let side = if change.value < 0.0 {
                    "better"
                } else {
                    "worse"
                };
                let size = change.value.abs();
                let share = if before > 0.0 {
                    format!(" ({})", percent(size / before))
                } else {
                    String::new()
                };
                format!(
                    "{name} is {side} than {baseline} by {} in MAE{share}",
                    number(size)
                )
            };
            let claims: Vec<String> = clear.iter().map(claim).collect();
            let rest = match unclear.as_slice() {
                [] => String::new(),
                [(name, _)] => format!("; {name} is within noise"),
                _ => "; the others are within noise".into(),
            };
            format!("{}, which is beyond noise{rest}", claims.join(", and "))
        }
    };
    let limit = if has_one_seed {
        "; with one seed, training noise is not included"
    } else {
        ""
    };
    Some(format!("{place}, {finding}{limit}."))
}
