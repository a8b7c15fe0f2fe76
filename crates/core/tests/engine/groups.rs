//! Splits by scaffold, cluster and time.

use std::collections::BTreeMap;

use serde_json::json;

use super::*;

fn scaffolds(dataset: &Dataset) -> Groups {
    block_on(Groups::scaffolds(dataset, &Serial)).unwrap()
}

fn clusters(dataset: &Dataset) -> Groups {
    Groups::butina(
        dataset,
        &block_on(SimilarPairs::search(dataset, 0.5, &Serial)).unwrap(),
    )
}

#[test]
fn clusters_equal_rdkits_and_the_scaffold_order_deepchems() {
    let (dataset, peers) = (peers_dataset(), peers());
    assert_eq!(json!(clusters(&dataset).keys), peers["butina"]);
    let split = Split::by_scaffold(
        &dataset,
        &scaffolds(&dataset),
        ScaffoldOrder::DeepChem,
        &sizes(0.1, 0.1),
    )
    .unwrap();
    assert_eq!(
        json!({"val": split.members(Set::Val), "test": split.members(Set::Test)}),
        peers["deepchem"]
    );
}

#[test]
fn seeded_splits_divide_no_group_and_come_near_their_sizes() {
    let dataset = read(example("esol")).unwrap();
    let (scaffolds, clusters) = (scaffolds(&dataset), clusters(&dataset));
    let mut distinct = Vec::new();
    for seed in 0..10 {
        let settings = SplitSettings {
            seed,
            ..sizes(100.0, 50.0)
        };
        for (groups, split) in [
            (
                &scaffolds,
                Split::by_scaffold(&dataset, &scaffolds, ScaffoldOrder::Seeded, &settings).unwrap(),
            ),
            (
                &clusters,
                Split::by_cluster(&dataset, &clusters, &settings).unwrap(),
            ),
        ] {
            let sets = BTreeMap::from_iter(groups.keys.iter().zip(&split.sets));
            assert!(
                groups
                    .keys
                    .iter()
                    .zip(&split.sets)
                    .all(|(key, set)| sets[key] == set)
            );
            assert_eq!(
                [Set::Test, Set::Val].map(|set| split.members(set).len()),
                [100, 50]
            );
            assert!(!distinct.contains(&split));
            distinct.push(split);
        }
    }
}

#[test]
fn too_few_scaffolds_say_why_and_offer_clusters() {
    let split = |ends: &[&str], order, val| {
        let rows = (0..10).map(|row| {
            format!(
                "{}{},{row}.5\n",
                "C".repeat(1 + row),
                ends[row % ends.len()]
            )
        });
        let dataset = read(format!("smiles,y\n{}", String::from_iter(rows))).unwrap();
        Split::by_scaffold(&dataset, &scaffolds(&dataset), order, &sizes(0.1, val))
    };
    let rings = ["c1ccccc1", "C1CCNCC1", "C1CC1"];
    for order in [ScaffoldOrder::Seeded, ScaffoldOrder::DeepChem] {
        for (ends, cause) in [
            (&rings[..2], "have only 2 scaffolds"),
            (&["O"], "has a ring"),
        ] {
            let refusal = split(ends, order, 0.1).unwrap_err().to_string();
            assert!(
                [cause, "three sets cannot be filled", "clusters"]
                    .iter()
                    .all(|own| refusal.contains(own)),
                "{refusal}"
            );
        }
    }
    for (ends, val, sets) in [(&rings[..], 0.1, 3), (&rings[..2], 0.0, 2)] {
        let split = split(ends, ScaffoldOrder::Seeded, val).unwrap();
        assert_eq!(
            Set::ALL
                .iter()
                .filter(|set| split.sets.contains(set))
                .count(),
            sets
        );
    }
}

fn by_time(dates: &str) -> Result<String> {
    let rows = dates
        .split('|')
        .zip(1..)
        .map(|(date, length)| format!("{};{length}.5;{date}\n", "C".repeat(length)));
    let dataset = read(format!("smiles;y;date\n{}", String::from_iter(rows)))?;
    let (split, _) = Split::by_time(&dataset, None, &sizes(1.0, 1.0))?;
    Ok(Vec::from_iter(split.sets.iter().map(|set| set.name())).join(" "))
}

#[test]
fn a_split_by_time_reads_usual_dates_and_divides_none() {
    for dates in [
        "2021|2019|2021.0|2020|",
        "2020-12-01T08:00|2020-01-31|2020-12-01|2020-02|n/a",
        "01/12/2020|31/01/2020|01/12/2020|01/02/2020|",
        "12/01/2020|01/31/2020|12/1/20|02/01/2020|",
        "1.12.2020|31-Jan-2020|20201201|February 1, 2020|",
    ] {
        assert_eq!(
            by_time(dates).unwrap(),
            "test train test val train",
            "{dates}"
        );
    }
    let refusal = |dates| by_time(dates).unwrap_err().to_string();
    assert!(
        refusal("01/02/2020|03/01/2020|04/04/2020")
            .starts_with("Row 2, in column “date”, “01/02/2020” could")
    );
    assert!(refusal("2020|2021|2021").contains("2 distinct dates, so three sets"));
}
