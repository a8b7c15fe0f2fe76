//! What is being trained, where, and for how much longer; or why it is not.

use cliffscope_core::Named;
use cliffscope_core::text::{counted, duration};
use js_sys::Date;
use leptos::prelude::*;

use crate::training::{Batch, Phase, Training};

/// Before so many seconds, the pace is mostly that of starting up.
const SETTLED: f64 = 1.0;

#[component]
pub fn Progress() -> impl IntoView {
    let training = Training::current();
    let batch = Memo::new(move |_| match training.phase.get() {
        Phase::Running(batch) => Some(batch),
        _ => None,
    });
    let share = move || batch.get().map(|batch| training.share(&batch));
    let text = move || {
        batch.get().map_or("Preparing…".into(), |own| {
            describe(&own, training.share(&own))
        })
    };
    let ending = move || {
        let (text, role) = match training.phase.get() {
            Phase::Stopped => (
                "Stopped. The finished runs are kept; start again to make the rest.".into(),
                "status",
            ),
            Phase::NothingNew => (
                "These runs are here already. Change the model, an arm, a seed or a setting."
                    .into(),
                "status",
            ),
            Phase::Failed(error) if training.runs().is_empty() => (error.to_string(), "alert"),
            Phase::Failed(error) => (format!("{error} The finished runs are kept."), "alert"),
            _ => return None,
        };
        Some(view! { <p class="notes ending" role=role>{text}</p> })
    };
    view! {
        <Show when=move || training.is_busy() fallback=move || ending>
            <div class="training">
                <span>{text}</span>
                <progress aria-label="Training" value=share></progress>
                <button on:click=move |_| training.stop()>"Stop training"</button>
            </div>
        </Show>
    }
}

fn describe(batch: &Batch, share: f64) -> String {
    let Batch {
        setup,
        device,
        workers,
        total,
        finished,
        later,
        started,
    } = batch;
    let mut text = format!("Training {} on {device}", setup.model.name());
    if *workers > 1 {
        text += &format!(", {workers} runs at a time");
    }
    text += &format!(": {finished} of {} done", counted(*total, "run"));
    let elapsed = (Date::now() - started) / 1000.0;
    if elapsed > SETTLED && share > 0.0 {
        text += &format!(
            ", about {} left",
            duration((elapsed * (1.0 - share) / share).max(1.0).round())
        );
    }
    if *later > 0 {
        text += &format!("; then {} of other models", counted(*later, "run"));
    }
    text + "."
}
