//! When two structures are the same molecule, stereoisomers, or forms of one parent.

use chematic_core::Element;
use chematic_smiles::RdkitSmilesParams;
use serde::{Deserialize, Serialize};

use crate::{Error, Molecule};

/// How two structures are related, where they share a skeleton.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kinship {
    /// One structure, stereochemistry included.
    Same,
    /// They differ only in stereochemistry, or in how much of it is given.
    Stereoisomers,
    /// They differ only in isotopes, or in isotopes and stereochemistry.
    Isotopologues,
    /// Salts, solvates or charge states of one skeleton.
    Forms,
}

impl Molecule {
    /// RDKit's canonical SMILES, with stereochemistry.
    pub fn canonical_smiles(&self) -> Result<String, Error> {
        Ok(chematic_smiles::rdkit_canonical_smiles(&self.graph)?)
    }

    /// The largest organic fragment, neutralised; `None` where that is the molecule itself.
    ///
    /// An inorganic salt is its own parent: sodium chloride is no form of hydrogen chloride.
    pub fn parent(&self) -> Option<Self> {
        let fragment = self.largest_organic_fragment();
        let graph = &fragment.as_ref().unwrap_or(self).graph;
        if graph.atoms().all(|(_, atom)| atom.charge == 0) || !is_organic(graph) {
            return fragment;
        }
        let graph = chematic_chem::rdkit_uncharge(graph);
        Some(Self { graph })
    }

    /// How `self` and `other` are related, if they are.
    pub fn kinship(&self, other: &Self) -> Result<Option<Kinship>, Error> {
        if self.canonical_smiles()? == other.canonical_smiles()? {
            return Ok(Some(Kinship::Same));
        }
        if self.skeleton_smiles()? == other.skeleton_smiles()? {
            return Ok(Some(if self.isotopes() == other.isotopes() {
                Kinship::Stereoisomers
            } else {
                Kinship::Isotopologues
            }));
        }
        let skeleton = |of: &Self| of.parent().as_ref().unwrap_or(of).skeleton_smiles();
        Ok((skeleton(self)? == skeleton(other)?).then_some(Kinship::Forms))
    }

    /// The canonical SMILES without stereochemistry or isotopes.
    pub fn skeleton_smiles(&self) -> Result<String, Error> {
        let params = RdkitSmilesParams {
            isomeric: false,
            ..RdkitSmilesParams::default()
        };
        Ok(chematic_smiles::rdkit_smiles(&self.graph, &params)?)
    }

    fn isotopes(&self) -> Vec<u16> {
        let mut masses: Vec<u16> = self.graph.atoms().filter_map(|(_, a)| a.isotope).collect();
        masses.sort_unstable();
        masses
    }

    fn largest_organic_fragment(&self) -> Option<Self> {
        if self.graph.is_connected() {
            return None;
        }
        let organic = self.graph.fragments().into_iter().filter(is_organic);
        organic.map(|graph| Self { graph }).max_by(|a, b| {
            // A tie must not depend on the order in which the fragments were written.
            (a.atom_count().cmp(&b.atom_count()))
                .then_with(|| a.canonical_smiles().ok().cmp(&b.canonical_smiles().ok()))
        })
    }
}

fn is_organic(graph: &chematic_core::Molecule) -> bool {
    (graph.atoms()).any(|(_, atom)| atom.element == Element::C && !atom.wildcard)
}
