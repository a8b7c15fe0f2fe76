//! The lists under the figures, and the files to take away. An entry is made only when asked for.

use std::rc::Rc;

use cliffscope_core::measures::{by_sali, sali};
use cliffscope_core::{
    Dataset, Edge, Error, Evidence, Fact, Outcome, Result, Set, Split, SplitMethod, export,
    suspects,
};
use cliffscope_figures::{Figure, Region, Subject, cliffs, errors};
use serde::{Deserialize, Serialize};

use crate::pipeline::ready;
use crate::{Entry, Query, Results, Sheet, sheets};

/// How many pairs are listed by SALI.
const SALI_LISTED: usize = 1000;

/// A list of rows, molecules or pairs.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum List {
    Molecules,
    Skipped,
    Replicates,
    Cliffs(Option<(cliffs::Plane, Region)>),
    Suspects,
    SaltEffects,
    Sali,
    MoleculeAce,
    /// Test molecules by descending error, for one of [`crate::EvaluationView::series`].
    Worst(usize, Option<(errors::Plane, Region)>),
    /// What one of [`crate::AuditView::findings`] rests on.
    Finding(usize),
    /// What a dot stands for.
    Dot(Subject),
}

/// A file to take away.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see `cliffscope_core::export`")]
pub enum Export {
    List(List, Query),
    Pairs,
    TrainingTable(SplitMethod),
    ChempropSplits(SplitMethod),
    InspectionTable(SplitMethod),
    Report,
}

/// A list's length, and its entries.
pub struct Entries<'a> {
    /// How many there are.
    pub total: usize,
    pub(crate) evidence: Box<dyn Fn(usize) -> Evidence + 'a>,
    dataset: &'a Dataset,
    split: Option<&'a Split>,
}

impl Entries<'_> {
    /// The entry at a position, without drawings.
    pub fn get(&self, position: usize) -> Entry {
        Entry::new(self.dataset, self.split, &(self.evidence)(position))
    }

    /// Only those at these positions.
    pub(crate) fn in_order(self, order: Rc<Vec<usize>>) -> Self {
        let evidence = self.evidence;
        Self {
            total: order.len(),
            evidence: Box::new(move |position| evidence(order[position])),
            ..self
        }
    }
}

