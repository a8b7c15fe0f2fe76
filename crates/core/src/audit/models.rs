//! Whether the imported models beat the plain ones and one another, and how they do on cliffs.

use super::{Audited, Contender, Evidence, Finding, Gravity};
use crate::text::number;
use crate::{Comparison, Estimate, Outcome};

/// A model that lacks this share of the test set, or that is exact on this share, is no fair entry.
const MANY_MISSING: f64 = 0.05;
const MOSTLY_EXACT: f64 = 0.9;

impl Audited<'_> {
    pub(super) fn standings(&self) -> Vec<Finding> {
        let mae = |own: &Contender| own.metrics.mae.map_or(f64::INFINITY, |mae| mae.value);
        let best = self.models.iter().min_by(|a, b| mae(a).total_cmp(&mae(b)));
        let mut findings = Vec::new();
        for model in &self.models {
            findings.extend(self.missing(model));
            findings.extend(self.copied(model));
        }
        if let Some(best) = best {
            let rivals = Vec::from_iter(self.models.iter().filter(|own| own.name != best.name));
            // The best was picked from among all pairs.
            let pairs = self.models.len() * rivals.len() / 2;
            findings.extend(self.against("between_models", best, &rivals, pairs));
        }
        let references = Vec::from_iter(&self.references);
        for model in &self.models {
            let together = self.models.len() * references.len();
            findings.extend(self.against("against_references", model, &references, together));
            findings.extend(self.on_cliffs(model));
        }
        findings
    }

    /// The test molecules that `keep` accepts, from the largest error down.
    fn errors(&self, model: &Contender, keep: impl Fn(&Outcome) -> bool) -> Vec<Evidence> {
        let outcomes = self.test.outcomes(model.runs).into_iter().filter(keep);
        self.test.worst_first(outcomes.collect())
    }

    fn missing(&self, model: &Contender) -> Option<Finding> {
        let all = self.test.molecules.iter().zip(&model.runs.first()?.values);
        let missing = all.filter(|own| own.1.is_nan());
        let evidence = Vec::from_iter(missing.map(|own| Evidence::new(&[own.0.molecule], [])));
        (!evidence.is_empty()).then(|| Finding {
            check: "missing_predictions",
            gravity: Gravity::either(
                self.share(evidence.len()) >= MANY_MISSING,
                Gravity::Grave,
                Gravity::Caution,
            ),
            sentence: format!(
                "{} has no prediction for {}; its figures and comparisons leave them out.",
                model.name,
                self.of_test(evidence.len())
            ),
            evidence,
        })
    }

    fn copied(&self, model: &Contender) -> Option<Finding> {
        let evidence = self.errors(model, |own| own.error() <= 1e-6 * own.measured.abs());
        (self.share(evidence.len()) >= MOSTLY_EXACT).then(|| Finding {
            check: "copied_truth",
            gravity: Gravity::Grave,
            sentence: format!(
                "The predictions of {} equal the measured values for {}: they look like a copy of them.",
                model.name,
                self.of_test(evidence.len())
            ),
            evidence,
        })
    }

    fn against(
        &self,
        check: &'static str,
        model: &Contender,
        others: &[&Contender],
        together: usize,
    ) -> Option<Finding> {
        let change = |other: &&Contender| -> Option<(String, Estimate)> {
            let comparison = Comparison::new(self.test, other.runs, model.runs, together);
            Some((other.name.into(), comparison.mae.ok()?.change))
        };
        let changes = Vec::from_iter(others.iter().filter_map(change));
        let clause = |(name, change): &(String, Estimate)| match (
            change.excludes(0.0),
            change.value < 0.0,
        ) {
            (true, true) => format!("better than {name} beyond noise, by a change of {change}"),
            (true, false) => format!("worse than {name} beyond noise, by {change}"),
            (false, _) => format!("within noise of {name}, with a change of {change}"),
        };
        let beats_all = changes
            .iter()
            .all(|own| own.1.excludes(0.0) && own.1.value < 0.0);
        let mae = number(model.metrics.mae.ok()?.value);
        let standing = if check == "between_models" {
            "the lowest imported MAE"
        } else {
            "an MAE"
        };
        (!changes.is_empty()).then(|| Finding {
            check,
            gravity: Gravity::either(beats_all, Gravity::Note, Gravity::Caution),
            sentence: format!(
                "With {standing} of {mae}, {} is {}.",
                model.name,
                Vec::from_iter(changes.iter().map(clause)).join("; and ")
            ),
            evidence: self.errors(model, |_| true),
        })
    }

    fn on_cliffs(&self, model: &Contender) -> Option<Finding> {
        let (ratio, reference) = (model.metrics.ratio.ok()?, self.references.first()?);
        Some(Finding {
            check: "error_on_cliffs",
            gravity: Gravity::Note,
            sentence: format!(
                "On the sharpest cliffs (Q4), {} has an MAE of {}, which is {ratio} times that in Q1. \
                 Noise alone lifts this ratio: for {} it is {}.",
                model.name,
                number(model.metrics.group_mae[4].ok()?.value),
                reference.name,
                number(reference.metrics.ratio.ok()?.value)
            ),
            evidence: self.errors(model, |own| own.group == 4),
        })
    }
}
