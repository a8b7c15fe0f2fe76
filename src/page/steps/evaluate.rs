//! Evaluate: where does the model fail?

use cliffscope_figures::Figure;
use cliffscope_figures::errors::Plane;
use cliffscope_study::{List, SeriesView, Step, sheets};
use leptos::prelude::*;

use crate::components::{
    Brush, Chart, DataTable, EntryList, Layout, Select, StepFrame, Tabs, named_select,
};
use crate::paper::BesideThePaper;
use crate::study::Study;

#[component]
pub fn Evaluate() -> impl IntoView {
    let study = Study::current();
    let finding = study.evaluation.part(|view| {
        let reference = || {
            format!(
                "On the test set of {}, the reference model {}",
                view.series[0].method.phrase(),
                view.series[0].metrics.sentence()
            )
        };
        let over_folds = view.folds.as_ref().and_then(|own| own.verdict.clone());
        over_folds
            .or(view.standing.verdict.clone())
            .unwrap_or_else(reference)
    });
    view! {
        <StepFrame step=Step::Evaluate finding controls=controls()>
            <super::folds::Results />
            <Results />
            <Molecules />
        </StepFrame>
    }
}

fn as_options(names: Vec<String>) -> Vec<(String, String)> {
    names.into_iter().map(|name| (name.clone(), name)).collect()
}

fn controls() -> AnyView {
    let study = Study::current();
    let names = Memo::new(move |last| {
        let names = study.evaluation.get().map(|view| {
            if let Some(folds) = &view.folds {
                return (
                    folds.models.iter().map(|own| own.name.clone()).collect(),
                    folds.baseline,
                );
            }
            let on_cliffs = view.series.iter().filter(|own| !own.is_control);
            (
                Vec::from_iter(on_cliffs.map(|own| own.name.clone())),
                view.standing.baseline,
            )
        });
        names.or(last.cloned()).unwrap_or_default()
    });
    let options = Signal::derive(move || as_options(names.get().0));
    let value = Signal::derive(move || {
        names.with(|(names, baseline)| names.get(*baseline).cloned().unwrap_or_default())
    });
    view! {
        <Show when=move || { names.read().0.len() > 1 }>
            <Select label="Compare with" options value choose=move |name| study.compare_with(Some(name)) />
        </Show>
        {named_select("Group test molecules by", |s| &mut s.grouping)}
        <Components />
        <p class="caption">
            "The reference, knn, predicts the similarity-weighted mean of the 5 nearest training molecules. "
            "Groups use a molecule’s own label, so noise alone lifts Q4 above Q1: hold any other model against this one."
        </p>
    }
    .into_any()
}

/// For a target made of other columns, such as a gap of two energies.
#[component]
fn Components() -> impl IntoView {
    let study = Study::current();
    let others = Memo::new(move |_| {
        let target = study
            .data
            .get()
            .map(|view| view.summary.target.name.clone());
        let columns = study
            .columns
            .get()
            .candidates
            .into_iter()
            .filter(|own| own.doubt.is_none());
        Vec::from_iter(
            columns
                .map(|own| own.name)
                .filter(|name| Some(name) != target.as_ref()),
        )
    });
    let checkbox = move |name: String| {
        let own = StoredValue::new(name.clone());
        let toggle = move |event| {
            study.edit(|settings| {
                settings
                    .components
                    .retain(|other| *other != own.get_value());
                settings
                    .components
                    .extend(event_target_checked(&event).then(|| own.get_value()));
            })
        };
        view! {
            <label class="checkbox">
                <input type="checkbox" prop:checked=move || study.settings().components.contains(&own.get_value()) on:change=toggle />
                {name}
            </label>
        }
    };
    view! {
        <Show when=move || !others.read().is_empty()>
            <details>
                <summary>"Regroup by components"</summary>
                <fieldset class="control">
                    <legend>"The target is made of these columns (the paper’s table 9)"</legend>
                    {move || others.get().into_iter().map(checkbox).collect_view()}
                </fieldset>
            </details>
        </Show>
    }
}

