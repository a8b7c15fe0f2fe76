//! Where a table comes from: dropped, chosen, pasted, or an example.

use cliffscope_core::Role;
use cliffscope_core::text::counted;
use cliffscope_study::Step;
use cliffscope_study::stored::ENDING;
use gloo_file::Blob;
use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;

use crate::components::FileButton;
use crate::examples::{EXAMPLES, Example};
use crate::paper::PaperButton;
use crate::shelf::Shelf;
use crate::study::{Attached, Study};
use crate::training::Predicting;

#[component]
pub fn SourceBar() -> impl IntoView {
    let study = Study::current();
    let (predicting, shelf) = (Predicting::current(), Shelf::current());
    let open = move |files: Vec<Attached>| {
        let is_study = |own: &Attached| {
            own.name
                .to_lowercase()
                .trim_end_matches(".zip")
                .ends_with(&format!(".{ENDING}"))
        };
        let (studies, files): (Vec<_>, Vec<_>) = files.into_iter().partition(is_study);
        for file in studies {
            leptos::task::spawn_local(async move { shelf.report(shelf.open_file(file).await) });
        }
        let is_model = |own: &Attached| own.name.to_lowercase().ends_with(".safetensors");
        let (models, files): (Vec<_>, Vec<_>) = files.into_iter().partition(is_model);
        for model in models {
            study.step.set(Step::Train);
            predicting.load(model.name, model.blob);
        }
        if files.len() > 1 {
            study.step.set(Step::Audit);
        }
        let is_addition = |own: &Attached| Role::by_name(&own.name).is_some();
        let is_own = study.source.read_untracked().example.is_none();
        match files.len() {
            0 => {}
            _ if is_own && files.iter().all(is_addition) => study.add_files(files),
            _ => study.open_files(files),
        }
    };
    let is_dragging = listen_on_window(study, open);
    let dialog = NodeRef::<html::Dialog>::new();
    let example = move |example: &'static Example| {
        let is_open = move || {
            study
                .source
                .get()
                .example
                .is_some_and(|own| own.name == example.name)
        };
        view! {
            <button aria-pressed=move || is_open().to_string() on:click=move |_| study.open_example(example)>
                {example.name}
            </button>
        }
    };
    let was_read = move || {
        let summary = study.data.get()?.summary.clone();
        let remarks = [
            (summary.skipped_rows, "skipped row"),
            (summary.replicate_rows, "replicate"),
            (summary.notes.len(), "note"),
        ];
        let remarks = remarks.into_iter().filter(|remark| remark.0 > 0);
        let remarks: Vec<String> = remarks.map(|(count, noun)| counted(count, noun)).collect();
        let needs_a_look = summary.skipped_rows + summary.notes.len() > 0;
        Some(view! {
            {counted(summary.molecules, "molecule")} " · " {summary.target.label}
            {(!remarks.is_empty()).then(|| view! {
                " · "
                <button class="link" class:warning=needs_a_look on:click=move |_| study.step.set(Step::Data)>
                    {remarks.join(", ")}
                </button>
            })}
        })
    };
    view! {
        <section class="source" aria-label="Table" hidden=move || study.step.get() == Step::Learn>
            <div class="open-table">
                <strong>{move || study.source.get().name}</strong>
                <span>{was_read}</span>
            </div>
            <div class="examples" role="group" aria-label="Examples">
                <span>"Examples"</span>
                {EXAMPLES.each_ref().map(example)}
                <PaperButton />
            </div>
            <div class="drop-zone" class:active=is_dragging>
                <span>"Drop CSV, SDF or xlsx files here"</span>
                <FileButton label="Choose a file" primary=true multiple=true open />
                <button on:click=move |_| { dialog.get().map(|dialog| dialog.show_modal()); }>"Paste"</button>
            </div>
            <PasteDialog dialog />
        </section>
    }
}

#[component]
fn PasteDialog(dialog: NodeRef<html::Dialog>) -> impl IntoView {
    let study = Study::current();
    let area = NodeRef::<html::Textarea>::new();
    let read = move |_| {
        open_text(
            study,
            &area.get().map(|area| area.value()).unwrap_or_default(),
        )
    };
    view! {
        <dialog node_ref=dialog aria-label="Paste a table">
            <form method="dialog">
                <label>
                    "Paste a table with a column of SMILES and a column of values, from a spreadsheet or a text file."
                    <textarea node_ref=area rows="12" spellcheck="false" placeholder="smiles,pIC50"></textarea>
                </label>
                <button>"Cancel"</button>
                <button class="primary" on:click=read>"Read this table"</button>
            </form>
        </dialog>
    }
}

/// Takes a drop or a paste anywhere on the page, and says when a file hovers over it.
fn listen_on_window(study: Study, open: impl Fn(Vec<Attached>) + 'static) -> RwSignal<bool> {
    let is_dragging = RwSignal::new(false);
    window_event_listener(ev::dragover, move |event| {
        event.prevent_default();
        is_dragging.set(true);
    });
    window_event_listener(ev::dragleave, move |_| is_dragging.set(false));
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        is_dragging.set(false);
        let files = Attached::all(event.data_transfer().and_then(|data| data.files()));
        let target = event
            .target()
            .and_then(|own| own.dyn_into::<web_sys::Element>().ok());
        match target.and_then(|own| own.closest(".files").ok()?) {
            Some(_) => study.add_files(files),
            None => open(files),
        }
    });
    window_event_listener(ev::paste, move |event| {
        let in_field = document()
            .active_element()
            .is_some_and(|e| e.matches("input, textarea") == Ok(true));
        let data = event
            .dyn_ref::<web_sys::ClipboardEvent>()
            .and_then(|e| e.clipboard_data());
        let text = data
            .and_then(|data| data.get_data("text/plain").ok())
            .unwrap_or_default();
        // A stray paste of a word or a sentence must not replace the open table.
        let is_table = text.trim().contains('\n')
            && text
                .lines()
                .all(|line| line.is_empty() || line.contains(['\t', ',', ';']));
        if !in_field && is_table {
            open_text(study, &text);
        }
    });
    is_dragging
}

fn open_text(study: Study, text: &str) {
    study.open_files(vec![Attached::new("Pasted table".into(), Blob::new(text))]);
}
