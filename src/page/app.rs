//! The frame around the steps.

use cliffscope_core::Named;
use cliffscope_study::Step;
use leptos::prelude::*;

use crate::components::{Activity, Hint};
use crate::learn::Learn;
use crate::share::ShareButton;
use crate::shelf::{Notices, Shelf, StudiesButton};
use crate::source::SourceBar;
use crate::study::Study;
use crate::theme::{self, ThemeSwitch};
use crate::training::Training;
use crate::{address, steps};

#[component]
pub fn App() -> impl IntoView {
    theme::provide();
    let study = Study::provide();
    Training::provide(study);
    address::follow(Shelf::provide());

    let step = Memo::new(move |_| study.step.get());
    Effect::new(move || document().set_title(&format!("{} · cliffscope", step.get().label())));
    // Once it is open, the article stays, with what the reader has done in it.
    let has_learnt = Memo::new(move |last| last == Some(&true) || step.get() == Step::Learn);
    let tab = move |&(own, _, label): &(Step, &str, &'static str)| {
        let is_current = move || (step.get() == own).then_some("step");
        view! { <button aria-current=is_current on:click=move |_| study.step.set(own)>{label}</button> }
    };
    let credit = move || match step.get() {
        Step::Learn => Some(crate::examples::EXAMPLES[0].credit),
        _ => study.source.get().example.map(|own| own.credit),
    };
    view! {
        <header class="masthead">
            <h1>"cliffscope"</h1>
            <nav aria-label="Steps">{Step::OPTIONS.iter().map(tab).collect_view()}</nav>
            <div class="tools"><ShareButton /> <StudiesButton /> <ThemeSwitch /></div>
        </header>
        <Notices />
        <SourceBar />
        <main>
            {move || steps::view(step.get())}
            <div hidden=move || step.get() != Step::Learn>
                <Show when=move || has_learnt.get()><Learn leave=move |to| study.step.set(to) /></Show>
            </div>
        </main>
        <Activity />
        <Hint />
        <footer>
            <p>{credit}</p>
            <p>
                "Method: “When Molecular Similarity Works: Property Cliffs Reveal Hidden Errors”, "
                "arXiv:2605.17265. Everything runs in this browser; nothing is uploaded. "
                <span class="offline">"This page now works offline. "</span>
                <a href=cliffscope_web::assets::address("notices.txt")>"Third-party notices"</a>
            </p>
        </footer>
    }
}
