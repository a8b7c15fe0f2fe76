//! The features of LatticePhysicsTower that need no conformer, at the article's scales.

use std::sync::LazyLock;

use chematic_chem as rdkit;
use chematic_core::Element;
use chematic_smarts::QueryMolecule;
use chematic_smiles::RdkitRankParams;

use crate::{Error, FINGERPRINT_BITS, FingerprintKind, Molecule, SHAPE_NAMES};

/// RDKit's count, in which key 0 is never set.
const MACCS_KEYS: u32 = 167;
const VALUE_NAMES: [&str; 20] = [
    "mol_wt",
    "tpsa",
    "rotatable_bonds",
    "h_donors",
    "h_acceptors",
    "formal_charge",
    "mol_mr",
    "ring_count",
    "fraction_csp3",
    "labute_asa",
    "heavy_atoms",
    "heteroatoms",
    "symmetry_ratio",
    "aromatic_atom_ratio",
    "aromatic_ring_ratio",
    "planarity_score",
    "amides",
    "carboxylic_acids",
    "sulfonamides",
    "hydroxyls",
];
/// The article calls the last one phenols, but its pattern matches any OH.
const MOTIFS: [&str; 4] = [
    "[NX3][CX3](=[OX1])",
    "[CX3](=O)[OX2H1]",
    "[SX4](=[OX1])(=[OX1])-[NX3]",
    "[OX2H]",
];

/// Where each block ends: Morgan bits, MACCS keys, descriptors, symmetry, motifs and shape.
pub const LATTICE_BLOCKS: [u32; 6] = [2048, 2215, 2227, 2231, 2235, 2243];
/// How many features there are.
pub const LATTICE_FEATURES: usize = LATTICE_BLOCKS[5] as usize;

/// Each feature's name, in the article's order.
pub fn lattice_names() -> Vec<String> {
    let morgan = (0..FINGERPRINT_BITS).map(|bit| format!("morgan_{bit}"));
    let maccs = (0..MACCS_KEYS).map(|key| format!("maccs_{key}"));
    let values = VALUE_NAMES.into_iter().chain(SHAPE_NAMES).map(Into::into);
    morgan.chain(maccs).chain(values).collect()
}

impl Molecule {
    /// The position and value of each feature before the shape that is not zero, by position.
    pub fn lattice(&self) -> Result<Vec<(u32, f32)>, Error> {
        let maccs = chematic_fp::maccs(&self.graph);
        let keys = (1..MACCS_KEYS).filter(|&key| maccs.get(key as usize - 1));
        let bits = self.fingerprint(FingerprintKind::default())?.into_iter();
        let bits = bits.chain(keys.map(|key| FINGERPRINT_BITS + key));
        let values = (LATTICE_BLOCKS[1]..).zip(self.lattice_values()?.map(|own| own as f32));
        Ok(bits
            .map(|bit| (bit, 1.0))
            .chain(values.filter(|own| own.1.is_normal()))
            .collect())
    }

    fn lattice_values(&self) -> Result<[f64; 20], Error> {
        static QUERIES: LazyLock<[Option<QueryMolecule>; 4]> =
            LazyLock::new(|| MOTIFS.map(|smarts| chematic_smarts::parse_smarts(smarts).ok()));
        let mut with_ties = RdkitRankParams::default();
        with_ties.break_ties = false;
        let mut classes = chematic_smiles::rdkit_canonical_rank_atoms(&self.graph, &with_ties)?;
        let atoms = classes.len();
        classes.sort_unstable();
        classes.dedup();
        Ok(self.perceived(|graph| {
            let (heavy, rings) = (
                rdkit::heavy_atom_count(graph),
                rdkit::rdkit_num_rings(graph),
            );
            let share = |some: usize, all: usize| some as f64 / all.max(1) as f64;
            let is_hetero = |element| element != Element::C && element != Element::H;
            let is_flat = |index| {
                matches!(
                    chematic_smarts::rdkit_hybridization(graph, index),
                    Some(1 | 2)
                )
            };
            let [amides, acids, sulfonamides, hydroxyls] = QUERIES.each_ref().map(|query| {
                query
                    .as_ref()
                    .map_or(0, |query| chematic_smarts::find_matches(query, graph).len())
                    as f64
            });
            [
                rdkit::rdkit_molecular_weight(graph) / 500.0,
                rdkit::rdkit_tpsa(graph) / 200.0,
                share(rdkit::rotatable_bond_count(graph), 10),
                share(rdkit::hbd_count(graph), 10),
                share(rdkit::hba_count(graph), 10),
                graph
                    .atoms()
                    .map(|own| f64::from(own.1.charge))
                    .sum::<f64>()
                    / 4.0,
                rdkit::molar_refractivity(graph) / 150.0,
                share(rings, 5),
                rdkit::fsp3(graph),
                rdkit::labute_asa(graph) / 300.0,
                share(heavy, 50),
                share(
                    graph
                        .atoms()
                        .filter(|own| own.1.wildcard || is_hetero(own.1.element))
                        .count(),
                    10,
                ),
                share(classes.len(), atoms),
                share(graph.atoms().filter(|own| own.1.aromatic).count(), heavy),
                share(rdkit::rdkit_aromatic_ring_count(graph), rings),
                share(graph.atoms().filter(|own| is_flat(own.0)).count(), heavy),
                amides,
                acids,
                sulfonamides,
                hydroxyls,
            ]
        }))
    }
}
