//! The parts that have one control and one figure.

use cliffscope_core::{Named, SplitMethod};
use cliffscope_study::lessons::Lesson;
use leptos::prelude::*;

use super::{Live, Part};
use crate::components::{Card, Tabs};

fn slider(
    label: &'static str,
    ends: [&'static str; 2],
    most: f64,
    value: RwSignal<f64>,
) -> impl IntoView {
    view! {
        <div class="lever">
            <span>{ends[0]}</span>
            <input type="range" aria-label=label min="0" max=most step=most / 100.0 prop:value=move || value.get()
                on:input=move |event| value.set(event_target_value(&event).parse().unwrap_or(0.0)) />
            <span>{ends[1]}</span>
        </div>
    }
}

#[component]
pub fn Cliff() -> impl IntoView {
    let share = RwSignal::new(0.2);
    let live = Live::new(move || Lesson::Pair(share.get()));
    view! {
        <Part title="What is a cliff?"
            text="Call two molecules similar when their similarity is at least 0.5. Here all such pairs are lined up by surprise: the more alike two molecules look, and the more their solubilities differ, the further right. Drag through them."
            conclusion="Most similar molecules have similar values. The few pairs that differ sharply are cliffs, and there a guess from a look-alike goes badly wrong.">
            {slider("Surprise", ["As expected", "Surprising"], 1.0, share)}
            {live.sentence()}
            <div class="grid two even">
                <div>{move || live.part(|own| own.entry.clone()).map(|entry| view! { <Card entry /> })}</div>
                {live.chart()}
            </div>
        </Part>
    }
}

#[component]
pub fn Splits() -> impl IntoView {
    const METHODS: [SplitMethod; 3] = [
        SplitMethod::Random,
        SplitMethod::Scaffold,
        SplitMethod::Cliff,
    ];
    let chosen = RwSignal::new(0);
    let live = Live::new(move || Lesson::Split(METHODS[chosen.get()]));
    view! {
        <Part title="Does the exam ask about cliffs?"
            text="A model learns from a training set, and sits an exam on a test set of other molecules. The exam asks about a cliff only when one side is in the test set and the other is not. Each method below puts a tenth of the molecules in the test set. Press each one, and count the coloured lines."
            conclusion="A random split hides cliffs among many easy molecules. A scaffold split keeps whole families together, so it misses them. CliffSplit cuts across them on purpose.">
            <Tabs label="Method" names=Vec::from(METHODS.map(|own| own.label().to_string())) chosen />
            {live.sentence()} {live.chart()}
        </Part>
    }
}

#[component]
pub fn Noise() -> impl IntoView {
    let most = RwSignal::new(0.0);
    let live = Live::new(move || Lesson::Noise(most.get()));
    view! {
        <Part title="Can noise look like cliffs?"
            text="This is an imaginary model that knows each true value to within 0.4, on a cliff or not, so its Q4/Q1 should be 1. Now let the laboratory make mistakes. A badly measured molecule seems to differ from its neighbours, so it lands in Q4, and it also seems to be badly predicted."
            conclusion="Noise alone lifts Q4/Q1. A high ratio does not prove that a model fails on cliffs: compare models on the same test set.">
            {slider("Noise in the measurements", ["Exact measurements", "Large mistakes"], 4.0, most)}
            {live.sentence()} {live.chart()}
        </Part>
    }
}

#[component]
pub fn Memory() -> impl IntoView {
    let share = RwSignal::new(0.0);
    let live = Live::new(move || Lesson::Memory(share.get()));
    view! {
        <Part title="How does a leak fake a gain?"
            text="Some models keep a memory of measured molecules, and answer with the values of the closest ones. The memory should hold the training set alone. Let test molecules slip into it."
            conclusion="The error falls although the model has learnt nothing: it looks up the answers. Before you believe a gain, ask what the model could see.">
            {slider("Test molecules in the memory", ["None in the memory", "All"], 1.0, share)}
            {live.sentence()} {live.chart()}
        </Part>
    }
}