#[component]
fn Results() -> impl IntoView {
    let study = Study::current();
    let evaluation = study.evaluation;
    let by_split = Signal::derive(move || evaluation.get()?.by_split.clone());
    let spread = move |position: usize| view! { <Chart figure=Signal::derive(move || evaluation.get()?.spread.get(position).cloned()) /> };
    let compared = move |position: usize| {
        let figure =
            Signal::derive(move || Some(evaluation.get()?.compared.as_ref()?[position].clone()));
        view! { <Chart figure /> }
    };
    view! {
        <BesideThePaper step=Step::Evaluate />
        <Show when=move || evaluation.get().is_some_and(|view| view.compared.is_some())>
            <div class="grid two even">{[0, 1].map(compared)}</div>
        </Show>
        <DataTable sheet=Signal::derive(move || sheets::differences(&*evaluation.get()?)) />
        <div class="grid two">
            <Show when=move || by_split.read().is_some()><Chart figure=by_split /></Show>
            <Chart figure=evaluation.part(|view| view.sensitivity.clone()) />
        </div>
        <Show when=move || by_split.read().is_some()><div class="grid four">{[0, 1, 2, 3].map(spread)}</div></Show>
        <DataTable sheet=evaluation.part(move |view| sheets::by_group(view, &study.settings())) />
        <DataTable sheet=evaluation.part(move |view| sheets::overall(view, &study.settings())) />
        <DataTable sheet=evaluation.part(sheets::pairs) />
        <PapersTables />
    }
}

#[component]
fn PapersTables() -> impl IntoView {
    let (evaluation, chosen) = (Study::current().evaluation, RwSignal::new(0));
    let all = move || {
        evaluation
            .get()
            .map_or(Vec::new(), |view| sheets::paper(&view))
    };
    let short = |title: &str| title.split(':').next().unwrap_or_default().to_string();
    let names = Memo::new(move |_| Vec::from_iter(all().iter().map(|own| short(&own.1.title))));
    // Table 9 comes into view when components are chosen.
    Effect::new(move || {
        chosen.set(
            names
                .read()
                .iter()
                .position(|own| own == "Table 9")
                .unwrap_or(0),
        )
    });
    view! {
        <div class="row-title">
            <h3>"As in the paper"</h3>
            <Tabs label="The paper’s tables" names chosen />
        </div>
        <DataTable sheet=Signal::derive(move || Some(all().into_iter().nth(chosen.get())?.1)) />
    }
}

/// One series, molecule by molecule.
#[component]
fn Molecules() -> impl IntoView {
    let evaluation = Study::current().evaluation;
    let (picked, selection) = (RwSignal::new(None::<String>), RwSignal::new(None));
    let names = Memo::new(move |_| {
        evaluation.get().map_or(Vec::new(), |view| {
            view.series.iter().map(SeriesView::title).collect()
        })
    });
    let chosen = Memo::new(move |_| {
        let usual = evaluation
            .get()
            .map(|view| match view.standing.comparisons.as_slice() {
                [(only, _)] if view.standing.baseline == 0 => *only,
                _ => view.standing.baseline,
            });
        names
            .read()
            .iter()
            .position(|name| Some(name) == picked.read().as_ref())
            .or(usual)
            .unwrap_or(0)
    });
    let series = move |pick: fn(&SeriesView) -> &Figure| {
        Signal::derive(move || Some(pick(evaluation.get()?.series.get(chosen.get())?).clone()))
    };
    let list = move || {
        (
            List::Worst(chosen.get(), selection.get()),
            Layout::Pairs,
            "errors.csv",
        )
    };
    let options = Signal::derive(move || as_options(names.get()));
    let value = Signal::derive(move || names.read().get(chosen.get()).cloned().unwrap_or_default());
    view! {
        <div class="row-title">
            <Select label="Test molecules, as predicted by" options value choose=move |name| picked.set(Some(name)) />
        </div>
        <div class="grid three">
            <Chart figure=series(|own| &own.against_severity) brush=Brush::shared(selection, Plane::Severity) />
            <Chart figure=series(|own| &own.parity) brush=Brush::shared(selection, Plane::Parity) />
            <Chart figure=series(|own| &own.residuals) brush=Brush::shared(selection, Plane::Residual) />
        </div>
        <section class="panel listing">
            <h3>"The largest errors"</h3>
            <p class="caption">
                "Each test molecule (left) beside its nearest training molecule; a prediction is the mean over the seeds. "
                "Drag a box on a figure to list only its molecules. "
                <Show when=move || selection.get().is_some()>
                    <button class="link" on:click=move |_| selection.set(None)>"Clear the selection"</button>
                </Show>
            </p>
            <EntryList step=Step::Evaluate list=Signal::derive(list) />
        </section>
    }
}
