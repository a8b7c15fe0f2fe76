//! The symmetries of the paper's five backbones, and each one's own mechanisms.

use burn::tensor::{Device, TensorData};
use cliffscope_core::stats;
use glam::{Mat3, Vec3};
use rand::RngExt;

use super::tests::{Case, assert_near};
use super::*;
use crate::layers::{Batch, Harmonics, Neighbourhood, Pairs, rows, spherical};

const MOLECULES: &str = "CC(=O)Nc1ccc(O)cc1 C[C@H](N)C(=O)O CCN.Cl";

fn rotation() -> Mat3 {
    Mat3::from_axis_angle(Vec3::new(1.0, -2.0, 0.5).normalize(), 1.1)
}

fn moved(molecule: &Features, motion: impl Fn(Vec3) -> Vec3) -> Features {
    let positions = molecule
        .positions
        .iter()
        .map(|&own| motion(own.into()).into())
        .collect();
    Features {
        positions,
        ..molecule.clone()
    }
}

/// With its atoms, its bonds and their ends in reverse order.
fn reversed(molecule: &Features) -> Features {
    let (mut own, last) = (molecule.clone(), molecule.positions.len() as u16 - 1);
    own.positions.reverse();
    own.graph.atoms.reverse();
    own.graph.bonds.reverse();
    own.graph
        .bonds
        .iter_mut()
        .for_each(|bond| bond.0 = [last - bond.0[1], last - bond.0[0]]);
    own
}

/// A network of three layers, its weights, and paracetamol as it is and rotated.
fn parts<T>(build: impl Fn(&Recipe, &mut Layout) -> T) -> (T, Parameters, [Batch; 2]) {
    let (case, mut layout, mut rng) = (
        Case::new(Model::Visnet, 3, MOLECULES),
        Layout::default(),
        stats::generator(0, "test"),
    );
    let network = build(&case.network.recipe, &mut layout);
    let mut draw = |own: &crate::layers::Declared| {
        let values = (0..own.shape[0] * own.shape[1])
            .map(|_| rng.random_range(-1.0..1.0f32) * own.bound.max(0.05));
        Tensor::from_data(
            TensorData::new(values.collect(), own.shape),
            &Device::flex(),
        )
    };
    let first = case.molecules()[0];
    let batches = [first, &moved(first, |own| rotation() * own)].map(|own| Batch::new(&[own]));
    (
        network,
        Parameters(layout.0.iter().map(&mut draw).collect()),
        batches,
    )
}

fn values<const D: usize>(tensor: &Tensor<D>) -> Vec<f32> {
    tensor.clone().into_data().iter().collect()
}

#[track_caller]
fn assert_same(a: &[f32], b: &[f32]) {
    let largest = a.iter().fold(0.0f32, |most, own| most.max(own.abs()));
    assert!(a.len() == b.len() && largest > 1e-3, "nothing is compared");
    assert!(a.iter().zip(b).all(|(a, b)| (a - b).abs() < 2e-4 * largest));
}

/// `count` of each atom's `all` components from the `first`: [atom, component, channel].
fn degree(vectors: &Tensor<2>, all: usize, first: usize, count: usize) -> Tensor<3> {
    let [rows, width] = vectors.dims();
    vectors
        .clone()
        .reshape([rows / all, all, width])
        .narrow(1, first, count)
}

#[track_caller]
fn assert_turns([old, new]: [Tensor<3>; 2]) {
    let turn = Tensor::<2>::from_data(rotation().transpose().to_cols_array_2d(), &Device::flex());
    assert_same(&values(&turn.unsqueeze().matmul(old)), &values(&new));
}

#[track_caller]
fn assert_same_inner_products(both: [Tensor<3>; 2]) {
    let [old, new] = both.map(|own| values(&own.clone().transpose().matmul(own)));
    assert_same(&old, &new);
}

