//! Data: what was read?

use cliffscope_core::text::count;
use cliffscope_core::{DataSummary, Filter, Named, Relation, Transform};
use cliffscope_study::{Cell, List, Sheet, Step};
use leptos::prelude::*;

use crate::components::{
    Chart, Checkbox, DataTable, EntryList, Layout, MoleculeTable, Notes, Select, StepFrame, Tabs,
    named_select,
};
use crate::study::Study;

const LISTS: [(List, Layout, &str); 2] = [
    (List::Skipped, Layout::Lines, "skipped.csv"),
    (List::Replicates, Layout::Molecules, "replicates.csv"),
];

#[component]
pub fn Data() -> impl IntoView {
    let data = Study::current().data;
    let finding = data.part(|view| view.summary.sentence());
    view! {
        <StepFrame step=Step::Data finding controls=controls()>
            <DataNotes />
            <div class="grid two">
                <Chart figure=data.part(|view| view.histogram.clone()) />
                <DataTable sheet=data.part(|view| sheet(&view.summary)) />
            </div>
            <Rows />
        </StepFrame>
    }
}

/// The remarks on the data, and the button for a transform that one of them proposes.
#[component]
pub fn DataNotes() -> impl IntoView {
    let study = Study::current();
    let apply = move |transform: Transform| {
        let click = move |_| study.edit(|s| s.labels.transform = transform);
        view! { <p><button class="primary" on:click=click>"Apply " {transform.label()}</button></p> }
    };
    view! {
        <Notes notes=study.data.part(|view| view.summary.notes.clone()) />
        {move || study.data.get()?.summary.proposed_transform.map(apply)}
    }
}

#[component]
fn Filters() -> impl IntoView {
    let study = Study::current();
    let (picked, typed) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let relation = RwSignal::new(Relation::Is);
    let position = move || {
        study
            .columns
            .read()
            .names
            .iter()
            .position(|own| *own == picked.get())
            .unwrap_or(0)
    };
    let column = Signal::derive(move || {
        study
            .columns
            .read()
            .names
            .get(position())
            .cloned()
            .unwrap_or_default()
    });
    let columns = Signal::derive(move || {
        Vec::from_iter(
            study
                .columns
                .get()
                .names
                .into_iter()
                .map(|own| (own.clone(), own)),
        )
    });
    let relations = Vec::from_iter(
        Relation::OPTIONS
            .iter()
            .map(|own| (own.1.to_string(), own.2.to_string())),
    );
    let levels = move || {
        let levels = study
            .columns
            .read()
            .levels
            .get(position())
            .cloned()
            .unwrap_or_default();
        levels
            .into_iter()
            .map(|own| view! { <option value=own></option> })
            .collect_view()
    };
    let add = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let (column, relation, value) = (column.get(), relation.get(), typed.get().trim().into());
        study.edit(|s| {
            s.labels.filters.push(Filter {
                column,
                relation,
                value,
            })
        });
        typed.set(String::new());
    };
    let in_force = move |filter: Filter| {
        let label = filter.to_string();
        let remove = move |_| study.edit(|s| s.labels.filters.retain(|other| *other != filter));
        view! { <button aria-label=format!("Remove the filter {label}") on:click=remove>{label.clone()} " ×"</button> }
    };
    view! {
        {move || study.settings().labels.filters.into_iter().map(in_force).collect_view()}
        <details>
            <summary>"Filter rows"</summary>
            <form class="controls" on:submit=add>
                <Select label="Keep rows where" options=columns value=column choose=move |name| picked.set(name) />
                <Select label="Condition" options=relations value=Signal::derive(move || relation.get().name().to_string())
                    choose=move |sign: String| relation.set(Relation::from_name(&sign).unwrap_or(Relation::Is)) />
                <label class="control">
                    <span>"Value"</span>
                    <input type="text" list="levels" placeholder="empty" bind:value=typed />
                    <datalist id="levels">{levels}</datalist>
                </label>
                <button>"Add the filter"</button>
            </form>
        </details>
    }
}

fn controls() -> AnyView {
    let study = Study::current();
    let all = move || {
        study
            .columns
            .get()
            .names
            .into_iter()
            .map(|name| (name.clone(), name))
            .collect()
    };
    let structures = Signal::derive(move || {
        let found = study.columns.read().structures.clone();
        study
            .settings()
            .structures
            .column
            .or(found)
            .unwrap_or_default()
    });
    let target = Signal::derive(move || {
        let found = || Some(study.data.get()?.summary.target.name.clone());
        study
            .settings()
            .labels
            .column
            .or_else(found)
            .unwrap_or_default()
    });
    let numeric = move || {
        let prompt = target
            .get()
            .is_empty()
            .then(|| (String::new(), "Choose…".into()));
        let candidates = study.columns.get().candidates.into_iter();
        let names = candidates.map(|c| (c.name.clone(), c.label()));
        prompt.into_iter().chain(names).collect()
    };
    view! {
        <Select label="Structures" options=Signal::derive(all) value=structures
            choose=move |name| study.edit(|s| s.structures.column = Some(name)) />
        <Select label="Target" options=Signal::derive(numeric) value=target
            choose=move |name| study.edit(|s| {
                (s.labels.column, s.labels.decimal_mark) = (Some(name), None);
                s.labels.transform = Transform::None;
            }) />
        {named_select("Transform", |s| &mut s.labels.transform)}
        {named_select("Replicates", |s| &mut s.labels.replicates)}
        <Checkbox label="Strip salts" hint="Replaces each structure by its largest organic part, neutralised"
            field=|s| &mut s.structures.strip_salts />
        <Filters />
    }
    .into_any()
}

fn sheet(summary: &DataSummary) -> Sheet {
    let row = |name, hint, cell| vec![Cell::text(name).with_hint(hint), cell];
    let number = |value| Cell::number(Some(value), "");
    let spread = Cell::number(summary.replicate_spread, "no structure is on two rows");
    let rows = vec![
        row("Rows", "", Cell::count(summary.rows)),
        row(
            "Skipped",
            "no structure that parses, no exact number, or filtered out",
            Cell::count(summary.skipped_rows),
        ),
        row(
            "Replicates",
            "rows that repeat an earlier structure",
            Cell::count(summary.replicate_rows),
        ),
        row("Molecules", "", Cell::count(summary.molecules)),
        row("Lowest value", "", number(summary.target.min)),
        row("Mean value", "", number(summary.target.mean)),
        row("Highest value", "", number(summary.target.max)),
        row(
            "Replicate spread",
            "median difference between two measurements of one structure",
            spread,
        ),
    ];
    Sheet::new("What was read", "Figure|Value", rows).noted(
        "Rows are numbered as a spreadsheet shows them. Each keeps its place in every export.",
    )
}

#[component]
fn Rows() -> impl IntoView {
    let data = Study::current().data;
    let has_skipped = untrack(|| data.get()).is_some_and(|view| view.summary.skipped_rows > 0);
    let chosen = RwSignal::new(usize::from(has_skipped));
    let names = data.part(|view| {
        vec![
            format!("Molecules ({})", count(view.summary.molecules)),
            format!("Skipped rows ({})", count(view.summary.skipped_rows)),
            format!("Replicates ({})", count(view.summary.replicate_rows)),
        ]
    });
    view! {
        <section class="panel listing">
            <Tabs label="List" names=Signal::derive(move || names.get().unwrap_or_default()) chosen />
            <Show when=move || { chosen.get() > 0 } fallback=|| view! { <MoleculeTable /> }>
                <EntryList step=Step::Data list=Signal::derive(move || LISTS[chosen.get().max(1) - 1]) />
            </Show>
        </section>
    }
}
