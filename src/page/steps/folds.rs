//! The results of cross-validation, which Train and Evaluate both show.

use cliffscope_study::sheets;
use leptos::prelude::*;

use crate::components::{Chart, DataTable, Select};
use crate::study::Study;

#[component]
pub fn Tables() -> impl IntoView {
    let study = Study::current();
    let means = move || {
        Some(sheets::over_folds(
            study.evaluation.get()?.folds.as_ref()?,
            &study.settings(),
        ))
    };
    view! {
        <DataTable sheet=Signal::derive(means) />
        <DataTable sheet=Signal::derive(move || sheets::tukey(study.evaluation.get()?.folds.as_ref()?)) />
    }
}

#[component]
pub fn Results() -> impl IntoView {
    let study = Study::current();
    let evaluation = study.evaluation;
    let names = Memo::new(move |_| {
        let names = evaluation.get().and_then(|view| {
            Some(Vec::from_iter(
                view.folds
                    .as_ref()?
                    .models
                    .iter()
                    .map(|own| own.name.clone()),
            ))
        });
        names.unwrap_or_default()
    });
    let picked = RwSignal::new(String::new());
    let chosen = Memo::new(move |_| {
        let last = names.read().len().saturating_sub(1);
        names
            .read()
            .iter()
            .position(|own| *own == picked.get())
            .unwrap_or(last)
    });
    let by_fold = move |position: usize| {
        view! { <Chart figure=Signal::derive(move || evaluation.get()?.folds.as_ref()?.by_fold.get(position).cloned()) /> }
    };
    let scatter = move |position: usize| {
        let figure = move || {
            Some(
                evaluation
                    .get()?
                    .folds
                    .as_ref()?
                    .models
                    .get(chosen.get())?
                    .scatter[position]
                    .clone(),
            )
        };
        view! { <Chart figure=Signal::derive(figure) of="all folds" /> }
    };
    let options = Signal::derive(move || {
        Vec::from_iter(names.get().into_iter().map(|own| (own.clone(), own)))
    });
    let value = Signal::derive(move || names.read().get(chosen.get()).cloned().unwrap_or_default());
    view! {
        <Show when=move || !names.read().is_empty()>
            <Tables />
            <div class="grid two even">{[0, 1, 2, 3].map(by_fold)}</div>
            <div class="row-title">
                <Select label="Every molecule in its own fold, as predicted by" options value choose=move |name| picked.set(name) />
            </div>
            <div class="grid two even">{[0, 1].map(scatter)}</div>
            <h3 class="row-title">"On " {move || study.method().phrase()}</h3>
        </Show>
    }
}