#[test]
fn numbering_and_rigid_motion_change_nothing_and_moving_an_atom_does() {
    for case in Model::PAPERS.map(|model| Case::new(model, 3, MOLECULES)) {
        for molecule in case.molecules() {
            let mut bent = molecule.clone();
            bent.positions[0][2] += 0.7;
            let turned = moved(molecule, |own| rotation() * own + Vec3::new(3.0, -7.0, 1.0));
            let mirrored = moved(molecule, |own| own * Vec3::new(-1.0, 1.0, 1.0));
            let all = case.predict(&[molecule, &reversed(molecule), &turned, &mirrored, &bent]);
            all[1..4].iter().for_each(|&own| assert_near(own, all[0]));
            let rounding = all[1..4]
                .iter()
                .map(|own| (own - all[0]).abs())
                .fold(1e-7, f64::max);
            assert!(
                (all[4] - all[0]).abs() > 10.0 * rounding,
                "{:?}: {all:?}",
                case.setup.model
            );
        }
    }
}

#[test]
fn distant_fragments_add_up() {
    for model in [Model::Visnet, Model::Gotennet, Model::Empp] {
        let case = Case::new(model, 3, "CCN.OC=O CCN OC=O");
        let all = case.predict(&case.molecules());
        assert_near(all[0], all[1] + all[2]);
    }
}

#[test]
fn visnet_is_continuous_at_the_cutoff() {
    let case = Case::new(Model::Visnet, 3, "CO");
    let at = |distance| {
        let positions = vec![[0.0; 3], [distance, 0.0, 0.0]];
        case.predict(&[&Features {
            positions,
            ..case.molecules()[0].clone()
        }])[0]
    };
    assert_near(at(4.999), at(5.001));
    assert!((at(3.0) - at(5.001)).abs() > 1e-3);
}

#[test]
fn harmonics_multiply_to_legendres_polynomials() {
    let [a, b] = [Vec3::new(0.3, -1.0, 0.4), Vec3::new(2.0, 0.5, -0.7)].map(Vec3::normalize);
    let products = Vec::from_iter(
        spherical(a)
            .into_iter()
            .zip(spherical(b))
            .map(|(a, b)| a * b),
    );
    let cosine = a.dot(b);
    assert_same(
        &[products[..3].iter().sum(), products[3..].iter().sum()],
        &[cosine, (3.0 * cosine * cosine - 1.0) / 2.0],
    );
}

#[test]
fn dihedrals_equal_the_inner_product_of_rejections() {
    let (_, weights, [batch, _]) = parts(|_, layout| layout.zeros("unused", [1, 1]));
    let (space, mut rng) = (
        Neighbourhood::new(&batch, &weights.device()),
        stats::generator(0, "test"),
    );
    for (degrees, components) in [(1..=1, 0..3), (2..=2, 3..8), (1..=2, 0..8)] {
        let size = components.len();
        let drawn = [(); 2].map(|()| {
            Vec::from_iter((0..space.pairs.to.rows * size * 8).map(|_| rng.random::<f32>()))
        });
        let [a, b] = drawn.clone().map(|own| rows(own, 8, &weights.device()));
        let got = values(&Harmonics::new(&space, degrees).rejected_inner(&space.pairs, &a, &b));
        let expected = space.pairs.ends().map(|(to, from)| {
            let y = &spherical(
                (batch.atoms[from as usize].at - batch.atoms[to as usize].at).normalize_or_zero(),
            )[components.clone()];
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let [a, b] = [(0, to), (1, from)].map(|(side, atom)| {
                let own = Vec::from_iter(
                    (0..size).map(|component| drawn[side][(atom as usize * size + component) * 8]),
                );
                Vec::from_iter(
                    own.iter()
                        .zip(y)
                        .map(|(value, harmonic)| value - harmonic * dot(y, &own)),
                )
            });
            dot(&a, &b)
        });
        let expected = Vec::from_iter(expected);
        assert_same(
            &expected,
            &Vec::from_iter(got.into_iter().step_by(8).take(expected.len())),
        );
    }
}

#[test]
fn attention_sums_to_one_over_real_senders() {
    let pairs = Pairs::all(&[0..2, 2..3], &[0..3, 3..4]);
    let scores = rows(
        (0..56).map(|own| (own as f32).sin() * 9.0).collect(),
        8,
        &Device::flex(),
    );
    assert_same(
        &values(&pairs.total(&pairs.softmax(scores))),
        &[&[1.0; 24][..], &[0.0; 104]].concat(),
    );
}

