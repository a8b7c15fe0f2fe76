//! The list of stored studies, and what the user must know about them.

use cliffscope_core::text::{counted, megabytes};
use cliffscope_study::stored::{MANIFEST, Manifest};
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::{CHANGED, Shelf, bytes};
use crate::components::{FileButton, Modal};
use crate::study::Attached;

#[derive(Clone)]
struct Listed {
    id: String,
    name: String,
    changed: f64,
    about: String,
}

/// The latest first.
async fn list(shelf: Shelf) -> Vec<Listed> {
    let (all, mut studies) = (shelf.entries.all().await, Vec::new());
    for (key, blob) in &all {
        let Some((id, MANIFEST)) = key.split_once('/') else {
            continue;
        };
        let own = Vec::from_iter(
            all.iter()
                .filter_map(|(key, blob)| Some((key.strip_prefix(id)?.strip_prefix('/')?, blob))),
        );
        let runs = own
            .iter()
            .filter(|own| own.0.starts_with("runs/") && own.0.ends_with(".json"))
            .count();
        let size = megabytes((own.iter().map(|own| own.1.size()).sum::<u64>() as f64).max(1e6));
        let changed = match all.get(&format!("{id}/{CHANGED}")) {
            Some(blob) => gloo_file::futures::read_as_text(blob)
                .await
                .ok()
                .and_then(|own| own.parse().ok())
                .unwrap_or(0.0),
            None => 0.0,
        };
        let when = Date::new(&changed.into()).to_locale_string("default", &JsValue::UNDEFINED);
        let name = bytes(blob)
            .await
            .and_then(|own| Manifest::read(&own))
            .map_or("Unreadable study".into(), |own| own.basis.name);
        studies.push(Listed {
            id: id.into(),
            name,
            changed,
            about: format!("{} · {size} · {when}", counted(runs, "run")),
        });
    }
    studies.sort_by(|a, b| b.changed.total_cmp(&a.changed));
    studies
}

#[component]
pub fn SaveButton() -> impl IntoView {
    let (shelf, is_busy) = (Shelf::current(), RwSignal::new(false));
    let save = move |_| {
        is_busy.set(true);
        spawn_local(async move {
            shelf.report(shelf.save().await);
            is_busy.try_set(false);
        });
    };
    view! { <button class="primary" on:click=save>{move || if is_busy.get() { "Saving…" } else { "Save this study to a file" }}</button> }
}

#[component]
pub fn StudiesButton() -> impl IntoView {
    let shelf = Shelf::current();
    let (is_open, studies, doomed) = (
        RwSignal::new(false),
        RwSignal::new(None),
        RwSignal::new(None::<String>),
    );
    Effect::new(move || {
        if is_open.get() && !shelf.entries.is_writing.get() {
            spawn_local(async move { studies.set(Some(list(shelf).await)) });
        }
    });
    let row = move |Listed {
                        id, name, about, ..
                    }: Listed| {
        let id = StoredValue::new(id);
        let open = move |_| {
            let id = id.get_value();
            is_open.set(false);
            spawn_local(async move { shelf.report(shelf.open(&id).await) });
        };
        let is_doomed = move || doomed.get() == Some(id.get_value());
        let delete = move |_| match (is_doomed(), id.get_value()) {
            (true, id) => {
                doomed.set(None);
                spawn_local(async move { shelf.report(shelf.delete(id).await) });
            }
            (false, id) => doomed.set(Some(id)),
        };
        let verb = move || {
            if is_doomed() {
                "Delete for good"
            } else {
                "Delete"
            }
        };
        let label = name.clone();
        view! {
            <li>
                <p><strong>{name.clone()}</strong> <small>{about}</small></p>
                <button aria-label=format!("Open {name}") on:click=open>"Open"</button>
                <button class:warning=is_doomed aria-label=move || format!("{} {label}", verb()) on:click=delete>{verb}</button>
            </li>
        }
    };
    let open_file = move |files: Vec<Attached>| {
        is_open.set(false);
        files
            .into_iter()
            .for_each(|file| spawn_local(async move { shelf.report(shelf.open_file(file).await) }));
    };
    view! {
        <button class="quiet" on:click=move |_| is_open.set(true)>"Studies"</button>
        <Modal title="Studies" is_open>
            <p>"Your tables, settings and runs are kept in this browser, on this computer. A browser may clear them, so save a file of what you need."</p>
            <div class="buttons"><SaveButton /> <FileButton label="Open a study file" open=open_file /></div>
            {move || studies.get().map(|all| match all.is_empty() {
                true => view! { <p class="empty">"Nothing is stored yet. Open a table of your own, or train on an example."</p> }.into_any(),
                false => view! { <ul class="studies" aria-label="Stored studies">{all.into_iter().map(row).collect_view()}</ul> }.into_any(),
            })}
        </Modal>
    }
}

#[component]
pub fn Notices() -> impl IntoView {
    let shelf = Shelf::current();
    let failure = Memo::new(move |_| shelf.entries.failure.get());
    let unsaved = move |cause: String| {
        view! {
            <div class="notice" role="alert">
                <p>"This browser is not keeping your latest work: " {cause} ". It is all still in this tab. Save it, or delete other studies."</p>
                <SaveButton />
            </div>
        }
    };
    let notice = move |text: String| {
        view! {
            <div class="notice" role="alert"><p>{text}</p> <button on:click=move |_| shelf.notice.set(None)>"Dismiss"</button></div>
        }
    };
    view! {
        <aside class="notices" aria-label="Notices" aria-busy=move || shelf.entries.is_writing.get().to_string()>
            {move || failure.get().map(unsaved)} {move || shelf.notice.get().map(notice)}
        </aside>
    }
}
