//! Uni-Mol's two stages: restoring corrupted training molecules, and then learning their labels.

use burn::tensor::Device;
use cliffscope_core::Result;
use cliffscope_core::text::counted;
use cliffscope_learn::{Arm, Epoch, Fit, Plan, Scaler, Task};

use crate::backbones::Design;
use crate::training::Trainer;

pub async fn fit(
    task: &Task,
    plan: &Plan,
    epochs: usize,
    scaler: &Scaler,
    device: &Device,
    report: &mut dyn FnMut(f64, Option<&Epoch>),
) -> Result<Fit> {
    let mut trainer = Trainer::new(task, plan, Design::Whole, scaler, device)?;
    let first = epochs as f64 / (epochs + trainer.network.recipe.epochs) as f64;
    // Every arm starts from the same weights.
    let mut stage = Plan {
        arm: Arm::BASE,
        ..*plan
    };
    stage
        .setup
        .recipe
        .iter_mut()
        .for_each(|own| own.epochs = epochs);
    let pretrained = Trainer::new(task, &stage, Design::Pretraining, scaler, device)?;
    trainer.network.inherit(
        &pretrained
            .rehearse(&mut |share| report(first * share, None))
            .await?,
    );

    let mut fit = trainer
        .fit(&mut |share, epoch| report(first + (1.0 - first) * share, epoch))
        .await?;
    fit.notes.push(format!(
        "unimol was pretrained for {} on the training molecules alone; it has none of the published weights.",
        counted(epochs, "epoch")
    ));
    Ok(fit)
}
