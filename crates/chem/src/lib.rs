//! Molecules for cliffscope: parsing, identity, fingerprints, descriptors and drawing.
//!
//! This is the only crate that names a chemistry library. Its results equal RDKit's.
//!
//! ```
//! use cliffscope_chem::{FingerprintKind, Molecule};
//!
//! let phenol = Molecule::parse("C1=CC=CC=C1O")?;
//! assert_eq!(phenol.canonical_smiles()?, "Oc1ccccc1");
//! assert_eq!(phenol.fingerprint(FingerprintKind::default())?.len(), 11);
//! # Ok::<(), cliffscope_chem::Error>(())
//! ```

#![deny(missing_docs)]

mod bond_graph;
mod conformer;
mod depict;
mod descriptors;
mod fingerprint;
mod identity;
mod lattice;
mod molecule;
mod pattern;
mod plain;
mod scaffold;
mod sdf;
mod shape;

pub use bond_graph::{ATOM_FEATURES, AtomKind, BOND_FEATURES, BondGraph, BondKind, ELEMENTS};
pub use conformer::{Conformer, Positions};
pub use depict::{draw, draw_pair};
pub use descriptors::{DESCRIPTORS, descriptor_names};
pub use fingerprint::{FINGERPRINT_BITS, FingerprintKind};
pub use identity::Kinship;
pub use lattice::{LATTICE_BLOCKS, LATTICE_FEATURES, lattice_names};
pub use molecule::{Error, MAX_ATOMS, Molecule};
pub use pattern::Pattern;
pub use sdf::SdRecord;
pub use shape::{SHAPE_NAMES, Shape};
