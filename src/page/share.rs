//! Three ways to pass a view on: a link, a file and a command.

use cliffscope_study::{Repeat, Step};
use leptos::prelude::*;

use crate::components::Modal;
use crate::shelf::{SaveButton, Shelf};
use crate::study::Study;
use crate::training::Training;
use crate::{address, download};

/// What a file is called once it is saved. An example or a pasted table has no ending of its own.
fn saved_name(name: &str) -> String {
    match name.contains('.') {
        true => name.into(),
        false => format!("{}.csv", name.to_lowercase().replace(' ', "-")),
    }
}

fn commands(study: Study, training: Training) -> Option<String> {
    let files = study
        .files
        .get()
        .into_iter()
        .map(|own| Some((saved_name(&own.name), own.role?)));
    let mut runs = Vec::from_iter(training.runs().iter().map(|own| (own.run.plan, own.place)));
    if runs.is_empty() && study.step.get() == Step::Train {
        runs = training.form.read().jobs(&study.places()).ok()?;
    }
    let repeat = Repeat {
        files: &files.collect::<Option<Vec<_>>>()?,
        settings: &study.settings(),
        is_imported: study.data.get()?.split_origin.is_some(),
        runs: &runs,
    };
    Some(repeat.commands(study.step.get()).join("\n")).filter(|own| !own.is_empty())
}

fn copyable(label: &'static str, text: String) -> impl IntoView {
    let (is_copied, copy) = (RwSignal::new(false), text.clone());
    let copy = move |_| {
        let written = window().navigator().clipboard().write_text(&copy);
        leptos::task::spawn_local(async move {
            is_copied.try_set(wasm_bindgen_futures::JsFuture::from(written).await.is_ok());
        });
    };
    // Only a secure page has a clipboard.
    let button = window().is_secure_context().then(|| view! {
        <button aria-label=format!("Copy the {}", label.to_lowercase()) on:click=copy>{move || if is_copied.get() { "Copied" } else { "Copy" }}</button>
    });
    view! { <div class="copyable"><pre role="group" aria-label=label>{text}</pre> {button}</div> }
}

#[component]
pub fn ShareButton() -> impl IntoView {
    let (study, training, shelf) = (Study::current(), Training::current(), Shelf::current());
    let is_open = RwSignal::new(false);
    let link = Memo::new(move |_| {
        let link = Some(address::link(&shelf.manifest()?)).filter(|own| own.example.is_some())?;
        let page = window().location().href().ok()?;
        Some(format!("{}#{}", page.split('#').next()?, link.write()))
    });
    let commands = Memo::new(move |_| is_open.get().then(|| commands(study, training)).flatten());
    let unsaved = move || {
        let button = |file: crate::study::Attached| {
            let name = saved_name(&file.name);
            view! { " " <button class="link" on:click=move |_| download::blob(&saved_name(&file.name), file.blob.clone())>"Save " {name}</button> }
        };
        study
            .files
            .get()
            .into_iter()
            .filter(|own| !own.name.contains('.'))
            .map(button)
            .collect_view()
    };
    view! {
        <button class="quiet" on:click=move |_| is_open.set(true)>"Share"</button>
        <Modal title="Share this view" is_open>
            <h3>"As a link"</h3>
            {move || match link.get() {
                Some(link) => view! { {copyable("Link", link)} <p class="caption">"It holds the step, the example and the settings, but no runs."</p> }.into_any(),
                None => view! { <p class="caption">"A link never holds your own data. Share a file instead."</p> }.into_any(),
            }}
            <h3>"As a file"</h3>
            <div class="buttons"><SaveButton /></div>
            <p class="caption">"It holds the whole table, with the settings, splits, conformers, runs and models. Drop it on this page to open it."</p>
            {move || commands.get().map(|commands| view! {
                <h3>"On the command line"</h3>
                {copyable("Command", commands)}
                <p class="caption">"Run it in the folder of the study’s files." {unsaved}</p>
            })}
        </Modal>
    }
}
