//! A split in figures and in words.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Optimum, Set, Sizes, Split};
use crate::text::{count, counted, percent};
use crate::{CliffGraph, Compound, Dataset, Named, SplitMethod};

/// What a split does with the cliff graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SplitSummary {
    /// How the split was made.
    pub method: SplitMethod,
    /// Molecules in train, validation and test.
    pub sizes: [usize; 3],
    /// The same as they were asked for; `None` for an imported split.
    pub requested_sizes: Option<[usize; 3]>,
    /// Edges in the cliff graph.
    pub edge_count: usize,
    /// Edges with exactly one end in test.
    pub exposed_edges: usize,
    /// The most that any test set was found to expose.
    pub most_exposed: usize,
    /// No test set of the size asked for, without a test–test edge, exposes more.
    pub bound: usize,
    /// Whether this split has no test–test edge and meets the bound.
    pub optimal: bool,
    /// The share of edges between test and train; `None` without edges.
    pub coverage: Option<f64>,
    /// Edges with both ends in test.
    pub test_test_edges: usize,
    /// Edges to train for each test molecule.
    pub partners_per_test_molecule: Option<f64>,
    /// Test molecules whose very structure is in train.
    pub leaked_molecules: usize,
    /// Test molecules whose parent is in train, in any form.
    pub leaked_parents: usize,
    /// Where the split is not what was asked for, and why.
    pub notes: Vec<String>,
}

impl Split {
    /// Each test molecule that shares its `key` with one in `other`, and the first such one. A row
    /// that an imported split lists under both train and test is its own twin.
    pub(crate) fn twins(
        &self,
        dataset: &Dataset,
        other: Set,
        key: fn(&Compound) -> u32,
    ) -> Vec<[u32; 2]> {
        let key = |molecule: u32| key(&dataset.molecules[molecule as usize]);
        let mut known = self.members(other);
        if let (Some(assignment), Set::Train) = (&dataset.assignment, other)
            && Self::imported(dataset).is_ok_and(|imported| imported == *self)
        {
            known.extend(
                assignment
                    .in_both
                    .iter()
                    .filter_map(|&index| Some(dataset.rows[index]?.0)),
            );
        }
        let known = FxHashMap::from_iter(known.into_iter().rev().map(|own| (key(own), own)));
        let test = self.members(Set::Test).into_iter();
        test.filter_map(|own| Some([own, *known.get(&key(own))?]))
            .collect()
    }

    /// The split that `method` made, in figures.
    pub fn summary(
        &self,
        method: SplitMethod,
        dataset: &Dataset,
        graph: &CliffGraph,
        optimum: &Optimum,
    ) -> SplitSummary {
        let [train, val, test] = Set::ALL.map(|set| self.members(set));
        let [to_train, to_val, to_test] = Set::ALL.map(|set| self.edges_to(graph, set));
        let leaked = |key| self.twins(dataset, Set::Train, key).len();
        let per = |total: usize| (total > 0).then(|| to_train as f64 / total as f64);
        let coverage = per(graph.edges.len());

        let (splitter, mut notes) = (method.about(), Vec::new());
        let is_cliff_split = method == SplitMethod::Cliff;
        let Sizes {
            test: asked_test,
            val: asked_val,
        } = optimum.sizes;
        let requested_sizes = (method != SplitMethod::Imported).then(|| {
            [
                self.sets.len() - asked_test - asked_val,
                asked_val,
                asked_test,
            ]
        });
        for (name, got, asked) in [
            ("test", test.len(), asked_test),
            ("validation", val.len(), asked_val),
        ] {
            // Whole groups seldom add up exactly, and the table shows both sizes.
            let slack = if splitter.is_rough { asked / 10 } else { 0 };
            if requested_sizes.is_some() && got.abs_diff(asked) > slack {
                let (got, asked) = (counted(got, "molecule"), count(asked));
                notes.push(format!(
                    "The {name} set has {got}, not the {asked} asked for: {}.",
                    splitter.constraint
                ));
            }
        }
        if let (true, Some(exposure), Some(coverage)) = (is_cliff_split, optimum.exposure, coverage)
            && (coverage - exposure).abs() > 0.01
        {
            let (got, asked) = (percent(coverage), percent(exposure));
            notes.push(format!(
                "A coverage of {got} is as near to {asked} as this test set gets."
            ));
        }

        SplitSummary {
            method,
            sizes: [train.len(), val.len(), test.len()],
            requested_sizes,
            edge_count: graph.edges.len(),
            exposed_edges: to_train + to_val,
            most_exposed: optimum.exposed_edges,
            bound: optimum.bound,
            optimal: to_test == 0 && to_train + to_val == optimum.bound,
            coverage,
            test_test_edges: to_test,
            partners_per_test_molecule: per(test.len()),
            leaked_molecules: leaked(|molecule| molecule.identity),
            leaked_parents: leaked(|molecule| molecule.parent),
            notes,
        }
    }
}

impl SplitSummary {
    /// The finding, in one sentence.
    pub fn sentence(&self) -> String {
        let (method, test) = (self.method.label(), counted(self.sizes[2], "test molecule"));
        let Some(coverage) = self.coverage else {
            return match self.method {
                SplitMethod::Cliff => {
                    format!("There are no cliffs to expose, so the split ({test}) is a random one.")
                }
                _ => format!("{method} has {test}; there are no cliffs to expose."),
            };
        };
        let standing = match self.optimal {
            true => "which is optimal".into(),
            false if self.method != SplitMethod::Cliff => {
                format!("where CliffSplit exposes {}", count(self.most_exposed))
            }
            false => format!("where at most {} can be", count(self.bound)),
        };
        format!(
            "{method} exposes {} of {} with {test}, {standing}; {} of the cliffs run from test to \
             train.",
            count(self.exposed_edges),
            counted(self.edge_count, "cliff"),
            percent(coverage),
        )
    }
}
