//! The figures of cliffscope, each written once.
//!
//! The functions of [`cliffs`], [`splits`], [`training`] and [`errors`] turn results into a
//! [`Figure`]: plain data, small enough to pass between workers. [`Figure::draw`] puts that on any
//! plotters backend.

#![deny(missing_docs)]

mod bars;
pub mod cliffs;
mod draw;
pub mod errors;
mod figure;
pub mod folds;
mod graph_layout;
pub mod labels;
mod palette;
pub mod splits;
pub mod training;

pub use draw::Placement;
pub use figure::{Axis, Dot, Figure, Layer, Marks, Region, Subject};
pub use palette::{Ink, Theme};
