//! Two molecules to edit, with their bits.

use cliffscope_study::lessons::{Bit, Lesson};
use leptos::prelude::*;

use super::{Live, Part};
use crate::components::picture;

const PAIRS: [(&str, [&str; 2]); 3] = [
    (
        "Paracetamol and phenacetin",
        ["CC(=O)Nc1ccc(O)cc1", "CC(=O)Nc1ccc(OCC)cc1"],
    ),
    (
        "Caffeine and aspirin",
        ["Cn1cnc2c1c(=O)n(C)c(=O)n2C", "CC(=O)Oc1ccccc1C(=O)O"],
    ),
    ("Two alcohols", ["CCCCCCCCO", "CCCCCCCCCCCCCCO"]),
];

#[component]
pub fn Similarity() -> impl IntoView {
    let smiles = RwSignal::new(PAIRS[0].1.map(String::from));
    let live = Live::new(move || Lesson::Similarity(smiles.get()));
    let preset = move |(name, pair): (&'static str, [&'static str; 2])| {
        view! { <button aria-pressed=move || (smiles.get() == pair).to_string() on:click=move |_| smiles.set(pair.map(String::from))>{name}</button> }
    };
    let molecule = move |(side, label): (usize, &'static str)| {
        let drawing = move || {
            live.part(|own| own.entry.as_ref()?.members.get(side).cloned())
                .map(|own| picture(own.smiles, own.drawing))
        };
        view! {
            <div class="member">
                <label class="control">
                    <span>{label}</span>
                    <input type="text" spellcheck="false" autocapitalize="off" prop:value=move || smiles.read()[side].clone()
                        on:input=move |event| smiles.write()[side] = event_target_value(&event) />
                </label>
                {drawing}
            </div>
        }
    };
    let bits = move |(is_set, class, label): ([bool; 2], &'static str, &'static str)| {
        let own = move || {
            Vec::from_iter(
                live.part(|own| Some(own.bits.clone()))
                    .into_iter()
                    .flatten()
                    .filter(|own| own.is_set == is_set),
            )
        };
        let square = |bit: Bit| view! { <i title=format!("Bit {}", bit.number)></i> };
        view! { <div class=class><p>{label} ": " <b>{move || own().len()}</b></p> {move || own().into_iter().map(square).collect_view()}</div> }
    };
    view! {
        <Part title="What does “similar” mean?"
            text="A computer lists the small neighbourhoods around each atom of a molecule. Each sets one bit, and together they are its fingerprint. Edit a molecule’s SMILES, say by putting Cl for an O, or press a pair. The atoms that differ are marked."
            conclusion="Similarity is the share of bits that two molecules have in common. It knows nothing of their properties, and can even miss how long a chain is.">
            <div class="tabs" role="group" aria-label="Pairs to try">{PAIRS.map(preset)}</div>
            <div class="members">{[(0, "First molecule"), (1, "Second molecule")].map(molecule)}</div>
            <div class="bits">{[([true, false], "own", "Only the first"), ([true, true], "shared", "Both"), ([false, true], "own", "Only the second")].map(bits)}</div>
            {live.sentence()}
        </Part>
    }
}
