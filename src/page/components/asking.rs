//! Questions to the worker that follow a signal.

use cliffscope_core::Result;
use cliffscope_study::Step;
use cliffscope_web::protocol::{Answer, Question};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::study::Study;

/// Milliseconds without a change before a question is put, so that a drag draws no structures.
const CALM: u32 = 40;

/// The worker's answer. It is `None` from any change until it comes, and while `step` is outdated.
pub fn answer_to(
    step: Step,
    question: Signal<Option<Question>>,
) -> ReadSignal<Option<Result<Answer>>> {
    let study = Study::current();
    let (answer, set_answer) = signal(None);
    let is_fresh = Memo::new(move |_| study.is_fresh(step));
    let question = Memo::new(move |_| question.get().filter(|_| is_fresh.get()));
    let asked = StoredValue::new(0);
    Effect::new(move || {
        study.track_view(step);
        asked.update_value(|asked| *asked += 1);
        let (own, question) = (asked.get_value(), question.get());
        let is_latest = move || asked.try_get_value() == Some(own);
        set_answer.set(None);
        spawn_local(async move {
            TimeoutFuture::new(CALM).await;
            if let Some(question) = question.filter(|_| is_latest()) {
                let answer = study.ask(question).await;
                is_latest().then(|| set_answer.set(Some(answer)));
            }
        });
    });
    answer
}
