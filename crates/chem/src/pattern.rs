//! Substructure search.

use chematic_smarts::{MatchConfig, MatchOutcome, QueryMolecule};

use crate::{Error, Molecule};

/// Steps of the search in one molecule. A cage can have astronomically many partial matches.
const WORK: u64 = 200_000;

/// A substructure to look for.
pub struct Pattern(QueryMolecule);

impl Pattern {
    /// Reads SMILES, whichever way its rings are written, or else SMARTS.
    pub fn parse(text: &str) -> Result<Self, Error> {
        // In brackets, a hydrogen count or a `#6` is a condition, which only SMARTS would keep.
        match Molecule::parse(text) {
            Ok(molecule) if !text.contains('[') => Ok(Self(
                molecule.perceived(chematic_smarts::query_from_molecule),
            )),
            _ => chematic_smarts::parse_smarts(text.trim())
                .map(Self)
                .map_err(|error| Error::Pattern(error.to_string())),
        }
    }

    /// Whether a molecule has it. One on which the search runs out of work counts as having it.
    pub fn is_in(&self, molecule: &Molecule) -> bool {
        let config = MatchConfig {
            max_visit_budget: Some(WORK),
            ..MatchConfig::default()
        };
        molecule.perceived(|graph| {
            let rings = chematic_perception::find_sssr(graph);
            !matches!(
                chematic_smarts::has_match_bounded(&self.0, graph, &rings, &config),
                MatchOutcome::NotFound
            )
        })
    }
}
