//! What the chosen runs would take, and a smaller size where one would not fit.

use cliffscope_core::text::{counted, duration, megabytes};
use cliffscope_learn::{Plan, Recipe, Setup};
use leptos::prelude::*;

use crate::study::{Study, cores};
use crate::training::{RUN_MEMORY, Training};

#[derive(Clone, PartialEq)]
pub enum Outlook {
    Fits(String),
    /// Why not, and a recipe for the chosen model that would.
    TooLarge(String, Option<Recipe>),
}

/// `None` until there is a split, and while the form has a fault, which Start then names.
pub fn outlook(study: Study, training: Training) -> Option<Outlook> {
    let (form, splits) = (training.form.read(), study.splits.get()?);
    let (jobs, bulk, train) = (
        form.jobs(&study.places()).ok()?,
        splits.bulk,
        splits.shown.first()?.summary.sizes[0],
    );
    let plans = Vec::from_iter(jobs.iter().map(|own| own.0));
    let cost = |plan: &Plan| bulk.cost(plan, train);
    let largest = plans
        .iter()
        .max_by(|a, b| cost(a).bytes.total_cmp(&cost(b).bytes))?;
    let memory = megabytes(cost(largest).bytes);
    if cost(largest).bytes > RUN_MEMORY {
        let cause = format!(
            "{} would need about {memory}, and a run in the page has {}.",
            largest.setup.name(),
            megabytes(RUN_MEMORY)
        );
        let offer = bulk
            .smaller(*largest, train, RUN_MEMORY)
            .filter(|_| largest.setup.model == form.setup.model);
        return Some(Outlook::TooLarge(cause, offer));
    }
    let batch = |plans: &[Plan]| {
        let rounds = plans.len().div_ceil(cores()) as f64;
        rounds * plans.iter().map(|own| cost(own).seconds).sum::<f64>() / plans.len() as f64
    };
    let seconds = plans.chunk_by(|a, b| a.setup == b.setup).map(batch).sum();
    let mut text = format!(
        "{}: about {} on the CPU, and {memory} for each.",
        counted(plans.len(), "run"),
        duration(seconds)
    );
    let is_new = |setup: &Setup| {
        !training
            .setups()
            .iter()
            .any(|own| bulk.conformer_seconds(own) == bulk.conformer_seconds(setup))
    };
    let conformers = plans
        .iter()
        .map(|own| own.setup)
        .filter(is_new)
        .map(|own| bulk.conformer_seconds(&own))
        .fold(0.0, f64::max);
    if conformers > 0.0 {
        text += &format!(
            " Conformers take about {} first, unless the file has its own.",
            duration(conformers / cores() as f64)
        );
    }
    Some(Outlook::Fits(text))
}

#[component]
pub fn Estimate(outlook: Memo<Option<Outlook>>) -> impl IntoView {
    let form = Training::current().form;
    let offer = move |recipe: Recipe| {
        let label = format!("Use width {} and batches of {}", recipe.width, recipe.batch);
        view! { <button class="link" on:click=move |_| form.write().setup.recipe = Some(recipe)>{label}</button> }
    };
    move || {
        Some(match outlook.get()? {
            Outlook::Fits(text) => view! { <p class="caption about">{text}</p> }.into_any(),
            Outlook::TooLarge(cause, recipe) => {
                view! { <p class="notes ending" role="alert">{cause} " " {recipe.map(offer)}</p> }
                    .into_any()
            }
        })
    }
}
