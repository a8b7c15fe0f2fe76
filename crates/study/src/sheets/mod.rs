//! The tables that both the page and the report show.

mod audit;
mod evaluation;
mod folds;
mod paper;
mod splits;

pub(crate) use audit::{measures, on_flags};
pub use evaluation::{by_group, differences, overall, pairs};
pub(crate) use folds::folds;
pub use folds::{over_folds, tukey};
pub use paper::{ablation, coverage, paper};
pub use splits::splits;
