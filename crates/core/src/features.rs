//! What models are told of each molecule.

use cliffscope_chem::{BondGraph, FingerprintKind, Molecule};
use serde::{Deserialize, Serialize};

use crate::structures::{ROWS_PER_PART, parse_part};
use crate::{Dataset, Error, Job, JobKind, Result, Runner};

/// Which of a molecule's [`Features`] to compute.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see `Features`")]
pub struct Inputs {
    pub fingerprint: Option<FingerprintKind>,
    /// Both the environments and the descriptors.
    pub descriptors: bool,
    pub graph: bool,
    /// Whether they are those of the molecule's parent.
    pub of_parent: bool,
}

/// One molecule as models see it. What was not asked for is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Features {
    /// The fingerprint that similarity is measured on.
    pub fingerprint: Vec<u32>,
    /// The identifier and count of each unfolded Morgan environment.
    pub environments: Vec<(u32, u32)>,
    /// Whole-molecule descriptors, unscaled.
    pub descriptors: Vec<f32>,
    /// Atoms and bonds.
    pub graph: BondGraph,
}

impl Features {
    /// The features of each SMILES, or why it has none.
    pub async fn compute(
        smiles: Vec<String>,
        inputs: Inputs,
        runner: &impl Runner,
    ) -> Result<Vec<std::result::Result<Self, String>>> {
        let parts = runner.collect(&FeatureJob { smiles, inputs }).await?;
        Ok(parts.into_iter().flatten().collect())
    }

    /// The features of every molecule of a dataset.
    pub async fn of_dataset(
        dataset: &Dataset,
        inputs: Inputs,
        runner: &impl Runner,
    ) -> Result<Vec<Self>> {
        let all = Self::compute(dataset.all_smiles(), inputs, runner).await?;
        let name_row = |(features, molecule): (std::result::Result<Self, String>, u32)| {
            let row = dataset.row_number(molecule);
            features.map_err(|cause| Error::Training(format!("Row {row}: {cause}.")))
        };
        all.into_iter().zip(0..).map(name_row).collect()
    }

    fn new(
        molecule: &Molecule,
        inputs: Inputs,
    ) -> std::result::Result<Self, cliffscope_chem::Error> {
        let mut features = Self::default();
        if let Some(kind) = inputs.fingerprint {
            features.fingerprint = molecule.fingerprint(kind)?;
        }
        if inputs.descriptors {
            features.environments = molecule.environments()?;
            features.descriptors = molecule.descriptors();
        }
        if inputs.graph {
            features.graph = molecule.bond_graph();
        }
        Ok(features)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FeatureJob {
    smiles: Vec<String>,
    inputs: Inputs,
}

impl Job for FeatureJob {
    type Output = Vec<std::result::Result<Features, String>>;
    const KIND: JobKind = JobKind::Features;

    fn parts(&self) -> usize {
        self.smiles.len().div_ceil(ROWS_PER_PART)
    }

    fn run(&self, part: usize) -> Self::Output {
        parse_part(&self.smiles, part, |molecule| {
            let parent = self.inputs.of_parent.then(|| molecule.parent()).flatten();
            Features::new(&parent.unwrap_or(molecule), self.inputs)
        })
    }
}
