//! Somebody else's split and predictions, matched to the rows of a table.

mod assignment;
mod join;
mod predictions;
mod role;

pub use assignment::{Assignment, SplitFile};
pub use join::Join;
pub use predictions::{ImportedModel, Imports};
pub use role::Role;
