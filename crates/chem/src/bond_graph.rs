//! A molecule's atoms and bonds, described as Chemprop 2 describes them.

use chematic_core::{AtomIdx, BondIdx, BondOrder, Molecule as Graph, atomic_weight};
use serde::{Deserialize, Serialize};

use crate::Molecule;

/// The length of an atom's feature vector.
pub const ATOM_FEATURES: usize = 72;
/// The first so many entries name the element.
pub const ELEMENTS: usize = 38;
/// The length of a bond's feature vector.
pub const BOND_FEATURES: usize = 14;

/// The heavy-atom graph.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BondGraph {
    /// The atoms.
    pub atoms: Vec<AtomKind>,
    /// Each bond's two atoms, and its kind.
    pub bonds: Vec<([u16; 2], BondKind)>,
}

/// All that a network is told of an atom.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AtomKind {
    /// The positions of the six one-hot entries.
    ones: [u8; 6],
    aromatic: bool,
    millidaltons: u32,
}

/// All that a network is told of a bond: bit i is entry i of its feature vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BondKind(u16);

impl AtomKind {
    /// The entries of the feature vector that are not zero.
    pub fn features(self) -> impl Iterator<Item = (u32, f32)> {
        let ones = self.ones.into_iter().chain(self.aromatic.then_some(70));
        let mass = (71, self.millidaltons as f32 / 100_000.0);
        ones.map(|position| (position.into(), 1.0)).chain([mass])
    }

    /// The entries for its element, its charge and its hydrogens: an atom without its bonds.
    pub fn united(self) -> [u32; 3] {
        [0, 2, 4].map(|entry| self.ones[entry].into())
    }

    fn new(graph: &Graph, index: AtomIdx, handedness: u8) -> Self {
        let atom = graph.atom(index);
        let hydrogens = chematic_core::implicit_hcount(graph, index);
        let element = match atom.element.atomic_number() {
            _ if atom.wildcard => 37,
            number @ 1..=36 => number - 1,
            53 => 36,
            _ => 37,
        };
        let degree = (graph.degree(index) + usize::from(hydrogens)).min(6) as u8;
        let charge = [-1, -2, 1, 2, 0].iter().position(|&own| own == atom.charge);
        let hybridisation = match chematic_smarts::rdkit_hybridization(graph, index) {
            Some(code @ 0..=2) => code,
            // Chemprop has sp2d between sp2 and sp3.
            Some(code) => code + 1,
            None => 7,
        };
        let mass = match atom.isotope {
            _ if atom.wildcard => 0.0,
            Some(isotope) => atomic_weight::rdkit_isotope_mass(atom.element, isotope),
            None => atomic_weight::rdkit_average_atomic_weight(atom.element),
        };
        Self {
            ones: [
                element,
                38 + degree,
                45 + charge.unwrap_or(5) as u8,
                51 + handedness,
                56 + hydrogens.min(5),
                62 + hybridisation,
            ],
            aromatic: atom.aromatic,
            millidaltons: (1000.0 * mass).round() as u32,
        }
    }
}

impl BondKind {
    /// The entries of the feature vector that are not zero.
    pub fn features(self) -> impl Iterator<Item = (u32, f32)> {
        let ones = (0..BOND_FEATURES as u32).filter(move |bit| self.0 >> bit & 1 == 1);
        ones.map(|position| (position, 1.0))
    }

    /// The entries for its order and whether it is in a ring.
    pub fn order_and_ring(self) -> impl Iterator<Item = (u32, f32)> {
        self.features().filter(|own| matches!(own.0, 1..=4 | 6))
    }

    fn new(graph: &Graph, index: BondIdx, in_ring: bool, stereo: u8) -> Self {
        let order = match graph.bond(index).order {
            BondOrder::Single | BondOrder::Up | BondOrder::Down => 1 << 1,
            BondOrder::Double => 1 << 2,
            BondOrder::Triple => 1 << 3,
            BondOrder::Aromatic => 1 << 4,
            _ => 0,
        };
        let conjugated = chematic_smarts::rdkit_bond_is_conjugated(graph, index);
        Self(
            order | u16::from(conjugated) << 5 | u16::from(in_ring) << 6 | 1 << (7 + stereo.min(6)),
        )
    }
}

impl Molecule {
    /// The graph with Chemprop's features, but for one: a centre's tag is R, S or other. Chemprop's
    /// clockwise and anticlockwise depend on how the SMILES was written.
    pub fn bond_graph(&self) -> BondGraph {
        let stereo = chematic_smiles::rdkit_legacy_stereo(&self.graph).ok();
        let handedness = |atom: usize| match stereo
            .as_ref()
            .map(|s| (s.atom_cip[atom], s.atom_tagged[atom]))
        {
            Some((Some(b'R'), _)) => 1,
            Some((Some(b'S'), _)) => 2,
            Some((_, true)) => 3,
            _ => 0,
        };
        self.perceived(|graph| {
            let in_ring = chematic_perception::ring_bond_flags_shared(graph);
            let atoms = (graph.atoms())
                .map(|(index, _)| AtomKind::new(graph, index, handedness(index.0 as usize)));
            let bonds = graph.bonds().map(|(index, bond)| {
                let position = index.0 as usize;
                let stereo = stereo.as_ref().map_or(0, |s| s.bond_stereo[position]);
                let ends = [bond.atom1, bond.atom2].map(|atom| atom.0 as u16);
                (ends, BondKind::new(graph, index, in_ring[position], stereo))
            });
            BondGraph {
                atoms: atoms.collect(),
                bonds: bonds.collect(),
            }
        })
    }
}
