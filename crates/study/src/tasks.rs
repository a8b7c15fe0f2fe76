//! Splits, prepared for training.

use std::rc::Rc;

use cliffscope_core::{Features, FoldScheme, Inputs, Result, Runner, Set, Split, SplitMethod};
use cliffscope_learn::{Model, Setup, Task};
use sha2::{Digest, Sha256};

use crate::pipeline::ready;
use crate::{Pipeline, Place, Results};

/// `best` draws a validation set of its own where a split's has fewer molecules.
const ENOUGH_TO_BLEND: usize = 60;

impl Results {
    /// A digest of all that training on `split` depends on. Runs outlive any other setting, and are
    /// stored under it, so it must be the same on every machine and in every version.
    pub(crate) fn digest(&self, split: &Split) -> Result<u64> {
        let (dataset, settings) = (ready(&self.dataset)?, &self.settings);
        let kind = settings.structures.fingerprint;
        let mut hasher = Sha256::new_with_prefix(&dataset.target);
        hasher.update([0, kind.counts.into(), kind.chiral.into()]);
        hasher.update(settings.cliffs.threshold.to_le_bytes());
        hasher.update(settings.split.seed.to_le_bytes());
        for (&set, molecule) in split.sets.iter().zip(0..) {
            hasher.update(dataset.smiles(molecule));
            hasher.update([0, set as u8]);
            // A logarithm's last bits differ between machines.
            hasher.update((dataset.value(molecule) as f32).to_le_bytes());
            let given = dataset
                .conformer(molecule)
                .into_iter()
                .flat_map(|own| own.positions.as_flattened());
            given.for_each(|own| hasher.update(own.to_le_bytes()));
        }
        let digest = hasher.finalize();
        Ok(u64::from_le_bytes(std::array::from_fn(|own| digest[own])))
    }
}

impl Pipeline {
    /// `split`, with a validation set that is drawn in the way that its test set was.
    async fn validating_alike(
        &self,
        split: &Split,
        place: Place,
        runner: &impl Runner,
    ) -> Result<Split> {
        let ((dataset, pairs, _), results) = (self.cliffs(runner).await?, self.results());
        let groups = match place {
            Place::Split(SplitMethod::Cliff) => {
                return split
                    .validating_on_cliffs(&dataset, &pairs, &results.settings, runner)
                    .await;
            }
            _ if split.members(Set::Val).len() >= ENOUGH_TO_BLEND => return Ok(split.clone()),
            Place::Split(method) => self.groups(method, runner).await?,
            Place::Fold(_) if results.settings.folds.scheme != FoldScheme::Random => {
                results.scaffolds
            }
            Place::Fold(_) => None,
        };
        Ok(split.validating_on_groups(&dataset, groups.as_deref(), results.settings.split.seed))
    }

    /// How many molecules a place has to train on.
    pub async fn training_size(&self, place: Place, runner: &impl Runner) -> Result<usize> {
        Ok(self
            .split_at(place, runner)
            .await?
            .members(Set::Train)
            .len())
    }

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
        let seen = match setup.model {
            Model::Best => &self.validating_alike(split, place, runner).await?,
            _ => split,
        };
        let task = Task::new(
            (&dataset, &pairs, &graph),
            seen,
            &results.settings,
            setup,
            &features,
            runner,
        );
        let task = runner.named("Preparing to train", task).await?;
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
