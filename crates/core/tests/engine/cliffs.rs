//! The cliff graph on tables small enough to work out by hand.

use super::*;

fn ends(study: &Study) -> Vec<(u32, u32)> {
    study
        .graph
        .edges
        .iter()
        .map(|edge| (edge.a, edge.b))
        .collect()
}

#[test]
fn edges_come_by_score_with_ties_by_row() {
    let study = Study::new(&alkanes(&[0.5, 1.5, 2.5, 7.5]), &every_pair());
    assert_eq!(
        ends(&study),
        [(0, 3), (1, 3), (2, 3), (0, 2), (0, 1), (1, 2)]
    );
    let (scores, quartiles): (Vec<_>, Vec<_>) = study
        .graph
        .edges
        .iter()
        .map(|e| (e.score, e.quartile))
        .unzip();
    assert_eq!(
        scores,
        [6.0, 5.0, 4.0, 3.0, 2.0, 2.0].map(|rank| rank / 6.0)
    );
    assert_eq!(quartiles, [4, 3, 3, 2, 1, 1]);
}

#[test]
fn rounding_adds_no_cliff() {
    // 0.28 × 300 is 84.00000000000001, and 2.2 − 1.2 is 1.0000000000000002.
    let mut settings = Settings::default();
    settings.cliffs.fraction = 0.28;
    let distinct: Vec<f64> = (0..25).map(|i| 1.7f64.powi(i)).collect();
    assert_eq!(
        Study::new(&alkanes(&distinct), &settings).graph.edges.len(),
        84
    );
    settings = every_pair();
    settings.cliffs.min_difference = 1.0;
    assert_eq!(
        ends(&Study::new(&alkanes(&[1.2, 2.2, 2.3]), &settings)),
        [(0, 2)]
    );
}

#[test]
fn the_cap_keeps_a_molecules_best_edges() {
    let mut settings = every_pair();
    settings.cliffs.cap = 1;
    let study = Study::new(&alkanes(&[0.5, 1.5, 2.5, 7.5]), &settings);
    assert_eq!(
        (ends(&study), study.graph.capped),
        (vec![(0, 3), (1, 2)], 4)
    );
}

#[test]
fn a_salt_and_its_parent_are_no_cliff_unless_rows_are_kept() {
    let table = "smiles,y\nNCCCCc1ccccc1,0.5\nCl.NCCCCc1ccccc1,3.5\n";
    let mut settings = every_pair();
    let merged = Study::new(table, &settings);
    assert_eq!(
        (merged.graph.edges.len(), merged.graph.salt_effects.len()),
        (0, 1)
    );
    assert_eq!(merged.dataset.cause(0, 1, 0.9), Some(Cause::CounterIon));
    settings.labels.replicates = Replicates::Keep;
    assert_eq!(ends(&Study::new(table, &settings)), [(0, 1)]);
}

#[test]
fn the_odd_one_out_is_the_only_suspect() {
    let mut settings = Settings::default();
    settings.cliffs.fraction = 0.4;
    let study = Study::new(&alkanes(&[1.0, 1.1, 9.0, 1.2, 1.3]), &settings);
    let found = suspects(&study.dataset, &study.pairs, &study.graph);
    assert_eq!(
        found,
        [Suspect {
            molecule: 2,
            neighbours: 4,
            cliffs: 4,
            neighbour_median: 1.15
        }]
    );
}

#[test]
fn no_cliffs_is_a_result_with_its_cause() {
    for (table, cause) in [
        ("smiles,y\nCCO,1.5\n".to_string(), "only one molecule"),
        (
            "smiles,y\nCCO,1.5\nc1ccccc1,2.5\n".into(),
            "no two of the 2 molecules",
        ),
        (
            alkanes(&[2.5; 3]),
            "in all 3 similar pairs, both have the same value",
        ),
    ] {
        let sentence = Study::new(&table, &Settings::default())
            .summary()
            .sentence();
        assert!(
            sentence.starts_with("No cliffs") && sentence.contains(cause),
            "{sentence}"
        );
    }
}

#[test]
fn settings_out_of_range_are_named() {
    let Study { dataset, pairs, .. } = Study::new(&alkanes(&[0.5, 1.5]), &Settings::default());
    for threshold in [0.0, 1.5, f64::NAN] {
        let error = block_on(SimilarPairs::search(&dataset, threshold, &Serial))
            .err()
            .unwrap();
        assert!(error.to_string().starts_with("The threshold is"));
    }
    let settings = CliffSettings {
        fraction: 10.0,
        ..CliffSettings::default()
    };
    let error = block_on(CliffGraph::new(&dataset, &pairs, &settings, &Serial))
        .err()
        .unwrap();
    assert_eq!(
        error.to_string(),
        "The fraction is 10, but must be above 0 and at most 1."
    );
}
