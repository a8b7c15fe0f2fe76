//! The example tables, and what the paper reports for each.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cliffscope_core::{Replicates, Settings};
use gloo_file::Blob;
use serde::Deserialize;

pub struct Example {
    pub name: &'static str,
    pub credit: &'static str,
}

/// From tables 2 and 4 of arXiv:2605.17265. The benchmarks read the same file.
#[derive(Deserialize)]
pub struct Published {
    /// The paper does not give it; this is the one that reproduces its graph.
    pub fraction: f64,
    pub sizes: [usize; 3],
    pub coverage: f64,
    pub nodes: usize,
    pub edges: usize,
    pub mean_differences: [f64; 4],
    pub mean_similarities: [f64; 4],
    /// For each backbone: the MAE in Q1 to Q4, their ratio, and the overall MAE.
    pub errors: [[f64; 6]; BACKBONES.len()],
}

pub const BACKBONES: [&str; 5] = ["Uni-Mol", "GotenNet", "ViSNet", "MoleculeFormer", "EMPP"];

pub static EXAMPLES: [Example; 3] = [
    Example {
        name: "ESOL",
        credit: "ESOL: aqueous solubility, from Delaney (2004), as collected in MoleculeNet and \
                 shipped with GAUCHE.",
    },
    Example {
        name: "FreeSolv",
        credit: "FreeSolv: hydration free energy, from Mobley and Guthrie (2014), as collected in \
                 MoleculeNet and shipped with GAUCHE.",
    },
    Example {
        name: "Lipophilicity",
        credit: "Lipophilicity: logD, from AstraZeneca through ChEMBL, as collected in MoleculeNet \
                 and shipped with GAUCHE.",
    },
];

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXAMPLES
            .iter()
            .find(|own| own.name.eq_ignore_ascii_case(name))
    }

    pub fn paper(&self) -> Option<&'static Published> {
        static ALL: LazyLock<Option<BTreeMap<String, Published>>> =
            LazyLock::new(|| serde_json::from_str(include_str!("paper.json")).ok());
        ALL.as_ref()?.get(&self.name.to_lowercase())
    }

    pub async fn fetch(&self) -> Result<Blob, String> {
        let address =
            cliffscope_web::assets::address(&format!("examples/{}.csv", self.name.to_lowercase()));
        let failed = |cause: String| format!("The example cannot be loaded: {cause}.");
        let response = gloo_net::http::Request::get(&address).send().await;
        let response = response.map_err(|error| failed(error.to_string()))?;
        if !response.ok() {
            return Err(failed(format!("status {}", response.status())));
        }
        let bytes = response
            .binary()
            .await
            .map_err(|error| failed(error.to_string()))?;
        Ok(Blob::new(bytes.as_slice()))
    }
}

impl Published {
    /// The paper's settings, with the seed and the grouping of `own`, which it leaves open.
    pub fn settings(&self, own: &Settings) -> Settings {
        let mut settings = Settings {
            grouping: own.grouping,
            ..Settings::default()
        };
        settings.labels.replicates = Replicates::Keep;
        settings.cliffs.fraction = self.fraction;
        settings.split.val = self.sizes[1] as f64;
        settings.split.test = self.sizes[2] as f64;
        settings.split.exposure = Some(self.coverage);
        settings.split.seed = own.split.seed;
        settings
    }
}
