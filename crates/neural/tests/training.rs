//! Whole runs of every model on the CPU, and their files.

#![cfg(test)]

use std::sync::LazyLock;

use cliffscope_core::*;
use cliffscope_learn::*;
use cliffscope_neural::Device;
use pollster::block_on;

const NETWORKS: [Model; 6] = [
    Model::Mlp,
    Model::Dmpnn,
    Model::Empp,
    Model::Unimol,
    Model::Tower,
    Model::Retrieval,
];

static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::default);

/// Rows of FreeSolv under a split column, with `change` applied to the test labels.
fn table(rows: usize, change: fn(f64) -> f64) -> String {
    let mut table = String::from("smiles,y,set\n");
    for (line, i) in include_str!("../../../public/examples/freesolv.csv")
        .lines()
        .skip(1)
        .zip(0..rows)
    {
        let [value, smiles] = [0, 1].map(|column| line.rsplit(',').nth(column).unwrap());
        let (value, set) = (
            value.parse().unwrap(),
            ["test", "val", "train", "train", "train"][i % 5],
        );
        table += &format!(
            "{smiles},{},{set}\n",
            if set == "test" { change(value) } else { value }
        );
    }
    table
}

fn plan(model: Model, arm: &str, seed: u64) -> Plan {
    let mut setup = Setup::new(model);
    // Conformers have their own tests.
    setup.lattice = setup.lattice.map(|_| Lattice::Flat);
    setup.pretraining = setup.pretraining.map(|_| 2);
    setup.recipe = setup.recipe.map(|recipe| Recipe {
        epochs: 6,
        width: 16,
        ..recipe
    });
    Plan {
        setup,
        arm: Arm::from_name(arm).unwrap(),
        seed,
    }
}

fn task(table: &str, setup: &Setup) -> Task {
    let mut settings = Settings::default();
    settings.labels.split_column = Some("set".into());
    let task = async {
        let structures = Structures::read(
            &Table::read(table.as_bytes(), &Serial).await?.into(),
            &settings.structures,
            &Serial,
        )
        .await?;
        let dataset = Dataset::new(&structures, &settings.labels, &Serial).await?;
        let pairs = SimilarPairs::search(&dataset, settings.cliffs.threshold, &Serial).await?;
        let graph = CliffGraph::new(&dataset, &pairs, &settings.cliffs, &Serial).await?;
        let features =
            Features::of_dataset(&dataset, setup.inputs(&settings), &SHAPES, &Serial).await?;
        let split = Split::imported(&dataset)?;
        Task::new(
            (&dataset, &pairs, &graph),
            &split,
            &settings,
            setup,
            &features,
            &Serial,
        )
        .await
    };
    block_on(task).unwrap()
}

fn run_on(task: &Task, plan: &Plan) -> (Run, SavedModel) {
    block_on(train(task, plan, &Device::cpu(), &mut |_, _| {})).unwrap()
}

fn run(plan: Plan) -> Run {
    run_on(&task(&table(400, |value| value), &plan.setup), &plan).0
}

fn predict(file: &[u8], smiles: &[&str]) -> Result<Vec<Prediction>> {
    let predictor = block_on(Predictor::new(SavedModel::read(file)?, &Serial))?;
    let smiles = smiles.iter().map(|&own| own.into()).collect();
    let answers = block_on(predictor.predict(smiles, &Device::cpu(), &Serial))?;
    Ok(answers
        .into_iter()
        .map(std::result::Result::unwrap)
        .collect())
}

#[test]
fn without_weight_every_arm_is_base() {
    // Not retrieval: the molecules of pairs count towards the entropy of its gate.
    for model in [Model::Mlp, Model::Dmpnn, Model::Tower, Model::Gp] {
        let base = run(plan(model, "base", 1)).predictions;
        for (_, name, _) in Arm::OPTIONS[1..]
            .iter()
            .filter(|option| option.0.suits(model))
        {
            let mut plan = plan(model, name, 1);
            assert_ne!(run(plan).predictions, base, "{plan}");
            (plan.setup.loss.lambda, plan.setup.loss.pair_weight) = (0.0, 0.0);
            // Pairs of no weight still lengthen the sums, which then round otherwise.
            let tolerance = if plan.arm.extra == Extra::None {
                0.0
            } else {
                1e-3
            };
            let steps = run(plan)
                .predictions
                .into_iter()
                .zip(&base)
                .map(|(a, b)| (a - b).abs());
            assert!(steps.fold(0.0, f64::max) <= tolerance, "{plan}");
        }
    }
}

