//! The frame around the steps.

use cliffscope_study::Step;
use leptos::prelude::*;

use crate::components::Activity;
use crate::examples::EXAMPLES;
use crate::source::SourceBar;
use crate::steps;
use crate::study::Study;
use crate::theme::{self, ThemeSwitch};
use crate::training::Training;

#[component]
pub fn App() -> impl IntoView {
    theme::provide();
    let study = Study::provide();
    Training::provide(study);
    study.open_example(&EXAMPLES[0]);

    let tab = move |step: Step| {
        let is_current = move || (study.step.get() == step).then_some("step");
        view! {
            <button aria-current=is_current on:click=move |_| study.step.set(step)>
                {steps::title(step)}
            </button>
        }
    };
    view! {
        <header class="masthead">
            <h1>"cliffscope"</h1>
            <nav aria-label="Steps">{Step::ALL.map(tab)}</nav>
            <p class="tagline">"Similar molecules, different properties"</p>
            <ThemeSwitch />
        </header>
        <SourceBar />
        <main>{move || steps::view(study.step.get())}</main>
        <Activity />
        <footer>
            {move || study.source.get().example.map(|example| view! { <p>{example.credit}</p> })}
            <p>
                "Method: “When Molecular Similarity Works: Property Cliffs Reveal Hidden Errors”, "
                "arXiv:2605.17265. Everything runs in this browser; nothing is uploaded."
            </p>
        </footer>
    }
}
