//! What models are told of each molecule.

use cliffscope_chem::{BondGraph, Conformer, FingerprintKind, LATTICE_BLOCKS, Molecule, Positions};
use serde::{Deserialize, Serialize};

use crate::smiles_parts;
use crate::structures::IdentityJob;
use crate::{Dataset, Error, Job, JobKind, Named, Result, Runner, Shapes};

/// How the 2,243 features of LatticePhysicsTower are put together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lattice {
    /// All of them, as one vector of length 1.
    #[default]
    Article,
    /// The same with zeros for the shape, so that no conformer is needed.
    Flat,
    /// Each of the six blocks with the same length.
    Blocks,
    /// At the article's scales, and not normalised.
    Raw,
}

impl Named for Lattice {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Article, "article", "As in the article"),
        (
            Self::Flat,
            "flat",
            "Without shape, and so without conformers",
        ),
        (Self::Blocks, "blocks", "Each block scaled on its own"),
        (Self::Raw, "raw", "Not normalised"),
    ];
}

impl Lattice {
    fn normalise(self, vector: &mut [(u32, f32)]) {
        let to_unit = |part: &mut [(u32, f32)]| {
            let length = part.iter().map(|own| own.1 * own.1).sum::<f32>().sqrt();
            part.iter_mut().for_each(|own| own.1 /= length + 1e-8);
        };
        if self == Self::Blocks {
            let block = |own: &(u32, f32)| LATTICE_BLOCKS.partition_point(|&end| end <= own.0);
            vector
                .chunk_by_mut(|a, b| block(a) == block(b))
                .for_each(to_unit);
        }
        if self != Self::Raw {
            to_unit(vector);
        }
    }
}

/// What a retrieval model's memory says of a molecule.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Recall {
    /// The weighted mean of the nearest entries' standardised labels.
    pub value: f32,
    /// Their weighted deviation.
    pub spread: f32,
    /// The cosine to the nearest entry.
    pub best: f32,
}

/// Which of a molecule's [`Features`] to compute.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see `Features`")]
pub struct Inputs {
    pub fingerprint: Option<FingerprintKind>,
    /// Both the environments and the descriptors.
    pub descriptors: bool,
    pub graph: bool,
    /// Of the graph's atoms.
    pub positions: bool,
    pub lattice: Option<Lattice>,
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
    /// Where those atoms lie.
    pub positions: Positions,
    /// The position and value of each of the 2,243 features that is not zero.
    pub lattice: Vec<(u32, f32)>,
    /// Why it has no conformer, where one was asked for. Its shape is then zeros, and its positions
    /// are those of a drawing.
    pub shapeless: Option<String>,
    /// Filled in by a retrieval model.
    pub recall: Recall,
}

impl Features {
    /// The features of each SMILES, or why it has none. `given` has any coordinates of their own.
    pub async fn compute(
        (smiles, given): (Vec<String>, &[Option<&Conformer>]),
        inputs: Inputs,
        shapes: &Shapes,
        runner: &impl Runner,
    ) -> Result<Vec<std::result::Result<Self, String>>> {
        if inputs.positions {
            return Self::in_space((smiles, given), inputs, shapes, runner).await;
        }
        let job = FeatureJob { smiles, inputs };
        let mut all = Vec::from_iter(runner.collect(&job).await?.into_iter().flatten());
        let Some(lattice) = inputs.lattice else {
            return Ok(all);
        };
        if lattice != Lattice::Flat {
            let shapes = shapes
                .of(job.smiles, given, inputs.of_parent, runner)
                .await?;
            for (own, shape) in all.iter_mut().zip(shapes) {
                match (own, shape) {
                    (Ok(own), Ok(shape)) => {
                        let values = (LATTICE_BLOCKS[4]..).zip(shape.map(|value| value as f32));
                        own.lattice.extend(values.filter(|own| own.1.is_normal()));
                    }
                    (Ok(own), Err(cause)) => own.shapeless = Some(cause),
                    (Err(_), _) => {}
                }
            }
        }
        all.iter_mut()
            .flatten()
            .for_each(|own| lattice.normalise(&mut own.lattice));
        Ok(all)
    }

    /// Each molecule is read from a SMILES whose atoms are in the order of its conformer's.
    async fn in_space(
        (smiles, given): (Vec<String>, &[Option<&Conformer>]),
        inputs: Inputs,
        shapes: &Shapes,
        runner: &impl Runner,
    ) -> Result<Vec<std::result::Result<Self, String>>> {
        let mut job = IdentityJob {
            smiles,
            strip_salts: false,
        };
        let names = runner.collect(&job).await?.into_iter().flatten();
        let (mut own_positions, mut wanted) = (Vec::new(), Vec::new());
        for (index, (names, smiles)) in names.zip(&mut job.smiles).enumerate() {
            let mut placed = None;
            if let Ok([whole, parent, _]) = names {
                let is_whole = !inputs.of_parent || whole == parent;
                let conformer = given.get(index).copied().flatten().filter(|_| is_whole);
                placed =
                    conformer.and_then(|own| Some((own.smiles.clone(), own.kept_positions()?)));
                *smiles = match &placed {
                    Some(own) => own.0.clone(),
                    None if is_whole => whole,
                    None => parent,
                };
                wanted.extend(placed.is_none().then(|| smiles.clone()));
            }
            own_positions.push(placed.map(|own| own.1));
        }
        shapes.generate::<Positions>(wanted, runner).await?;

        let inputs = Inputs {
            of_parent: false,
            ..inputs
        };
        let job = FeatureJob {
            smiles: job.smiles,
            inputs,
        };
        let all = runner.collect(&job).await?.into_iter().flatten();
        let place = |((features, given), smiles): ((_, Option<_>), &String)| {
            let mut features: Self = features?;
            features.positions = match given.map_or_else(|| shapes.get(smiles), Ok) {
                Ok(positions) => positions,
                Err(cause) => {
                    features.shapeless = Some(cause.clone());
                    let drawn = Molecule::parse(smiles).and_then(|own| own.flat_positions());
                    drawn.map_err(|_| cause)?
                }
            };
            match features.positions.len() == features.graph.atoms.len() {
                true => Ok(features),
                false => Err("its conformer has other atoms than its structure".into()),
            }
        };
        Ok(all.zip(own_positions).zip(&job.smiles).map(place).collect())
    }

    /// The features of every molecule of a dataset.
    pub async fn of_dataset(
        dataset: &Dataset,
        inputs: Inputs,
        shapes: &Shapes,
        runner: &impl Runner,
    ) -> Result<Vec<Self>> {
        let given = Vec::from_iter(dataset.all().map(|own| dataset.conformer(own)));
        let all = Self::compute((dataset.all_smiles(), &given), inputs, shapes, runner).await?;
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
        if inputs.lattice.is_some() {
            features.lattice = molecule.lattice()?;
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
        smiles_parts::count(&self.smiles)
    }

    fn is_brief(&self) -> bool {
        smiles_parts::are_brief(&self.smiles)
    }

    fn run(&self, part: usize) -> Self::Output {
        let parse = if self.inputs.graph {
            Molecule::parse
        } else {
            Molecule::skim
        };
        smiles_parts::read(&self.smiles, part, |text| {
            let molecule = parse(text)?;
            let parent = self.inputs.of_parent.then(|| molecule.parent()).flatten();
            Features::new(&parent.unwrap_or(molecule), self.inputs)
        })
    }
}
