//! `cliffscope cliffs`

use std::path::Path;

use anyhow::Result;
use cliffscope_core::measures::{by_sali, sali};
use cliffscope_core::text::{count, counted, number};
use cliffscope_core::{CliffSummary, Edge, Pair, Role, export, suspects};
use cliffscope_study::Pipeline;
use serde::Serialize;
use serde_json::{Value, json};

use crate::arguments::Shared;
use crate::output;
use crate::threads::Threads;

/// How many pairs are listed by SALI.
const SALI_LISTED: usize = 1000;

/// Molecules are named by their first row's index.
#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    summary: &'a CliffSummary,
    edges: Vec<Edge>,
    salt_effects: Vec<[u32; 2]>,
    suspects: Vec<u32>,
    #[serde(flatten)]
    measures: Option<Value>,
}

pub async fn run(
    file: &Path,
    out: Option<&Path>,
    with_measures: bool,
    shared: &Shared,
) -> Result<()> {
    out.map(|out| output::check_path(out, file, &["csv"]))
        .transpose()?;
    let study = super::open(&[(file, Role::Data)], &shared.settings())?;
    super::announce(&study).await?;
    let (dataset, pairs, graph) = study.cliffs(&Threads).await?;
    if let Some(out) = out {
        output::save(out, export::pairs_table(&dataset, &graph)?)?;
    }

    let summary = graph.summary(&dataset, &pairs);
    let index = |molecule| dataset.index(molecule) as u32;
    let by_index = |edge: &Edge| Edge {
        a: index(edge.a),
        b: index(edge.b),
        ..*edge
    };
    let mut fields = Fields {
        measures: None,
        summary: &summary,
        edges: graph.edges.iter().map(by_index).collect(),
        salt_effects: graph
            .salt_effects
            .iter()
            .map(|p| [index(p.a), index(p.b)])
            .collect(),
        suspects: suspects(&dataset, &pairs, &graph)
            .iter()
            .map(|s| index(s.molecule))
            .collect(),
    };

    let mut lines = vec![summary.sentence()];
    if !graph.edges.is_empty() {
        lines.push("\nQuartile    Cliffs  Mean difference  Mean similarity".into());
        for (quartile, row) in (1..).zip(summary.quartiles) {
            let [difference, similarity] = [row.mean_difference, row.mean_similarity]
                .map(|mean| mean.map_or("–".into(), number));
            let edges = count(row.edges);
            lines.push(format!(
                "Q{quartile}{edges:>16}{difference:>17}{similarity:>17}"
            ));
        }
        lines.push(format!(
            "\n{} with identical fingerprints, {}, {}.",
            counted(summary.identical_fingerprints, "cliff"),
            counted(fields.salt_effects.len(), "salt effect"),
            counted(fields.suspects.len(), "suspect label"),
        ));
    }
    if with_measures {
        fields.measures = Some(measures(&study, &mut lines).await?);
    }
    output::result(shared.json, &fields, &lines)
}

/// The field's own measures as JSON; their sentence goes to `lines`.
async fn measures(study: &Pipeline, lines: &mut Vec<String>) -> Result<Value> {
    let ((dataset, pairs, _), field) =
        (study.cliffs(&Threads).await?, study.field(&Threads).await?);
    let own = field.moleculeace.as_ref().map_err(Clone::clone)?;
    let sharpest = by_sali(&dataset, &pairs, SALI_LISTED);
    let index = |pair: &Pair| sali(pair.similarity, dataset.difference(pair.a, pair.b));
    let shown = |value: Option<f64>| value.map_or("undefined".into(), number);
    lines.push(format!(
        "By MoleculeACE’s rule: {} among {}. Highest SALI: {}. ROGI: {}.",
        counted(own.pairs.len(), "cliff"),
        counted(own.flags.iter().filter(|&&flag| flag).count(), "molecule"),
        shown(sharpest.first().map(index)),
        shown(field.rogi.value),
    ));
    let by_index = |ends: &[u32; 2]| ends.map(|end| dataset.index(end));
    let listed = |pair: &Pair| {
        let ([a, b], difference) = (
            by_index(&[pair.a, pair.b]),
            dataset.difference(pair.a, pair.b),
        );
        json!({"a": a, "b": b, "similarity": pair.similarity, "difference": difference, "sali": index(pair)})
    };
    let flag = |row: &Option<(u32, f64)>| row.map(|row| u8::from(own.flags[row.0 as usize]));
    Ok(json!({
        "cliff_mol": Vec::from_iter(dataset.rows.iter().map(flag)),
        "moleculeace_pairs": Vec::from_iter(own.pairs.iter().map(by_index)),
        "sali": Vec::from_iter(sharpest.iter().map(listed)),
        "rogi": field.rogi,
    }))
}
