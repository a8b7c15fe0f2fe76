//! Splits, prepared for training.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use cliffscope_core::{Features, Inputs, Result, Runner, Split};
use cliffscope_learn::{Setup, Task};

use crate::pipeline::ready;
use crate::{Pipeline, Place, Results};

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
            let given = dataset
                .table
                .conformer(dataset.index(molecule))
                .into_iter()
                .flat_map(|own| own.positions.as_flattened());
            given.for_each(|own| own.to_bits().hash(&mut hasher));
        }
        Ok(hasher.finish())
    }
}

impl Pipeline {
    /// What a model may see of a place's split, and that split's digest.
    pub async fn task(
        &self,
        setup: &Setup,
        place: Place,
        runner: &impl Runner,
    ) -> Result<(u64, Task)> {
        let ((dataset, pairs, graph), split) = (
            self.cliffs(runner).await?,
            &self.split_at(place, runner).await?,
        );
        let results = self.results();
        let features = self
            .features(setup.inputs(&results.settings), runner)
            .await?;
        runner.begin("Preparing to train").await;
        let task = Task::new(
            (&dataset, &pairs, &graph),
            split,
            &results.settings,
            setup,
            &features,
        )?;
        Ok((results.digest(split)?, task))
    }

    /// Every molecule's features, computed once whichever model or split asks.
    pub async fn features(
        &self,
        inputs: Inputs,
        runner: &impl Runner,
    ) -> Result<Rc<Vec<Features>>> {
        let results = self.results();
        if let Some((_, kept)) = results.features.iter().find(|kept| kept.0 == inputs) {
            return Ok(Rc::clone(kept));
        }
        let features = Rc::new(
            Features::of_dataset(&*self.dataset(runner).await?, inputs, &self.shapes, runner)
                .await?,
        );
        self.results
            .borrow_mut()
            .features
            .push((inputs, Rc::clone(&features)));
        Ok(features)
    }
}
