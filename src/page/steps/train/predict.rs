//! Using a model: saving it, loading it, and predicting for new molecules.

use cliffscope_core::text::{number, value};
use cliffscope_learn::{Known, LEVEL, Prediction};
use cliffscope_study::Place;
use cliffscope_web::channel::Parcel;
use cliffscope_web::training_protocol::{Molecules, PAGE, PredictionEntry};
use leptos::html;
use leptos::prelude::*;

use crate::components::{FileButton, Pager, Select, picture};
use crate::download;
use crate::study::{Attached, Study};
use crate::training::{Kept, ModelFile, Predicting, Training};

#[component]
pub fn Predict() -> impl IntoView {
    let (study, training, predicting) =
        (Study::current(), Training::current(), Predicting::current());
    let setups = Memo::new(move |_| training.setups());
    let models = Signal::derive(move || {
        let mut runs = training.runs();
        let place = |own: &Kept| {
            setups
                .read()
                .iter()
                .rev()
                .position(|&setup| setup == own.run.plan.setup)
        };
        runs.sort_by_key(|own| {
            (
                place(own),
                !study.places().contains(&own.place),
                own.run.plan.arm,
                own.run.plan.seed,
            )
        });
        let name = |own: &Kept| {
            let plan = own.run.plan;
            let name = plan.to_string().replacen(
                &plan.setup.name(),
                &plan.setup.name_among(&setups.read()),
                1,
            );
            if own.place == Place::Split(study.method()) {
                name
            } else {
                format!("{name}, {}", own.place.label())
            }
        };
        let trained = runs.iter().map(|own| ModelFile {
            name: name(own),
            blob: own.file.clone(),
        });
        Vec::from_iter(trained.chain(predicting.loaded.get().into_iter().map(|own| own.0)))
    });
    let position = move || {
        models
            .read()
            .iter()
            .position(|own| Some(own) == predicting.chosen.read().as_ref())
            .unwrap_or(0)
    };
    let model = Memo::new(move |_| models.read().get(position()).cloned());
    let about = move || {
        predicting
            .loaded
            .get()
            .into_iter()
            .find(|own| Some(&own.0) == model.read().as_ref())
            .map(|own| own.1)
    };
    let options = Memo::new(move |_| {
        Vec::from_iter(
            models
                .get()
                .into_iter()
                .enumerate()
                .map(|(i, own)| (i.to_string(), own.name)),
        )
    });
    let choose = move |position: String| {
        predicting.chosen.set(
            position
                .parse()
                .ok()
                .and_then(|i: usize| models.read().get(i).cloned()),
        )
    };
    let save = move |_| {
        if let Some(ModelFile { name, blob }) = model.get() {
            let words = Vec::from_iter(name.split([' ', ',', '#']).filter(|word| !word.is_empty()));
            download::blob(
                &study.file_name(&format!("{}.safetensors", words.join("-"))),
                blob,
            );
        }
    };
    let area = NodeRef::<html::Textarea>::new();
    let device = move || training.form.read().setup.device;
    let typed = move |_| {
        if let (Some(model), Some(area)) = (model.get(), area.get()) {
            predicting.predict(model, Molecules::Typed(area.value()), device());
        }
    };
    let table = move |files: Vec<Attached>| {
        for (model, file) in model.get().into_iter().zip(files) {
            predicting.predict(model, Molecules::Table(Parcel(file.blob)), device());
        }
    };
    let has_model = Memo::new(move |_| model.read().is_some());
    let is_busy = Memo::new(move |_| predicting.running.read().is_some());
    view! {
        <section class="panel predict">
            <h3>"Use a model"</h3>
            <div class="controls">
                <Show when=move || has_model.get() fallback=|| view! { <p>"Train a model above, or load one that you saved."</p> }>
                    <Select label="Model to use" options value=Signal::derive(move || position().to_string()) choose />
                    <Show when=move || about().is_none()>
                        <button on:click=save data-hint="A safetensors file. It lists the training molecules and their values.">"Save the model"</button>
                    </Show>
                </Show>
                <FileButton label="Load a model" open=move |files| files.into_iter().for_each(|own| predicting.load(own.name, own.blob)) />
                <p class="caption">{about}</p>
            </div>
            <Show when=move || has_model.get()>
                <div class="controls">
                    <label class="control typed">
                        <span>"SMILES, one to a line"</span>
                        <textarea node_ref=area rows="3" spellcheck="false" placeholder="CC(=O)Nc1ccc(O)cc1"></textarea>
                    </label>
                    <div class="buttons">
                        <button class="primary" on:click=typed>"Predict"</button>
                        <FileButton label="Predict for a table" open=table />
                    </div>
                </div>
            </Show>
            <Show when=move || is_busy.get()>
                <div class="training later">
                    <span>"Working…"</span>
                    <progress aria-label="Predicting"></progress>
                    <button on:click=move |_| predicting.stop()>"Stop predicting"</button>
                </div>
            </Show>
            {move || predicting.failure.get().map(|error| view! { <p class="notes ending" role="alert">{error.to_string()}</p> })}
            <Predictions model is_busy />
        </section>
    }
}