#[test]
fn visnets_vectors_turn_and_its_scalars_stay() {
    let (network, weights, batches) =
        parts(|recipe, layout| visnet::Visnet::new(recipe, 2, layout));
    let states = batches.map(|own| network.encode(&weights, &own, &[]).0);
    assert_same(&values(&states[0].scalars), &values(&states[1].scalars));
    assert_same(&values(&states[0].edges), &values(&states[1].edges));
    assert_turns(states.each_ref().map(|own| degree(&own.vectors, 8, 0, 3)));
    assert_same_inner_products(states.each_ref().map(|own| degree(&own.vectors, 8, 3, 5)));
}

#[test]
fn gotennets_tensors_turn_and_its_scalars_stay() {
    let (network, weights, batches) = parts(gotennet::Gotennet::new);
    let states = batches.map(|own| network.encode(&weights, &own));
    assert_same(&values(&states[0].scalars), &values(&states[1].scalars));
    assert_same(&values(&states[0].edges), &values(&states[1].edges));
    assert_turns(
        states
            .each_ref()
            .map(|own| degree(&own.tensors[0], 3, 0, 3)),
    );
    assert_same_inner_products(
        states
            .each_ref()
            .map(|own| degree(&own.tensors[1], 5, 0, 5)),
    );
}

#[test]
fn empp_cannot_see_the_missing_atom_and_its_loss_turns_with_the_grid() {
    let (network, weights, [mut batch, turned]) = parts(empp::Empp::new);
    let (grid, masked) = (empp::sphere(), empp::Masked::new(&batch, |_| 3));
    let loss = |masked, grid: &[Vec3]| {
        network
            .position_loss(&weights, masked, &[0.4], grid)
            .into_scalar::<f64>()
    };
    let turned = empp::Masked::new(&turned, |_| 3);
    assert_near(
        loss(
            &turned,
            &Vec::from_iter(grid.iter().map(|&own| rotation() * own)),
        ),
        loss(&masked, &grid),
    );

    batch.atoms[3].at.x += 0.5;
    let scalars = |masked, label| values(&network.encode(&weights, masked, &[label]).scalars);
    let shifted = empp::Masked::new(&batch, |_| 3);
    assert_eq!(scalars(&shifted, 0.4), scalars(&masked, 0.4));
    assert_ne!(scalars(&masked, -1.0), scalars(&masked, 0.4));
    assert_ne!(loss(&shifted, &grid), loss(&masked, &grid));

    let way = masked.witnesses[0].1;
    let predicted = network.locate(
        &weights,
        network.encode(&weights, &masked, &[0.4]),
        &masked.witnesses,
        &grid,
    );
    let [direction, distance] = empp::targets(way, &grid);
    for own in predicted
        .map(|own| values(&own.narrow(0, 0, 1)))
        .iter()
        .chain([&direction, &distance])
    {
        assert_near(own.iter().map(|own| own.exp()).sum::<f32>().into(), 1.0);
    }
    let peak = |score: &dyn Fn(usize) -> f32| {
        (0..grid.len()).max_by(|&a, &b| score(a).total_cmp(&score(b)))
    };
    assert_eq!(peak(&|own| direction[own]), peak(&|own| grid[own].dot(way)));
}

#[test]
fn empp_predicts_without_the_label_and_a_lone_atom_adds_no_loss() {
    for (smiles, has_witness) in [("CCO", true), ("C [Na+].[Cl-]", false)] {
        let case = Case::new(Model::Empp, 3, smiles);
        let [first, second] = [0.0, 2.0].map(|label| case.pass(&case.network.parameters, label));
        assert_eq!(values(&first.outputs[0].0), values(&second.outputs[0].0));
        let penalty = first.penalty.unwrap().into_scalar::<f32>();
        assert!(if has_witness {
            penalty > 0.0
        } else {
            penalty == 0.0
        });
    }
    let case = Case::new(Model::Empp, 3, MOLECULES);
    let tracked = case.tracked();
    let gradients = case.pass(&tracked, 0.0).penalty.unwrap().backward();
    assert!(
        tracked.0[0]
            .grad(&gradients)
            .unwrap()
            .abs()
            .sum()
            .into_scalar::<f32>()
            > 0.0
    );
}

