//! The paper's figures beside ours, while its settings are in force.

use cliffscope_core::Settings;
use cliffscope_study::{Cell, SeriesView, Sheet, Step};
use leptos::prelude::*;

use crate::components::DataTable;
use crate::examples::{BACKBONES, Published};
use crate::study::Study;

const TITLE: &str = "Beside the paper";

fn in_force(study: Study) -> Option<&'static Published> {
    let (paper, settings) = (study.source.get().example?.paper()?, study.settings());
    (paper.settings(&settings) == settings).then_some(paper)
}

#[component]
pub fn PaperButton() -> impl IntoView {
    let study = Study::current();
    let is_on = move || in_force(study).is_some();
    let toggle = move |_| {
        let paper = study
            .source
            .get()
            .example
            .and_then(|example| example.paper())
            .filter(|_| !is_on());
        study.edit(|own| *own = paper.map_or_else(Settings::default, |paper| paper.settings(own)));
        if paper.is_some() && study.step.get() == Step::Data {
            study.step.set(Step::Cliffs);
        }
    };
    view! {
        <Show when=move || study.source.get().example.is_some()>
            <button class="paper" aria-pressed=move || is_on().to_string() on:click=toggle>
                "Use the paper’s settings"
            </button>
        </Show>
    }
}

/// The comparison that belongs to a step.
#[component]
pub fn BesideThePaper(step: Step) -> impl IntoView {
    let study = Study::current();
    let (sheet, note): (fn(Study, &Published) -> Option<Sheet>, _) = match step {
        Step::Learn | Step::Data | Step::Cliffs => {
            (graph, "The paper’s table 4, with each row as a molecule.")
        }
        Step::Split | Step::Train => (
            split,
            "The paper’s table 4. Its split is far from the most that can be exposed, so exposure \
             is set to its coverage.",
        ),
        Step::Evaluate | Step::Audit => (
            errors,
            "The paper’s table 2. Its models are large networks, on another test set of the same \
             size and coverage; ours are small.",
        ),
    };
    let sheet = Signal::derive(move || Some(sheet(study, in_force(study)?)?.noted(note)));
    view! { <DataTable sheet /> }
}

fn graph(study: Study, paper: &Published) -> Option<Sheet> {
    let view = study.cliffs.get()?;
    let row = |name: &str, counts: [usize; 2], means: [[Option<f64>; 4]; 2]| {
        let means = means
            .into_iter()
            .flatten()
            .map(|mean| Cell::decimals(mean, 2));
        [Cell::text(name)]
            .into_iter()
            .chain(counts.map(Cell::count))
            .chain(means)
            .collect()
    };
    let ours = &view.summary;
    let means = [
        ours.quartiles.map(|q| q.mean_difference),
        ours.quartiles.map(|q| q.mean_similarity),
    ];
    let published = [paper.mean_differences, paper.mean_similarities].map(|means| means.map(Some));
    Some(Sheet::new(
        TITLE,
        "Source|Molecules on cliffs|Cliffs|Difference Q1|Q2|Q3|Q4|Similarity Q1|Q2|Q3|Q4",
        vec![
            row("Paper", [paper.nodes, paper.edges], published),
            row("cliffscope", [ours.nodes, ours.edge_count], means),
        ],
    ))
}

fn split(study: Study, paper: &Published) -> Option<Sheet> {
    let views = study.splits.get()?;
    let ours = &views.shown.first()?.summary;
    let row = |name: &str, sizes: [usize; 3], coverage, test_test, most: Cell| {
        let rest = [Cell::percent(coverage, ""), Cell::count(test_test), most];
        [Cell::text(name)]
            .into_iter()
            .chain(sizes.map(Cell::count))
            .chain(rest)
            .collect()
    };
    Some(Sheet::new(
        TITLE,
        "Source|Train|Validation|Test|Coverage|Test–test cliffs|Most that can be exposed",
        vec![
            row(
                "Paper",
                paper.sizes,
                Some(paper.coverage),
                0,
                Cell::dash("the paper does not say"),
            ),
            row(
                "cliffscope",
                ours.sizes,
                ours.coverage,
                ours.test_test_edges,
                Cell::count(ours.most_exposed),
            ),
        ],
    ))
}

fn errors(study: Study, paper: &Published) -> Option<Sheet> {
    let view = study.evaluation.get()?;
    let published = BACKBONES.iter().zip(paper.errors).map(|(name, errors)| {
        let cells = errors.map(|error| Cell::number(Some(error), ""));
        [Cell::text(format!("Paper: {name}"))]
            .into_iter()
            .chain(cells)
            .collect()
    });
    let on_cliffs = view.series.iter().filter(|own| !own.is_control);
    let ours = on_cliffs.map(|SeriesView { name, metrics, .. }| {
        let measures = metrics.group_mae[1..]
            .iter()
            .chain([&metrics.ratio, &metrics.mae]);
        let name = Cell::text(format!("cliffscope: {name}"));
        [name]
            .into_iter()
            .chain(measures.map(Cell::measure))
            .collect()
    });
    Some(Sheet::new(
        TITLE,
        "Model|MAE Q1|Q2|Q3|Q4|Q4/Q1|MAE",
        published.chain(ours).collect(),
    ))
}
