//! Learn: an article whose every figure is computed on ESOL, in a study of its own.

mod parts;
mod puzzle;
mod similarity;
mod training;

use cliffscope_core::Result;
use cliffscope_study::Step;
use cliffscope_study::lessons::{Lesson, Outcome};
use cliffscope_web::protocol::{Answer, Question};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::components::{Chart, defined};
use crate::examples::EXAMPLES;
use crate::study::{Status, Study};
use crate::training::Training;

/// Figures are drawn so many times as large as elsewhere, for the back of a room.
const ZOOM: f64 = 1.4;

/// `leave` goes to the user's own study.
#[component]
pub fn Learn(#[prop(into)] leave: Callback<Step>) -> impl IntoView {
    let study = Study::provide();
    Training::provide(study);
    study.step.set(Step::Evaluate);
    study.open_example(&EXAMPLES[0]);
    let failure = move || match study.status.get() {
        Status::Broken(message) => Some(view! {
            <p class="notes ending" role="alert">{message} " " <button on:click=move |_| study.resume()>"Try again"</button></p>
        }),
        _ => None,
    };
    view! {
        <article class="lesson">
            <header>
                <h2>"When similar molecules are not alike"</h2>
                <p>
                    "A model that predicts a molecule’s property leans on one idea: similar molecules have similar values. "
                    "These seven experiments show where that fails, and how the failure hides. They run here, on about 1,100 measured "
                    "solubilities in water. Values are logarithms, so a difference of 1 is a factor of ten."
                </p>
                {failure}
            </header>
            <similarity::Similarity />
            <parts::Cliff />
            <parts::Splits />
            <puzzle::ByHand />
            <training::WithAndWithout />
            <parts::Noise />
            <parts::Memory />
            <p><button class="primary" on:click=move |_| leave.run(Step::Cliffs)>"Now explore a table yourself"</button></p>
        </article>
    }
}

/// One part: what to know, one thing to do, and what to conclude.
#[component]
fn Part(
    title: &'static str,
    text: &'static str,
    conclusion: &'static str,
    children: Children,
) -> impl IntoView {
    view! {
        <section aria-label=title>
            <h3>{title}</h3>
            <p>{defined(text)}</p>
            <div class="panel experiment">{children()}</div>
            <p class="conclusion">{conclusion}</p>
        </section>
    }
}

/// The outcome of a lesson. The last one stays until the next is there, so that a drag is smooth.
#[derive(Clone, Copy)]
struct Live(ReadSignal<Option<Result<Outcome>>>);

impl Live {
    fn new(lesson: impl Fn() -> Lesson + 'static) -> Self {
        let study = Study::current();
        let (outcome, set_outcome) = signal(None);
        let is_busy = RwSignal::new(false);
        Effect::new(move |last: Option<Option<Lesson>>| {
            let (own, last) = (lesson(), last.flatten());
            if is_busy.get() || !study.is_fresh(Step::Split) || last.as_ref() == Some(&own) {
                return last;
            }
            is_busy.set(true);
            let question = Question::Lesson(own.clone());
            spawn_local(async move {
                match study.ask(question).await {
                    Ok(Answer::Lesson(own)) => set_outcome.set(Some(Ok(*own))),
                    other => set_outcome.set(other.err().map(Err)),
                }
                is_busy.set(false);
            });
            Some(own)
        });
        Self(outcome)
    }

    fn part<T>(self, pick: impl FnOnce(&Outcome) -> Option<T>) -> Option<T> {
        pick(self.0.read().as_ref()?.as_ref().ok()?)
    }

    fn sentence(self) -> impl IntoView {
        let text = move || match &*self.0.read() {
            Some(Ok(own)) => own.sentence.clone(),
            Some(Err(error)) => error.to_string(),
            None => "Working…".into(),
        };
        view! { <p class="result" role="status">{text}</p> }
    }

    fn chart(self) -> impl IntoView {
        view! { <Chart figure=Signal::derive(move || self.part(|own| own.figure.clone())) zoom=ZOOM /> }
    }
}
