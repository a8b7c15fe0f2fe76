//! Split: is this test set fair, and hard?

use cliffscope_core::{Named, SplitMethod};
use cliffscope_figures::Figure;
use cliffscope_study::{Export, SplitView, Step, sheets};
use leptos::prelude::*;

use crate::components::{
    Chart, DataTable, Notes, NumberField, Select, StepFrame, Tabs, named_select,
};
use crate::paper::BesideThePaper;
use crate::study::Study;

#[component]
pub fn Splits() -> impl IntoView {
    let study = Study::current();
    let splits = study.splits;
    let finding = splits.part(|view| view.shown[0].summary.sentence());
    let shown = Memo::new(move |last| {
        let methods = splits
            .get()
            .map(|view| Vec::from_iter(view.shown.iter().map(|own| own.summary.method)));
        methods.or(last.cloned()).unwrap_or_default()
    });
    let figures = move |(position, method): (usize, SplitMethod)| {
        let chart = move |pick: fn(&SplitView) -> &Figure| {
            let figure =
                Signal::derive(move || Some(pick(splits.get()?.shown.get(position)?).clone()));
            view! { <Chart figure of=method.label() /> }
        };
        view! {
            <h3 class="row-title">{method.label()}</h3>
            <div class="grid split">{[chart(|v| &v.graph), chart(|v| &v.labels), chart(|v| &v.support)]}</div>
        }
    };
    view! {
        <StepFrame step=Step::Split finding controls=controls()>
            <Notes notes=splits.part(|view| view.notes()) />
            <BesideThePaper step=Step::Split />
            <DataTable sheet=splits.part(sheets::splits) />
            <Show when=move || splits.get().is_some_and(|view| view.is_partial)>
                <p class="caption">
                    "On a table this large, scaffolds and clusters take a while. "
                    <button class="link" on:click=move |_| study.edit(|s| s.methods.compare_all = true)>"Compare them too"</button>
                </p>
            </Show>
            <DataTable sheet=Signal::derive(move || Some(splits.get()?.folds.as_ref()?.sheet.clone())) />
            <Downloads methods=shown />
            {move || shown.get().into_iter().enumerate().map(figures).collect_view()}
        </StepFrame>
    }
}

/// The choice of the split that Train, Evaluate and Audit use.
#[component]
pub fn MethodSelect() -> impl IntoView {
    let study = Study::current();
    let options = Signal::derive(move || {
        let allowed = study.data.get().map(|view| view.methods.clone());
        let applies = |method| {
            method == study.method() || allowed.as_ref().is_some_and(|all| all.contains(&method))
        };
        let offered = SplitMethod::OPTIONS.iter().filter(|own| applies(own.0));
        Vec::from_iter(offered.map(|own| (own.1.to_string(), own.2.to_string())))
    });
    let value = Signal::derive(move || study.method().name().to_string());
    let choose =
        move |name: String| study.edit(|s| s.methods.chosen = SplitMethod::from_name(&name));
    view! { <Select label="Split in use" options value choose /> }
}

fn controls() -> AnyView {
    const SIZE: &str = "A share below 1, or a number of molecules";
    let study = Study::current();
    let method = Memo::new(move |_| study.method());
    let own = move || {
        match method.get() {
        SplitMethod::Cliff => view! {
            <NumberField label="Exposure" placeholder="most" hint="A coverage to aim at, from 0 to 1; empty for the most possible"
                get=|s| s.split.exposure set=|s, typed| s.split.exposure = typed />
        }
        .into_any(),
        SplitMethod::Scaffold => named_select("Order", |s| &mut s.methods.scaffold_order).into_any(),
        SplitMethod::Cluster => view! {
            <NumberField label="Cluster threshold" hint="The least similarity of a cluster’s members to its centre"
                get=|s| Some(s.methods.cluster_threshold)
                set=|s, typed| s.methods.cluster_threshold = typed.unwrap_or(s.methods.cluster_threshold) />
        }
        .into_any(),
        SplitMethod::Time => {
            let dates = move || study.columns.get().dates;
            let options = Signal::derive(move || Vec::from_iter(dates().into_iter().map(|own| (own.clone(), own))));
            let value = Signal::derive(move || study.settings().methods.date_column.or(dates().into_iter().next()).unwrap_or_default());
            view! { <Select label="Dates" options value choose=move |name| study.edit(|s| s.methods.date_column = Some(name)) /> }.into_any()
        }
        _ => ().into_any(),
    }
    };
    view! {
        <MethodSelect />
        {super::cliffs::sliders()}
        <NumberField label="Test size" hint=SIZE get=|s| Some(s.split.test)
            set=|s, typed| s.split.test = typed.unwrap_or(s.split.test) />
        <NumberField label="Validation size" hint=SIZE get=|s| Some(s.split.val)
            set=|s, typed| s.split.val = typed.unwrap_or(s.split.val) />
        {own}
        <NumberField label="Seed" hint="One seed gives one split, here and on the command line"
            get=|s| Some(s.split.seed as f64)
            set=|s, typed| s.split.seed = typed.map_or(s.split.seed, |seed| seed as u64) />
    }
    .into_any()
}

#[component]
fn Downloads(methods: Memo<Vec<SplitMethod>>) -> impl IntoView {
    let study = Study::current();
    let chosen = RwSignal::new(0);
    let names = Signal::derive(move || {
        Vec::from_iter(methods.read().iter().map(|own| own.label().to_string()))
    });
    let download = move |label, what, export: fn(SplitMethod) -> Export, ending: &'static str| {
        let click = move |_| {
            let method = methods
                .read()
                .get(chosen.get())
                .copied()
                .unwrap_or(study.method());
            study.export(export(method), &format!("{}-{ending}", method.name()));
        };
        view! { <li><button class="primary" on:click=click>{label}</button><span>{what}</span></li> }
    };
    view! {
        <section class="panel downloads">
            <header>
                <h3>"Download"</h3>
                <Tabs label="Split to download" names chosen />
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
