//! How test molecules in a retrieval memory fake a gain.

use cliffscope_chem::FingerprintKind;
use cliffscope_core::text::{count, number};
use cliffscope_core::{Dataset, Features, Inputs, Result, Set, stats};
use cliffscope_figures::{Ink, Layer, Marks, Subject, errors};
use cliffscope_learn::{Memory, Search, Vector};

use super::Outcome;
use crate::Chosen;

pub(super) fn inputs() -> Inputs {
    let fingerprint = Some(FingerprintKind {
        counts: true,
        chiral: true,
    });
    Inputs {
        fingerprint,
        ..Inputs::default()
    }
}

fn vector(Features { fingerprint, .. }: &Features) -> Vector {
    let unit = (fingerprint.len() as f32).sqrt().recip();
    fingerprint.iter().map(|&bit| (bit, unit)).collect()
}

pub(super) fn memory(
    dataset: &Dataset,
    features: &[Features],
    chosen: &Chosen,
    share: f64,
) -> Result<Outcome> {
    let (split, severity) = &chosen.scored;
    let (train, test) = (split.members(Set::Train), split.members(Set::Test));
    let leaked = (share.clamp(0.0, 1.0) * test.len() as f64).round() as usize;
    let [known, queries] = [&train, &test]
        .map(|set| Vec::from_iter(set.iter().map(|&own| vector(&features[own as usize]))));
    let [honest, leaky] = [0, leaked].map(|leaked| {
        let labels = train
            .iter()
            .chain(&test[..leaked])
            .map(|&own| dataset.value(own) as f32);
        let memory = Memory::new([&known, &queries[..leaked]].concat(), labels.collect());
        let outcome =
            |(&molecule, recall): (&u32, cliffscope_core::Recall)| cliffscope_core::Outcome {
                molecule,
                measured: dataset.value(molecule),
                predicted: recall.value.into(),
                group: 0,
            };
        Vec::from_iter(
            test.iter()
                .zip(memory.recall(&queries, Search::NEIGHBOURS))
                .map(outcome),
        )
    });
    let mae = |outcomes: &[cliffscope_core::Outcome]| {
        stats::mean(outcomes.iter().map(|own| own.error())).map_or("–".into(), number)
    };
    let mut figure = errors::parity(dataset, severity, &leaky);
    let (inside, outside) = Vec::from_iter(figure.dots().copied())
        .into_iter()
        .partition(|dot| {
            test[..leaked]
                .iter()
                .any(|&own| dot.subject == Subject::Molecule(own))
        });
    figure
        .layers
        .retain(|layer| !matches!(layer.marks, Marks::Dots(_)));
    let layer = |name: &str, series, dots| Layer {
        name: name.into(),
        ink: Ink::Series(series),
        marks: Marks::Dots(dots),
    };
    figure.layers.extend([
        layer("Not in the memory", 1, outside),
        layer("In the memory", 4, inside),
    ]);
    figure.caption = "Each dot is a test molecule. On the line, a prediction is exact.".into();
    Ok(Outcome {
        sentence: format!(
            "With {} of the {} test molecules in the memory, the mean error is {}. With none it is {}.",
            count(leaked),
            count(test.len()),
            mae(&leaky),
            mae(&honest)
        ),
        figure: Some(figure),
        ..Outcome::default()
    })
}
