//! Evaluate: where does the model fail?

use cliffscope_core::text::number;
use cliffscope_core::{Estimate, GROUPS, Grouping, Measure, Metrics, Named};
use cliffscope_figures::Ink;
use cliffscope_figures::errors::Plane;
use cliffscope_web::protocol::{EvaluationView, List, METHODS, Step};
use leptos::prelude::*;

use crate::components::{
    Brush, Cell, Chart, DataTable, EntryList, Layout, Sheet, StepFrame, Tabs, named_select,
};
use crate::paper::BesideThePaper;
use crate::study::Study;

#[component]
pub fn Evaluate() -> impl IntoView {
    let study = Study::current();
    let finding = study
        .evaluation
        .part(|view| sentence(&view.runs[0].metrics));
    let controls = view! {
        {named_select("Group test molecules by", |s| &mut s.grouping)}
        <p class="caption">
            "The reference model predicts the similarity-weighted mean of the 5 nearest training molecules. "
            "Groups use a molecule’s own label, so noise alone lifts Q4 above Q1: hold any other model against this one."
        </p>
    };
    view! {
        <StepFrame step=Step::Evaluate finding controls=controls.into_any()>
            <Results />
        </StepFrame>
    }
}

fn sentence(metrics: &Metrics) -> String {
    let show = |Estimate { value, interval }| match interval {
        Some(ends) => format!("{} ({})", number(value), ends.map(number).join(" to ")),
        None => number(value),
    };
    let overall = metrics.mae.map_or_else(|reason| reason.to_string(), show);
    let ratio = match metrics.ratio {
        Ok(
            ratio @ Estimate {
                interval: Some([low, high]),
                ..
            },
        ) if low > 1.0 || high < 1.0 => {
            format!("its error in Q4 is {} times that in Q1", show(ratio))
        }
        Ok(ratio) => format!(
            "Q4/Q1 is {}, which this test set cannot tell from 1",
            show(ratio)
        ),
        Err(reason) => format!("Q4/Q1 is undefined, as {reason}"),
    };
    format!("On the CliffSplit test set, the reference model has an MAE of {overall}; {ratio}.")
}

#[component]
fn Results() -> impl IntoView {
    let study = Study::current();
    let evaluation = study.evaluation;
    let (chosen, selection) = (RwSignal::new(0), RwSignal::new(None));
    let grouping = Signal::derive(move || {
        match study.settings().grouping {
            Grouping::Difficulty => {
                "Grouped by difficulty: quartiles of the largest similarity × difference to a training \
                 neighbour. Q0 has no such neighbour."
            }
            Grouping::Edge => {
                "Grouped by cliff edge: the highest quartile among a molecule’s cliffs to train. Q0 has none."
            }
        }
        .to_string()
    });
    let list = move || {
        (
            List::Worst(METHODS[chosen.get()], selection.get()),
            Layout::Pairs,
            "errors.csv",
        )
    };
    view! {
        <BesideThePaper step=Step::Evaluate />
        <div class="grid two">
            <Chart figure=evaluation.part(|view| view.by_group.clone()) />
            <DataTable title="MAE by group" sheet=evaluation.part(by_group) note=grouping />
        </div>
        <DataTable title="Overall" sheet=evaluation.part(overall)
            note="Ranges are 95% intervals from 2,000 resamples of the test molecules. nMAE is the MAE over the deviation of the test labels." />
        <div class="row-title">
            <h3>"Test molecules of"</h3>
            <Tabs label="Split shown" names=METHODS.map(|m| m.label().to_string()).to_vec() chosen />
        </div>
        <div class="grid two even">
            <Chart figure=evaluation.part(move |view| view.runs[chosen.get()].against_severity.clone())
                brush=Brush::shared(selection, Plane::Severity) />
            <Chart figure=evaluation.part(move |view| view.runs[chosen.get()].parity.clone())
                brush=Brush::shared(selection, Plane::Parity) />
        </div>
        <section class="panel listing">
            <h3>"The largest errors"</h3>
            <p class="caption">
                "Each test molecule (left) beside its nearest training molecule. Drag a box on a figure to list only its molecules. "
                <Show when=move || selection.get().is_some()>
                    <button class="link" on:click=move |_| selection.set(None)>"Clear the selection"</button>
                </Show>
            </p>
            <EntryList step=Step::Evaluate list=Signal::derive(list) />
        </section>
    }
}

fn by_group(view: &EvaluationView) -> Sheet {
    let row = |heading: Cell, cells: &dyn Fn(&Metrics) -> (usize, Measure)| {
        let cells = view.runs.iter().map(|run| cells(&run.metrics));
        let cells = cells.flat_map(|(size, measure)| [Cell::measure(&measure), Cell::count(size)]);
        [heading].into_iter().chain(cells).collect()
    };
    let group = |group: usize| {
        let heading = Cell::text(format!("Q{group}")).with_swatch(Ink::Group(group as u8));
        row(heading, &|metrics| {
            (metrics.group_sizes[group], metrics.group_mae[group])
        })
    };
    let ratio = row(Cell::text("Q4/Q1"), &|m| {
        (m.group_sizes[1] + m.group_sizes[4], m.ratio)
    });
    let columns = METHODS
        .map(|method| format!("|{}|Molecules", method.label()))
        .concat();
    Sheet::new(
        &format!("Group{columns}"),
        (0..GROUPS).map(group).chain([ratio]).collect(),
    )
}

fn overall(view: &EvaluationView) -> Sheet {
    let rows = METHODS.iter().zip(&view.runs).map(|(method, run)| {
        let Metrics {
            mae,
            rmse,
            r2,
            nmae,
            pearson,
            spearman,
            ..
        } = &run.metrics;
        let cells = [mae, rmse, r2, nmae, pearson, spearman].map(Cell::measure);
        [Cell::text(method.label())]
            .into_iter()
            .chain(cells)
            .collect()
    });
    Sheet::new("Split|MAE|RMSE|R²|nMAE|Pearson|Spearman", rows.collect())
}
