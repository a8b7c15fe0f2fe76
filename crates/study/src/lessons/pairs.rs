//! What similarity is, and what a cliff is.

use std::collections::BTreeSet;

use cliffscope_chem::{FingerprintKind, Molecule};
use cliffscope_core::text::{count, number, percent, quoted};
use cliffscope_core::{CliffGraph, Dataset, Error, Evidence, Pair, Result, SimilarPairs};
use cliffscope_figures::{Ink, Layer, Marks, cliffs};
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::{Entry, Member};

/// A bit that at least one of two fingerprints sets.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bit {
    /// Its position.
    pub number: u32,
    /// Whether each molecule has it.
    pub is_set: [bool; 2],
}

pub(super) fn similarity(smiles: [String; 2]) -> Result<Outcome> {
    let read = |text: &String| {
        let bits =
            Molecule::parse(text).and_then(|own| own.fingerprint(FingerprintKind::default()));
        bits.map(BTreeSet::from_iter)
            .map_err(|error| Error::Import(format!("{} {error}.", quoted(text))))
    };
    let (a, b) = (read(&smiles[0])?, read(&smiles[1])?);
    let bits = Vec::from_iter(a.union(&b).map(|&number| Bit {
        number,
        is_set: [&a, &b].map(|own| own.contains(&number)),
    }));
    let (shared, all) = (a.intersection(&b).count(), bits.len());
    let members = smiles
        .map(|smiles| Member {
            smiles,
            ..Member::default()
        })
        .into();
    Ok(Outcome {
        sentence: format!(
            "They share {shared} of their {all} bits, so their similarity is {shared} ÷ {all} = {:.2}.",
            shared as f64 / all.max(1) as f64
        ),
        entry: Some(
            Entry {
                members,
                ..Entry::default()
            }
            .drawn(),
        ),
        bits,
        ..Outcome::default()
    })
}

pub(super) fn ranked(
    dataset: &Dataset,
    pairs: &SimilarPairs,
    density: &cliffs::Density,
    graph: &CliffGraph,
    share: f64,
) -> Outcome {
    let difference = |pair: &Pair| dataset.difference(pair.a, pair.b);
    let mut all = Vec::from_iter(pairs.iter());
    all.sort_by(|p, q| (p.similarity * difference(p)).total_cmp(&(q.similarity * difference(q))));
    let position = (share.clamp(0.0, 1.0) * all.len().saturating_sub(1) as f64) as usize;
    let Some(pair) = all.get(position) else {
        return Outcome::default();
    };
    let edge = graph
        .edges
        .iter()
        .find(|own| (own.a, own.b) == (pair.a, pair.b));
    let evidence = edge.map_or_else(
        || Evidence::pair(dataset, [pair.a, pair.b], Some(pair.similarity)),
        |own| Evidence::edge(dataset, own),
    );
    let mut figure = cliffs::landscape(dataset, density, graph);
    figure.caption =
        "Each similar pair is in the shading, and cliffs are dots. The ring is the pair on show."
            .into();
    figure.layers.push(Layer {
        name: "This pair".into(),
        ink: Ink::Text,
        marks: Marks::Rings(vec![[pair.similarity, difference(pair)]]),
    });
    Outcome {
        sentence: format!(
            "These two differ by {}, and {} of the {} similar pairs differ less. This pair is {}.",
            number(difference(pair)),
            percent(
                all.iter()
                    .filter(|own| difference(own) < difference(pair))
                    .count() as f64
                    / all.len() as f64
            ),
            count(all.len()),
            if edge.is_some() {
                "a cliff"
            } else {
                "not a cliff"
            },
        ),
        figure: Some(figure),
        entry: Some(Entry::new(dataset, None, &evidence).drawn()),
        ..Outcome::default()
    }
}
