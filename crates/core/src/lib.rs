//! From a table of molecules to its cliffs, a split that exposes them, and a model's errors.
//!
//! Each stage is a pure function of the stages before it and of its part of [`Settings`]:
//!
//! [`Table`] → [`Structures`] → [`Dataset`] → [`SimilarPairs`] → [`CliffGraph`] → [`Split`] →
//! [`Severity`] → [`TestSet`] → [`Metrics`]
//!
//! Long stages are `async` and hand their work to a [`Runner`], which decides where it runs.
//!
//! ```
//! use cliffscope_core::*;
//!
//! # pollster::block_on(async {
//! let table = Table::read(b"smiles,y\nCCCCCO,1.0\nCCCCCCO,3.5\nc1ccccc1,2.2\n", &Serial).await?.into();
//! let settings = Settings::default();
//! let structures = Structures::read(&table, &settings.structures, &Serial).await?;
//! let dataset = Dataset::new(&structures, &settings.labels, &Serial).await?;
//! let pairs = SimilarPairs::search(&dataset, settings.cliffs.threshold, &Serial).await?;
//! let graph = CliffGraph::new(&dataset, &pairs, &settings.cliffs, &Serial).await?;
//! assert_eq!(graph.edges[0].difference, 2.5);
//! # Ok::<(), Error>(())
//! # }).unwrap();
//! ```

#![deny(missing_docs)]

mod audit;
mod cause;
mod cliffs;
mod data_summary;
mod dataset;
mod error;
mod evaluation;
pub mod export;
mod features;
mod graph;
mod import;
mod job;
mod label_checks;
pub mod measures;
mod named;
mod search;
mod settings;
mod severity;
mod shapes;
mod smiles_parts;
mod split;
pub mod stats;
mod structures;
mod table;
pub mod text;
mod transform;

pub use audit::{Audited, Contender, Evidence, Fact, Finding, Gravity};
pub use cause::Cause;
pub use cliffs::{CliffGraph, CliffSummary, Edge, QuartileSummary};
pub use data_summary::{DataSummary, TargetSummary};
pub use dataset::{Compound, Dataset, Skipped};
pub use error::{Error, Result};
pub use evaluation::{
    Comparison, Coverage, Difference, Estimate, Measure, Metrics, Outcome, PairMetrics,
    Predictions, TestMolecule, TestSet, Undefined, tukey, verdict,
};
pub use features::{Features, Inputs, Lattice, Recall};
pub use graph::Graph;
pub use import::{Assignment, ImportedModel, Imports, Join, Role, SplitFile};
pub use job::{Job, JobKind, PartRunner, Runner, Serial};
pub use label_checks::{Suspect, suspects};
pub use named::Named;
pub use search::{Fingerprints, Neighbour, Pair, SimilarPairs, max_pairs, nearest};
pub use settings::{
    CliffSettings, Grouping, LabelSettings, MethodSettings, Replicates, ScaffoldOrder, Settings,
    SeveritySettings, SplitSettings, StructureSettings, require,
};
pub use severity::{BASE_LAMBDA, GROUPS, Severity};
pub use shapes::Shapes;
pub use split::{
    FoldScheme, FoldSettings, Folds, GroupKind, Groups, Materials, Optimum, Set, Split,
    SplitDiagnostics, SplitMethod, SplitSummary, Splitter,
};
pub use structures::Structures;
pub use table::{Candidate, DecimalMark, Doubt, Filter, MAX_BYTES, MAX_ROWS, Relation, Table};
pub use transform::Transform;