/// Shown only beside the model that made them.
#[component]
fn Predictions(model: Memo<Option<ModelFile>>, is_busy: Memo<bool>) -> impl IntoView {
    let predicting = Predicting::current();
    let page = Signal::derive(move || {
        predicting
            .page
            .get()
            .filter(|own| Some(&own.0) == model.read().as_ref())
            .map(|own| own.1)
    });
    let (skip, total) = (
        Signal::derive(move || page.get().map_or(0, |own| own.skip)),
        Signal::derive(move || page.get().map_or(0, |own| own.total)),
    );
    let when_free = move |act: &dyn Fn()| {
        if !is_busy.get() {
            act()
        }
    };
    let cards = move || {
        page.get()
            .into_iter()
            .flat_map(|own| own.entries)
            .map(card)
            .collect_view()
    };
    view! {
        <Show when=move || page.read().is_some()>
            <p role="status">{move || page.get().map(|own| own.sentence)}</p>
            <Pager skip take=PAGE total is_ready=true turn=move |skip| when_free(&|| predicting.turn_to(skip))
                save=move || when_free(&|| predicting.save_csv("predictions.csv".into())) />
            <ul class="cards predictions">{cards}</ul>
        </Show>
    }
}

fn card(
    PredictionEntry {
        row,
        smiles,
        answer,
        drawings,
    }: PredictionEntry,
) -> AnyView {
    let Prediction {
        value: predicted,
        interval,
        nearest,
        near_cliff,
        unsupported,
        shapeless,
    } = match answer {
        Ok(prediction) => prediction,
        Err(cause) => {
            return view! { <li class="card">"Row " {row} " is skipped: " {cause} "."</li> }
                .into_any();
        }
    };
    let mut drawings = drawings.into_iter();
    let own = picture(smiles, drawings.next().unwrap_or_default());
    let neighbour = |(known, similarity): (Known, f64)| {
        view! {
            <div class="member">
                {picture(known.smiles, drawings.next().unwrap_or_default())}
                <p><strong>{value(known.value)}</strong> <span>"measured, row " {known.row}</span></p>
                <p class="facts">
                    <span>"Similarity " <b>{format!("{similarity:.2}")}</b></span>
                    {known.on_cliff.then(|| view! { <mark>"on a cliff"</mark> })}
                </p>
            </div>
        }
    };
    view! {
        <li class="card members">
            <div class="member predicted">
                {own}
                <p><strong>{number(predicted)}</strong> <span>"predicted, row " {row}</span></p>
                <p class="facts">
                    {interval.map(|[low, high]| view! { <span>{format!("{:.0}% interval ", 100.0 * LEVEL)} <b>{number(low)} " to " {number(high)}</b></span> })}
                    {near_cliff.then(|| view! { <mark>"Near a cliff: take care"</mark> })}
                    {unsupported.then(|| view! { <mark>"No training molecule is similar"</mark> })}
                    {shapeless.map(|cause| view! { <mark data-hint=cause>"No conformer was found"</mark> })}
                </p>
            </div>
            {nearest.into_iter().map(neighbour).collect_view()}
        </li>
    }
    .into_any()
}
