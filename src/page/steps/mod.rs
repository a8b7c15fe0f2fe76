//! The steps, one to a file.

mod audit;
mod cliffs;
mod data;
mod evaluate;
mod folds;
mod split;
mod train;

use cliffscope_study::Step;
use leptos::prelude::*;

pub fn title(step: Step) -> &'static str {
    match step {
        Step::Data => "Data",
        Step::Cliffs => "Cliffs",
        Step::Split => "Split",
        Step::Train => "Train",
        Step::Evaluate => "Evaluate",
        Step::Audit => "Audit",
    }
}

pub fn view(step: Step) -> AnyView {
    match step {
        Step::Data => view! { <data::Data /> }.into_any(),
        Step::Cliffs => view! { <cliffs::Cliffs /> }.into_any(),
        Step::Split => view! { <split::Splits /> }.into_any(),
        Step::Train => view! { <train::Train /> }.into_any(),
        Step::Evaluate => view! { <evaluate::Evaluate /> }.into_any(),
        Step::Audit => view! { <audit::Audit /> }.into_any(),
    }
}
