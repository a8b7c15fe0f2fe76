//! Data: what was read?

use cliffscope_core::DataSummary;
use cliffscope_core::text::count;
use cliffscope_web::protocol::{List, Step};
use leptos::prelude::*;

use crate::components::{
    Cell, Chart, DataTable, EntryList, Layout, Notes, Select, Sheet, StepFrame, Tabs, named_select,
};
use crate::study::Study;

const LISTS: [(List, Layout, &str); 3] = [
    (List::Molecules, Layout::Molecules, "molecules.csv"),
    (List::Skipped, Layout::Lines, "skipped.csv"),
    (List::Replicates, Layout::Molecules, "replicates.csv"),
];

#[component]
pub fn Data() -> impl IntoView {
    let data = Study::current().data;
    let finding = data.part(|view| view.summary.sentence());
    view! {
        <StepFrame step=Step::Data finding controls=controls()>
            <Notes notes=data.part(|view| view.summary.notes.clone()) />
            <div class="grid two">
                <Chart figure=data.part(|view| view.histogram.clone()) />
                <DataTable title="What was read" sheet=data.part(|view| sheet(&view.summary))
                    note="Rows are numbered as a spreadsheet shows them. Each keeps its place in every export." />
            </div>
            <Rows />
        </StepFrame>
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
    let structures = Signal::derive(move || study.columns.get().structures);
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
            choose=move |name| study.edit(|s| (s.labels.column, s.labels.decimal_mark) = (Some(name), None)) />
        {named_select("Transform", |s| &mut s.labels.transform)}
        {named_select("Replicates", |s| &mut s.labels.replicates)}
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
            "no structure that parses, or no number",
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
    Sheet::new("Figure|Value", rows)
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
            <EntryList step=Step::Data list=Signal::derive(move || LISTS[chosen.get()]) />
        </section>
    }
}
