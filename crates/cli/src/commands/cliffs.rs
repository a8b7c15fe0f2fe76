//! `cliffscope cliffs`

use std::path::Path;

use anyhow::Result;
use cliffscope_core::text::{count, counted, number};
use cliffscope_core::{CliffSummary, Edge, export, suspects};
use serde::Serialize;

use crate::arguments::Shared;
use crate::output;

/// Molecules are named by their first row's index.
#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    summary: &'a CliffSummary,
    edges: Vec<Edge>,
    salt_effects: Vec<[u32; 2]>,
    suspects: Vec<u32>,
}

pub async fn run(file: &Path, out: Option<&Path>, shared: &Shared) -> Result<()> {
    out.map(|out| output::check_path(out, file, &["csv"]))
        .transpose()?;
    let (dataset, pairs, graph) = super::find_cliffs(file, &shared.settings()).await?;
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
    let fields = Fields {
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
    output::result(shared.json, &fields, &lines)
}
