//! Reading a SMILES string as RDKit does.

use chematic_core::Molecule as Graph;
use chematic_smiles::{ParseRdkitSmilesError, RdkitSmilesError, SmilesError};

/// The most atoms that a structure may have.
pub const MAX_ATOMS: usize = 1000;

/// No SMILES of [`MAX_ATOMS`] atoms needs more, so longer text is refused unread.
const MAX_LENGTH: usize = 12 * MAX_ATOMS;

/// Why a text is no usable structure.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text breaks the grammar of SMILES.
    #[error("is not valid SMILES: {0}")]
    Syntax(String),
    /// A substructure breaks the grammar of SMARTS too.
    #[error("is neither SMILES nor SMARTS: {0}")]
    Pattern(String),
    /// A mol block breaks its format.
    #[error("is not a valid mol block: {0}")]
    MolBlock(String),
    /// The grammar holds, but no such molecule can exist.
    #[error("is not a possible molecule: {0}")]
    Chemistry(String),
    /// No conformer could be made.
    #[error("has no conformer: {0}")]
    Embedding(String),
    /// The structure is past [`MAX_ATOMS`].
    #[error("has more than {MAX_ATOMS} atoms")]
    TooLarge,
    /// The structure is valid, but beyond the chemistry library.
    #[error("is not supported: {0}")]
    Unsupported(String),
}

impl From<RdkitSmilesError> for Error {
    fn from(error: RdkitSmilesError) -> Self {
        match error {
            RdkitSmilesError::Sanitization(cause) => Self::Chemistry(cause),
            RdkitSmilesError::Unsupported(cause) => Self::Unsupported(cause),
        }
    }
}

impl From<ParseRdkitSmilesError> for Error {
    fn from(error: ParseRdkitSmilesError) -> Self {
        match error {
            ParseRdkitSmilesError::Rdkit(error) => error.into(),
            ParseRdkitSmilesError::Parse(error @ SmilesError::InvalidValence { .. }) => {
                Self::Chemistry(error.to_string())
            }
            other => Self::Syntax(other.to_string()),
        }
    }
}

/// A sanitised structure without explicit hydrogens.
#[derive(Clone)]
pub struct Molecule {
    pub(crate) graph: Graph,
}

impl Molecule {
    /// Reads one SMILES. A CXSMILES extension (` |…|`) is passed over.
    ///
    /// Unlike RDKit, this refuses other text after a space: in a table's cell, `CC O` is far more
    /// often a slip than ethane named "O".
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read(text, |_| None)
    }

    /// As [`Self::parse`], in a third of the time where sanitising can find no fault. The graph then stays
    /// as it was written: what follows from the structure alone is the same, but bonds may be in
    /// another order, which graph features, conformers and drawings depend on.
    pub fn skim(text: &str) -> Result<Self, Error> {
        Self::read(text, crate::plain::graph)
    }

    fn read(text: &str, shortcut: fn(&str) -> Option<Graph>) -> Result<Self, Error> {
        let text = text.trim();
        let smiles = match text.split_once(" |") {
            Some((smiles, extension)) if extension.ends_with('|') => smiles,
            _ => text,
        };
        if smiles.len() > MAX_LENGTH {
            return Err(Error::TooLarge);
        }
        if let Some(fault) = fault_that_the_library_accepts(smiles) {
            return Err(Error::Syntax(fault));
        }
        let graph =
            shortcut(smiles).map_or_else(|| chematic_smiles::parse_rdkit_smiles(smiles), Ok)?;
        if graph.atom_count() > MAX_ATOMS {
            return Err(Error::TooLarge);
        }
        Ok(Self { graph })
    }

    /// The number of atoms, without implicit hydrogens.
    pub fn atom_count(&self) -> usize {
        self.graph.atom_count()
    }

    /// Reads the graph with RDKit's aromaticity, whichever way its rings were written.
    pub(crate) fn perceived<T>(&self, read: impl FnOnce(&Graph) -> T) -> T {
        chematic_smiles::with_rdkit_model_molecule(&self.graph, |model| {
            chematic_perception::with_rdkit_parity_view(model, |view| read(view.unwrap_or(model)))
        })
    }
}

fn fault_that_the_library_accepts(smiles: &str) -> Option<String> {
    if smiles.starts_with('.') || smiles.ends_with('.') || smiles.contains("..") {
        return Some("a dot has no fragment beside it".into());
    }
    let mut in_brackets = false;
    for (position, character) in smiles.char_indices() {
        match character {
            '[' => in_brackets = true,
            ']' => in_brackets = false,
            '@' if !in_brackets => {
                return Some(format!("@ outside brackets at position {position}"));
            }
            _ if character.is_whitespace() => {
                return Some(format!("a space at position {position}"));
            }
            _ if !character.is_ascii_graphic() => {
                return Some(format!("unexpected character at position {position}"));
            }
            _ => {}
        }
    }
    None
}
