//! The eight values that describe the shape of conformers.

use chematic_3d::rdkit_shape_descriptors as rdkit;
use chematic_3d::{Coords3D, Point3};
use chematic_core::{Atom, BondOrder, Element, Molecule as Graph, MoleculeBuilder};

use crate::{Conformer, Error, Molecule};

/// The moments of inertia are divided by 1,000.
pub const SHAPE_NAMES: [&str; 8] = [
    "pmi1",
    "pmi2",
    "pmi3",
    "asphericity",
    "eccentricity",
    "spherocity",
    "radius_of_gyration",
    "inertial_shape_factor",
];
/// The values of [`SHAPE_NAMES`].
pub type Shape = [f64; 8];

/// At 298.15 K, in kcal/mol as the force fields' energies are.
const RT: f64 = 2.479 / 4.184;

impl Conformer {
    /// The shape of these coordinates, as they are.
    pub fn shape(&self) -> Shape {
        let mut builder = MoleculeBuilder::new();
        for &number in &self.elements {
            builder.add_atom(Atom::new(
                Element::from_atomic_number(number).unwrap_or(Element::C),
            ));
        }
        measure(&builder.build(), &self.positions)
    }
}

impl Molecule {
    /// The Boltzmann-weighted shape of seeded conformers.
    ///
    /// Of a salt, the parent is taken: its parts have no position relative to one another.
    pub fn shape(&self) -> Result<Shape, Error> {
        let parent = (!self.graph.is_connected())
            .then(|| self.parent())
            .flatten();
        let molecule = parent.as_ref().unwrap_or(self);
        let embedded = molecule.embed(if molecule.is_rigid() { 1 } else { usize::MAX })?;
        let shapes = embedded
            .conformers
            .iter()
            .map(|(energy, positions)| (*energy, measure(&embedded.graph, positions)));
        Ok(boltzmann_mean(&Vec::from_iter(shapes)))
    }

    /// Without a rotor or a ring that can pucker, all conformers are one.
    fn is_rigid(&self) -> bool {
        self.perceived(|graph| {
            let is_inner = |atom| graph.neighbors(atom).count() > 1;
            let turns = |order| {
                !matches!(
                    order,
                    BondOrder::Aromatic | BondOrder::Double | BondOrder::Triple
                )
            };
            !graph
                .bonds()
                .any(|(_, bond)| turns(bond.order) && is_inner(bond.atom1) && is_inner(bond.atom2))
        })
    }
}

fn boltzmann_mean(conformers: &[(f64, Shape)]) -> Shape {
    let least = conformers
        .iter()
        .map(|own| own.0)
        .fold(f64::INFINITY, f64::min);
    let weights = Vec::from_iter(conformers.iter().map(|own| ((least - own.0) / RT).exp()));
    let total: f64 = weights.iter().sum();
    let mean = |value: usize| {
        conformers
            .iter()
            .zip(&weights)
            .map(|(own, weight)| own.1[value] * weight)
            .sum::<f64>()
            / total
    };
    std::array::from_fn(mean)
}

/// A value that a point or a line does not have is 0, as in RDKit.
fn measure(graph: &Graph, positions: &[[f64; 3]]) -> Shape {
    let points = positions.iter().map(|&[x, y, z]| Point3::new(x, y, z));
    let coordinates = Coords3D {
        points: points.collect(),
    };
    let measures = [
        rdkit::rdkit_pmi1,
        rdkit::rdkit_pmi2,
        rdkit::rdkit_pmi3,
        rdkit::rdkit_asphericity,
        rdkit::rdkit_eccentricity,
        rdkit::rdkit_spherocity_index,
        rdkit::rdkit_radius_of_gyration,
        rdkit::rdkit_inertial_shape_factor,
    ];
    let mut shape =
        measures.map(|measure| measure(graph, &coordinates).map_or(0.0, |own| own.value));
    shape[..3].iter_mut().for_each(|moment| *moment /= 1000.0);
    shape
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conformer_one_rt_higher_counts_e_times_less() {
        // 2.479 kJ/mol, in kcal/mol.
        let mean = boltzmann_mean(&[(10.5925, [1.0; 8]), (10.0, [0.0; 8])]);
        assert!((mean[0] - 1.0 / (1.0 + std::f64::consts::E)).abs() < 1e-5);
    }
}
