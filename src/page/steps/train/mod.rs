//! Train: does CliffLoss help?

mod controls;
mod estimate;
mod numbers;
mod predict;
mod progress;
mod runs;

use cliffscope_core::text::counted;
use cliffscope_figures::{Figure, training as figures};
use cliffscope_learn::Setup;
use cliffscope_study::{Place, Step, sheets};
use leptos::prelude::*;

use crate::components::{Chart, DataTable, Notes, StepFrame, Tabs};
use crate::study::Study;
use crate::training::{Kept, Training};
pub use progress::Progress;

#[component]
pub fn Train() -> impl IntoView {
    let (study, training) = (Study::current(), Training::current());
    training.wake();
    let finding = Memo::new(move |_| {
        if let Some(folds) = &study.splits.get()?.folds {
            let verdict = study
                .evaluation
                .get()
                .and_then(|view| view.folds.as_ref()?.verdict.clone());
            return Some(
                verdict
                    .filter(|_| !training.is_busy())
                    .unwrap_or(format!("Train on {}", folds.sentence)),
            );
        }
        let [train, val, _] = study.splits.get()?.shown.first()?.summary.sizes;
        let verdict = study
            .evaluation
            .get()
            .and_then(|view| view.standing.verdict.clone());
        let invitation = format!(
            "Train on {}’s {} and its {}, and see whether CliffLoss helps on the cliffs.",
            study.method().phrase(),
            counted(train, "training molecule"),
            counted(val, "validation molecule"),
        );
        Some(
            verdict
                .filter(|_| !training.is_busy())
                .unwrap_or(invitation),
        )
    });
    let notes = Signal::derive(move || {
        let mut notes = Vec::new();
        for Kept { run, place, .. } in training.runs() {
            let plan = run.plan.to_string();
            let name = match place == Place::Split(study.method()) {
                true => plan.clone(),
                false => format!("{plan}, {},", place.label()),
            };
            notes.extend(run.notes.iter().map(|own| own.replacen(&plan, &name, 1)));
        }
        notes.sort();
        notes.dedup();
        Some(notes)
    });
    view! {
        <StepFrame step=Step::Train finding=finding.into() controls=controls::controls()>
            <Notes notes />
            <Curves />
            <super::folds::Tables />
            <Ablation />
            <DataTable sheet=Signal::derive(move || Some(sheets::coverage(&*study.evaluation.get()?)).filter(|own| !own.rows.is_empty())) />
            <DataTable sheet=Signal::derive(move || Some(study.splits.get()?.folds.as_ref()?.sheet.clone())) />
            <runs::Runs />
        </StepFrame>
        <div class="results"><predict::Predict /></div>
    }
}

/// How a network's runs on the splits in use have learnt so far.
pub fn curves(study: Study, training: Training, setup: Setup) -> Option<Vec<Figure>> {
    let (finished, live) = (training.runs(), training.live());
    let finished = finished
        .iter()
        .map(|own| (own.run.plan, own.place, &*own.run.history));
    let all = finished.chain(live.iter().map(|own| (own.plan, own.place, &*own.history)));
    let places = study.places();
    let all =
        all.filter(|own| own.0.setup == setup && places.contains(&own.1) && !own.2.is_empty());
    let runs = Vec::from_iter(all.map(|own| (own.0.arm, own.2)));
    let (epochs, data) = (setup.recipe?.epochs, study.data.get()?);
    (!runs.is_empty()).then(|| figures::curves(&data.summary.target.label, epochs, &runs))
}

#[component]
fn Curves() -> impl IntoView {
    let (study, training) = (Study::current(), Training::current());
    let networks = Memo::new(move |_| {
        let setups = training.setups();
        let networks = setups.iter().filter(|setup| setup.model.is_network());
        Vec::from_iter(networks.map(|setup| (setup.name_among(&setups), *setup)))
    });
    let chosen = RwSignal::new(0);
    Effect::new(move || chosen.set(networks.read().len().saturating_sub(1)));
    let curves = Memo::new(move |_| curves(study, training, networks.read().get(chosen.get())?.1));
    let chart = move |position: usize| {
        let figure = Signal::derive(move || curves.read().as_ref()?.get(position).cloned());
        view! { <Chart figure /> }
    };
    let has_gate = Memo::new(move |_| curves.read().as_ref().is_some_and(|all| all.len() > 3));
    let names = Signal::derive(move || {
        networks
            .get()
            .into_iter()
            .map(|own| own.0)
            .collect::<Vec<_>>()
    });
    view! {
        <Show when=move || curves.read().is_some()>
            <div class="row-title">
                <h3>"Training of"</h3>
                <Tabs label="Curves shown" names chosen />
            </div>
            <div class="grid" class:three=move || !has_gate.get() class:four=has_gate>{[0, 1, 2].map(chart)} {move || has_gate.get().then(|| chart(3))}</div>
        </Show>
    }
}

#[component]
fn Ablation() -> impl IntoView {
    let study = Study::current();
    let evaluation = study.evaluation;
    let chart = move |position: usize| {
        let figure =
            Signal::derive(move || Some(evaluation.get()?.ablation.as_ref()?[position].clone()));
        view! { <Chart figure /> }
    };
    view! {
        <Show when=move || evaluation.get().is_some_and(|view| view.ablation.is_some())>
            <div class="row-title">
                <h3>"On the test set"</h3>
                <button class="link" on:click=move |_| study.step.set(Step::Evaluate)>"See where each model fails"</button>
            </div>
            <div class="grid three">{[0, 1, 2].map(chart)}</div>
            <DataTable sheet=evaluation.part(sheets::ablation) />
        </Show>
    }
}
