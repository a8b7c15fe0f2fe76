//! Audit: can this split, and the predictions on it, be believed?

mod imports;

use cliffscope_core::{Gravity, Named};
use cliffscope_learn::Plan;
use cliffscope_study::{Export, FindingView, List, Place, Step};
use leptos::prelude::*;

use crate::components::{DataTable, EntryList, Layout, Notes, StepFrame};
use crate::study::Study;
use crate::training::{Phase, Training};

#[component]
pub fn Audit() -> impl IntoView {
    let audit = Study::current().audit;
    // By its check and its place among those, so that it stays open while gp joins the findings.
    let open = RwSignal::new(None);
    let gp = gp_status();
    view! {
        <StepFrame step=Step::Audit finding=audit.part(|view| view.headline.clone()) controls=imports::controls()>
            <Findings open gp />
            <DataTable sheet=audit.part(|view| view.models.clone()) />
            <Notes notes=audit.part(|view| view.notes.clone()) />
            <DataTable sheet=audit.part(|view| view.measures.clone()) />
            <section class="panel listing">
                <h3>"MoleculeACE’s cliffs"</h3>
                <p class="caption">"The largest differences first."</p>
                <EntryList step=Step::Audit list=(List::MoleculeAce, Layout::Pairs, "moleculeace.csv") />
            </section>
        </StepFrame>
    }
}

/// Trains `gp` once for each split with imported models, and says how far that is.
fn gp_status() -> Signal<Option<String>> {
    let (study, training) = (Study::current(), Training::current());
    let lacks_gp = move || study.audit.get().is_some_and(|view| view.lacks_gp);
    Effect::new(move |tried: Option<Option<u64>>| {
        let digest = study.splits.get().map(|view| view.shown[0].digest);
        let is_due = study.is_fresh(Step::Audit) && lacks_gp() && !training.is_busy();
        if !is_due || tried == Some(digest) {
            return tried.flatten();
        }
        untrack(|| training.start(Ok(vec![(Plan::gp(), Place::Split(study.method()))])));
        digest
    });
    Signal::derive(move || {
        lacks_gp().then(|| match training.phase.get() {
            Phase::Failed(error) => format!("gp is left out. {error}"),
            Phase::Stopped => "gp was stopped, and is left out.".into(),
            _ => "Training gp, the strong plain model. The findings and the report take it in when it is ready.".into(),
        })
    })
}

type Open = RwSignal<Option<(String, usize)>>;

#[component]
fn Findings(open: Open, gp: Signal<Option<String>>) -> impl IntoView {
    let (study, training) = (Study::current(), Training::current());
    let findings = Memo::new(move |_| {
        study
            .audit
            .get()
            .map(|view| view.findings.clone())
            .unwrap_or_default()
    });
    let item = move |(position, finding): (usize, FindingView)| {
        let earlier = findings.read_untracked()[..position]
            .iter()
            .filter(|own| own.check == finding.check)
            .count();
        let key = StoredValue::new((finding.check.clone(), earlier));
        let is_open = Memo::new(move |_| open.get() == Some(key.get_value()));
        let layout = [Layout::Lines, Layout::Molecules, Layout::Pairs][finding.molecules.min(2)];
        let toggle = move |_| open.set((!is_open.get()).then(|| key.get_value()));
        let evidence = (finding.items > 0).then(|| {
            view! { <button class="link" aria-expanded=move || is_open.get().to_string() on:click=toggle>{finding.evidence()}</button> }
        });
        view! {
            <li class:passed=finding.gravity == Gravity::Passed>
                <b class=format!("badge {}", finding.gravity.name())>{finding.gravity.label()}</b>
                <p>{finding.sentence.clone()} " " {evidence}</p>
                <Show when=move || is_open.get()>
                    <div class="listing"><EntryList step=Step::Audit list=(List::Finding(position), layout, "finding.csv") /></div>
                </Show>
            </li>
        }
    };
    let has_models = move || study.data.get().is_some_and(|view| !view.models.is_empty());
    view! {
        <section class="panel">
            <header>
                <h3>"Findings, the gravest first"</h3>
                <Show when=has_models>
                    <button class="link" on:click=move |_| study.step.set(Step::Evaluate)>"See where each model fails"</button>
                </Show>
                <button class="primary" on:click=move |_| study.export(Export::Report, "audit.html")>"Download the report"</button>
            </header>
            {move || gp.get().map(|status| view! {
                <p class="caption" role="status">
                    {status} " "
                    <Show when=move || training.is_busy()>
                        <button class="link" on:click=move |_| training.stop()>"Stop it"</button>
                    </Show>
                </p>
            })}
            <ol class="findings">{move || findings.get().into_iter().enumerate().map(item).collect_view()}</ol>
        </section>
    }
}
