//! What must hold for every backbone, and each one against a plain computation.

use burn::tensor::{Device, TensorData};
use cliffscope_chem::{ATOM_FEATURES, BondGraph};
use cliffscope_core::{Named, Recall, Serial, stats};
use cliffscope_learn::{Example, Setup, Weights};
use pollster::block_on;
use rand::RngExt;

use super::*;
use crate::network::Network;

/// With one atom, no bonds, two fragments, a linear molecule, and surroundings that recur.
const SMILES: &str = "C [Na+].[Cl-] CCN.Cl N#CC#N CO CCCCCCCC c1ccccc1 Cc1ccc(O)cc1 \
                      C[C@H](N)C(=O)O C/C=C/CO FS(F)(F)(F)(F)F CC(=O)Nc1ccc(O)cc1";

pub struct Case {
    pub setup: Setup,
    pub network: Network,
    examples: Vec<Example>,
}

impl Case {
    pub fn new(model: Model, depth: usize, smiles: &str) -> Self {
        let smiles = smiles.split_whitespace().map(Into::into).collect();
        let (inputs, shapes) = (
            Setup::new(model).inputs(&Default::default()),
            Default::default(),
        );
        let features =
            block_on(Features::compute((smiles, &[]), inputs, &shapes, &Serial)).unwrap();
        let example = |features: std::result::Result<_, _>| Example {
            features: Features {
                recall: Recall {
                    value: 0.7,
                    spread: 0.4,
                    best: 0.8,
                },
                ..features.unwrap()
            },
            value: 0.0,
            severity: 0.0,
            group: 0,
        };
        let mut setup = Setup::new(model);
        // A width that takes both a whole block of the CPU kernel and its remainder.
        setup.recipe = setup.recipe.map(|recipe| Recipe {
            width: if model.is_spatial() { 24 } else { 35 },
            depth,
            ..recipe
        });
        let mut network = Network::seeded(&setup, Design::Whole, 1, &Device::flex()).unwrap();
        // Larger weights, so that the biases do not hide the molecule; and none that is zero.
        let mut rng = stats::generator(0, "test");
        for own in &mut network.parameters.0 {
            let noise = (0..own.shape().num_elements()).map(|_| rng.random_range(-0.1..0.1f32));
            *own = match model.is_spatial() {
                true => {
                    own.clone()
                        + Tensor::from_data(
                            TensorData::new(noise.collect(), own.dims()),
                            &own.device(),
                        )
                }
                false => own.clone() * 3.0,
            };
        }
        Self {
            setup,
            network,
            examples: features.into_iter().map(example).collect(),
        }
    }

    pub fn molecules(&self) -> Vec<&Features> {
        self.examples.iter().map(|own| &own.features).collect()
    }

    pub fn predict(&self, molecules: &[&Features]) -> Vec<f64> {
        block_on(
            self.network
                .predict(molecules, &Scaler::new(&self.examples)),
        )
        .unwrap()
    }

    pub fn tracked(&self) -> Parameters {
        Parameters(
            self.network
                .parameters
                .0
                .iter()
                .map(|own| own.clone().autodiff().require_grad())
                .collect(),
        )
    }

    /// A training step's pass, with the same draws every time.
    pub fn pass(&self, weights: &Parameters, label: f32) -> Pass {
        let lesson = Lesson {
            molecules: &self.molecules(),
            labels: &vec![label; self.examples.len()],
            scaler: &Scaler::new(&self.examples),
            rng: &mut stats::generator(0, "test"),
        };
        self.network.backbone.learn(weights, lesson)
    }

    fn weights(&self) -> Weights {
        block_on(self.network.weights()).unwrap()
    }
}

fn networks() -> impl Iterator<Item = Model> {
    Model::OPTIONS
        .iter()
        .map(|option| option.0)
        .filter(|model| model.is_network())
}

#[track_caller]
pub fn assert_near(got: f64, expected: f64) {
    assert!(
        (got - expected).abs() < 1e-4 * expected.abs().max(0.1),
        "{got} is not {expected}"
    );
}

