//! A molecule as it is drawn: Kekulé bonds and a position for each atom.

use std::f64::consts::TAU;

use chematic_core::{AtomIdx, Chirality};
use glam::DVec2;

use crate::{Error, Molecule};

/// The length of a bond in RDKit's layouts.
pub(super) const BOND_LENGTH: f64 = 1.5;

#[derive(Clone, Default)]
pub(super) struct Atom {
    pub at: DVec2,
    pub symbol: &'static str,
    pub charge: i8,
    pub isotope: Option<u16>,
    pub hydrogens: u8,
    pub aromatic: bool,
    pub radical: bool,
    /// The size of the smallest ring through the atom.
    pub ring_size: Option<usize>,
    /// For a tetrahedral centre, its ligands in an order that turns clockwise seen from the first.
    /// `None` stands for an implicit hydrogen or a lone pair.
    pub ligands: Option<[Option<usize>; 4]>,
    /// Neighbouring atoms, each with the bond to it.
    pub neighbours: Vec<(usize, usize)>,
    pub marked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stroke {
    Single,
    Double,
    Triple,
    Dative,
    /// Towards the reader, widening from the first end.
    Wedge,
    /// Away from the reader.
    Hash,
}

#[derive(Clone)]
pub(super) struct Bond {
    pub ends: [usize; 2],
    pub stroke: Stroke,
    pub aromatic: bool,
    pub in_ring: bool,
    /// `E` or `Z`, where a double bond's configuration is given.
    pub configuration: Option<char>,
    pub marked: bool,
}

#[derive(Clone)]
pub(super) struct Sketch {
    pub atoms: Vec<Atom>,
    pub bonds: Vec<Bond>,
    pub rings: Vec<Vec<usize>>,
}

impl Sketch {
    pub fn new(molecule: &Molecule) -> Result<Self, Error> {
        let graph = &molecule.graph;
        let positions = chematic_smiles::rdkit_2d_coords(graph)?;
        let kekule = chematic_smiles::rdkit_mol_block(graph)?;
        if positions.len() != graph.atom_count() || kekule.atoms.len() != graph.atom_count() {
            return Err(Error::Unsupported("its layout has other atoms".into()));
        }
        let rings: Vec<Vec<usize>> = (chematic_perception::find_sssr(graph).rings().iter())
            .map(|ring| ring.iter().map(|atom| atom.0 as usize).collect())
            .collect();
        let atoms = graph.atoms().map(|(index, atom)| {
            let i = index.0 as usize;
            Atom {
                at: positions[i].into(),
                symbol: kekule.atoms[i].symbol,
                charge: atom.charge,
                isotope: atom.isotope,
                hydrogens: graph.implicit_hydrogen_count(index),
                aromatic: atom.aromatic,
                radical: kekule.atoms[i].radical != 0,
                ring_size: rings.iter().filter(|r| r.contains(&i)).map(Vec::len).min(),
                ligands: clockwise_ligands(graph, index),
                ..Atom::default()
            }
        });
        let mut sketch = Self {
            atoms: atoms.collect(),
            bonds: Vec::new(),
            rings,
        };

        let in_ring = chematic_perception::ring_bond_flags(graph);
        let stereo = chematic_smiles::rdkit_legacy_stereo(graph)?.bond_stereo;
        for bond in &kekule.bonds {
            let ends = [bond.begin, bond.end];
            let [begin, end] = ends.map(|atom| AtomIdx(atom as u32));
            let Some((index, entry)) = graph.bond_between(begin, end) else {
                continue;
            };
            sketch.add_bond(Bond {
                ends,
                stroke: match bond.bond_type {
                    2 => Stroke::Double,
                    0 | 3 => Stroke::Triple,
                    9 => Stroke::Dative,
                    _ => Stroke::Single,
                },
                aromatic: entry.order == chematic_core::BondOrder::Aromatic,
                in_ring: in_ring[index.0 as usize],
                // The numbers are RDKit's STEREOZ and STEREOE.
                configuration: match stereo[index.0 as usize] {
                    2 => Some('Z'),
                    3 => Some('E'),
                    _ => None,
                },
                marked: false,
            });
        }
        Ok(sketch)
    }

    pub fn add_bond(&mut self, bond: Bond) {
        let [a, b] = bond.ends;
        self.atoms[a].neighbours.push((b, self.bonds.len()));
        self.atoms[b].neighbours.push((a, self.bonds.len()));
        self.bonds.push(bond);
    }

    pub fn neighbours(&self, atom: usize) -> impl Iterator<Item = usize> + Clone {
        self.atoms[atom].neighbours.iter().map(|&(other, _)| other)
    }

    pub fn bond_between(&self, a: usize, b: usize) -> Option<&Bond> {
        let (_, bond) = self.atoms[a].neighbours.iter().find(|n| n.0 == b)?;
        Some(&self.bonds[*bond])
    }

    pub fn direction(&self, from: usize, to: usize) -> DVec2 {
        (self.atoms[to].at - self.atoms[from].at).normalize_or(DVec2::X)
    }

    /// Whether `p` and `q` lie on one side of the line through a bond.
    pub fn same_side(&self, [a, b]: [usize; 2], p: usize, q: usize) -> bool {
        let side = |atom| self.direction(a, b).perp_dot(self.direction(a, atom));
        side(p) * side(q) > 0.0
    }
}

/// The middle of each gap between `directions`, with the gap's angle.
pub(super) fn gaps(directions: impl Iterator<Item = DVec2>) -> Vec<(DVec2, f64)> {
    let mut angles: Vec<f64> = directions.map(DVec2::to_angle).collect();
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    let gap = |w: &[f64]| (DVec2::from_angle(w[0].midpoint(w[1])), w[1] - w[0]);
    angles.windows(2).map(gap).collect()
}

fn clockwise_ligands(graph: &chematic_core::Molecule, atom: AtomIdx) -> Option<[Option<usize>; 4]> {
    let mut ligands = [None; 4];
    for (slot, &ligand) in ligands.iter_mut().zip(graph.stereo_neighbor_order(atom)?) {
        *slot = Some(ligand as usize).filter(|&ligand| ligand < graph.atom_count());
    }
    match graph.atom(atom).chirality {
        Chirality::Clockwise => {}
        Chirality::CounterClockwise => ligands.swap(0, 1),
        _ => return None,
    }
    Some(ligands)
}
