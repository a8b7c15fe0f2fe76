//! The reference model: the similarity-weighted mean of the nearest training molecules.
//!
//! It knows nothing but similarity, so its errors show how far the groups differ through noise in
//! the labels and through the grouping itself.

use std::sync::Arc;

use cliffscope_core::{
    Dataset, Features, Fingerprints, Neighbour, Result, Runner, Serial, Set, SimilarPairs, Split,
    nearest, stats,
};

/// How many training molecules a prediction rests on.
const NEIGHBOURS: usize = 5;

/// Predicts each test molecule of a split.
pub async fn predict(
    dataset: &Dataset,
    pairs: &SimilarPairs,
    split: &Split,
    runner: &impl Runner,
) -> Result<Vec<f64>> {
    let (train, test) = (split.members(Set::Train), split.members(Set::Test));
    let found = nearest(
        &dataset.fingerprints,
        Some(pairs),
        &test,
        &train,
        NEIGHBOURS,
        runner,
    )
    .await?;
    let mean = stats::mean(train.iter().map(|&molecule| dataset.value(molecule)));
    Ok(weighted_means(&found, &dataset.values, mean))
}

/// Predicts `new` molecules from `known` ones with their `values`.
pub(crate) async fn predict_new(
    known: &[&Features],
    values: &[f64],
    new: &[&Features],
) -> Result<Vec<f64>> {
    let found = search(known, new, NEIGHBOURS, &Serial).await?;
    Ok(weighted_means(
        &found,
        values,
        stats::mean(values.iter().copied()),
    ))
}

/// For each of the `new` molecules, the `k` nearest `known` ones.
pub(crate) async fn search(
    known: &[&Features],
    new: &[&Features],
    k: usize,
    runner: &impl Runner,
) -> Result<Vec<Vec<Neighbour>>> {
    let sets: Vec<&[u32]> = known
        .iter()
        .chain(new)
        .map(|own| &*own.fingerprint)
        .collect();
    let molecules: Vec<u32> = (0..sets.len() as u32).collect();
    let (pool, queries) = molecules.split_at(known.len());
    nearest(
        &Arc::new(Fingerprints::new(&sets)?),
        None,
        queries,
        pool,
        k,
        runner,
    )
    .await
}

/// A molecule that shares no feature with its neighbours gets the training `mean`.
fn weighted_means(found: &[Vec<Neighbour>], values: &[f64], mean: Option<f64>) -> Vec<f64> {
    let value = |n: &Neighbour| values[n.molecule as usize];
    let weighted_mean = |neighbours: &Vec<Neighbour>| {
        let total: f64 = neighbours.iter().map(|n| n.similarity()).sum();
        // Measured from the nearest, equal values give exactly that value back.
        let origin = neighbours.first().filter(|_| total > 0.0).map(value)?;
        let pull = |n: &Neighbour| n.similarity() * (value(n) - origin);
        Some(origin + neighbours.iter().map(pull).sum::<f64>() / total)
    };
    found
        .iter()
        .map(|own| weighted_mean(own).or(mean).unwrap_or(0.0))
        .collect()
}

#[cfg(test)]
mod tests {
    use cliffscope_core::{Settings, Structures, Table};

    use super::*;

    /// The last row is the test set.
    fn predict_last(table: &str) -> f64 {
        pollster::block_on(async {
            let (table, settings) = (
                Table::read(table.as_bytes(), &Serial).await?.into(),
                Settings::default(),
            );
            let structures = Structures::read(&table, &settings.structures, &Serial).await?;
            let dataset = Dataset::new(&structures, &settings.labels, &Serial).await?;
            let pairs = SimilarPairs::search(&dataset, 0.5, &Serial).await?;
            let mut sets = vec![Set::Train; dataset.molecules.len() - 1];
            sets.push(Set::Test);
            let split = Split { sets };
            predict(&dataset, &pairs, &split, &Serial).await
        })
        .unwrap()[0]
    }

    #[test]
    fn the_five_nearest_count_by_similarity_and_the_test_label_not_at_all() {
        let train = "smiles,y\nCO,1.5\nCCO,2\nCCCO,4\nCCCCCO,8\nCCCCN,16\nc1ccccc1,1000\n";
        // Computed with RDKit's similarities to butanol.
        assert!((predict_last(&format!("{train}CCCCO,0")) - 6.7378640777).abs() < 1e-9);
        assert_eq!(
            predict_last(&format!("{train}CCCCO,0")),
            predict_last(&format!("{train}CCCCO,99"))
        );
    }

    #[test]
    fn a_stranger_gets_the_training_mean() {
        assert_eq!(
            predict_last("smiles,y\nCCO,1.5\nCCN,2.5\n[Na+].[Cl-],9"),
            2.0
        );
    }
}
