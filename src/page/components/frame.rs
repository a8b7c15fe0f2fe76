//! What every step has around its results: the finding, or why there is none yet.

use cliffscope_core::{Candidate, DecimalMark, Error, Named, SplitMethod};
use cliffscope_study::Step;
use leptos::prelude::*;

use super::defined;
use crate::study::{Status, Study};

/// A step's finding, then its `controls`, then its results while there are any.
#[component]
pub fn StepFrame(
    step: Step,
    finding: Signal<Option<String>>,
    controls: AnyView,
    children: ChildrenFn,
) -> impl IntoView {
    let study = Study::current();
    let is_busy = Memo::new(move |_| !study.is_fresh(step));
    let has_view = Memo::new(move |_| study.has_view(step));
    let headline = Memo::new(move |_| {
        finding.get().unwrap_or_else(|| match study.status.get() {
            Status::Working | Status::Done => "Working…".into(),
            Status::Stopped => "Stopped. What was finished is kept.".into(),
            Status::Failed(Error::WhichTarget { .. }) => "Which column is the target?".into(),
            Status::Failed(error) => error.to_string(),
            Status::Broken(message) => message,
        })
    });
    let has_failed = move || {
        !has_view.get() && matches!(study.status.get(), Status::Failed(_) | Status::Broken(_))
    };
    let busy = move || (is_busy.get() && study.status.get() == Status::Working).to_string();
    view! {
        <h2 class="finding" class:refusal=has_failed aria-live="polite" aria-busy=busy>{move || defined(&headline.read())}</h2>
        {move || (!has_view.get()).then(|| remedy(study, step))}
        <div class="controls">{controls}</div>
        <div class="results" aria-busy=busy inert=is_busy>
            {move || has_view.get().then(|| children())}
        </div>
    }
}

/// The buttons that answer a question, or get the work going again.
fn remedy(study: Study, step: Step) -> AnyView {
    let button = |label: String, act: Box<dyn Fn() + Send>| {
        view! { <button on:click=move |_| act()>{label}</button> }
    };
    let target = |candidate: Candidate| {
        let (label, name) = (candidate.label(), candidate.name);
        button(
            label,
            Box::new(move || study.edit(|s| s.labels.column = Some(name.clone()))),
        )
    };
    let mark = |&(mark, _, label): &(DecimalMark, &str, &str)| {
        button(
            label.into(),
            Box::new(move || study.edit(|s| s.labels.decimal_mark = Some(mark))),
        )
    };
    let go_to = |other: Step| {
        let label = format!("Go to {}", other.label());
        (other < step).then(|| button(label, Box::new(move || study.step.set(other))))
    };
    let buttons: Vec<_> = match study.status.get() {
        Status::Failed(Error::WhichTarget { candidates }) => {
            candidates.into_iter().map(target).collect()
        }
        Status::Failed(Error::WhichDecimalMark { .. }) => {
            DecimalMark::OPTIONS.iter().map(mark).collect()
        }
        Status::Failed(Error::TooManyPairs {
            threshold,
            fitting: Some(fitting),
            ..
        }) => {
            // Clusters have a threshold of their own, which would fail next.
            let raise = move || {
                study.edit(|s| {
                    for own in [&mut s.cliffs.threshold, &mut s.methods.cluster_threshold] {
                        if *own <= threshold {
                            *own = fitting;
                        }
                    }
                })
            };
            vec![button(format!("Use τ = {fitting}"), Box::new(raise))]
        }
        Status::Failed(Error::TooFewScaffolds { .. }) => {
            let by_cluster = move || study.edit(|s| s.methods.chosen = Some(SplitMethod::Cluster));
            vec![button("Split by clusters".into(), Box::new(by_cluster))]
        }
        Status::Failed(Error::InFile { .. } | Error::Import(_)) if step != Step::Audit => {
            vec![button(
                "Show the files".into(),
                Box::new(move || study.step.set(Step::Audit)),
            )]
        }
        Status::Failed(Error::Device(_)) | Status::Broken(_) => {
            vec![button("Try again".into(), Box::new(move || study.resume()))]
        }
        Status::Failed(_) if study.columns.read().names.is_empty() => Vec::new(),
        Status::Failed(_) => Step::COMPUTED
            .into_iter()
            .find(|&s| !study.is_fresh(s))
            .and_then(go_to)
            .into_iter()
            .collect(),
        Status::Stopped => vec![button("Resume".into(), Box::new(move || study.resume()))],
        Status::Working | Status::Done => Vec::new(),
    };
    view! { <div class="remedy">{buttons}</div> }.into_any()
}

/// Progress and Stop. The style sheet shows them only once work has gone on for a moment.
#[component]
pub fn Activity() -> impl IntoView {
    let study = Study::current();
    let activity = move || {
        study
            .progress
            .get()
            .map_or("Reading the file".into(), |p| p.activity)
    };
    let share = move || study.progress.get().and_then(|progress| progress.share);
    let is_working = Memo::new(move |_| study.status.get() == Status::Working);
    view! {
        <Show when=move || is_working.get()>
            <div class="activity" role="status">
                <span>{activity}</span>
                <progress aria-label="Progress" value=share></progress>
                <button on:click=move |_| study.stop()>"Stop"</button>
            </div>
        </Show>
    }
}

/// Things that a reader must know before believing the figures.
#[component]
pub fn Notes(notes: Signal<Option<Vec<String>>>) -> impl IntoView {
    move || {
        let notes = notes.get().filter(|notes| !notes.is_empty())?;
        Some(
            view! { <ul class="notes">{notes.into_iter().map(|note| view! { <li>{note}</li> }).collect_view()}</ul> },
        )
    }
}
