//! Splits, prepared for training.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use cliffscope_core::{Features, Inputs, Result, Runner, Split, SplitMethod};
use cliffscope_learn::{Setup, Task};

use crate::pipeline::ready;
use crate::{Pipeline, Results};

impl Results {
    /// A digest of all that training on `split` depends on. Runs outlive any other setting.
    pub(crate) fn digest(&self, split: &Split) -> Result<u64> {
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
    /// What a model may see of one of the splits in use, and that split's digest.
    pub async fn task(
        &self,
        setup: &Setup,
        method: SplitMethod,
        runner: &impl Runner,
    ) -> Result<(u64, Task)> {
        let ((dataset, pairs, graph), _) = (self.cliffs(runner).await?, self.chosen(runner).await?);
        let results = self.results();
        let features = self
            .features(setup.inputs(&results.settings), runner)
            .await?;
        runner.begin("Preparing to train").await;
        let (split, _) = results.split(method)?;
        let task = Task::new(
            (&dataset, &pairs, &graph),
            split,
            &results.settings,
            setup,
            &features,
        )?;
        Ok((results.digest(split)?, task))
    }

    /// Computed once for a dataset, whichever model or split asks.
    async fn features(&self, inputs: Inputs, runner: &impl Runner) -> Result<Rc<Vec<Features>>> {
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
