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

#[cfg(test)]
mod tests {
    use cliffscope_core::{Serial, Settings, SplitMethod, Structures, Table};

    use super::*;

    /// The last row is the test set.
    fn predict_last(table: &str) -> f64 {
        pollster::block_on(async {
            let (table, settings) = (Table::read(table.as_bytes())?.into(), Settings::default());
            let structures = Structures::read(&table, &settings.structures, &Serial).await?;
            let dataset = Dataset::new(&structures, &settings.labels)?;
            let pairs = SimilarPairs::search(&dataset, 0.5, &Serial).await?;
            let mut sets = vec![Set::Train; dataset.molecules.len() - 1];
            sets.push(Set::Test);
            let split = Split {
                method: SplitMethod::Random,
                sets,
            };
            predict(&dataset, &pairs, &split, &Serial).await
        })
        .unwrap()[0]
            .value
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
