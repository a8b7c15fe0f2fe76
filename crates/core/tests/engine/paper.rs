//! Table 4 of arXiv:2605.17265, and the optima that an integer-programming solver proves for it.

use super::*;

struct Row {
    name: &'static str,
    fraction: f64,
    pairs_nodes_edges: [usize; 3],
    differences: [f64; 4],
    similarities: [f64; 4],
    sizes: [usize; 3],
    most_exposed: usize,
    coverage: f64,
}

fn check(row: Row) -> Study {
    let mut settings = Settings::default();
    settings.labels.replicates = Replicates::Keep;
    settings.cliffs.fraction = row.fraction;
    let study = Study::new(&example(row.name), &settings);
    let graph = study.summary();
    assert_eq!(
        [graph.similar_pairs, graph.nodes, graph.edge_count],
        row.pairs_nodes_edges
    );
    for (q, quartile) in graph.quartiles.iter().enumerate() {
        assert_near(quartile.mean_difference.unwrap(), row.differences[q], 0.02);
        assert_near(quartile.mean_similarity.unwrap(), row.similarities[q], 0.02);
    }

    for seed in 0..5 {
        let settings = SplitSettings {
            seed,
            ..sizes(row.sizes[2] as f64, row.sizes[1] as f64)
        };
        let (_, best) = study.split(SplitMethod::Cliff, settings).unwrap();
        assert_eq!([best.exposed_edges, best.bound], [row.most_exposed; 2]);
        assert_eq!(
            (best.optimal, best.test_test_edges, best.sizes),
            (true, 0, row.sizes)
        );

        let exposure = Some(row.coverage);
        let (_, easier) = study
            .split(
                SplitMethod::Cliff,
                SplitSettings {
                    exposure,
                    ..settings
                },
            )
            .unwrap();
        assert_near(easier.coverage.unwrap(), row.coverage, 0.005);
        assert_eq!(
            (easier.optimal, easier.test_test_edges, easier.sizes),
            (false, 0, row.sizes)
        );

        let (_, random) = study.split(SplitMethod::Random, settings).unwrap();
        assert_near(random.coverage.unwrap(), 0.16, 0.12);
        assert_eq!(random.sizes, row.sizes);
    }
    study
}

#[test]
#[expect(clippy::approx_constant, reason = "3.14 is a measurement")]
fn esol() {
    let study = check(Row {
        name: "esol",
        fraction: 0.2,
        pairs_nodes_edges: [1778, 215, 356],
        differences: [2.99, 3.14, 3.63, 3.63],
        similarities: [0.62, 0.67, 0.71, 0.92],
        sizes: [904, 112, 112],
        most_exposed: 265,
        coverage: 0.5702,
    });
    assert_eq!(study.summary().identical_fingerprints, 65);
}

#[test]
fn freesolv() {
    check(Row {
        name: "freesolv",
        fraction: 0.2,
        pairs_nodes_edges: [814, 156, 163],
        differences: [4.15, 4.92, 5.95, 6.59],
        similarities: [0.58, 0.60, 0.58, 0.62],
        sizes: [511, 64, 67],
        most_exposed: 157,
        coverage: 0.5399,
    });
}

#[test]
fn lipophilicity() {
    check(Row {
        name: "lipophilicity",
        fraction: 0.1,
        pairs_nodes_edges: [16_854, 1181, 1686],
        differences: [1.70, 1.73, 1.90, 2.07],
        similarities: [0.66, 0.68, 0.71, 0.78],
        sizes: [3329, 420, 451],
        most_exposed: 1542,
        coverage: 0.5902,
    });
}
