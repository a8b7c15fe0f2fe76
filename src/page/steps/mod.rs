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

pub use train::{Progress, curves};

pub fn view(step: Step) -> AnyView {
    match step {
        Step::Learn => ().into_any(),
        Step::Data => view! { <data::Data /> }.into_any(),
        Step::Cliffs => view! { <cliffs::Cliffs /> }.into_any(),
        Step::Split => view! { <split::Splits /> }.into_any(),
        Step::Train => view! { <train::Train /> }.into_any(),
        Step::Evaluate => view! { <evaluate::Evaluate /> }.into_any(),
        Step::Audit => view! { <audit::Audit /> }.into_any(),
    }
}
