//! How networks learn, and what the arms of CliffLoss change.

use cliffscope_core::{Measure, Metrics, Named, stats};
use cliffscope_learn::{Arm, Epoch};

use crate::bars::bars;
use crate::{Axis, Figure, Ink, Layer, Marks};

/// A line of a figure: what it shows of an epoch, and whether it is dashed.
type Reading = (fn(&Epoch) -> Option<f64>, bool);

/// Loss and validation error; the error in Q1 and Q4; λ; and any gate's α. `runs` has the epochs so
/// far of each run, and each figure goes up to `epochs`.
pub fn curves(target: &str, epochs: usize, runs: &[(Arm, &[Epoch])]) -> Vec<Figure> {
    let of_arm = |arm: Arm| {
        (
            arm,
            Vec::from_iter(
                runs.iter()
                    .filter(|own| own.0 == arm && !own.1.is_empty())
                    .map(|own| own.1),
            ),
        )
    };
    let arms = Vec::from_iter(
        Arm::OPTIONS
            .iter()
            .map(|own| of_arm(own.0))
            .filter(|own| !own.1.is_empty()),
    );
    let error = format!("MAE in {target}");
    let figure = |title: &str, caption: &str, label: &str, readings: &[Reading]| {
        let (mut layers, mut values) = (Vec::new(), Vec::new());
        for (arm, seeds) in &arms {
            for &(read, dashed) in readings {
                let mean = |epoch: usize| {
                    let reached = seeds.iter().filter_map(|history| read(history.get(epoch)?));
                    Some([epoch as f64 + 1.0, stats::mean(reached)?])
                };
                let points: Vec<_> = (0..epochs).map_while(mean).collect();
                values.extend(points.iter().map(|point| point[1]));
                let name = if dashed { "" } else { arm.name() };
                layers.push(Layer::new(
                    name,
                    Ink::Arm(*arm),
                    Marks::Trace { points, dashed },
                ));
            }
        }
        Figure {
            title: title.into(),
            caption: caption.into(),
            x: Axis::from_zero("Epoch", [epochs.max(4) as f64]),
            y: Axis::from_zero(label, values),
            layers,
        }
    };
    let mut all = vec![
        figure(
            "Learning curves",
            "Solid: the error on the validation set. Dashed: the training loss. Lines are means over the runs that got so far.",
            &error,
            &[(|e| Some(e.loss), true), (|e| Some(e.validation), false)],
        ),
        figure(
            "Validation error by severity",
            "Solid: Q4, the sharpest cliffs. Dashed: Q1. It takes 8 validation molecules with a similar training molecule.",
            &error,
            &[
                (|e| Some(e.quartiles?[0]), true),
                (|e| Some(e.quartiles?[1]), false),
            ],
        ),
        figure(
            "λ over time",
            "The adaptive arm raises λ while Q4 is harder than Q1. The paper’s figure 8.",
            "λ",
            &[(|e| Some(e.lambda), false)],
        ),
    ];
    if runs
        .iter()
        .flat_map(|own| own.1)
        .any(|epoch| epoch.gate.is_some())
    {
        let caption =
            "The mean share of a validation molecule’s prediction that comes from the memory.";
        let mut gate = figure("α over time", caption, "α", &[(|e| e.gate, false)]);
        gate.y.range[1] = 1.035;
        all.push(gate);
    }
    all
}

/// A model's name, and the metrics of each of its arms.
pub type Ablated<'a> = (String, Vec<(Arm, &'a Metrics)>);

/// The MAE and Q4/Q1 of each model's arms, and how both move from `base`.
pub fn ablation(target: &str, models: &[Ablated]) -> [Figure; 3] {
    let of = |arms: &[(Arm, &Metrics)], arm: Arm, pick: fn(&Metrics) -> Measure| {
        pick(arms.iter().find(|own| own.0 == arm)?.1).ok()
    };
    let is_trained = |arm: &Arm| {
        models
            .iter()
            .any(|model| model.1.iter().any(|own| own.0 == *arm))
    };
    let arms = || {
        Arm::OPTIONS
            .iter()
            .map(|option| option.0)
            .filter(is_trained)
    };
    let by_arm = |title, caption: &str, label: &str, pick| {
        let row = |arm: Arm| {
            let estimates = models.iter().map(|model| of(&model.1, arm, pick));
            (arm.name().into(), Ink::Arm(arm), estimates.collect())
        };
        let names = models.iter().map(|model| model.0.clone()).collect();
        bars(
            title,
            caption.into(),
            ["Model", label],
            names,
            arms().map(row).collect(),
        )
    };

    let (mut layers, mut all) = (Vec::new(), vec![[-1.0; 2], [1.0; 2]]);
    for arm in arms().filter(|&arm| arm != Arm::BASE) {
        let moves = models.iter().filter_map(|(name, own)| {
            let change = |pick| {
                let change =
                    100.0 * (of(own, arm, pick)?.value / of(own, Arm::BASE, pick)?.value - 1.0);
                change.is_finite().then_some(change)
            };
            Some(([change(|m| m.mae)?, change(|m| m.ratio)?], name.clone()))
        });
        let moves: Vec<_> = moves.collect();
        all.extend(moves.iter().map(|own| own.0));
        layers.push(Layer::new(
            arm.name(),
            Ink::Arm(arm),
            Marks::Labelled(moves),
        ));
    }
    let axis = |label, side: usize| {
        let reach = all.iter().map(|point| 1.3 * point[side].abs());
        Axis::around(label, reach.flat_map(|reach| [-reach, reach]))
    };
    let (x, y) = (axis("Change in MAE, %", 0), axis("Change in Q4/Q1, %", 1));
    let cross = vec![x.range.map(|x| [x, 0.0]), y.range.map(|y| [0.0, y])];
    layers.insert(0, Layer::new("", Ink::Muted, Marks::Lines(cross)));
    [
        by_arm(
            "MAE by arm",
            "The paper’s figure 7, left. Whiskers are 95% intervals. To compare arms, read the paired ones below.",
            &format!("MAE in {target}"),
            |m| m.mae,
        ),
        by_arm(
            "Q4/Q1 by arm",
            "The paper’s figures 7, right, and 9a. The ratio also falls when Q1 gets worse.",
            "MAE in Q4 over MAE in Q1",
            |m| m.ratio,
        ),
        Figure {
            title: "Change from base".into(),
            caption:
                "The paper’s figure 9b: a true gain lies to the lower left. It may still be noise."
                    .into(),
            x,
            y,
            layers,
        },
    ]
}