#[test]
fn test_labels_change_no_prediction() {
    let tables = [
        table(400, |value| value),
        table(400, |value| 50.0 - 7.0 * value),
    ];
    for (model, arm) in [
        (Model::Mlp, "adaptive+pair"),
        (Model::Dmpnn, "adaptive+pair"),
        (Model::Retrieval, "adaptive+pair"),
        (Model::Empp, "adaptive+pair"),
        (Model::Unimol, "adaptive+pair"),
        (Model::Gp, "fixed"),
        (Model::Knn, "base"),
    ] {
        // With a validation set, and with one held out of train.
        for val in ["val", "train"] {
            let plan = plan(model, arm, 1);
            let [a, b] = tables
                .each_ref()
                .map(|table| run_on(&task(&table.replace("val", val), &plan.setup), &plan));
            assert_eq!(a.0.predictions, b.0.predictions, "{plan}");
            assert_eq!(a.1.weights, b.1.weights, "{plan}");
        }
    }
}

#[test]
fn one_seed_repeats_exactly_and_another_does_not() {
    for model in NETWORKS {
        let [first, again, other] =
            [1, 1, 2].map(|seed| run(plan(model, "adaptive+pair", seed)).predictions);
        assert_eq!(first, again);
        assert_ne!(first, other);
    }
}

#[test]
fn lambda_follows_the_validation_errors_of_the_epoch_before() {
    let [fixed, adaptive] = ["fixed", "adaptive"].map(|arm| run(plan(Model::Mlp, arm, 1)).history);
    assert!(fixed.iter().all(|epoch| epoch.lambda == 0.1));
    // Equal weights, batches and λ make the first epochs equal.
    assert_eq!(
        (fixed[0].loss, fixed[0].lambda),
        (adaptive[0].loss, adaptive[0].lambda)
    );
    let mut smoothed = 0.0;
    for epochs in adaptive.windows(2) {
        let [q1, q4] = epochs[0].quartiles.unwrap();
        smoothed = 0.7 * smoothed + 0.3 * (q4 - q1) / (0.5 * (q4 + q1) + 1e-8);
        assert!((epochs[1].lambda - 0.1 * (4.0 * smoothed).exp().clamp(0.25, 4.0)).abs() < 1e-12);
    }
}

#[test]
fn with_few_validation_neighbours_lambda_stays_and_the_run_says_so() {
    let plan = plan(Model::Mlp, "adaptive", 1);
    let (run, _) = run_on(&task(&table(30, |value| value), &plan.setup), &plan);
    assert!(run.history.iter().all(|epoch| epoch.lambda == 0.1));
    assert!(run.notes[0].contains("λ stayed fixed"));
}

#[test]
fn thirty_two_molecules_are_learnt_and_the_best_epoch_is_kept() {
    for model in [Model::Mlp, Model::Dmpnn].into_iter().chain(Model::PAPERS) {
        let mut plan = plan(model, "base", 1);
        plan.setup.recipe = model.recipe().map(|recipe| Recipe {
            epochs: 400,
            ..recipe
        });
        let mut task = task(&table(54, |value| value), &plan.setup);
        assert_eq!(task.train.len(), 32);
        task.test = task.val.iter().map(|own| own.features.clone()).collect();
        let Run {
            history,
            predictions,
            ..
        } = run_on(&task, &plan).0;
        assert!(history[399].loss < 0.05 * history[0].loss, "{plan}");
        let errors = task
            .val
            .iter()
            .zip(predictions)
            .map(|(own, predicted)| (predicted - own.value).abs());
        let least = history
            .iter()
            .map(|epoch| epoch.validation)
            .fold(f64::INFINITY, f64::min);
        assert!(
            least < history[399].validation && stats::mean(errors) == Some(least),
            "{plan}"
        );
    }
}

#[test]
fn a_constant_target_is_predicted_exactly() {
    let rows = (1..12).map(|n| {
        format!(
            "{},0.5,{}\n",
            "C".repeat(n),
            if n > 9 { "test" } else { "train" }
        )
    });
    let table = format!("smiles,y,set\n{}", String::from_iter(rows));
    for &(model, ..) in Model::OPTIONS {
        let plan = plan(model, "base", 1);
        assert_eq!(
            run_on(&task(&table, &plan.setup), &plan).0.predictions,
            [0.5; 2]
        );
    }
}

#[test]
fn a_saved_model_predicts_what_its_run_did() {
    let table = table(200, |value| value);
    let tested = table.lines().filter(|line| line.ends_with("test"));
    let smiles = Vec::from_iter(tested.map(|line| line.split(',').next().unwrap()));
    for &(model, ..) in Model::OPTIONS {
        let plan = plan(model, "base", 1);
        let (run, saved) = run_on(&task(&table, &plan.setup), &plan);
        let file = saved.write().unwrap();
        assert_eq!(SavedModel::read(&file).unwrap().weights, saved.weights);
        for (prediction, expected) in predict(&file, &smiles).unwrap().iter().zip(run.predictions) {
            assert!((prediction.value - expected).abs() < 1e-9, "{plan}");
        }
    }
}

#[test]
fn pretraining_changes_the_start_and_is_named() {
    let mut plan = plan(Model::Unimol, "base", 1);
    let pretrained = run(plan);
    assert!(pretrained.notes[0].contains("on the training molecules alone"));
    plan.setup.pretraining = Some(0);
    assert_ne!(run(plan).history[0].loss, pretrained.history[0].loss);
    assert_eq!(plan.setup.name(), "unimol-scratch");
}

