//! The choice of model, arms, seeds and device.

use cliffscope_core::{Lattice, Named};
use cliffscope_learn::{Arm, DeviceChoice, Model};
use cliffscope_study::Form;
use cliffscope_study::Step;
use leptos::prelude::*;

use super::estimate::{Estimate, Outlook, outlook};
use super::numbers::{constants, pretraining, recipe};
use super::progress::Progress;
use crate::components::{NumberField, NumberInput, Select, named_select};
use crate::study::Study;
use crate::training::Training;

pub fn controls() -> AnyView {
    let (study, training) = (Study::current(), Training::current());
    let form = training.form;
    let model = Memo::new(move |_| form.read().setup.model);
    let is_network = Memo::new(move |_| model.get().is_network());
    let trainable = Model::OPTIONS
        .iter()
        .filter(|option| option.0 != Model::Knn);
    let models =
        Vec::from_iter(trainable.map(|option| (option.1.to_string(), option.2.to_string())));
    let choose_model = move |name: String| {
        let form = &mut *form.write();
        let (old, new) = (form.setup.model, Model::from_name(&name));
        form.choose_model(new.unwrap_or(old));
        if old == Model::Best || new == Some(Model::Best) {
            form.suit_seeds(study.settings().folds.count.is_some());
        }
    };
    let outlook = Memo::new(move |_| outlook(study, training));
    let is_too_large = move || matches!(*outlook.read(), Some(Outlook::TooLarge(..)));
    let cannot_start = move || training.is_busy() || !study.is_fresh(Step::Train) || is_too_large();
    view! {
        <Select label="Model" options=models value=Signal::derive(move || model.get().name().to_string()) choose=choose_model />
        {move || (model.get() == Model::Retrieval).then(|| choice("Gate", |f| &mut f.setup.gate, |_| true))}
        <fieldset class="control">
            <legend>"Arms"</legend>
            {move || arms(model.get(), |arm| !arm.name().contains('+'))}
        </fieldset>
        <Show when=move || model.get().has_seed()>
            <label class="control" data-hint="Each seed gives other initial weights and batches, alike for all arms">
                <span>"Seeds"</span>
                <input type="text" size="11" prop:value=move || form.read().seeds.clone()
                    on:input=move |event| form.write().seeds = event_target_value(&event) />
            </label>
        </Show>
        <Show when=move || is_network.get()><DeviceSelect /></Show>
        <FoldControls />
        <div class="buttons">
            <button class="primary" disabled=cannot_start on:click=move |_| training.start(form.read().jobs(&study.places()))>
                "Start training"
            </button>
            <button disabled=cannot_start on:click=move |_| training.start(form.read().ablation(&study.places()))
                data-hint="The paper’s table 3: the chosen and the queued networks, or else mlp and dmpnn too, with base, fixed and adaptive">
                "Run the ablation"
            </button>
        </div>
        <Queue />
        <details>
            <summary>"More settings"</summary>
            <div class="controls">
                <label class="checkbox" style:display=move || if study.settings().folds.count.is_some() { "none" } else { "" }
                    data-hint="The first arm is trained on a second split too, to show what the first one uncovers">
                    <input type="checkbox" prop:checked=move || form.read().also_control
                        on:change=move |event| form.write().also_control = event_target_checked(&event) />
                    "Also on " {move || study.method().control().phrase()}
                </label>
                {move || arms(model.get(), |arm| arm.name().contains('+'))}
            </div>
            <div class="controls">
                {move || model.get().is_lattice().then(|| choice("Features", |f| &mut f.setup.lattice, |own| own != Lattice::Raw))}
                {move || is_network.get().then(recipe)} {move || (model.get() == Model::Unimol).then(pretraining)} {move || constants(is_network.get())}</div>
        </details>
        <p class="caption about">{move || model.get().about().summary} " " {move || is_network.get().then(|| adapter(training))}</p>
        <Show when=move || !training.is_busy()><Estimate outlook /></Show>
        <Progress />
    }
    .into_any()
}

/// A choice in the form that only some models have.
fn choice<T: Named>(
    label: &'static str,
    field: fn(&mut Form) -> &mut Option<T>,
    is_offered: fn(T) -> bool,
) -> AnyView {
    let form = Training::current().form;
    let offered = T::OPTIONS.iter().filter(|own| is_offered(own.0));
    let options = Vec::from_iter(offered.map(|own| (own.1.to_string(), own.2.to_string())));
    let value = Signal::derive(move || field(&mut form.get()).map_or("", T::name).to_string());
    view! { <Select label options value choose=move |name: String| *field(&mut form.write()) = T::from_name(&name) /> }.into_any()
}

