//! A split made by hand, against the optimum.

use std::f64::consts::TAU;

use cliffscope_core::text::{list, value};
use cliffscope_study::Member;
use cliffscope_study::lessons::{Lesson, Puzzle};
use leptos::prelude::*;

use super::{Live, Part};
use crate::components::picture;

/// A place on the ring, in per cent of the board.
fn place(position: usize, all: usize) -> [f64; 2] {
    let (sine, cosine) = (TAU * position as f64 / all as f64).sin_cos();
    [50.0 + 40.0 * sine, 50.0 - 39.0 * cosine]
}

fn letter(position: usize) -> char {
    ('A'..='Z').nth(position).unwrap_or('?')
}

fn board(puzzle: Puzzle) -> impl IntoView {
    let (all, test) = (puzzle.molecules.len(), RwSignal::new(Vec::<usize>::new()));
    let puzzle = StoredValue::new(puzzle);
    let line = move |(edge, ends): (usize, [usize; 2])| {
        let [[x1, y1], [x2, y2]] = ends.map(|own| place(own, all).map(|own| format!("{own}%")));
        let class =
            move || ["", "exposed", "wasted"][puzzle.read_value().ends_in(&test.read())[edge]];
        view! { <line class=class x1=x1 y1=y1 x2=x2 y2=y2></line> }
    };
    let node = move |(position, own): (usize, Member)| {
        let toggle = move |_| {
            let test = &mut *test.write();
            match test.iter().position(|&own| own == position) {
                Some(at) => drop(test.remove(at)),
                None => test.push(position),
            }
            test.drain(..test.len().saturating_sub(Puzzle::TEST));
        };
        let edges = puzzle.read_value().edges.clone();
        let partners = Vec::from_iter(
            edges
                .into_iter()
                .filter(|own| own.contains(&position))
                .flatten()
                .filter(|&own| own != position)
                .map(letter),
        );
        let [x, y] = place(position, all);
        view! {
            <button style=format!("left:{x}%;top:{y}%") aria-pressed=move || test.read().contains(&position).to_string() on:click=toggle
                data-hint=format!("{}: cliffs to {}", own.name, list(&partners))>
                <div aria-hidden="true">{picture(own.smiles, own.drawing)}</div>
                <span><b>{letter(position)}</b> " " {value(own.value)}</span>
            </button>
        }
    };
    let Puzzle {
        molecules, edges, ..
    } = puzzle.get_value();
    view! {
        <div class="verdict">
            <p class="result" role="status">{move || puzzle.read_value().verdict(&test.read())}</p>
            <button on:click=move |_| test.set(puzzle.read_value().optimum.clone())>"Show the optimum"</button>
        </div>
        <div class="board">
            <svg aria-hidden="true">{edges.into_iter().enumerate().map(line).collect_view()}</svg>
            {molecules.into_iter().enumerate().map(node).collect_view()}
        </div>
    }
}

#[component]
pub fn ByHand() -> impl IntoView {
    let live = Live::new(|| Lesson::Puzzle);
    view! {
        <Part title="Build a split by hand"
            text="Each line below is a cliff. Press three molecules to put them in the test set, so that as many lines as possible have exactly one end there. No line may have both."
            conclusion="The best molecules have many cliffs, and none with each other. CliffSplit solves this same puzzle for a whole table, and proves how near it comes to the best.">
            {move || live.part(|own| own.puzzle.clone()).map_or_else(|| live.sentence().into_any(), |own| board(own).into_any())}
        </Part>
    }
}
