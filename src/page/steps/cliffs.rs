//! Cliffs: where are they?

use cliffscope_core::CliffSummary;
use cliffscope_core::text::{count, counted, number};
use cliffscope_figures::cliffs::Plane;
use cliffscope_figures::{Ink, Region};
use cliffscope_study::{Cell, Export, List, Sheet, Step};
use leptos::prelude::*;

use crate::components::{
    Brush, Chart, Checkbox, DataTable, EntryList, Layout, NumberField, Slider, StepFrame, Tabs,
};
use crate::paper::BesideThePaper;
use crate::study::Study;

/// The figures on which a box selects cliffs.
#[derive(Clone, Copy, PartialEq)]
enum Brushed {
    Landscape,
    Endpoints,
    Quartiles,
}

type Selection = RwSignal<Option<(Brushed, Region)>>;

#[component]
pub fn Cliffs() -> impl IntoView {
    let finding = Study::current().cliffs.part(|view| view.summary.sentence());
    view! {
        <StepFrame step=Step::Cliffs finding controls=controls()>
            <Results />
        </StepFrame>
    }
}

/// τ and the fraction, which the next step shows too.
pub fn sliders() -> impl IntoView {
    view! {
        <Slider label="Similarity threshold τ" range=[0.3, 1.0] field=|s| &mut s.cliffs.threshold
            hint="The least Tanimoto similarity at which two molecules count as similar" />
        <Slider label="Cliff fraction" range=[0.01, 0.5] field=|s| &mut s.cliffs.fraction
            hint="The share of similar pairs, by score, that count as cliffs" />
    }
}

fn controls() -> AnyView {
    view! {
        {sliders()}
        <details>
            <summary>"More settings"</summary>
            <div class="controls">
                <NumberField label="Least difference" hint="A pair whose difference is not above this is never a cliff"
                    get=|s| Some(s.cliffs.min_difference)
                    set=|s, typed| s.cliffs.min_difference = typed.unwrap_or(0.0) />
                <NumberField label="Most cliffs per molecule" hint="Keeps one odd molecule from filling the graph"
                    get=|s| Some(s.cliffs.cap.into())
                    set=|s, typed| s.cliffs.cap = typed.map_or(s.cliffs.cap, |cap| cap as u32) />
                <Checkbox label="Count fingerprints" hint="Tells chains of different length apart"
                    field=|s| &mut s.structures.fingerprint.counts />
                <Checkbox label="Chiral fingerprints" hint="Tells stereoisomers apart"
                    field=|s| &mut s.structures.fingerprint.chiral />
            </div>
        </details>
    }
    .into_any()
}

#[component]
fn Results() -> impl IntoView {
    let study = Study::current();
    let cliffs = study.cliffs;
    let selection: Selection = RwSignal::new(None);
    let brush = move |figure| Brush::shared(selection, figure);
    let has = move |count: fn(&CliffSummary) -> usize| {
        cliffs.get().is_some_and(|view| count(&view.summary) > 0)
    };
    let note = Signal::derive(move || reading_aid(study).unwrap_or_default());
    view! {
        <super::data::DataNotes />
        <BesideThePaper step=Step::Cliffs />
        <Show when=move || has(|summary| summary.similar_pairs)>
            <div class="grid cliffs">
                <Chart figure=cliffs.part(|view| view.landscape.clone()) brush=brush(Brushed::Landscape) />
                <Show when=move || has(|summary| summary.edge_count)>
                    <Chart figure=cliffs.part(|view| view.endpoints.clone()) brush=brush(Brushed::Endpoints) />
                    <Chart figure=cliffs.part(|view| view.quartiles.clone()) brush=brush(Brushed::Quartiles) />
                    <DataTable sheet=cliffs.part(move |view| sheet(&view.summary).noted(note.get())) />
                </Show>
            </div>
            <Pairs selection />
        </Show>
    }
}

fn sheet(summary: &CliffSummary) -> Sheet {
    let rows = (1..).zip(summary.quartiles).map(|(quartile, own)| {
        vec![
            Cell::text(format!("Q{quartile}")).with_swatch(Ink::Group(quartile)),
            Cell::count(own.edges),
            Cell::number(own.mean_difference, "there are fewer than four cliffs"),
            Cell::decimals(own.mean_similarity, 2),
        ]
    });
    Sheet::new(
        "Cliffs by quartile",
        "Quartile|Cliffs|Mean difference|Mean similarity",
        rows.collect(),
    )
}

/// What the cliffs should be held against.
fn reading_aid(study: Study) -> Option<String> {
    let (data, cliffs) = (study.data.get()?, study.cliffs.get()?);
    let mut aid = "A top fraction exists even in smooth data, so judge the differences by your assay’s noise.".to_string();
    if let Some(spread) = data.summary.replicate_spread {
        aid += &format!(" Replicates here differ by {} (median).", number(spread));
    }
    if let identical @ 1.. = cliffs.summary.identical_fingerprints {
        let cliffs = counted(identical, "cliff");
        aid += &format!(
            " In {cliffs} the fingerprints are identical; counts or chirality may tell them apart."
        );
    }
    if let capped @ 1.. = cliffs.summary.capped_pairs {
        aid += &format!(
            " Left out by the limit on cliffs per molecule: {}.",
            counted(capped, "pair")
        );
    }
    Some(aid)
}

#[component]
fn Pairs(selection: Selection) -> impl IntoView {
    let study = Study::current();
    let chosen = RwSignal::new(0);
    Effect::new(move || {
        if selection.get().is_some() {
            chosen.set(0)
        }
    });
    let names = study.cliffs.part(|view| {
        vec![
            format!("Cliff pairs ({})", count(view.summary.edge_count)),
            format!("Suspect labels ({})", count(view.suspects)),
            format!("Salt effects ({})", count(view.salt_effects)),
            "By SALI".into(),
        ]
    });
    let list = move || {
        let plane = |figure| {
            if figure == Brushed::Endpoints {
                Plane::Values
            } else {
                Plane::Difference
            }
        };
        let filter = selection
            .get()
            .map(|(figure, region)| (plane(figure), region));
        [
            (List::Cliffs(filter), Layout::Pairs, "listed-cliffs.csv"),
            (List::Suspects, Layout::Molecules, "suspects.csv"),
            (List::SaltEffects, Layout::Pairs, "salt-effects.csv"),
            (List::Sali, Layout::Pairs, "sali.csv"),
        ][chosen.get()]
    };
    let explanations = [
        "The most severe first, aligned, with the differing atoms marked. Drag a box on a figure to list only its cliffs.",
        "Molecules that lie across a cliff from most of their neighbours. Check them at the source: an optimal split favours them.",
        "Similar pairs that are forms of one parent. They are no cliffs, and a split keeps them on one side.",
        "Up to 1,000 similar pairs by their difference over 1 − similarity. Pairs with one fingerprint come first, by difference.",
    ];
    view! {
        <section class="panel listing">
            <Tabs label="List" names=Signal::derive(move || names.get().unwrap_or_default()) chosen />
            <p class="caption">
                {move || explanations[chosen.get()]} " "
                <Show when=move || selection.get().is_some()>
                    <button class="link" on:click=move |_| selection.set(None)>"Clear the selection"</button> " "
                </Show>
                <button class="link" on:click=move |_| study.export(Export::Pairs, "cliffs.csv")>
                    "Download all cliff pairs"
                </button>
            </p>
            <EntryList step=Step::Cliffs list=Signal::derive(list) />
        </section>
    }
}
