//! Split: is this test set fair, and hard?

use cliffscope_core::{Named, SplitMethod};
use cliffscope_figures::Figure;
use cliffscope_web::protocol::{Export, METHODS, SplitView, Step};
use leptos::prelude::*;

use crate::components::{Cell, Chart, DataTable, Notes, NumberField, Sheet, StepFrame, Tabs};
use crate::paper::BesideThePaper;
use crate::study::Study;

#[component]
pub fn Splits() -> impl IntoView {
    let splits = Study::current().splits;
    let finding = splits.part(|views| views[0].summary.sentence());
    let notes = splits.part(|views| {
        let named = |view: &SplitView| {
            let method = view.summary.method.label();
            view.summary
                .notes
                .iter()
                .map(|note| format!("{method}: {note}"))
                .collect::<Vec<_>>()
        };
        views.iter().flat_map(named).collect()
    });
    let figures = move |(position, method): (usize, SplitMethod)| {
        let chart = move |pick: fn(&SplitView) -> &Figure| {
            view! { <Chart figure=splits.part(move |views| pick(&views[position]).clone()) of=method.label() /> }
        };
        view! {
            <h3 class="row-title">{method.label()}</h3>
            <div class="grid split">{[chart(|v| &v.graph), chart(|v| &v.labels), chart(|v| &v.support)]}</div>
        }
    };
    view! {
        <StepFrame step=Step::Split finding controls=controls()>
            <Notes notes />
            <BesideThePaper step=Step::Split />
            <DataTable title="The splits compared" sheet=splits.part(|views| sheet(views))
                note="A cliff is exposed when one end is in test, and covered when the other is in train. The \
                      bound is proven for test sets with no cliff inside. Leaks are test molecules that are in \
                      train too. Shift is the Wasserstein distance of test from training labels, in standard \
                      deviations. Nearest is the median similarity to the nearest training molecule." />
            <Downloads />
            {METHODS.into_iter().enumerate().map(figures).collect_view()}
        </StepFrame>
    }
}

fn controls() -> AnyView {
    const SIZE: &str = "A share below 1, or a number of molecules";
    view! {
        {super::cliffs::sliders()}
        <NumberField label="Test size" hint=SIZE get=|s| Some(s.split.test)
            set=|s, typed| s.split.test = typed.unwrap_or(s.split.test) />
        <NumberField label="Validation size" hint=SIZE get=|s| Some(s.split.val)
            set=|s, typed| s.split.val = typed.unwrap_or(s.split.val) />
        <NumberField label="Exposure" placeholder="most" hint="A coverage to aim at, from 0 to 1; empty for the most possible"
            get=|s| s.split.exposure set=|s, typed| s.split.exposure = typed />
        <NumberField label="Seed" hint="One seed gives one split, here and on the command line"
            get=|s| Some(s.split.seed as f64)
            set=|s, typed| s.split.seed = typed.map_or(s.split.seed, |seed| seed as u64) />
    }
    .into_any()
}

fn sheet(views: &[SplitView]) -> Sheet {
    const CONSTANT: &str = "the labels do not vary";
    let row = |view: &SplitView| {
        let summary = &view.summary;
        let exposed = Cell::count(summary.exposed_edges);
        let mut cells = vec![Cell::text(summary.method.label())];
        cells.extend(summary.sizes.map(Cell::count));
        cells.extend([
            exposed.with_hint(if summary.optimal && summary.edge_count > 0 {
                "optimal"
            } else {
                ""
            }),
            Cell::count(summary.bound),
            Cell::percent(summary.coverage, "there are no cliffs"),
            Cell::count(summary.test_test_edges),
            Cell::decimals(summary.partners_per_test_molecule, 2),
            Cell::count(summary.leaked_molecules),
            Cell::number(view.label_shift, CONSTANT),
            Cell::percent(view.label_overlap, CONSTANT),
        ]);
        cells.extend(view.median_support.map(|median| Cell::decimals(median, 2)));
        cells
    };
    Sheet::new(
        "Split|Train|Validation|Test|Exposed cliffs|Bound|Coverage|Test–test cliffs|Partners per test molecule|\
         Leaks|Label shift|Label overlap|Nearest, train|Nearest, test",
        views.iter().map(row).collect(),
    )
}

#[component]
fn Downloads() -> impl IntoView {
    let study = Study::current();
    let chosen = RwSignal::new(0);
    let download = move |label, what, export: fn(SplitMethod) -> Export, ending: &'static str| {
        let click = move |_| {
            let method = METHODS[chosen.get()];
            study.export(export(method), &format!("{}-{ending}", method.name()));
        };
        view! { <li><button class="primary" on:click=click>{label}</button><span>{what}</span></li> }
    };
    view! {
        <section class="panel downloads">
            <header>
                <h3>"Download"</h3>
                <Tabs label="Split to download" names=METHODS.map(|m| m.label().to_string()).to_vec() chosen />
            </header>
            <ul>
                {[
                    download("Training table", "Structure, target, set and CliffLoss weight. Safe to train on.",
                        Export::TrainingTable, "split.csv"),
                    download("Chemprop splits.json", "Row indices for --splits-file, with your own file.",
                        Export::ChempropSplits, "splits.json"),
                    download("Annotated table", "Your table with set, severity and group. These use test labels: never train on them.",
                        Export::InspectionTable, "annotated.csv"),
                ]}
            </ul>
        </section>
    }
}