fn gated(gate: Gate) -> Plan {
    let mut plan = plan(Model::Retrieval, "base", 1);
    plan.setup.gate = Some(gate);
    plan
}

#[test]
fn a_memory_holds_the_training_set_and_nothing_else() {
    for &(gate, ..) in Gate::OPTIONS {
        let plan = gated(gate);
        let mut task = task(&table(200, |value| value), &plan.setup);
        // Were a validation molecule in the memory, such a label would stand out.
        task.val.iter_mut().for_each(|own| own.value += 1000.0);
        let (run, saved) = run_on(&task, &plan);
        let scaler = Scaler::new(&task.train);
        let labels = Vec::from_iter(
            task.train
                .iter()
                .map(|own| scaler.standard(own.value) as f32),
        );
        let held = saved.weights.0["memory.entries"].values.iter().step_by(2);
        assert_eq!(Vec::from_iter(held.copied()), labels, "{plan}");
        assert!(
            run.history
                .iter()
                .all(|epoch| (0.0..=1.0).contains(&epoch.gate.unwrap()))
        );

        // Nor does any test molecule bear on another.
        task.test.truncate(1);
        assert!(
            (run_on(&task, &plan).0.predictions[0] - run.predictions[0]).abs() < 1e-4,
            "{plan}"
        );
    }
}

#[test]
fn the_static_gate_stays_and_the_boosted_one_is_stuck_open() {
    let alphas =
        |gate| Vec::from_iter(run(gated(gate)).history.iter().map(|own| own.gate.unwrap()));
    assert!(alphas(Gate::Static).windows(2).all(|two| two[0] == two[1]));
    assert!(alphas(Gate::Mixture).windows(2).all(|two| two[0] != two[1]));
    assert!(alphas(Gate::Boosted).iter().all(|&own| own > 0.95));
}

#[test]
fn the_tower_learns_and_stops_ten_epochs_after_its_least_rmse() {
    let mut plan = plan(Model::Tower, "base", 1);
    plan.setup.recipe = plan.setup.recipe.map(|own| Recipe {
        epochs: 1000,
        rate: 0.01,
        ..own
    });
    let mut task = task(&table(200, |value| value), &plan.setup);
    task.test = task.val.iter().map(|own| own.features.clone()).collect();
    let Run {
        history,
        predictions,
        ..
    } = run_on(&task, &plan).0;
    let errors = task
        .val
        .iter()
        .zip(predictions)
        .map(|(own, predicted)| (predicted - own.value).abs());
    let kept = history[history.len() - 11].validation;
    assert!(history.len() < 1000 && kept < 0.6 * history[0].validation);
    assert_eq!(stats::mean(errors), Some(kept));
}

const MLP: &[u8] = include_bytes!("data/mlp-1.safetensors");

/// These files are never made again: users hold others like them.
#[test]
fn models_of_format_1_predict_as_they_did() {
    for (file, expected) in [
        (MLP, [-4.07339, -3.3221]),
        (
            include_bytes!("data/dmpnn-1.safetensors"),
            [-3.32987, -4.475],
        ),
        (
            include_bytes!("data/retrieval-1.safetensors"),
            [-3.51822, -3.51373],
        ),
        (
            include_bytes!("data/gp-1.safetensors"),
            [-4.68505, -3.73201],
        ),
    ] {
        let predictions = predict(file, &["CCCCCO", "C[C@H](N)c1ccc(Cl)cc1"]).unwrap();
        for (prediction, expected) in predictions.iter().zip::<[f64; 2]>(expected) {
            assert!((prediction.value - expected).abs() < 1e-4);
        }
    }
}

#[test]
fn a_file_that_is_no_model_is_refused_with_its_cause() {
    let edited = |old: &str, new: &str| {
        let start = MLP
            .windows(old.len())
            .position(|own| own == old.as_bytes())
            .unwrap();
        [&MLP[..start], new.as_bytes(), &MLP[start + new.len()..]].concat()
    };
    for (file, cause) in [
        (
            b"smiles,y\nCCO,1\n".to_vec(),
            "not a whole safetensors file",
        ),
        (
            MLP[..MLP.len() - 1].to_vec(),
            "not a whole safetensors file",
        ),
        (
            edited("cliffscope", "some-other"),
            "another program made it",
        ),
        (
            edited(r#"version\":1"#, r#"version\":2"#),
            "format version 2",
        ),
        (edited(r#"\"mlp"#, r#"\"rnn"#), "settings are damaged"),
        (edited(r#"width\":2"#, r#"width\":0"#), "The width is 0"),
        (edited(r#"width\":2"#, r#"width\":3"#), "no 2048 × 3 matrix"),
    ] {
        let message = predict(&file, &["CCO"]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
