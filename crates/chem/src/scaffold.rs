//! A molecule's frameworks: its rings and linkers, or its bare graph.

use chematic_core::{Atom, AtomIdx, BondOrder, Element, MoleculeBuilder};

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

    /// Equal for molecules with one Murcko scaffold, stereochemistry and isotopes aside; empty
    /// without a ring. It divides molecules as RDKit's scaffolds do, in a third of the time.
    pub fn scaffold_key(&self) -> String {
        self.perceived(|graph| {
            let is_core = rings_and_linkers(graph);
            let is_on_core = |atom| {
                let is_double = |bond| graph.bond(bond).order == BondOrder::Double;
                (graph.neighbors(atom))
                    .any(|(other, bond)| is_core[other.0 as usize] && is_double(bond))
            };
            let is_kept = |atom: AtomIdx| is_core[atom.0 as usize] || is_on_core(atom);
            let (mut builder, mut places) = (MoleculeBuilder::new(), Vec::new());
            for (index, atom) in graph.atoms() {
                places.push(is_kept(index).then(|| {
                    // Only in an aromatic ring do hydrogens tell what the bonds leave open.
                    let lost = graph.neighbors(index).filter(|(other, _)| !is_kept(*other));
                    let hydrogens =
                        chematic_core::implicit_hcount(graph, index) + lost.count() as u8;
                    builder.add_atom(Atom {
                        charge: atom.charge,
                        aromatic: atom.aromatic,
                        wildcard: atom.wildcard,
                        hydrogen_count: Some(hydrogens * u8::from(atom.aromatic)),
                        ..Atom::new(atom.element)
                    })
                }));
            }
            for (_, bond) in graph.bonds() {
                let order = match bond.order {
                    BondOrder::Up | BondOrder::Down => BondOrder::Single,
                    order => order,
                };
                if let [Some(a), Some(b)] =
                    [bond.atom1, bond.atom2].map(|end| places[end.0 as usize])
                {
                    // The graph has no bond twice, which alone could fail.
                    builder.add_bond(a, b, order).ok();
                }
            }
            chematic_smiles::canonical_smiles(&builder.build())
        })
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

/// The atoms that stay when those with fewer than two neighbours are taken off, again and again.
fn rings_and_linkers(graph: &chematic_core::Molecule) -> Vec<bool> {
    let mut degrees = Vec::from_iter(graph.atoms().map(|(atom, _)| graph.degree(atom)));
    let mut ends = Vec::from_iter(
        graph
            .atoms()
            .map(|(atom, _)| atom)
            .filter(|&atom| graph.degree(atom) == 1),
    );
    while let Some(end) = ends.pop() {
        for (other, _) in graph.neighbors(end) {
            degrees[other.0 as usize] -= 1;
            ends.extend((degrees[other.0 as usize] == 1).then_some(other));
        }
    }
    degrees.into_iter().map(|degree| degree > 1).collect()
}
