//! Test molecules that the model has seen, in one guise or another.

use rustc_hash::FxHashSet;

use super::{Audited, Evidence, Finding, Gravity, HAS, IS, verb};
use crate::text::number;
use crate::{Compound, Set, stats};

const NEAR_DUPLICATE: f64 = 0.9;
/// From this share of the test set on, a lesser leak weighs one step more.
const WIDESPREAD: f64 = 0.05;

impl Audited<'_> {
    /// Each test molecule counts under the first check that finds it.
    pub(super) fn leaks(&self) -> Vec<Finding> {
        let mut seen = FxHashSet::default();
        let mut twins = |other: Set, key: fn(&Compound) -> u32| {
            let twins = self.split.twins(self.dataset, other, key).into_iter();
            let new = twins.filter(|ends| seen.insert(ends[0]));
            Vec::from_iter(new.map(|ends| Evidence::pair(self.dataset, ends, None)))
        };
        let same = twins(Set::Train, |own| own.identity);
        let salts = twins(Set::Train, |own| own.parent);
        let stereoisomers = twins(Set::Train, |own| own.skeleton);
        let validated = twins(Set::Val, |own| own.identity);
        let is_near = |own: &&crate::TestMolecule| {
            !seen.contains(&own.molecule)
                && own
                    .nearest
                    .is_some_and(|n| n.similarity() >= NEAR_DUPLICATE)
        };
        let near = self.by_similarity().into_iter().filter(is_near);
        let near = Vec::from_iter(near.filter_map(|own| self.beside_nearest(own)));

        use Gravity::{Caution, Grave, Note};
        let near_by =
            format!("a near-duplicate in train, with a similarity of {NEAR_DUPLICATE} or more");
        let checks = [
            (
                "same_structure",
                same,
                [Grave; 2],
                IS,
                "in the training set too",
            ),
            (
                "other_salt",
                salts,
                [Grave, Caution],
                IS,
                "in train as another salt or charge state",
            ),
            (
                "stereoisomer",
                stereoisomers,
                [Grave, Caution],
                HAS,
                "a stereoisomer in train",
            ),
            (
                "in_validation",
                validated,
                [Caution; 2],
                IS,
                "in the validation set too",
            ),
            ("near_duplicate", near, [Caution, Note], HAS, &near_by),
        ];
        let has_validation = self.summary.sizes[1] > 0;
        let checks = checks
            .into_iter()
            .filter(|own| has_validation || own.0 != "in_validation");
        let finding = |(check, evidence, [serious, lesser], verbs, what): (
            _,
            Vec<Evidence>,
            [Gravity; 2],
            [&'static str; 2],
            &str,
        )| {
            let found = evidence.len();
            let (gravity, sentence) = match found {
                0 if check == "near_duplicate" && !seen.is_empty() => (
                    Gravity::Passed,
                    format!("No other test molecule {} {what}.", verbs[0]),
                ),
                0 => (
                    Gravity::Passed,
                    format!("No test molecule {} {what}.", verbs[0]),
                ),
                _ => (
                    Gravity::either(self.share(found) >= WIDESPREAD, serious, lesser),
                    format!(
                        "{} {} {what}.{}",
                        self.of_test(found),
                        verb(found, verbs),
                        self.effect(&evidence)
                    ),
                ),
            };
            Finding {
                check,
                gravity,
                sentence,
                evidence,
            }
        };
        checks.map(finding).collect()
    }

    /// How each imported model does on these test molecules, and on the others.
    fn effect(&self, evidence: &[Evidence]) -> String {
        let leaked = FxHashSet::from_iter(evidence.iter().map(|own| own.molecules[0]));
        let effects = self.models.iter().filter_map(|model| {
            let outcomes = self.test.outcomes(model.runs);
            let [on, off] = [true, false].map(|side| {
                let own = outcomes
                    .iter()
                    .filter(|own| leaked.contains(&own.molecule) == side);
                stats::mean(own.map(|own| own.error())).map(number)
            });
            Some(format!("{} against {} for {}", on?, off?, model.name))
        });
        match Vec::from_iter(effects).join(", ") {
            effects if effects.is_empty() => effects,
            effects => format!(" The MAE there, against that on the rest, is {effects}."),
        }
    }
}
