//! The analysis worker, and what the page and the workers say to each other.
//!
//! The page itself is the binary in `src/page`. It draws what the workers send. The training
//! worker is the binary in `src/bin/training`, the only one that holds Burn.

pub mod assets;
pub mod channel;
pub mod protocol;
pub mod timeline;
pub mod training_protocol;
pub mod worker;
