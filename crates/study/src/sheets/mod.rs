//! The tables that both the page and the report show.

mod audit;
mod evaluation;
mod figure;
mod folds;
mod paper;
mod splits;

pub(crate) use audit::{measures, on_flags};
pub use evaluation::{by_group, differences, overall, pairs};
pub use figure::of_figure;
pub(crate) use folds::folds;
pub use folds::{over_folds, tukey};
pub use paper::{ablation, coverage, paper};
pub use splits::splits;