#[test]
fn a_prediction_is_the_same_alone_and_in_a_batch() {
    for case in networks().map(|model| Case::new(model, 3, SMILES)) {
        for (molecule, together) in case
            .molecules()
            .into_iter()
            .zip(case.predict(&case.molecules()))
        {
            assert_near(case.predict(&[molecule])[0], together);
        }
    }
}

#[test]
fn the_way_a_smiles_is_written_changes_nothing() {
    let smiles = "C[C@H](N)c1ccc(O)cc1/C=C/C C/C=C/C1=CC(O)=CC=C1[C@@H](N)C CC(N)c1ccc(O)cc1CCC";
    for case in networks().map(|model| Case::new(model, 3, smiles)) {
        let values = case.predict(&case.molecules());
        assert_near(values[0], values[1]);
        assert!((values[0] - values[2]).abs() > 1e-3);
    }
}

#[test]
fn gradients_match_finite_differences() {
    let mut pretraining = Case::new(Model::Unimol, 3, SMILES);
    pretraining.network =
        Network::seeded(&pretraining.setup, Design::Pretraining, 1, &Device::flex()).unwrap();
    for case in networks()
        .map(|model| Case::new(model, 3, SMILES))
        .chain([pretraining])
    {
        let total = |weights: &Parameters| {
            let Pass { outputs, penalty } = case.pass(weights, 0.3);
            let terms = outputs
                .into_iter()
                .take(1)
                .map(|own| own.0.sum())
                .chain(penalty);
            terms.reduce(|sum, own| sum + own).unwrap()
        };
        let tracked = case.tracked();
        let (size, gradients) = (
            total(&tracked).into_scalar::<f64>().abs(),
            total(&tracked).backward(),
        );
        // Each matrix is moved along its own gradient, where the slope must be that one's length.
        for (position, matrix) in tracked.0.iter().enumerate() {
            let gradient = matrix.grad(&gradients).unwrap();
            let length = gradient.clone().square().sum().sqrt().into_scalar::<f64>();
            let moved = |step: f64| {
                let mut weights = Parameters(case.network.parameters.0.clone());
                weights.0[position] =
                    weights.0[position].clone() + gradient.clone() * (step / length);
                total(&weights).into_scalar::<f64>()
            };
            // A flat slope takes a longer step to rise above rounding.
            let step = (1e-4 * size.max(1.0) / length).clamp(1e-3, 0.1);
            let slope = (moved(step) - moved(-step)) / (2.0 * step);
            // A softmax ignores a bias that all its terms share, which leaves only rounding.
            let is_idle = slope.abs().max(length) < 1e-5 * size.max(1.0);
            assert!(
                is_idle || (slope / length - 1.0).abs() < 0.03,
                "{:?} {position}: {slope}, {length}",
                case.setup.model
            );
        }
    }
}

/// Sparse `input` times a named matrix.
fn times(weights: &Weights, name: &str, input: impl IntoIterator<Item = (u32, f32)>) -> Vec<f32> {
    let matrix = &weights.0[name];
    let mut output = vec![0.0; matrix.shape[1]];
    for (row, value) in input {
        let row = matrix
            .values
            .chunks(matrix.shape[1])
            .nth(row as usize)
            .unwrap();
        output
            .iter_mut()
            .zip(row)
            .for_each(|(sum, weight)| *sum += value * weight);
    }
    output
}

fn add(a: Vec<f32>, b: &[f32]) -> Vec<f32> {
    a.into_iter().zip(b).map(|(a, b)| a + b).collect()
}

fn relu(values: Vec<f32>) -> Vec<f32> {
    values.into_iter().map(|value| value.max(0.0)).collect()
}

fn linear(weights: &Weights, name: &str, input: Vec<f32>) -> Vec<f32> {
    let product = times(weights, &format!("{name}.weight"), (0..).zip(input));
    add(product, &weights.0[&format!("{name}.bias")].values)
}

