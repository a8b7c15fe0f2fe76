//! How noise in the labels lifts Q4/Q1, for a model that is as good on cliffs as anywhere.

use std::sync::Arc;

use cliffscope_core::{
    CliffGraph, Dataset, Metrics, Predictions, Result, Runner, Set, Settings, Severity,
    SimilarPairs, Split, TestSet, stats,
};
use cliffscope_figures::{Ink, errors};
use rand::RngExt;

use super::Outcome;

/// The model is off by up to so much from the true value, at random.
const MODEL_ERROR: f64 = 0.4;
/// The share of measurements that go wrong.
const SPOILT: f64 = 0.2;

pub(super) async fn noise(
    truth: &Dataset,
    pairs: &SimilarPairs,
    graph: &CliffGraph,
    most: f64,
    runner: &impl Runner,
) -> Result<Outcome> {
    let settings = Settings::default();
    let disturbed = |purpose: &str, most: f64, share: f64| {
        let mut random = stats::generator(settings.split.seed, purpose);
        let mut error =
            || most * random.random_range(-1.0..1.0) * f64::from(random.random_bool(share));
        Vec::from_iter(truth.values.iter().map(|value| value + error()))
    };
    let (mut dataset, predicted) = (truth.clone(), disturbed("model", MODEL_ERROR, 1.0));
    dataset.values = disturbed("labels", most, SPOILT);
    // Half of the molecules are tested, so that the groups are large.
    let split = Split {
        sets: truth
            .all()
            .map(|own| {
                if own.is_multiple_of(2) {
                    Set::Train
                } else {
                    Set::Test
                }
            })
            .collect(),
    };
    let severity = Severity::new(&dataset, pairs, &split, runner).await;
    let test = Arc::new(
        TestSet::new(
            &dataset,
            pairs,
            graph,
            &(split, severity),
            &settings,
            runner,
        )
        .await?,
    );
    let values = test
        .molecules
        .iter()
        .map(|own| predicted[own.molecule as usize])
        .collect();
    let metrics = Metrics::new(
        &test,
        &[Predictions { seed: 0, values }],
        settings.split.seed,
        runner,
    )
    .await?;
    let ratio = metrics
        .ratio
        .map_or("undefined".into(), |own| format!("{:.2}", own.value));
    Ok(Outcome {
        sentence: format!(
            "With a fifth of the measurements off by up to {most:.1}, Q4/Q1 is {ratio}. The model has not changed."
        ),
        figure: Some(errors::by_group(
            &dataset,
            "Error by group",
            "",
            &[("", Ink::Accent, &metrics)],
        )),
        ..Outcome::default()
    })
}
