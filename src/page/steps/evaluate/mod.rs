//! Evaluate: where does the model fail?

mod sheets;

use cliffscope_core::{Grouping, SplitMethod};
use cliffscope_figures::Figure;
use cliffscope_figures::errors::Plane;
use cliffscope_web::protocol::{List, SeriesView, Step};
use leptos::prelude::*;

use crate::components::{
    Brush, Chart, DataTable, EntryList, Layout, Select, StepFrame, named_select,
};
use crate::paper::BesideThePaper;
use crate::study::Study;
pub use sheets::ablation;

#[component]
pub fn Evaluate() -> impl IntoView {
    let study = Study::current();
    let finding = study.evaluation.part(|view| {
        let reference = || {
            format!(
                "On the CliffSplit test set, the reference model {}",
                view.series[0].metrics.sentence()
            )
        };
        view.standing.verdict.clone().unwrap_or_else(reference)
    });
    view! {
        <StepFrame step=Step::Evaluate finding controls=controls()>
            <Results />
            <Molecules />
        </StepFrame>
    }
}

fn controls() -> AnyView {
    let study = Study::current();
    let names = Memo::new(move |last| {
        let names = study.evaluation.get().map(|view| {
            let on_cliffs = view
                .series
                .iter()
                .filter(|own| own.method == SplitMethod::Cliff);
            (
                Vec::from_iter(on_cliffs.map(|own| own.name.clone())),
                view.standing.baseline,
            )
        });
        names.or(last.cloned()).unwrap_or_default()
    });
    let options = Signal::derive(move || {
        names
            .get()
            .0
            .into_iter()
            .map(|name| (name.clone(), name))
            .collect::<Vec<_>>()
    });
    let value = Signal::derive(move || {
        names.with(|(names, baseline)| names.get(*baseline).cloned().unwrap_or_default())
    });
    view! {
        <Show when=move || { names.read().0.len() > 1 }>
            <Select label="Compare with" options value choose=move |name| study.compare_with(name) />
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
    let grouping = Signal::derive(move || {
        let settings = study.settings();
        let way = match settings.grouping {
            Grouping::Difficulty if !settings.components.is_empty() => {
                "Grouped by components: quartiles of a molecule’s largest rank by difficulty in any of them. Q0 has none."
            }
            Grouping::Difficulty => {
                "Grouped by difficulty: quartiles of the largest similarity × difference to a training \
                 neighbour. Q0 has no such neighbour."
            }
            Grouping::Edge => {
                "Grouped by cliff edge: the highest quartile among a molecule’s cliffs to train. Q0 has none."
            }
        };
        format!(
            "{way} The cliff gap is the MAE of the molecules with a cliff to train, less that of the others."
        )
    });
    let paired = Signal::derive(move || {
        let baseline = evaluation
            .get()
            .map(|view| view.series[view.standing.baseline].name.clone());
        format!(
            "Each model’s MAE less that of {}, on the same molecules and seeds. The intervals of a column hold \
             together with a chance of 95%; bold ones exclude zero. More seeds narrow them.",
            baseline.unwrap_or_default()
        )
    });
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
        <DataTable title="Change in MAE" sheet=Signal::derive(move || sheets::differences(&*evaluation.get()?)) note=paired />
        <div class="grid two">
            <Chart figure=evaluation.part(|view| view.by_split.clone()) />
            <Chart figure=evaluation.part(|view| view.sensitivity.clone()) />
        </div>
        <DataTable title="MAE by group" sheet=evaluation.part(sheets::by_group) note=grouping />
        <DataTable title="Overall" sheet=evaluation.part(sheets::overall)
            note="Ranges are 95% intervals from 2,000 resamples of the test molecules and of the seeds; with one seed, \
                  training noise is not included. nMAE is the MAE over the deviation of the test labels. The last two \
                  columns are Spearman’s ρ of the absolute error with difficulty, and with the similarity to the nearest \
                  training molecule." />
        <DataTable title="Differences within pairs" sheet=evaluation.part(sheets::pairs)
            note="How well the difference between two similar molecules is predicted, and the share of those with the \
                  right sign. Across a cliff to train, the training molecule keeps its measured value." />
    }
}

/// One series, molecule by molecule.
#[component]
fn Molecules() -> impl IntoView {
    let evaluation = Study::current().evaluation;
    let (picked, selection) = (RwSignal::new(None::<String>), RwSignal::new(None));
    let names = Memo::new(move |_| {
        evaluation.get().map_or(Vec::new(), |view| {
            view.series.iter().map(sheets::name).collect()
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
    let options = Signal::derive(move || {
        names
            .get()
            .into_iter()
            .map(|name| (name.clone(), name))
            .collect::<Vec<_>>()
    });
    let value = Signal::derive(move || names.read().get(chosen.get()).cloned().unwrap_or_default());
    view! {
        <div class="row-title">
            <Select label="Test molecules, as predicted by" options value choose=move |name| picked.set(Some(name)) />
        </div>
        <div class="grid two even">
            <Chart figure=series(|own| &own.against_severity) brush=Brush::shared(selection, Plane::Severity) />
            <Chart figure=series(|own| &own.parity) brush=Brush::shared(selection, Plane::Parity) />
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
