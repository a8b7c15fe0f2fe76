//! Whole-molecule descriptors: those of RDKit's list that are quick to compute.

use chematic_chem as rdkit;
use chematic_core::Molecule as Graph;

use crate::Molecule;

type Measure = fn(&Graph) -> f64;
type Count = fn(&Graph) -> usize;
type Histogram = fn(&Graph) -> Vec<f64>;

const MEASURES: [(&str, Measure); 9] = [
    ("MolWt", rdkit::rdkit_molecular_weight),
    ("MolLogP", rdkit::logp_crippen),
    ("MolMR", rdkit::molar_refractivity),
    ("TPSA", rdkit::rdkit_tpsa),
    ("LabuteASA", rdkit::labute_asa),
    ("FractionCSP3", rdkit::fsp3),
    ("HallKierAlpha", rdkit::hall_kier_alpha),
    ("Chi0", rdkit::chi0),
    ("Chi1", rdkit::chi1),
];

const COUNTS: [(&str, Count); 12] = [
    ("HeavyAtomCount", rdkit::heavy_atom_count),
    ("NumHeteroatoms", rdkit::num_heteroatoms),
    ("NumHAcceptors", rdkit::hba_count),
    ("NumHDonors", rdkit::hbd_count),
    ("NumRotatableBonds", rdkit::rotatable_bond_count),
    ("NumAmideBonds", rdkit::num_amide_bonds),
    ("RingCount", rdkit::rdkit_num_rings),
    ("NumAromaticRings", rdkit::rdkit_aromatic_ring_count),
    ("NumAliphaticRings", rdkit::num_aliphatic_rings),
    ("NumSaturatedRings", rdkit::num_saturated_rings),
    ("NumAromaticHeterocycles", rdkit::num_aromatic_heterocycles),
    (
        "NumAliphaticHeterocycles",
        rdkit::num_aliphatic_heterocycles,
    ),
];

/// Surface area by an atomic property, with the number of bins.
const SURFACES: [(&str, usize, Histogram); 3] = [
    ("SlogP_VSA", 12, rdkit::slogp_vsa),
    ("SMR_VSA", 10, rdkit::smr_vsa),
    ("PEOE_VSA", 14, rdkit::peoe_vsa),
];

/// How many descriptors a molecule has. Saved models rely on their number and order.
pub const DESCRIPTORS: usize = 57;

/// RDKit's name for each descriptor.
pub fn descriptor_names() -> Vec<String> {
    let single = MEASURES
        .iter()
        .map(|d| d.0)
        .chain(COUNTS.iter().map(|d| d.0));
    let bins = (SURFACES.iter())
        .flat_map(|&(name, bins, _)| (1..=bins).map(move |bin| format!("{name}{bin}")));
    single.map(Into::into).chain(bins).collect()
}

impl Molecule {
    /// The values of [`descriptor_names`]. One that is undefined for this molecule is 0.
    pub fn descriptors(&self) -> Vec<f32> {
        self.perceived(|graph| {
            let measures = MEASURES.iter().map(|(_, measure)| measure(graph));
            let counts = COUNTS.iter().map(|(_, count)| count(graph) as f64);
            let surfaces = SURFACES.iter().flat_map(|&(_, bins, histogram)| {
                let mut areas = histogram(graph);
                areas.resize(bins, 0.0);
                areas
            });
            (measures.chain(counts).chain(surfaces))
                .map(|value| if value.is_finite() { value as f32 } else { 0.0 })
                .collect()
        })
    }
}
