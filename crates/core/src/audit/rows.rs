//! Rows that disagree with one another, and rows that were left out.

use super::{Audited, Evidence, Fact, Finding, Gravity, HAS, IS, verb};
use crate::text::{count, counted, number};
use crate::{Skipped, stats};

/// Replicates conflict where they span more than this many standard deviations of the target.
const CONFLICT: f64 = 0.5;

impl Audited<'_> {
    pub(super) fn rows(&self) -> Vec<Finding> {
        let checks = [Self::conflicts, Self::left_out, Self::unmatched];
        checks.iter().filter_map(|check| check(self)).collect()
    }

    fn conflicts(&self) -> Option<Finding> {
        let dataset = self.dataset;
        let values = Vec::from_iter(dataset.rows.iter().flatten().map(|row| row.1));
        let limit = CONFLICT * stats::deviation(&values)?;
        let with_range = |group: Vec<(usize, f64)>| {
            let values = stats::sorted(group.iter().map(|row| row.1));
            (values[values.len() - 1] - values[0], group)
        };
        let mut groups = Vec::from_iter(dataset.replicate_groups().into_iter().map(with_range));
        let repeated = groups.len();
        groups.retain(|own| own.0 > limit);
        groups.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sentence = match (groups.first(), repeated) {
            (None, 0) => "No structure is on two rows.".into(),
            (None, _) => format!(
                "No structure’s replicates differ by more than {}.",
                number(limit)
            ),
            (Some(widest), _) => format!(
                "{} {} replicates that conflict: they differ by more than {}, half the target’s \
                 standard deviation, and by up to {}.",
                counted(groups.len(), "structure"),
                verb(groups.len(), HAS),
                number(limit),
                number(widest.0)
            ),
        };
        Some(Finding {
            check: "conflicting_replicates",
            gravity: Gravity::either(groups.is_empty(), Gravity::Passed, Gravity::Caution),
            sentence,
            evidence: groups
                .iter()
                .map(|own| Evidence::replicates(dataset, &own.1))
                .collect(),
        })
    }

    fn left_out(&self) -> Option<Finding> {
        let (skipped, rows) = (
            &self.dataset.skipped,
            counted(self.dataset.rows.len(), "row"),
        );
        let unassigned = self
            .dataset
            .assignment
            .as_ref()
            .map_or(0, |own| own.unassigned());
        let cause = (unassigned > 0)
            .then(|| format!("; {} {} in no set", count(unassigned), verb(unassigned, IS)));
        (!skipped.is_empty()).then(|| Finding {
            check: "skipped_rows",
            gravity: Gravity::either(unassigned > 0, Gravity::Caution, Gravity::Note),
            sentence: format!(
                "{} of {rows} {} left out of every figure{}.",
                count(skipped.len()),
                verb(skipped.len(), IS),
                cause.unwrap_or_default()
            ),
            evidence: skipped.iter().map(Evidence::row).collect(),
        })
    }

    fn unmatched(&self) -> Option<Finding> {
        let of_split = self.dataset.assignment.iter();
        let of_split = of_split.flat_map(|own| own.unmatched.iter().map(|row| (&own.origin, row)));
        let all = of_split.chain(self.imports.unused.iter().map(|own| (&own.0, &own.1)));
        let evidence = |(file, row): (&String, &Skipped)| {
            let mut own = Evidence::row(row);
            own.facts
                .insert(0, ("File", Fact::Text(file.replace(['“', '”'], ""))));
            own
        };
        let evidence = Vec::from_iter(all.map(evidence));
        (!evidence.is_empty()).then(|| Finding {
            check: "unmatched_rows",
            gravity: Gravity::Caution,
            sentence: format!(
                "{} of the imported files {} unmatched, ambiguous or without a number, and not used.",
                counted(evidence.len(), "row"),
                verb(evidence.len(), IS)
            ),
            evidence,
        })
    }
}
