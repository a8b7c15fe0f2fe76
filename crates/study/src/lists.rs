//! The lists under the figures. An entry is made only when it is asked for.

use cliffscope_core::{Dataset, Edge, Error, Outcome, Result, suspects};
use cliffscope_figures::{Region, Subject, errors};

use super::pipeline::{Results, item_for, ready};
use crate::protocol::{Entry, Fact, List, Member};

/// A list's length, and the entry at each position, without drawings.
pub struct Entries<'a> {
    pub total: usize,
    pub get: Box<dyn Fn(usize) -> Entry + 'a>,
}

impl<'a> Entries<'a> {
    fn of<T: 'a>(items: Vec<T>, entry: impl Fn(&T) -> Entry + 'a) -> Self {
        let total = items.len();
        Self {
            total,
            get: Box::new(move |position| entry(&items[position])),
        }
    }
}

pub fn entries(results: &Results, which: List) -> Result<Entries<'_>> {
    let dataset = ready(&results.dataset)?;
    Ok(match which {
        List::Molecules => Entries {
            total: dataset.molecules.len(),
            get: Box::new(|molecule| entry(dataset, &[molecule as u32], [])),
        },
        List::Skipped => Entries::of(dataset.skipped.iter().collect(), |skipped| {
            let (row, reason) = (skipped.row.to_string(), skipped.reason.clone());
            entry(
                dataset,
                &[],
                [("Row", Fact::Text(row)), ("Reason", Fact::Text(reason))],
            )
        }),
        List::Replicates => Entries::of(dataset.replicate_groups(), |group| {
            let [rows, values] = dataset.describe_replicates(group);
            let molecule = dataset.rows[group[0].0].map(|row| row.0);
            let facts = [("Rows", Fact::Text(rows)), ("Values", Fact::Text(values))];
            entry(dataset, molecule.as_slice(), facts)
        }),
        List::Cliffs(filter) => {
            let inside = |edge: &&Edge| {
                filter.is_none_or(|(plane, region)| region.contains(plane.point(dataset, edge)))
            };
            let edges = ready(&results.graph)?.edges.iter().filter(inside).collect();
            Entries::of(edges, |edge| cliff(dataset, edge))
        }
        List::Suspects => {
            let suspects = suspects(dataset, ready(&results.pairs)?, ready(&results.graph)?);
            Entries::of(suspects, |suspect| {
                let facts = [
                    ("Neighbours", Fact::Count(suspect.neighbours)),
                    ("Across a cliff", Fact::Count(suspect.cliffs)),
                    ("Their median", Fact::Number(suspect.neighbour_median)),
                ];
                entry(dataset, &[suspect.molecule], facts)
            })
        }
        List::SaltEffects => Entries::of(ready(&results.graph)?.salt_effects.clone(), |pair| {
            similar_pair(dataset, [pair.a, pair.b], pair.similarity)
        }),
        List::Worst(series, filter) => worst(results, series, filter)?,
    })
}

fn worst(
    results: &Results,
    series: usize,
    filter: Option<(errors::Plane, Region)>,
) -> Result<Entries<'_>> {
    let scored = results
        .scored
        .get(series)
        .ok_or_else(|| Error::internal("no such series"))?;
    let (dataset, (_, severity)) = (ready(&results.dataset)?, results.split(scored.method)?);
    let test = &item_for(scored.method, ready(&results.benches)?)?.test;
    let inside = |outcome: &Outcome| {
        filter.is_none_or(|(plane, region)| region.contains(plane.point(severity, outcome)))
    };
    let all = test
        .outcomes(&scored.series.runs)
        .into_iter()
        .zip(&test.molecules);
    let mut items: Vec<_> = all.filter(|(outcome, _)| inside(outcome)).collect();
    items.sort_by(|a, b| b.0.error().total_cmp(&a.0.error()));
    Ok(Entries::of(items, |(outcome, own)| {
        let nearest = own.nearest.unwrap_or_default();
        let facts = [
            ("Predicted", Fact::Number(outcome.predicted)),
            ("Error", Fact::Number(outcome.error())),
            ("Similarity", Fact::Number(nearest.similarity())),
        ];
        Entry {
            group: Some(outcome.group),
            ..entry(dataset, &[outcome.molecule, nearest.molecule], facts)
        }
    }))
}

/// The entry for a dot.
pub fn describe(results: &Results, subject: Subject) -> Result<Entries<'_>> {
    let dataset = ready(&results.dataset)?;
    Ok(match subject {
        Subject::Molecule(molecule) => {
            let known = Some(molecule).filter(|&m| (m as usize) < dataset.molecules.len());
            Entries::of(known.into_iter().collect(), |&molecule| {
                entry(dataset, &[molecule], [])
            })
        }
        Subject::Pair(a, b) => {
            let edges = ready(&results.graph)?
                .edges
                .iter()
                .filter(|edge| (edge.a, edge.b) == (a, b));
            Entries::of(edges.collect(), |edge| cliff(dataset, edge))
        }
    })
}

fn cliff(dataset: &Dataset, edge: &Edge) -> Entry {
    Entry {
        group: Some(edge.quartile),
        ..similar_pair(dataset, [edge.a, edge.b], edge.similarity)
    }
}

fn similar_pair(dataset: &Dataset, [a, b]: [u32; 2], similarity: f64) -> Entry {
    let difference = Fact::Number(dataset.difference(a, b));
    let facts = [
        ("Difference", difference),
        ("Similarity", Fact::Number(similarity)),
    ];
    Entry {
        cause: dataset
            .cause(a, b, similarity)
            .map(|cause| cause.to_string()),
        ..entry(dataset, &[a, b], facts)
    }
}

fn entry<const N: usize>(dataset: &Dataset, molecules: &[u32], facts: [(&str, Fact); N]) -> Entry {
    let member = |&molecule: &u32| Member {
        row: dataset.row_number(molecule),
        name: dataset.name(molecule).into(),
        smiles: dataset.smiles(molecule).into(),
        value: dataset.value(molecule),
        drawing: String::new(),
    };
    Entry {
        members: molecules.iter().map(member).collect(),
        facts: facts.map(|(label, fact)| (label.into(), fact)).into(),
        ..Entry::default()
    }
}