#[test]
fn moleculeformers_positions_move_with_the_molecule() {
    let (network, weights, batches) = parts(moleculeformer::Moleculeformer::new);
    let bonds = [[0, 1], [1, 2], [1, 3], [3, 4]];
    let [old, new] = batches
        .each_ref()
        .map(|own| network.read_atoms(&weights, own, &bonds));
    (0..2).for_each(|own| assert_same(&values(&old[own]), &values(&new[own])));
    assert_turns([&old[2], &new[2]].map(|own| own.clone().narrow(1, 0, 3).unsqueeze_dim(2)));
    assert!((values(&old[2])[0] - batches[0].atoms[0].at.x).abs() > 1e-3);
    // The atoms' degrees are 1, 3, 1, 2 and 1.
    assert_eq!(moleculeformer::line_graph(&bonds, 5).len(), 3 + 1);
}

#[test]
fn each_branch_of_moleculeformer_bears_on_its_prediction() {
    let case = Case::new(Model::Moleculeformer, 3, "CC=O CCO");
    let [own, other] = [0, 1].map(|own| case.molecules()[own]);
    let mut changed = [(); 3].map(|()| own.clone());
    changed[0].graph.atoms[0] = own.graph.atoms[1];
    changed[1]
        .graph
        .bonds
        .iter_mut()
        .for_each(|bond| bond.1 = other.graph.bonds[0].1);
    changed[2].environments.clone_from(&other.environments);
    let all = case.predict(&[own, &changed[0], &changed[1], &changed[2]]);
    assert!(all[1..].iter().all(|own| (own - all[0]).abs() > 1e-4));
}

#[test]
fn unimols_pair_state_ignores_motion_and_permutes_with_the_atoms() {
    let (network, weights, [batch, turned]) = parts(unimol_pretraining::Pretraining::new);
    let mut backwards = Batch::default();
    backwards.push(batch.atoms.iter().rev().map(|&own| crate::layers::Atom {
        at: own.at + 4.0,
        ..own
    }));
    let sequences = [&batch, &turned, &backwards].map(unimol::Sequence::new);
    let encoded = sequences
        .each_ref()
        .map(|own| network.encoder.encode(&weights, own));
    let size = sequences[0].tokens.len();
    let [plain, turned, backwards] = encoded.each_ref().map(|own| {
        let square = own.states[1]
            .clone()
            .narrow(0, 0, size * size)
            .reshape([size, size, 8]);
        square.narrow(0, 1, size - 2).narrow(1, 1, size - 2)
    });
    assert_same(&values(&plain), &values(&turned));
    assert_same(&values(&plain), &values(&backwards.flip([0, 1])));

    assert_turns([0, 1].map(|own| {
        network
            .moves(&weights, &sequences[own], &encoded[own])
            .narrow(1, 0, 3)
            .unsqueeze_dim(2)
    }));
    let distances = values(&network.distances(
        &weights,
        &sequences[0],
        &encoded[0],
        &[[2, 7], [7, 2], [2, 3]],
    ));
    assert!(distances[0] == distances[1] && distances[0] != distances[2]);
}

#[test]
fn unimols_pair_state_sums_the_layers_scores() {
    let (encoder, mut weights, [batch, _]) = parts(unimol::Encoder::new);
    let mut layout = Layout::default();
    unimol::Encoder::new(
        &Case::new(Model::Unimol, 3, "C").network.recipe,
        &mut layout,
    );
    // Without their outputs, all layers read the same tokens, and so each one's scores can be had alone.
    let silence = |weights: &mut Parameters, part: &dyn Fn(&str) -> bool| {
        let chosen = layout
            .0
            .iter()
            .zip(&mut weights.0)
            .filter(|own| own.0.name.starts_with("layer") && part(&own.0.name));
        chosen.for_each(|own| *own.1 = own.1.zeros_like());
    };
    silence(&mut weights, &|name| name.contains("output"));
    let added = |weights: &Parameters| {
        let [first, last] = encoder
            .encode(weights, &unimol::Sequence::new(&batch))
            .states;
        last - first
    };
    let [a, b, c] = ["layer1", "layer2", "layer3"].map(|kept| {
        let mut weights = weights.clone();
        silence(&mut weights, &|name| !name.starts_with(kept));
        added(&weights)
    });
    assert_same(&values(&added(&weights)), &values(&(a + b + c)));
}
