//! Which atom of one molecule stands for which of another.
//!
//! A maximum common substructure stops at the first changed atom, so a new linker would mark half
//! of the molecule as different. The match is therefore grown on through changed atoms, and what
//! it leaves over is searched again, for the far end of a linker that changed its length.

use std::collections::VecDeque;

use chematic_smarts::{MatchConfig, McsConfig};

use super::sketch::{Atom, Bond, Sketch};
use super::stereo::same_turn;
use crate::Molecule;

/// Limits count steps, not time, so that a pair is drawn alike everywhere.
const SEARCH_NODES: usize = 4000;
const MATCH_VISITS: u64 = 20_000;
const MATCHES: [usize; 2] = [4, 16];
const LOOKAHEAD: u32 = 4;
/// Further common parts: how many are sought, and the fewest atoms that are more than chance.
const FURTHER_PARTS: usize = 2;
const SMALLEST_PART: usize = 5;

/// Atoms of the first molecule, each with its twin in the second.
type Match = Vec<(usize, usize)>;

/// A partial one-to-one match of atoms.
pub(super) struct CommonCore {
    /// The atom that the main part of the match starts from, in the second molecule.
    root: Option<usize>,
    /// For each atom of the second molecule, its twin in the first.
    in_first: Vec<Option<usize>>,
    in_second: Vec<Option<usize>>,
}

/// The match, among those tried, that leaves the fewest atoms to mark.
pub(super) fn find(molecules: [&Molecule; 2], [a, b]: [&Sketch; 2]) -> CommonCore {
    let mut seeds = substructure_matches(molecules.map(|molecule| &molecule.graph));
    if seeds.is_empty() {
        let pairs = (0..a.atoms.len()).flat_map(|i| (0..b.atoms.len()).map(move |j| (i, j)));
        let best = pairs
            .filter(|&(i, j)| a.atoms[i].ring_size == b.atoms[j].ring_size)
            .max_by_key(|&(i, j)| likeness([a, b], (i, j), (i, j), 2));
        seeds.extend(best.map(|pair| vec![pair]));
    }
    let marked = |seed: &Match| {
        let core = CommonCore::grow(a, b, seed);
        let count = |marks: Marks| marks.atoms.iter().filter(|&&marked| marked).count();
        count(differences(a, b, &core.in_second)) + count(differences(b, a, &core.in_first))
    };
    let mut seed = seeds.into_iter().min_by_key(marked).unwrap_or_default();
    for _ in 0..FURTHER_PARTS {
        let with_parts = further_matches(molecules, &seed).into_iter();
        let with_parts = with_parts.map(|part| [seed.as_slice(), &part].concat());
        match with_parts.min_by_key(marked) {
            Some(larger) if marked(&larger) < marked(&seed) => seed = larger,
            _ => break,
        }
    }
    CommonCore::grow(a, b, &seed)
}

/// Matches among the atoms that `seed` leaves over.
fn further_matches(molecules: [&Molecule; 2], seed: &Match) -> Vec<Match> {
    let [(a, in_a), (b, in_b)] = [0, 1].map(|side| {
        let mut rest = molecules[side].graph.clone();
        let mut is_matched = vec![false; rest.atom_count()];
        seed.iter()
            .for_each(|&(i, j)| is_matched[[i, j][side]] = true);
        rest.remove_atoms_mask(&is_matched);
        let kept: Vec<usize> = (0..is_matched.len())
            .filter(|&atom| !is_matched[atom])
            .collect();
        (rest, kept)
    });
    if in_a.len().min(in_b.len()) < SMALLEST_PART {
        return Vec::new();
    }
    let parts = substructure_matches([&a, &b]).into_iter();
    let renumber = |part: Match| part.into_iter().map(|(i, j)| (in_a[i], in_b[j])).collect();
    parts
        .filter(|part| part.len() >= SMALLEST_PART)
        .map(renumber)
        .collect()
}

fn substructure_matches(graphs: [&chematic_core::Molecule; 2]) -> Vec<Match> {
    let config = McsConfig {
        max_search_nodes: Some(SEARCH_NODES),
        ring_matches_ring_only: true,
        complete_rings_only: true,
        ..McsConfig::default()
    };
    let query = chematic_smarts::find_mcs_rdkit_checked(&graphs, &config).into_query();
    if query.atoms.is_empty() {
        return Vec::new();
    }
    let [in_a, in_b] = [0, 1].map(|side| {
        let config = MatchConfig {
            max_matches: Some(MATCHES[side]),
            max_visit_budget: Some(MATCH_VISITS),
            uniquify: side == 0,
            ..MatchConfig::default()
        };
        chematic_smarts::find_matches_with_config(&query, graphs[side], &config)
    });
    let mut matches = Vec::new();
    for a in &in_a {
        for b in &in_b {
            let twins = |atom| Some((a.get(&atom)?.0 as usize, b.get(&atom)?.0 as usize));
            matches.push((0..query.atoms.len()).filter_map(twins).collect());
        }
    }
    matches
}

impl CommonCore {
    fn grow(a: &Sketch, b: &Sketch, seed: &[(usize, usize)]) -> Self {
        let mut core = Self {
            root: seed.first().map(|&(_, j)| j),
            in_first: vec![None; b.atoms.len()],
            in_second: vec![None; a.atoms.len()],
        };
        seed.iter().for_each(|&pair| core.join(pair));
        let mut frontier: VecDeque<_> = seed.iter().copied().collect();
        while let Some((i, j)) = frontier.pop_front() {
            while let Some(next) = (a.neighbours(i))
                .flat_map(|p| b.neighbours(j).map(move |q| (p, q)))
                .filter(|&(p, q)| core.in_second[p].is_none() && core.in_first[q].is_none())
                .filter(|&(p, q)| a.atoms[p].ring_size == b.atoms[q].ring_size)
                .max_by_key(|&pair| likeness([a, b], pair, (i, j), LOOKAHEAD))
            {
                core.join(next);
                frontier.push_back(next);
            }
        }
        core
    }