/// The sum of the states that arrive at `atom` after `steps` steps, but for that from `except`.
fn arriving(
    weights: &Weights,
    graph: &BondGraph,
    atom: u16,
    except: Option<u16>,
    steps: usize,
) -> Vec<f32> {
    let mut sum = vec![0.0; 35];
    for &([a, b], bond) in graph.bonds.iter().filter(|bond| bond.0.contains(&atom)) {
        let from = if a == atom { b } else { a };
        if Some(from) != except {
            let bond = bond
                .features()
                .map(|(position, value)| (ATOM_FEATURES as u32 + position, value));
            let mut state = times(
                weights,
                "input.weight",
                graph.atoms[usize::from(from)].features().chain(bond),
            );
            if steps > 0 {
                let before = arriving(weights, graph, from, Some(atom), steps - 1);
                state = add(state, &times(weights, "hidden.weight", (0..).zip(before)));
            }
            sum = add(sum, &relu(state));
        }
    }
    sum
}

#[test]
fn dmpnn_equals_its_definition_bond_by_bond() {
    for depth in 1..=4 {
        let case = Case::new(Model::Dmpnn, depth, SMILES);
        let weights = case.weights();
        for (molecule, predicted) in case
            .molecules()
            .into_iter()
            .zip(case.predict(&case.molecules()))
        {
            let mut pooled = vec![0.0; 35];
            for (atom, kind) in (0..).zip(&molecule.graph.atoms) {
                let own = times(&weights, "atom.weight", kind.features().chain([(72, 1.0)]));
                let messages = arriving(&weights, &molecule.graph, atom, None, depth - 1);
                pooled = add(
                    pooled,
                    &relu(add(
                        own,
                        &times(&weights, "incoming.weight", (0..).zip(messages)),
                    )),
                );
            }
            let hidden = linear(
                &weights,
                "layer1",
                pooled.iter().map(|sum| sum / 100.0).collect(),
            );
            assert_near(
                predicted,
                linear(&weights, "layer2", relu(hidden))[0].into(),
            );
        }
    }
}

#[test]
fn mlp_equals_a_dense_computation() {
    let case = Case::new(Model::Mlp, 2, SMILES);
    let (weights, scaler) = (case.weights(), Scaler::new(&case.examples));
    for (molecule, predicted) in case
        .molecules()
        .into_iter()
        .zip(case.predict(&case.molecules()))
    {
        let mut bits = [0.0; 2048];
        molecule
            .environments
            .iter()
            .for_each(|&(id, n)| bits[id as usize % 2048] += (n as f32).sqrt());
        let first = linear(
            &weights,
            "descriptors",
            scaler.descriptors(molecule).collect(),
        );
        let first = relu(add(first, &times(&weights, "bits.weight", (0..).zip(bits))));
        let second = relu(linear(&weights, "layer1", first));
        assert_near(predicted, linear(&weights, "layer2", second)[0].into());
    }
}

#[test]
fn the_tower_has_the_articles_parameters() {
    let count = |model| {
        let weights = Network::seeded(&Setup::new(model), Design::Whole, 1, &Device::flex())
            .unwrap()
            .parameters;
        weights
            .0
            .iter()
            .map(|own| own.shape().num_elements())
            .sum::<usize>()
    };
    assert_eq!(count(Model::Tower), 147_842);
    assert_eq!(
        count(Model::Funnel),
        2244 * 512 + 513 * 256 + 257 * 128 + 129 * 64 + 65 + 1
    );
}

#[test]
fn the_contrastive_loss_equals_its_formula() {
    let (vectors, labels) = (
        [[1.0f32, 0.0], [0.6, 0.8], [0.0, 1.0], [-0.8, 0.6]],
        [0.0f32, 0.3, 1.0, 0.2],
    );
    let term = |i: usize| {
        let others = (0..4).filter(|&j| j != i);
        let logit =
            |j: usize| (vectors[i][0] * vectors[j][0] + vectors[i][1] * vectors[j][1]) / 0.1;
        let weight = |j: usize| (-(labels[i] - labels[j]).powi(2) / (2.0 * 0.5 * 0.5)).exp();
        let normaliser = others.clone().map(|j| logit(j).exp()).sum::<f32>().ln();
        others
            .clone()
            .map(|j| -weight(j) * (logit(j) - normaliser))
            .sum::<f32>()
            / others.map(weight).sum::<f32>()
    };
    let loss =
        projection::contrastive_loss(Tensor::from_data(vectors, &Device::flex()), &labels, 0.5);
    assert_near(
        loss.into_scalar(),
        f64::from((0..4).map(term).sum::<f32>() / 4.0),
    );
}