#[component]
fn Queue() -> impl IntoView {
    let form = Training::current().form;
    let checkbox = move |&(model, name, _): &(Model, &'static str, &str)| {
        let toggle = move |event| {
            let others = &mut form.write().others;
            others.retain(|&other| other != model);
            others.extend(event_target_checked(&event).then_some(model));
        };
        let is_chosen = move || form.read().setup.model == model;
        view! {
            <label class="checkbox" data-hint=model.about().summary>
                <input type="checkbox" disabled=is_chosen prop:checked=move || is_chosen() || form.read().others.contains(&model) on:change=toggle />
                {name}
            </label>
        }
    };
    let papers = move |_| {
        let form = &mut *form.write();
        if !form.setup.model.is_spatial() {
            form.choose_model(Model::PAPERS[0]);
        }
        (form.others, form.also_control) = (Model::PAPERS.into(), false);
    };
    view! {
        <details>
            <summary>"Queue more models"</summary>
            <fieldset class="control">
                <legend>"Each is trained with the same arms and seeds"</legend>
                {Model::OPTIONS.iter().filter(|own| own.0 != Model::Knn).map(checkbox).collect_view()}
                <button class="link" on:click=papers>"Choose the paper’s five"</button>
            </fieldset>
        </details>
    }
}

#[component]
fn FoldControls() -> impl IntoView {
    let (study, form) = (Study::current(), Training::current().form);
    let folds = Memo::new(move |_| study.settings().folds.count);
    let set = move |typed: Option<f64>| {
        let count = typed.map(|own| own as usize).filter(|&own| own > 0);
        form.write().suit_seeds(count.is_some());
        study.edit(|settings| settings.folds.count = count);
    };
    view! {
        <NumberInput label="Folds" placeholder="none" hint="Cross-validate over so many folds, in place of one split"
            value=Signal::derive(move || folds.get().map(|own| own as f64)) set />
        <Show when=move || folds.get().is_some()>
            {named_select("Kind of folds", |s| &mut s.folds.scheme)}
            <NumberField label="Repeats" hint="How many times the folds are dealt" get=|s| Some(s.folds.repeats as f64)
                set=|s, typed| s.folds.repeats = typed.map_or(1, |own| own as usize) />
        </Show>
    }
}

fn arms(model: Model, is_shown: fn(Arm) -> bool) -> impl IntoView {
    let form = Training::current().form;
    let checkbox = |&(arm, name, about): &(Arm, &'static str, &'static str)| {
        let toggle = move |event| {
            let arms = &mut form.write().arms;
            arms.retain(|&other| other != arm);
            arms.extend(event_target_checked(&event).then_some(arm));
        };
        view! {
            <label class="checkbox" data-hint=about>
                <input type="checkbox" prop:checked=move || form.read().arms.contains(&arm) on:change=toggle />
                {name}
            </label>
        }
    };
    Arm::OPTIONS
        .iter()
        .filter(|own| own.0.suits(model) && is_shown(own.0))
        .map(checkbox)
        .collect_view()
}

/// WebGPU is offered once the browser is known to have an adapter.
#[component]
fn DeviceSelect() -> impl IntoView {
    let training = Training::current();
    let options = Signal::derive(move || {
        let gpu = training
            .adapter
            .get()
            .and_then(Result::ok)
            .filter(|adapter| adapter.is_gpu);
        let option = |&(choice, name, label): &(DeviceChoice, &str, &str)| match choice {
            DeviceChoice::Gpu => Some((name.into(), gpu.as_ref()?.name.clone())),
            _ => Some((name.into(), label.into())),
        };
        Vec::<(String, String)>::from_iter(DeviceChoice::OPTIONS.iter().filter_map(option))
    });
    let value = Signal::derive(move || training.form.read().setup.device.name().to_string());
    let choose = move |name: String| {
        training.form.write().setup.device = DeviceChoice::from_name(&name).unwrap_or_default()
    };
    view! { <Select label="Device" options value choose /> }
}

fn adapter(training: Training) -> String {
    match training.adapter.get() {
        None => "Fetching the training code…".into(),
        Some(Err(error)) => error.to_string(),
        Some(Ok(own)) if own.is_software => {
            "This browser only imitates a GPU, so the faster device is the CPU.".into()
        }
        Some(Ok(own)) if own.is_gpu => format!(
            "A long job is timed on the CPU and on {}, and goes to the faster.",
            own.name
        ),
        Some(Ok(_)) => "This browser offers no GPU, so training runs on the CPU.".into(),
    }
}
