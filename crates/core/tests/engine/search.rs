//! Both searches against brute force.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

/// Variations on a few themes, so that every similarity occurs, and every width of counter.
fn random_sets(rng: &mut Pcg32, count: usize, size: u32) -> Vec<Vec<u32>> {
    let set = |_| {
        let (theme, kept) = (
            rng.random_range(0..4) * size / 2,
            rng.random_range(0.3..1.0),
        );
        let mut set: BTreeSet<u32> = (theme..theme + size)
            .filter(|_| rng.random_bool(kept))
            .collect();
        set.insert(rng.random_range(0..3 * size));
        set.into_iter().collect()
    };
    (0..count).map(set).collect()
}

fn similarities(sets: &[Vec<u32>]) -> Vec<Vec<f64>> {
    let tanimoto = |a: &Vec<u32>, b: &Vec<u32>| {
        let shared = a
            .iter()
            .filter(|feature| b.binary_search(feature).is_ok())
            .count();
        shared as f64 / (a.len() + b.len() - shared) as f64
    };
    sets.iter()
        .map(|a| sets.iter().map(|b| tanimoto(a, b)).collect())
        .collect()
}

/// The molecules of `pool` other than `own`, the most similar first, ties by row.
fn ranked(row: &[f64], own: u32, pool: impl Iterator<Item = u32>) -> Vec<(u32, f64)> {
    let mut all: Vec<_> = pool
        .filter(|&m| m != own)
        .map(|m| (m, row[m as usize]))
        .collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all
}

fn plain(neighbours: &[Neighbour]) -> Vec<(u32, f64)> {
    neighbours
        .iter()
        .map(|n| (n.molecule, n.similarity()))
        .collect()
}

fn laid_out(sets: &[Vec<u32>]) -> Arc<Fingerprints> {
    Fingerprints::new(&sets.iter().map(Vec::as_slice).collect::<Vec<_>>())
        .unwrap()
        .into()
}

#[test]
fn pairs_and_nearest_equal_brute_force() {
    let mut rng = Pcg32::seed_from_u64(1);
    for (count, size) in [
        (1, 5),
        (2, 3),
        (256, 6),
        (257, 24),
        (600, 12),
        (300, 70),
        (60, 500),
    ] {
        let sets = random_sets(&mut rng, count, size);
        let (fingerprints, truth) = (laid_out(&sets), similarities(&sets));
        let all: Vec<u32> = (0..count as u32).collect();
        let search = |threshold| {
            block_on(SimilarPairs::among(
                &fingerprints,
                threshold,
                max_pairs(100_000),
                &Serial,
            ))
            .unwrap()
        };
        let widest = search(0.05);
        for threshold in [0.05, 1.0 / 3.0, 0.5, 0.6, 0.7, 0.9, 1.0] {
            let (pairs, narrowed) = (
                search(threshold),
                block_on(widest.narrowed(threshold, &Serial)).unwrap(),
            );
            for &own in &all {
                let mut expected = ranked(&truth[own as usize], own, all.iter().copied());
                expected.retain(|other| other.1 >= threshold);
                assert_eq!(
                    plain(pairs.neighbours(own)),
                    expected,
                    "{count} sets at {threshold}"
                );
                assert_eq!(narrowed.neighbours(own), pairs.neighbours(own));
            }
        }

        let pool: Vec<u32> = all
            .iter()
            .copied()
            .filter(|_| rng.random_bool(0.8))
            .collect();
        for k in [1, 5] {
            let found = block_on(nearest(
                &fingerprints,
                Some(&search(0.8)),
                &all,
                &pool,
                k,
                &Serial,
            ))
            .unwrap();
            for (&own, found) in all.iter().zip(found) {
                let mut expected = ranked(&truth[own as usize], own, pool.iter().copied());
                expected.truncate(k);
                assert_eq!(plain(&found), expected, "{count} sets, {k} nearest");
            }
        }
    }
}

#[test]
fn too_many_pairs_are_refused() {
    let fingerprints = laid_out(&vec![vec![1, 2, 3]; 10]);
    let search = |limit| block_on(SimilarPairs::among(&fingerprints, 0.5, limit, &Serial));
    assert_eq!(search(45).unwrap().count(), 45);
    assert_eq!(
        search(44).err(),
        Some(Error::TooManyPairs {
            threshold: 0.5,
            limit: 44,
            fitting: None
        })
    );
}

#[test]
fn far_too_many_pairs_are_refused_before_the_search() {
    struct Unused;
    impl Runner for Unused {
        async fn run<J: Job>(
            &self,
            _: &J,
            _: impl FnMut(usize, J::Output) -> Result<()>,
        ) -> Result<()> {
            panic!("the search was started");
        }
    }
    let fingerprints = laid_out(&vec![vec![1, 2, 3]; 100_000]);
    let search = block_on(SimilarPairs::among(
        &fingerprints,
        0.5,
        max_pairs(100_000),
        &Unused,
    ));
    assert!(matches!(search, Err(Error::TooManyPairs { .. })));
}

#[test]
fn counts_and_chirality_tell_apart_what_bits_cannot() {
    let similarity = |rows: &str, counts, chiral| {
        let mut settings = Settings::default();
        settings.cliffs.threshold = 0.1;
        (
            settings.structures.fingerprint.counts,
            settings.structures.fingerprint.chiral,
        ) = (counts, chiral);
        Study::new(rows, &settings)
            .pairs
            .iter()
            .next()
            .unwrap()
            .similarity
    };
    // The fractions are RDKit's.
    let (chains, mirror) = (
        &alkanes(&[0.5, 1.5]),
        "smiles,y\nC[C@H](N)CO,0.5\nC[C@@H](N)CO,1.5\n",
    );
    assert_eq!(
        [
            similarity(chains, false, false),
            similarity(mirror, false, false)
        ],
        [1.0; 2]
    );
    assert_eq!(
        [
            similarity(chains, true, false),
            similarity(mirror, false, true)
        ],
        [22.0 / 25.0, 9.0 / 13.0]
    );
}
