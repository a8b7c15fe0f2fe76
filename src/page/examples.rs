//! The example tables, and what the paper reports for each.

use cliffscope_core::{Replicates, Settings};
use gloo_file::Blob;

pub struct Example {
    pub name: &'static str,
    pub credit: &'static str,
    pub paper: Published,
}

/// From tables 2 and 4 of arXiv:2605.17265.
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

#[expect(clippy::approx_constant, reason = "3.14 is a measurement")]
pub static EXAMPLES: [Example; 3] = [
    Example {
        name: "ESOL",
        credit: "ESOL: aqueous solubility, from Delaney (2004), as collected in MoleculeNet and \
                 shipped with GAUCHE.",
        paper: Published {
            fraction: 0.2,
            sizes: [904, 112, 112],
            coverage: 0.5702,
            nodes: 215,
            edges: 356,
            mean_differences: [2.99, 3.14, 3.63, 3.63],
            mean_similarities: [0.62, 0.67, 0.71, 0.92],
            errors: [
                [0.283, 0.441, 0.480, 0.334, 1.18, 0.408],
                [0.378, 0.422, 0.468, 0.457, 1.21, 0.445],
                [0.355, 0.313, 0.456, 0.379, 1.07, 0.418],
                [0.296, 0.369, 0.461, 0.411, 1.39, 0.416],
                [0.291, 0.406, 0.471, 0.317, 1.09, 0.404],
            ],
        },
    },
    Example {
        name: "FreeSolv",
        credit: "FreeSolv: hydration free energy, from Mobley and Guthrie (2014), as collected in \
                 MoleculeNet and shipped with GAUCHE.",
        paper: Published {
            fraction: 0.2,
            sizes: [511, 64, 67],
            coverage: 0.5399,
            nodes: 156,
            edges: 163,
            mean_differences: [4.15, 4.92, 5.95, 6.59],
            mean_similarities: [0.58, 0.60, 0.58, 0.62],
            errors: [
                [0.303, 0.394, 0.662, 0.379, 1.25, 0.482],
                [0.315, 0.217, 0.329, 0.277, 0.88, 0.355],
                [0.259, 0.353, 0.386, 0.230, 0.89, 0.389],
                [0.308, 0.479, 0.400, 0.333, 1.08, 0.448],
                [0.448, 0.639, 0.591, 0.321, 0.72, 0.544],
            ],
        },
    },
    Example {
        name: "Lipophilicity",
        credit: "Lipophilicity: logD, from AstraZeneca through ChEMBL, as collected in MoleculeNet \
                 and shipped with GAUCHE.",
        paper: Published {
            fraction: 0.1,
            sizes: [3329, 420, 451],
            coverage: 0.5902,
            nodes: 1181,
            edges: 1686,
            mean_differences: [1.70, 1.73, 1.90, 2.07],
            mean_similarities: [0.66, 0.68, 0.71, 0.78],
            errors: [
                [0.343, 0.526, 0.488, 0.614, 1.79, 0.503],
                [0.453, 0.535, 0.468, 0.620, 1.37, 0.515],
                [0.384, 0.494, 0.418, 0.585, 1.53, 0.473],
                [0.377, 0.552, 0.500, 0.669, 1.78, 0.539],
                [0.474, 0.639, 0.619, 0.686, 1.46, 0.614],
            ],
        },
    },
];

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXAMPLES
            .iter()
            .find(|own| own.name.eq_ignore_ascii_case(name))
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
