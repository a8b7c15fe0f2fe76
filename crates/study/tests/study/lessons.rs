//! Each conclusion of the article holds on its molecules.

use cliffscope_study::lessons::{self, Lesson};

use super::*;

const ESOL: &str = include_str!("../../../../public/examples/esol.csv");

fn outcome(study: &Pipeline, lesson: Lesson) -> lessons::Outcome {
    block_on(study.lesson(lesson, &Serial)).unwrap()
}

fn numbers(study: &Pipeline, lesson: Lesson) -> Vec<f64> {
    let sentence = outcome(study, lesson).sentence;
    sentence
        .split(' ')
        .filter_map(|word| word.trim_end_matches(['.', ',']).parse().ok())
        .collect()
}

#[test]
fn the_conclusions_hold_on_esol() {
    let study = open(&[("esol.csv", ESOL)]);
    let pair = ["CC(=O)Nc1ccc(O)cc1", "CC(=O)Nc1ccc(OCC)cc1"].map(String::from);
    // RDKit's bits in both, and in either.
    assert_eq!(numbers(&study, Lesson::Similarity(pair))[..2], [16.0, 30.0]);
    assert!(
        outcome(&study, Lesson::Pair(0.5))
            .sentence
            .ends_with("not a cliff.")
    );
    assert!(
        outcome(&study, Lesson::Pair(1.0))
            .sentence
            .ends_with("is a cliff.")
    );

    let [scaffold, random, cliff] = [
        SplitMethod::Scaffold,
        SplitMethod::Random,
        SplitMethod::Cliff,
    ]
    .map(|own| numbers(&study, Lesson::Split(own))[0]);
    assert!(
        scaffold < random && 2.0 * random < cliff,
        "{scaffold} {random} {cliff}"
    );
    let [exact, noisy] = [0.0, 4.0].map(|most| numbers(&study, Lesson::Noise(most))[1]);
    assert!(
        (0.8..1.25).contains(&exact) && noisy > 1.4,
        "{exact} {noisy}"
    );
    let [_, _, leaky, honest] = numbers(&study, Lesson::Memory(1.0))[..] else {
        panic!()
    };
    assert!(leaky < honest / 2.0);
}

#[test]
fn no_three_molecules_beat_the_puzzles_optimum() {
    let puzzle = outcome(&open(&[("esol.csv", ESOL)]), Lesson::Puzzle)
        .puzzle
        .unwrap();
    let exposed = |test: &[usize]| {
        Some(puzzle.ends_in(test))
            .filter(|own| !own.contains(&2))
            .map(|own| own.iter().sum::<usize>())
    };
    let all = puzzle.molecules.len();
    let best = (0..all.pow(3))
        .filter_map(|own| exposed(&[own % all, own / all % all, own / all / all]))
        .max();
    assert_eq!((exposed(&puzzle.optimum), all), (best, 9));
}
