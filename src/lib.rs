//! The analysis worker, and what it and the page say to each other.
//!
//! The page itself is the binary in `src/page`. It draws what the worker sends, and computes nothing.

pub mod protocol;
pub mod worker;