    fn join(&mut self, (i, j): (usize, usize)) {
        self.in_second[i] = Some(j);
        self.in_first[j] = Some(i);
    }

    /// For each atom of the second molecule its twin in the first, if both hang on the main part
    /// by the same bonds. Only those can be drawn in one place.
    pub fn main_part(&self, a: &Sketch, b: &Sketch) -> Vec<Option<usize>> {
        let mut twins = vec![None; b.atoms.len()];
        let mut open = Vec::from_iter(self.root);
        while let Some(atom) = open.pop() {
            twins[atom] = self.in_first[atom];
            open.extend(b.neighbours(atom).filter(|&other| {
                let bond = Option::zip(twins[atom], self.in_first[other]);
                twins[other].is_none() && bond.is_some_and(|(p, q)| a.bond_between(p, q).is_some())
            }));
        }
        twins
    }

    pub fn mark_differences(&self, a: &mut Sketch, b: &mut Sketch) {
        let marks = [
            differences(a, b, &self.in_second),
            differences(b, a, &self.in_first),
        ];
        for (sketch, marks) in [a, b].into_iter().zip(marks) {
            for (atom, marked) in sketch.atoms.iter_mut().zip(marks.atoms) {
                atom.marked = marked;
            }
            for (bond, marked) in sketch.bonds.iter_mut().zip(marks.bonds) {
                bond.marked = marked;
            }
        }
    }
}

/// How well two atoms and what lies beyond them agree, coming `from` a matched pair.
fn likeness(
    [a, b]: [&Sketch; 2],
    (i, j): (usize, usize),
    from: (usize, usize),
    depth: u32,
) -> usize {
    let same_degree = a.atoms[i].neighbours.len() == b.atoms[j].neighbours.len();
    let here = 2 * usize::from(same_atom(&a.atoms[i], &b.atoms[j])) + usize::from(same_degree);
    if depth == 0 {
        return here;
    }
    // Metals have too many ligands to try them all.
    let onward_b = b.neighbours(j).filter(|&q| q != from.1).take(3);
    let onward_a = a.neighbours(i).filter(|&p| p != from.0).take(3);
    let best = |p| {
        (onward_b
            .clone()
            .map(|q| likeness([a, b], (p, q), (i, j), depth - 1)))
        .max()
    };
    here + onward_a.filter_map(best).sum::<usize>()
}

fn same_atom(a: &Atom, b: &Atom) -> bool {
    (a.symbol, a.charge, a.isotope, a.aromatic) == (b.symbol, b.charge, b.isotope, b.aromatic)
}

struct Marks {
    atoms: Vec<bool>,
    bonds: Vec<bool>,
}

/// The atoms and bonds of `this` that `other` lacks, or has otherwise.
fn differences(this: &Sketch, other: &Sketch, twins: &[Option<usize>]) -> Marks {
    let changed = |(atom, twin): (&Atom, &Option<usize>)| {
        let Some(twin) = twin.map(|twin| &other.atoms[twin]) else {
            return true;
        };
        let same_stereo = match (atom.ligands, twin.ligands) {
            (Some(own), Some(theirs)) => {
                same_turn(own.map(|ligand| twins[ligand?]), theirs) != Some(false)
            }
            (own, theirs) => own == theirs || atom.neighbours.len() != twin.neighbours.len(),
        };
        !(same_atom(atom, twin) && same_stereo)
    };
    let changed_atoms: Vec<bool> = this.atoms.iter().zip(twins).map(changed).collect();

    let mut atoms = changed_atoms.clone();
    let mut bonds = Vec::new();
    for bond in &this.bonds {
        let same = same_bond(this, bond, other, twins);
        let changed_ends = bond.ends.iter().filter(|&&end| changed_atoms[end]).count();
        if !same && changed_ends == 0 {
            bond.ends.iter().for_each(|&end| atoms[end] = true);
        }
        bonds.push(!same || changed_ends == 2);
    }
    Marks { atoms, bonds }
}

fn same_bond(this: &Sketch, bond: &Bond, other: &Sketch, twins: &[Option<usize>]) -> bool {
    let [Some(p), Some(q)] = bond.ends.map(|end| twins[end]) else {
        return false;
    };
    let Some(twin) = other.bond_between(p, q) else {
        return false;
    };
    if bond.aromatic || twin.aromatic {
        return bond.aromatic == twin.aromatic;
    }
    // E and Z follow priorities, which a substituent elsewhere can swap: compare the shapes.
    let outer = |end: usize| {
        let mut beyond = this.neighbours(end).filter(|n| !bond.ends.contains(n));
        beyond.find_map(|n| Some((n, twins[n]?)))
    };
    let same_shape = match (bond.configuration, twin.configuration, bond.ends.map(outer)) {
        (Some(_), Some(_), [Some(r), Some(s)]) => {
            this.same_side(bond.ends, r.0, s.0) == other.same_side([p, q], r.1, s.1)
        }
        (own, theirs, _) => own.is_some() == theirs.is_some(),
    };
    bond.stroke == twin.stroke && same_shape
}
