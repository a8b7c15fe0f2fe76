//! Atoms in space: those that a file gives, and those that are embedded from a structure.

use chematic_3d::rdkit_embed::{RdkitEmbedOptions, rdkit_embed_multiple_confs};
use chematic_core::{Element, Molecule as Graph};
use chematic_ff::rdkit_mmff::RdkitMmffField;
use chematic_ff::rdkit_uff::RdkitUffField;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Error, Molecule};

/// The limit on work, which is counted and not timed, so that every machine stops alike: the
/// conformers for up to so many atoms, hydrogens included, and the tries and steps for each.
const CONFORMERS: [(usize, usize); 3] = [(100, 5), (160, 2), (250, 1)];
const TRIES: u32 = 20;
const STEPS: u32 = 200;
/// The parts of a salt are laid so many ångströms apart: beyond every cutoff.
const GAP: f64 = 10.0;

/// Atoms in space, with any hydrogens that were given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conformer {
    /// Each atom's atomic number.
    pub elements: Vec<u8>,
    /// Each atom's position, in ångströms.
    pub positions: Vec<[f64; 3]>,
    /// A SMILES with every one of these atoms, in this order.
    #[serde(default)]
    pub smiles: String,
}

/// Where each atom of a [`Molecule`] lies, in ångströms.
pub type Positions = Vec<[f32; 3]>;

/// A molecule with its hydrogens after its other atoms, and each conformer with its energy.
pub(crate) struct Embedded {
    pub graph: Graph,
    pub conformers: Vec<(f64, Vec<[f64; 3]>)>,
}

impl Conformer {
    /// The coordinates of a mol block's atoms, put in the order of a SMILES.
    pub(crate) fn new(graph: &Graph, positions: &[[f64; 3]]) -> Self {
        let (smiles, order) = chematic_smiles::write_with_atom_order(graph);
        let atom = |&atom| (graph.atom(atom).element.atomic_number(), atom.0 as usize);
        let (elements, order): (_, Vec<_>) = order.iter().map(atom).unzip();
        Self {
            elements,
            positions: order.iter().map(|&atom| positions[atom]).collect(),
            smiles,
        }
    }

    /// The positions of the atoms that reading [`Self::smiles`] keeps.
    pub fn kept_positions(&self) -> Option<Positions> {
        let graph = Molecule::parse(&self.smiles).ok()?.graph;
        let of_kind = |wanted: bool| {
            let atoms = self.elements.iter().zip(&self.positions);
            atoms.filter_map(move |(&number, &at)| ((number == 1) == wanted).then_some(at.into()))
        };
        let (mut heavy, mut hydrogens) = (of_kind(false), Vec::<DVec3>::from_iter(of_kind(true)));
        let mut placed = Vec::new();
        for (_, atom) in graph.atoms() {
            let is_hydrogen = !atom.wildcard && atom.element == Element::H;
            placed.push(if is_hydrogen {
                None
            } else {
                Some(heavy.next()?)
            });
        }
        // A hydrogen that stays an atom, as deuterium does, is the nearest one to its neighbour.
        let place = |(atom, _)| {
            let position = |atom: chematic_core::AtomIdx| placed[atom.0 as usize];
            position(atom).or_else(|| {
                let anchor = graph.neighbors(atom).find_map(|own| position(own.0));
                let distance = |&own: &usize| hydrogens[own].distance(anchor.unwrap_or_default());
                let nearest =
                    (0..hydrogens.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                Some(hydrogens.swap_remove(nearest?))
            })
        };
        let all = graph.atoms().map(place);
        all.map(|own| Some(own?.as_vec3().into())).collect()
    }
}

impl Molecule {
    /// One seeded conformer. Each fragment is embedded alone.
    pub fn positions(&self) -> Result<Positions, Error> {
        let (mut positions, mut edge) = (vec![[0.0; 3]; self.atom_count()], 0.0);
        for (graph, atoms) in self.graph.fragments_with_source_atoms() {
            // A copy would lose what the library remembers of how the SMILES was written.
            let own = match atoms.len() {
                1 => vec![[0.0; 3]],
                count if count == self.atom_count() => self.embed(1)?.conformers.swap_remove(0).1,
                _ => Self { graph }.embed(1)?.conformers.swap_remove(0).1,
            };
            let along = || own[..atoms.len()].iter().map(|at| at[0]);
            let shift = edge - along().fold(f64::INFINITY, f64::min);
            edge = along().fold(f64::NEG_INFINITY, f64::max) + shift + GAP;
            for (atom, &[x, y, z]) in atoms.iter().zip(&own) {
                positions[atom.0 as usize] = [x + shift, y, z].map(|own| own as f32);
            }
        }
        Ok(positions)
    }

    /// The positions in a drawing, for a structure that has no conformer.
    pub fn flat_positions(&self) -> Result<Positions, Error> {
        let drawn = chematic_smiles::rdkit_2d_coords(&self.graph)?;
        Ok(drawn
            .iter()
            .map(|&[x, y]| [x as f32, y as f32, 0.0])
            .collect())
    }

    /// From one to `most` seeded conformers: ETKDG, then MMFF94 or else UFF.
    pub(crate) fn embed(&self, most: usize) -> Result<Embedded, Error> {
        let failed = |cause: &str| Error::Embedding(cause.into());
        let graph = chematic_smiles::rdkit_added_hs_molecule(&self.graph);
        // That gives none where hydrogens are atoms already, as deuterium is.
        let graph = graph.unwrap_or_else(|| chematic_chem::add_hydrogens(&self.graph));
        let budget = CONFORMERS.iter().find(|own| graph.atom_count() <= own.0);
        let (_, count) =
            *budget.ok_or_else(|| failed("it has more than 250 atoms with its hydrogens"))?;
        let options = RdkitEmbedOptions {
            max_iterations: TRIES,
            ..Default::default()
        };
        let embedded = rdkit_embed_multiple_confs(&graph, count.min(most), &options)
            .map_err(|error| failed(&error.to_string()))?;
        let first = embedded
            .first()
            .ok_or_else(|| failed("no geometry meets its bonds and stereochemistry"))?;

        let field = RdkitMmffField::new(&graph, first, 100.0, true)
            .map_err(|_| RdkitUffField::new(&graph, first, 10.0, true));
        let minimised = embedded.into_iter().map(|mut positions| {
            let flat = positions.as_flattened_mut();
            let (_, energy) = match &field {
                Ok(mmff) => (mmff.minimize(flat, STEPS, 1e-4), mmff.energy(flat)),
                Err(uff) => (uff.minimize(flat, STEPS, 1e-4), uff.energy(flat)),
            };
            (energy, positions)
        });
        let conformers = Vec::from_iter(minimised.filter(|own| own.0.is_finite()));
        match conformers.is_empty() {
            true => Err(failed("its energy is not a number")),
            false => Ok(Embedded { graph, conformers }),
        }
    }
}
