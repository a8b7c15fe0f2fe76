//! Splits, packed for the training workers.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use cliffscope_core::{Error, Features, Inputs, Result, Split};
use cliffscope_learn::Task;

use super::pipeline::{Pipeline, Results, ready};
use super::pool::PoolRunner;
use crate::protocol::{Order, PackedTask};

impl Results {
    /// A digest of all that training on `split` depends on. Runs outlive any other setting.
    pub fn digest(&self, split: &Split) -> Result<u64> {
        let (dataset, mut hasher) = (ready(&self.dataset)?, DefaultHasher::new());
        let (kind, threshold) = (
            self.settings.structures.fingerprint,
            self.settings.cliffs.threshold,
        );
        (
            &dataset.target,
            kind.counts,
            kind.chiral,
            threshold.to_bits(),
            self.settings.split.seed,
        )
            .hash(&mut hasher);
        for (&set, molecule) in split.sets.iter().zip(0..) {
            (
                dataset.smiles(molecule),
                dataset.value(molecule).to_bits(),
                set as u8,
            )
                .hash(&mut hasher);
        }
        Ok(hasher.finish())
    }
}

impl Pipeline {
    pub(super) async fn tasks(
        &self,
        order: &Order,
        runner: &PoolRunner<'_>,
    ) -> Result<Vec<PackedTask>> {
        let (results, settings) = (self.results(), &order.settings);
        let stages = (
            ready(&results.dataset)?,
            ready(&results.pairs)?,
            ready(&results.graph)?,
        );
        let mut packed = Vec::new();
        for (setup, method) in &order.tasks {
            let features = self.features(setup.inputs(settings), runner).await?;
            runner.begin("Preparing to train").await;
            let (split, _) = results.split(*method)?;
            let task = Task::new(stages, split, settings, setup, &features)?;
            packed.push(PackedTask {
                digest: results.digest(split)?,
                bytes: postcard::to_stdvec(&task).map_err(Error::internal)?.into(),
            });
        }
        Ok(packed)
    }

    /// Computed once for a dataset, whichever model or split asks.
    async fn features(&self, inputs: Inputs, runner: &PoolRunner<'_>) -> Result<Rc<Vec<Features>>> {
        let results = self.results();
        if let Some((_, kept)) = results.features.iter().find(|kept| kept.0 == inputs) {
            return Ok(Rc::clone(kept));
        }
        let features =
            Rc::new(Features::of_dataset(ready(&results.dataset)?, inputs, runner).await?);
        self.results
            .borrow_mut()
            .features
            .push((inputs, Rc::clone(&features)));
        Ok(features)
    }
}
