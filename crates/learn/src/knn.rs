//! The reference model: the similarity-weighted mean of the nearest training molecules.
//!
//! It knows nothing but similarity, so its errors show how far the groups differ through noise in
//! the labels and through the grouping itself.

use cliffscope_core::{
    Dataset, Neighbour, Result, Runner, Set, SimilarPairs, Split, nearest, stats,
};

/// How many training molecules a prediction rests on.
pub const NEIGHBOURS: usize = 5;

/// A prediction for one test molecule.
pub struct Prediction {
    /// The test molecule.
    pub molecule: u32,
    /// The predicted value.
    pub value: f64,
    /// The training molecules that it rests on, the most similar first.
    pub neighbours: Vec<Neighbour>,
}

/// Predicts each test molecule. One that shares no feature with train gets the training mean.
pub async fn predict(
    dataset: &Dataset,
    pairs: &SimilarPairs,
    split: &Split,
    runner: &impl Runner,
) -> Result<Vec<Prediction>> {
    let (train, test) = (split.members(Set::Train), split.members(Set::Test));
    let found = nearest(
        &dataset.fingerprints,
        pairs,
        &test,
        &train,
        NEIGHBOURS,
        runner,
    )
    .await?;
    let mean = stats::mean(train.iter().map(|&molecule| dataset.value(molecule))).unwrap_or(0.0);
    let predict = |(molecule, neighbours): (u32, Vec<Neighbour>)| {
        let total: f64 = neighbours.iter().map(|n| n.similarity()).sum();
        // Measured from the nearest, equal values give exactly that value back.
        let value = neighbours
            .first()
            .filter(|_| total > 0.0)
            .map_or(mean, |first| {
                let origin = dataset.value(first.molecule);
                let pull = |n: &Neighbour| n.similarity() * (dataset.value(n.molecule) - origin);
                origin + neighbours.iter().map(pull).sum::<f64>() / total
            });
        Prediction {
            molecule,
            value,
            neighbours,
        }
    };
    Ok(test.into_iter().zip(found).map(predict).collect())
}
