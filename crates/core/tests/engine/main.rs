//! The engine against the paper, brute force and worked examples.

#![cfg(test)]

mod cliffs;
mod exports;
mod folds;
mod formats;
mod groups;
mod measures;
mod metrics;
mod paper;
mod qualifiers;
mod reading;
mod search;
mod splits;
mod verdicts;

use cliffscope_core::*;
use pollster::block_on;

fn read_with(text: impl AsRef<[u8]>, settings: &Settings) -> Result<Dataset> {
    let table = block_on(Table::read(text.as_ref(), &Serial))?.into();
    let structures = block_on(Structures::read(&table, &settings.structures, &Serial))?;
    block_on(Dataset::new(&structures, &settings.labels, &Serial))
}

fn read(text: impl AsRef<[u8]>) -> Result<Dataset> {
    read_with(text, &Settings::default())
}

fn example(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples");
    std::fs::read_to_string(format!("{folder}/{name}.csv")).unwrap()
}

fn molecules(dataset: &Dataset) -> Vec<(&str, f64)> {
    Vec::from_iter(dataset.all().map(|m| (dataset.smiles(m), dataset.value(m))))
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    read(text).err().unwrap().to_string()
}

/// What the peers give, as `scripts/peer_values.py` stored it.
fn peers() -> serde_json::Value {
    serde_json::from_str(include_str!("../data/peers.json")).unwrap()
}

/// The rows that the peers were given, each as a molecule.
fn peers_dataset() -> Dataset {
    let table = String::from_iter(example("lipophilicity").split_inclusive('\n').take(1501));
    let mut settings = Settings::default();
    settings.labels.replicates = Replicates::Keep;
    read_with(table, &settings).unwrap()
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
        let graph = block_on(CliffGraph::new(&dataset, &pairs, &settings.cliffs, &Serial)).unwrap();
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
        let optimum = block_on(Optimum::new(&self.dataset, &self.graph, &settings, &Serial))?;
        let split = match method {
            SplitMethod::Cliff => optimum.split(&self.graph),
            _ => Split::random(&optimum),
        };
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
