//! A study: some files and their settings, taken through the engine's stages.
//!
//! A [`Pipeline`] computes each stage when it is first asked for, and keeps it until a setting
//! before it changes. The page shows its views and the command prints them; both get the same
//! [`report`].

#![deny(missing_docs)]

mod audit;
mod command;
mod entry;
mod evaluation;
mod folds;
mod form;
pub mod lessons;
mod link;
mod lists;
mod markup;
mod options;
mod pipeline;
mod query;
mod report;
mod sheet;
pub mod sheets;
mod sources;
mod splits;
mod step;
pub mod stored;
mod tasks;
mod views;

pub use audit::{Audit, AuditView, FieldMeasures, FindingView};
pub use command::Repeat;
pub use entry::{Entry, Member};
pub use evaluation::{EvaluationView, Scored, SeriesView};
pub use folds::{CrossValidation, FoldsView, Place, Validated};
pub use form::{Form, Job};
pub use link::Link;
pub use lists::{Entries, Export, List};
pub use markup::Markup;
pub use options::Choices;
pub use pipeline::{Pipeline, Results};
pub use query::Query;
pub use report::report;
pub use sheet::{Cell, Sheet};
pub use sources::{Columns, File, Sources};
pub use splits::{Chosen, SplitRow, SplitView, SplitsView};
pub use step::Step;
pub use views::{CliffView, DataView};
