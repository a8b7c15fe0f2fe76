//! One record of an SD file, V2000 or V3000.

use chematic_core::AtomIdx;
use chematic_mol::SdfRecordReader;
use serde::{Deserialize, Serialize};

use crate::{Conformer, Error, MAX_ATOMS, Molecule};

/// What a record holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SdRecord {
    /// Its structure, without explicit hydrogens: they would change its fingerprint.
    pub smiles: String,
    /// Its data fields' names and contents, in the order of the file.
    pub fields: Vec<(String, String)>,
    /// Its coordinates, where they are in three dimensions.
    pub conformer: Option<Conformer>,
}

impl SdRecord {
    /// Reads the text between two `$$$$` lines.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (text, hydrogens) = without_marvin_hydrogens(text);
        let record = SdfRecordReader::new(&text).next();
        let record = record.ok_or_else(|| Error::MolBlock("it is empty".into()))?;
        let mut record = record.map_err(|error| Error::MolBlock(error.to_string()))?;
        let graph = &mut record.mol;
        match graph.atom_count() {
            0 => return Err(Error::MolBlock("it has no atoms".into())),
            // Hydrogens are atoms here, and may be three in four.
            atoms if atoms > 4 * MAX_ATOMS => return Err(Error::TooLarge),
            _ => {}
        }
        for (atom, count) in hydrogens {
            if (atom as usize) < graph.atom_count() {
                graph.set_hydrogen_count(AtomIdx(atom), Some(count));
            }
        }

        // A flat molecule in a 3D file has coordinates too.
        let is_3d = (text.lines().nth(1)).is_some_and(|line| line.get(20..22) == Some("3D"));
        let flat = || Vec::from_iter(record.coords.iter().map(|&(x, y)| [x, y, 0.0]));
        let positions = (record.conformer.as_ref())
            .map(|own| Vec::from_iter(own.points.iter().map(|p| [p.x, p.y, p.z])))
            .or_else(|| is_3d.then(flat));
        let mut smiles = chematic_smiles::rdkit_canonical_smiles(graph)?;
        if smiles.contains("[H]") {
            smiles = Molecule::parse(&smiles)?.canonical_smiles()?;
        }
        let mut fields = Vec::from_iter(record.properties);
        fields.sort_by_cached_key(|(name, _)| (text.find(&format!("<{name}>")), name.clone()));
        Ok(Self {
            conformer: positions.map(|own| Conformer::new(graph, &own)),
            smiles,
            fields,
        })
    }
}

/// Marvin says which aromatic nitrogen has a hydrogen in S-groups that the library refuses. Gives
/// the text without any S-groups, and each such atom with its hydrogens.
fn without_marvin_hydrogens(text: &str) -> (String, Vec<(u32, u8)>) {
    if !text.contains("MRV_IMPLICIT_H") {
        return (text.into(), Vec::new());
    }
    let words = || {
        text.lines()
            .map(|line| Vec::from_iter(line.split_whitespace()))
    };
    let atom_of = |group: &str| {
        words().find_map(|words| match words[..] {
            ["M", "SAL", own, "1", atom] if own == group => atom.parse::<u32>().ok(),
            _ => None,
        })
    };
    let hydrogens = words().filter_map(|words| match words[..] {
        ["M", "SED", group, data] => {
            let count = data.strip_prefix("IMPL_H")?.parse().ok()?;
            Some((atom_of(group)?.checked_sub(1)?, count))
        }
        _ => None,
    });
    let kept = text
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("M  S"));
    (kept.collect(), hydrogens.collect())
}
