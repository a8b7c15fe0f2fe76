//! The report's account of how it was made.

use cliffscope_core::text::list;
use cliffscope_core::{Named, Result, Settings};

use crate::Results;
use crate::pipeline::ready;

/// In the order of their numbers in [`paragraph`].
pub const REFERENCES: [&str; 8] = [
    "D. Rogers and M. Hahn, Extended-connectivity fingerprints, J. Chem. Inf. Model. 2010, 50, 742–754.",
    "When Molecular Similarity Works: Property Cliffs Reveal Hidden Errors, arXiv:2605.17265.",
    "G. W. Bemis and M. A. Murcko, The properties of known drugs. 1. Molecular frameworks, J. Med. Chem. 1996, 39, 2887–2893.",
    "D. Butina, Unsupervised data base clustering based on Daylight’s fingerprint and Tanimoto similarity, J. Chem. Inf. Comput. Sci. 1999, 39, 747–750.",
    "D. van Tilborg, A. Alenicheva and F. Grisoni, Exposing the limitations of molecular machine learning with activity cliffs, J. Chem. Inf. Model. 2022, 62, 5938–5951.",
    "R. Guha and J. H. Van Drie, Structure–activity landscape index: identifying and quantifying activity cliffs, J. Chem. Inf. Model. 2008, 48, 646–658.",
    "M. Aldeghi et al., Roughness of molecular property landscapes and its impact on modellability, J. Chem. Inf. Model. 2022, 62, 4660–4671.",
    "R. Joeres, D. B. Blumenthal and O. V. Kalinina, Data splitting to avoid information leakage with DataSAIL, Nat. Commun. 2025, 16, 3337.",
];

fn fingerprint(settings: &Settings) -> String {
    let kind = settings.structures.fingerprint;
    let form = if kind.counts { "counts" } else { "bits" };
    let chirality = if kind.chiral { "with" } else { "without" };
    format!("radius 2, 2,048 {form}, {chirality} chirality")
}

/// Every setting that the figures depend on, under its name.
pub fn settings(results: &Results) -> Result<Vec<(&'static str, String)>> {
    let (dataset, own) = (ready(&results.dataset)?, &results.settings);
    let (summary, cliffs, split) = (dataset.summary(), own.cliffs, own.split);
    let or_none = |text: String| if text.is_empty() { "none".into() } else { text };
    let exposure = split
        .exposure
        .map_or("the most".into(), |own| own.to_string());
    Ok(vec![
        ("Structures", format!("column {}", summary.structure_column)),
        (
            "Salts",
            if own.structures.strip_salts {
                "stripped"
            } else {
                "kept"
            }
            .into(),
        ),
        (
            "Target",
            format!(
                "column {}, transform {}",
                summary.target.name,
                own.labels.transform.name()
            ),
        ),
        ("Filters", or_none(list(&own.labels.filters))),
        (
            "Replicates",
            if summary.replicates_merged {
                "merged"
            } else {
                "each row is a molecule"
            }
            .into(),
        ),
        ("Fingerprint", format!("Morgan, {}", fingerprint(own))),
        (
            "Cliffs",
            format!(
                "threshold {}, fraction {}, least difference {}, at most {} for a molecule",
                cliffs.threshold, cliffs.fraction, cliffs.min_difference, cliffs.cap
            ),
        ),
        (
            "Splits made here",
            format!(
                "test {}, validation {}, exposure {exposure}, scaffold order {}, cluster threshold {}",
                split.test,
                split.val,
                own.methods.scaffold_order.name(),
                own.methods.cluster_threshold
            ),
        ),
        (
            "Groups",
            format!(
                "by {}; components: {}",
                own.grouping.name(),
                or_none(list(&own.components))
            ),
        ),
        ("Seed", split.seed.to_string()),
    ])
}

/// A paragraph to quote.
pub fn paragraph(settings: &Settings, lacks_gp: bool) -> String {
    let gp = match lacks_gp {
        true => " The Gaussian process had not been trained when this report was made.",
        false => "",
    };
    format!(
        "The audit was made with cliffscope {}. Similarity is Tanimoto’s on Morgan fingerprints [1] ({}). \
         Of the pairs with a similarity of at least {}, the top {}% by similarity times the rank of their \
         difference are cliffs, and test molecules are grouped into Q0 to Q4 by how sharply they differ from \
         their training neighbours [2]. Structures are compared by canonical SMILES: as given, as their \
         neutral largest organic fragment, and without stereochemistry. Scaffolds are Murcko’s [3], and \
         clusters Butina’s [4]. The cliff flag and RMSE_cliff follow MoleculeACE [5]; SALI [6], ROGI [7] and \
         the scaled leakage [8] follow their authors. Measured values come from the data alone. Imported \
         models are held against the similarity-weighted mean of the five nearest training molecules (knn), \
         and a Gaussian process on Morgan counts and descriptors (gp).{gp} Intervals of errors are 95% \
         percentile intervals from 2,000 resamples of the test molecules. Those of paired differences rest \
         on Student’s t, with Bonferroni’s correction; for a model that was trained once, they leave out the \
         noise of training.",
        env!("CARGO_PKG_VERSION"),
        fingerprint(settings),
        settings.cliffs.threshold,
        cliffscope_core::text::value(100.0 * settings.cliffs.fraction),
    )
}
