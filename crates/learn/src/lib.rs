//! The models of cliffscope that need no neural network.

#![deny(missing_docs)]

pub mod knn;
