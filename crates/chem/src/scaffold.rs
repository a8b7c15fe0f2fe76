//! A molecule's frameworks: its rings and linkers, or its bare graph.

use chematic_core::{Atom, BondOrder, Element, MoleculeBuilder};

use crate::{Error, Molecule};

impl Molecule {
    /// The Murcko scaffold's SMILES, without stereochemistry; empty without a ring.
    pub fn scaffold(&self) -> Result<String, Error> {
        let scaffold = chematic_smiles::rdkit_murcko_scaffold(&self.graph)?;
        let has_isotope = self.graph.atoms().any(|(_, atom)| atom.isotope.is_some());
        match !scaffold.is_empty() && (has_isotope || scaffold.contains(['@', '/', '\\'])) {
            true => Self::parse(&scaffold)?.skeleton_smiles(),
            false => Ok(scaffold),
        }
    }

    /// RDKit's `MakeScaffoldGeneric`: all atoms carbon and all bonds single. `None` where an atom
    /// has more than four neighbours.
    pub fn generic(&self) -> Option<Self> {
        let mut builder = MoleculeBuilder::new();
        let mut carbons = Vec::new();
        for (index, atom) in self.graph.atoms() {
            if self.graph.neighbors(index).count() > 4 {
                return None;
            }
            let is_heavy = atom.wildcard || atom.element != Element::H;
            carbons.push(is_heavy.then(|| builder.add_atom(Atom::organic(Element::C))));
        }
        for (_, bond) in self.graph.bonds() {
            if let [Some(a), Some(b)] = [bond.atom1, bond.atom2].map(|end| carbons[end.0 as usize])
            {
                builder.add_bond(a, b, BondOrder::Single).ok()?;
            }
        }
        let graph = builder.build();
        Some(Self { graph })
    }
}
