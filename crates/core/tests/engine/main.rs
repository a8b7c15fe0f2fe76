//! The engine against the paper, brute force and worked examples.

#![cfg(test)]

mod cliffs;
mod exports;
mod metrics;
mod paper;
mod reading;
mod search;
mod splits;
mod verdicts;

use cliffscope_core::*;
use pollster::block_on;

fn read_with(text: impl AsRef<[u8]>, settings: &Settings) -> Result<Dataset> {
    let table = Table::read(text.as_ref())?.into();
    let structures = block_on(Structures::read(&table, &settings.structures, &Serial))?;
    Dataset::new(&structures, &settings.labels)
}

fn read(text: impl AsRef<[u8]>) -> Result<Dataset> {
    read_with(text, &Settings::default())
}

fn example(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples");
    std::fs::read_to_string(format!("{folder}/{name}.csv")).unwrap()
}

struct Study {
    dataset: Dataset,
    pairs: SimilarPairs,
    graph: CliffGraph,
}

impl Study {
    fn new(text: &str, settings: &Settings) -> Self {
        let dataset = read_with(text, settings).unwrap();
        let pairs = block_on(SimilarPairs::search(
            &dataset,
            settings.cliffs.threshold,
            &Serial,
        ))
        .unwrap();
        let graph = CliffGraph::new(&dataset, &pairs, &settings.cliffs).unwrap();
        Self {
            dataset,
            pairs,
            graph,
        }
    }

    fn summary(&self) -> CliffSummary {
        self.graph.summary(&self.dataset, &self.pairs)
    }

    fn split(&self, method: SplitMethod, settings: SplitSettings) -> Result<(Split, SplitSummary)> {
        let optimum = Optimum::new(&self.dataset, &self.graph, &settings)?;
        let split = Split::new(method, &self.graph, &optimum);
        let summary = split.summary(method, &self.dataset, &self.graph, &optimum);
        Ok((split, summary))
    }
}

fn sizes(test: f64, val: f64) -> SplitSettings {
    SplitSettings {
        test,
        val,
        ..SplitSettings::default()
    }
}

/// Settings under which every similar pair that differs is a cliff.
fn every_pair() -> Settings {
    let mut settings = Settings::default();
    settings.cliffs.fraction = 1.0;
    settings
}

/// Alkanes from octane up, which all have one bit fingerprint.
fn alkanes(values: &[f64]) -> String {
    let row = |(i, value)| format!("{},{value}\n", "C".repeat(8 + i));
    format!(
        "smiles,y\n{}",
        values.iter().enumerate().map(row).collect::<String>()
    )
}

#[track_caller]
fn assert_near(got: f64, expected: f64, tolerance: f64) {
    assert!(
        (got - expected).abs() <= tolerance,
        "{got} is not {expected}"
    );
}
