//! What is audited: the files, and the columns that hold a split or predictions.

use cliffscope_core::{Doubt, Named, Role, Settings};
use leptos::prelude::*;

use crate::components::{FileButton, NumberField, Select};
use crate::steps::split::MethodSelect;
use crate::study::{Attached, Study};

pub fn controls() -> AnyView {
    let study = Study::current();
    let options = Signal::derive(move || {
        let names = study
            .columns
            .get()
            .names
            .into_iter()
            .map(|own| (own.clone(), own));
        Vec::from_iter([(String::new(), "None".into())].into_iter().chain(names))
    });
    let value = Signal::derive(move || study.settings().labels.split_column.unwrap_or_default());
    let choose = move |name: String| {
        study.edit(|s: &mut Settings| {
            s.labels.split_column = Some(name).filter(|name| !name.is_empty());
            (s.labels.fold, s.methods.chosen) = (None, None);
        })
    };
    let offer = move || {
        let name = study.columns.get().sets.filter(|_| {
            study
                .data
                .get()
                .is_some_and(|view| view.split_origin.is_none())
        })?;
        let label = format!("Audit the split in column “{name}”");
        Some(
            view! { <button class="primary" on:click=move |_| choose(name.clone())>{label}</button> },
        )
    };
    view! {
        <Files />
        <MethodSelect />
        {offer}
        <details>
            <summary>"Splits and predictions in columns"</summary>
            <div class="controls">
                <Select label="Split column" options value choose />
                <NumberField label="Fold" placeholder="first" hint="The fold to test on, or the split to use of several in a JSON file"
                    get=|s| s.labels.fold.map(|own| own as f64) set=|s, typed| s.labels.fold = typed.map(|own| own as u64) />
                <PredictionColumns />
            </div>
        </details>
    }
    .into_any()
}

/// Files that are dropped here join the study.
#[component]
fn Files() -> impl IntoView {
    let study = Study::current();
    let file = move |(position, Attached { name, role, .. }): (usize, Attached)| {
        let option = move |&(own, value, label): &(Role, &'static str, &'static str)| {
            view! { <option value=value selected=role == Some(own)>{label}</option> }
        };
        let choose = move |event| {
            study.change_files(|files| {
                files[position].role = Role::from_name(&event_target_value(&event))
            })
        };
        let remove = move |_| study.change_files(|files| drop(files.remove(position)));
        let is_alone = study.files.read_untracked().len() == 1;
        view! {
            <li>
                <span>{name.clone()}</span>
                <select aria-label=format!("Role of {name}") on:change=choose>
                    {role.is_none().then(|| view! { <option value="" selected>"…"</option> })}
                    {Role::OPTIONS.iter().map(option).collect_view()}
                </select>
                <button class="quiet" aria-label=format!("Remove {name}") hidden=is_alone on:click=remove>"×"</button>
            </li>
        }
    };
    view! {
        <section class="files" aria-label="Files">
            <ul>{move || study.files.get().into_iter().enumerate().map(file).collect_view()}</ul>
            <span>"Drop a split or predictions here"</span>
            <FileButton label="Add files" multiple=true open=move |files| study.add_files(files) />
        </section>
    }
}

#[component]
fn PredictionColumns() -> impl IntoView {
    let study = Study::current();
    let names = Memo::new(move |_| {
        let target = study
            .data
            .get()
            .map(|view| view.summary.target.name.clone());
        let columns = study.columns.get().candidates.into_iter();
        let columns =
            columns.filter(|own| own.doubt.is_none_or(|doubt| doubt == Doubt::Prediction));
        Vec::from_iter(
            columns
                .map(|own| own.name)
                .filter(|name| Some(name) != target.as_ref()),
        )
    });
    let chosen = move || {
        let usual = || {
            let models = study
                .data
                .get()
                .map(|view| view.models.clone())
                .unwrap_or_default();
            Vec::from_iter(models.into_iter().filter(|own| names.read().contains(own)))
        };
        study.settings().prediction_columns.unwrap_or_else(usual)
    };
    let checkbox = move |name: String| {
        let own = StoredValue::new(name.clone());
        let toggle = move |event| {
            let mut all = chosen();
            all.retain(|other| *other != own.get_value());
            all.extend(event_target_checked(&event).then(|| own.get_value()));
            study.edit(|settings| settings.prediction_columns = Some(all));
        };
        view! {
            <label class="checkbox">
                <input type="checkbox" prop:checked=move || chosen().contains(&own.get_value()) on:change=toggle />
                {name}
            </label>
        }
    };
    view! {
        <Show when=move || !names.read().is_empty()>
            <fieldset class="control">
                <legend>"Columns that hold predictions"</legend>
                {move || names.get().into_iter().map(checkbox).collect_view()}
            </fieldset>
        </Show>
    }
}
