//! The structures in which sanitising can find no fault: most of any table of drug-like molecules.
//!
//! Sanitising costs four times as much as reading a SMILES and fingerprinting it. Whatever these
//! rules are not sure of takes that long way.

use chematic_core::{AtomIdx, BondOrder, Element, Molecule as Graph};
use chematic_perception::{
    find_sssr, rdkit_model_may_disagree, ring_bond_flags_shared, with_rdkit_parity_view,
};

use crate::MAX_ATOMS;

/// The graph as it is written, if it is plain.
pub(crate) fn graph(smiles: &str) -> Option<Graph> {
    // The library's reader lets these pass, and RDKit does not.
    let is_bond = |byte: u8| b"-=#$:/\\~".contains(&byte);
    let mut characters = smiles.bytes().zip(smiles.bytes().skip(1));
    if characters.any(|(first, next)| is_bond(first) && next == b'(') {
        return None;
    }
    let graph = chematic_smiles::parse(smiles).ok()?;
    let is_plain = graph.atom_count() <= MAX_ATOMS
        && graph
            .atoms()
            .all(|(atom, _)| has_usual_valence(&graph, atom))
        && !rdkit_model_may_disagree(&graph)
        && with_rdkit_parity_view(&graph, |view| view.is_ok())
        && chematic_core::kekulize(&graph).is_ok()
        && !has_bridge(&graph);
    is_plain.then_some(graph)
}

fn has_usual_valence(graph: &Graph, index: AtomIdx) -> bool {
    let atom = graph.atom(index);
    // An aromatic bond counts as single here.
    let mut valence = usize::from(atom.hydrogen_count.unwrap_or(0));
    let mut is_unsaturated = false;
    for (other, bond) in graph.neighbors(index) {
        let order = match graph.bond(bond).order {
            BondOrder::Single | BondOrder::Up | BondOrder::Down | BondOrder::Aromatic => 1,
            BondOrder::Double => 2,
            BondOrder::Triple if !atom.aromatic => 3,
            _ => return false,
        };
        valence += order;
        is_unsaturated |= order > 1 && graph.atom(other).element != Element::O;
    }
    // Outside brackets, hydrogens make up what is missing.
    let is = |usual: usize| valence == usual || valence < usual && atom.hydrogen_count.is_none();
    match (atom.element, atom.charge, atom.aromatic) {
        _ if atom.wildcard => false,
        (Element::C, 0, false) | (Element::N, 1, false) => is(4),
        (Element::C, 0, true) => is(3) || valence == 4 && graph.degree(index) == 3,
        (Element::N, 0, false) => is(3),
        (Element::N, 0, true) => is(3) && valence <= graph.degree(index) + 1 && !is_unsaturated,
        (Element::N, 1, true) => valence == 3 && graph.degree(index) == 3,
        (Element::O | Element::S, 0, true) | (Element::O, 0, false) => is(2),
        (Element::S, 0, false) => is(2) || matches!(valence, 4 | 6) && !is_unsaturated,
        (Element::F | Element::CL | Element::BR | Element::I, 0, false)
        | (Element::O, -1, false) => is(1),
        _ => false,
    }
}

/// Whether two rings share more than one bond. The rim of such a pair may be aromatic.
fn has_bridge(graph: &Graph) -> bool {
    let in_ring = ring_bond_flags_shared(graph);
    let ring_bonds = |atom| {
        graph
            .neighbors(atom)
            .filter(|(_, bond)| in_ring[bond.0 as usize])
    };
    let atoms = graph.atoms().map(|(atom, _)| atom);
    match Vec::from_iter(atoms.filter(|&atom| ring_bonds(atom).count() > 2))[..] {
        [] => return false,
        [a, b] if ring_bonds(a).count() == 3 && ring_bonds(a).any(|(other, _)| other == b) => {
            return false;
        }
        _ => {}
    }
    let rings = find_sssr(graph);
    let rings = rings.rings();
    let shared = |a: &[AtomIdx], b: &[AtomIdx]| a.iter().filter(|atom| b.contains(atom)).count();
    (1..rings.len()).any(|last| {
        rings[..last]
            .iter()
            .any(|ring| shared(ring, &rings[last]) > 2)
    })
}
