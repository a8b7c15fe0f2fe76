//! Whether the test set is hard, and like the training set.

use rustc_hash::FxHashMap;

use super::{Audited, Evidence, Fact, Finding, Gravity, HAS, verb};
use crate::text::{count, counted, number, percent};
use crate::{Groups, Set, stats};

/// In standard deviations of the target. Chance alone gives about 1.3 over the root of the test size.
const LARGE_SHIFT: f64 = 0.3;
const BEYOND_CHANCE: f64 = 3.0;

impl Audited<'_> {
    pub(super) fn fairness(&self) -> Vec<Finding> {
        let checks = [
            Self::coverage,
            Self::label_shift,
            Self::scaffolds,
            Self::support,
            Self::leakage,
            Self::inner_cliffs,
        ];
        checks.iter().filter_map(|check| check(self)).collect()
    }

    /// The cliffs from test to `other`, each with its test molecule first.
    fn cliffs_to(&self, other: Set) -> Vec<Evidence> {
        let oriented = self.graph.edges.iter().filter_map(|&edge| {
            let ends = [[edge.a, edge.b], [edge.b, edge.a]].into_iter();
            let mut ends =
                ends.filter(|ends| ends.map(|end| self.split.set(end)) == [Set::Test, other]);
            ends.next().map(|[a, b]| crate::Edge { a, b, ..edge })
        });
        oriented
            .map(|edge| Evidence::edge(self.dataset, &edge))
            .collect()
    }

    fn coverage(&self) -> Option<Finding> {
        let summary = self.summary;
        let sentence = match summary.coverage {
            None => "The table has no cliffs, so the test set can expose none.".into(),
            Some(coverage) => format!(
                "The test set exposes {} of {}, where CliffSplit exposes {} with as many molecules; \
                 {} of all cliffs run from test to train.",
                count(summary.exposed_edges),
                counted(summary.edge_count, "cliff"),
                count(summary.most_exposed),
                percent(coverage),
            ),
        };
        let is_easy = 2 * summary.exposed_edges < summary.most_exposed;
        Some(Finding {
            check: "coverage",
            gravity: Gravity::either(is_easy, Gravity::Caution, Gravity::Note),
            sentence,
            evidence: self.cliffs_to(Set::Train),
        })
    }

    fn inner_cliffs(&self) -> Option<Finding> {
        let evidence = self.cliffs_to(Set::Test);
        let sentence = match evidence.len() {
            0 => "No cliff lies wholly within the test set.".into(),
            n => format!(
                "{} {} both molecules in the test set, so training saw neither side.",
                counted(n, "cliff"),
                verb(n, HAS)
            ),
        };
        Some(Finding {
            check: "test_test_cliffs",
            gravity: Gravity::either(evidence.is_empty(), Gravity::Passed, Gravity::Note),
            sentence,
            evidence,
        })
    }

    fn label_shift(&self) -> Option<Finding> {
        let (shift, [train, _, test]) = (self.diagnostics.label_shift?, &self.diagnostics.labels);
        let [usual, own] = [train, test].map(|values| stats::mean(values.iter().copied()));
        let (usual, own) = (usual?, own?);
        let is_large = shift > LARGE_SHIFT.max(BEYOND_CHANCE / (test.len() as f64).sqrt());
        let mut molecules = Vec::from_iter(
            self.test
                .molecules
                .iter()
                .map(|own| (own.measured - usual, own.molecule)),
        );
        molecules.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let evidence =
            |(gap, own)| Evidence::new(&[own], [("From the training mean", Fact::Number(gap))]);
        let verdict = if is_large {
            "are shifted from"
        } else {
            "show no clear shift from"
        };
        Some(Finding {
            check: "label_shift",
            gravity: Gravity::either(is_large, Gravity::Caution, Gravity::Passed),
            sentence: format!(
                "Test labels {verdict} training labels: they lie {} standard deviations apart, with \
                 means of {} and {}.",
                number(shift),
                number(own),
                number(usual)
            ),
            evidence: molecules.into_iter().map(evidence).collect(),
        })
    }

    fn scaffolds(&self) -> Option<Finding> {
        let key = |own: u32| self.scaffolds.keys[own as usize];
        let train = self.split.members(Set::Train).into_iter().rev();
        let mut known = FxHashMap::from_iter(train.map(|own| (key(own), own)));
        known.remove(&Groups::ACYCLIC);
        let shared = self.test.molecules.iter().filter_map(|own| {
            let ends = [own.molecule, *known.get(&key(own.molecule))?];
            Some(Evidence::pair(self.dataset, ends, None))
        });
        let evidence = Vec::from_iter(shared);
        let (gravity, sentence) = match evidence.len() {
            0 => (
                Gravity::Passed,
                "No test molecule has a ring scaffold that is in train.".into(),
            ),
            n => {
                let is_most = self.share(n) >= 0.5;
                let limit = if is_most {
                    ", so the errors say little about new chemical series"
                } else {
                    ""
                };
                let sentence = format!(
                    "{} {} a scaffold that is in train{limit}.",
                    self.of_test(n),
                    verb(n, HAS)
                );
                (
                    Gravity::either(is_most, Gravity::Caution, Gravity::Note),
                    sentence,
                )
            }
        };
        Some(Finding {
            check: "shared_scaffolds",
            gravity,
            sentence,
            evidence,
        })
    }

    fn support(&self) -> Option<Finding> {
        let supports = [
            &self.diagnostics.test_support,
            &self.diagnostics.train_support,
        ];
        let [test, train] = supports.map(|own| stats::quantile(own, 0.5));
        let farthest = self.by_similarity().into_iter().rev();
        Some(Finding {
            check: "nearest_similarity",
            gravity: Gravity::Note,
            sentence: format!(
                "A test molecule’s nearest training molecule has a median similarity of {:.2}; among \
                 training molecules it is {:.2}.",
                test?, train?
            ),
            evidence: farthest
                .filter_map(|own| self.beside_nearest(own))
                .collect(),
        })
    }

    fn leakage(&self) -> Option<Finding> {
        let sample =
            (self.leakage.sample).map(|size| format!(", estimated from {} molecules", count(size)));
        Some(Finding {
            check: "leakage",
            gravity: Gravity::Note,
            sentence: format!(
                "DataSAIL’s leakage is {}{}; a random split of these sizes has {}, and lower is better.",
                number(self.leakage.value),
                sample.unwrap_or_default(),
                number(self.leakage.random)
            ),
            evidence: self
                .by_similarity()
                .into_iter()
                .filter_map(|own| self.beside_nearest(own))
                .collect(),
        })
    }
}