impl Results {
    fn listed<'a, T: 'a>(
        &'a self,
        split: Option<&'a Split>,
        items: impl IntoIterator<Item = T>,
        evidence: impl Fn(&T) -> Evidence + 'a,
    ) -> Result<Entries<'a>> {
        let (dataset, items) = (ready(&self.dataset)?, Vec::from_iter(items));
        Ok(Entries {
            total: items.len(),
            evidence: Box::new(move |position| evidence(&items[position])),
            dataset,
            split,
        })
    }

    /// One of the lists.
    pub fn entries(&self, which: List) -> Result<Entries<'_>> {
        let dataset = ready(&self.dataset)?;
        let (alone, cliff) = (
            |&own: &u32| Evidence::new(&[own], []),
            |own: &&Edge| Evidence::edge(dataset, own),
        );
        match which {
            List::Molecules => self.listed(None, dataset.all(), alone),
            List::Dot(Subject::Molecule(own)) => {
                self.listed(None, dataset.all().contains(&own).then_some(own), alone)
            }
            List::Dot(Subject::Pair(a, b)) => {
                let edges = ready(&self.graph)?.edges.iter();
                self.listed(None, edges.filter(|edge| (edge.a, edge.b) == (a, b)), cliff)
            }
            List::Skipped => self.listed(None, &dataset.skipped, |own| Evidence::row(own)),
            List::Replicates => self.listed(None, dataset.replicate_groups(), |own| {
                Evidence::replicates(dataset, own)
            }),
            List::Cliffs(filter) => {
                let inside = |edge: &&Edge| {
                    filter.is_none_or(|(plane, region)| region.contains(plane.point(dataset, edge)))
                };
                self.listed(None, ready(&self.graph)?.edges.iter().filter(inside), cliff)
            }
            List::Suspects => {
                let suspects = suspects(dataset, ready(&self.pairs)?, ready(&self.graph)?);
                self.listed(None, suspects, |suspect| {
                    let facts = [
                        ("Neighbours", Fact::Count(suspect.neighbours)),
                        ("Across a cliff", Fact::Count(suspect.cliffs)),
                        ("Their median", Fact::Number(suspect.neighbour_median)),
                    ];
                    Evidence::new(&[suspect.molecule], facts)
                })
            }
            List::SaltEffects => self.listed(None, &ready(&self.graph)?.salt_effects, |pair| {
                Evidence::pair(dataset, [pair.a, pair.b], Some(pair.similarity))
            }),
            List::Sali => self.listed(
                None,
                by_sali(dataset, ready(&self.pairs)?, SALI_LISTED),
                |pair| {
                    let mut own = Evidence::pair(dataset, [pair.a, pair.b], Some(pair.similarity));
                    let index = sali(pair.similarity, dataset.difference(pair.a, pair.b));
                    own.facts.insert(0, ("SALI", Fact::Number(index)));
                    own
                },
            ),
            List::MoleculeAce => {
                let pairs = ready(&self.field)?
                    .moleculeace
                    .iter()
                    .flat_map(|own| &own.pairs);
                let mut pairs = Vec::from_iter(pairs);
                pairs.sort_by(|p, q| {
                    dataset
                        .difference(q[0], q[1])
                        .total_cmp(&dataset.difference(p[0], p[1]))
                });
                self.listed(Some(self.in_use()?), pairs, |ends| {
                    Evidence::pair(dataset, **ends, None)
                })
            }
            List::Worst(series, filter) => self.worst(series, filter),
            List::Finding(position) => {
                let evidence = ready(&self.audit)?
                    .findings
                    .get(position)
                    .into_iter()
                    .flat_map(|own| &own.evidence);
                self.listed(Some(self.in_use()?), evidence, |own| (*own).clone())
            }
        }
    }

    /// What a figure of these results draws, as a table.
    pub fn table_of(&self, figure: &Figure) -> Result<Sheet> {
        Ok(sheets::of_figure(ready(&self.dataset)?, figure))
    }

    fn in_use(&self) -> Result<&Split> {
        Ok(&ready(&self.chosen)?[0].scored.0)
    }

    fn worst(&self, series: usize, filter: Option<(errors::Plane, Region)>) -> Result<Entries<'_>> {
        let scored = self
            .scored
            .get(series)
            .ok_or_else(|| Error::internal("no such series"))?;
        let (split, severity) = self.split(scored.method)?;
        let test = &ready(&self.benches)?[self.position(scored.method)?].test;
        let mut outcomes = test.outcomes(&scored.series.runs);
        outcomes.retain(|own: &Outcome| {
            filter.is_none_or(|(plane, region)| region.contains(plane.point(severity, own)))
        });
        self.listed(Some(split), test.worst_first(outcomes), Clone::clone)
    }

    /// A file's content. `pause` is awaited between the entries of a list.
    pub async fn export(&self, which: Export, pause: impl AsyncFn()) -> Result<String> {
        let dataset = ready(&self.dataset)?;
        match which {
            Export::Report => crate::report(self),
            Export::Pairs => export::pairs_table(dataset, ready(&self.graph)?),
            Export::ChempropSplits(method) => {
                export::chemprop_splits(dataset, &self.split(method)?.0)
            }
            Export::TrainingTable(method) => {
                let (split, severity) = self.split(method)?;
                export::training_table(dataset, split, severity)
            }
            Export::InspectionTable(method) => {
                let (split, severity) = self.split(method)?;
                let regrouped =
                    severity.by_components(dataset, ready(&self.pairs)?, split, &self.settings)?;
                let groups = regrouped.groups(
                    self.settings.grouping,
                    ready(&self.graph)?,
                    split,
                    Set::Test,
                );
                export::inspection_table(dataset, split, severity, &groups)
            }
            Export::List(list, query) => {
                let entries = self.arranged(list, &query, &pause).await?;
                let mut rows = Vec::new();
                for position in 0..entries.total {
                    let (header, cells): (Vec<_>, Vec<_>) =
                        entries.get(position).columns().into_iter().unzip();
                    rows.extend((position == 0).then_some(header));
                    rows.push(cells);
                    pause().await;
                }
                export::csv(rows)
            }
        }
    }
}
