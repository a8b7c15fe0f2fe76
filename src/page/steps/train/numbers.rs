//! The form's numbers: a network's size, and the constants of CliffLoss.

use cliffscope_learn::Recipe;
use cliffscope_study::Form;
use leptos::prelude::*;

use crate::components::NumberInput;
use crate::training::Training;

/// A number of the form. `field` gives none where the model has no such setting.
fn number<T: Number>(
    label: &'static str,
    hint: &'static str,
    field: fn(&mut Form) -> Option<&mut T>,
) -> AnyView {
    let form = Training::current().form;
    let value = Signal::derive(move || field(&mut form.get()).map(|own| own.get()));
    let set = move |typed: Option<f64>| {
        if let (Some(own), Some(typed)) = (field(&mut form.write()), typed) {
            *own = T::new(typed);
        }
    };
    view! { <NumberInput label hint value set /> }.into_any()
}

trait Number: Copy + 'static {
    fn new(typed: f64) -> Self;
    fn get(self) -> f64;
}

impl Number for f64 {
    fn new(typed: f64) -> Self {
        typed
    }

    fn get(self) -> f64 {
        self
    }
}

impl Number for usize {
    fn new(typed: f64) -> Self {
        typed as Self
    }

    fn get(self) -> f64 {
        self as f64
    }
}

pub fn recipe() -> impl IntoView {
    fn of(form: &mut Form) -> Option<&mut Recipe> {
        form.setup.recipe.as_mut()
    }
    [
        number("Epochs", "Passes over the training set", |f| {
            Some(&mut of(f)?.epochs)
        }),
        number("Width", "Units in a hidden layer", |f| {
            Some(&mut of(f)?.width)
        }),
        number(
            "Depth",
            "Hidden layers, or bonds that a message travels",
            |f| Some(&mut of(f)?.depth),
        ),
        number("Batch size", "Molecules in a step", |f| {
            Some(&mut of(f)?.batch)
        }),
        number("Learning rate", "At its peak", |f| Some(&mut of(f)?.rate)),
    ]
}

pub fn pretraining() -> AnyView {
    let hint = "Epochs of restoring corrupted training molecules, before any label is seen; 0 trains from scratch";
    number("Pretraining", hint, |f| f.setup.pretraining.as_mut())
}

pub fn constants(is_network: bool) -> impl IntoView {
    let of_all = [
        number(
            "λ",
            "Each loss is multiplied by 1 + λ × severity; adaptive starts here",
            |f| Some(&mut f.setup.loss.lambda),
        ),
        number(
            "Neighbours K",
            "The neighbours that severity looks at",
            |f| Some(&mut f.setup.loss.severity.neighbours),
        ),
        number("Terms M", "The largest terms that severity averages", |f| {
            Some(&mut f.setup.loss.severity.terms)
        }),
        number(
            "Quantile q",
            "The quantile of differences that is severity’s unit",
            |f| Some(&mut f.setup.loss.severity.quantile),
        ),
    ];
    let of_networks = is_network.then(|| {
        [
            number(
                "Smoothing",
                "The share of the smoothed Q4–Q1 gap that an epoch keeps",
                |f| Some(&mut f.setup.loss.smoothing),
            ),
            number(
                "Gain",
                "The adaptive λ is λ × exp(gain × smoothed gap)",
                |f| Some(&mut f.setup.loss.gain),
            ),
            number("Lower clip", "The least adaptive λ, over the first", |f| {
                Some(&mut f.setup.loss.clip[0])
            }),
            number(
                "Upper clip",
                "The largest adaptive λ, over the first",
                |f| Some(&mut f.setup.loss.clip[1]),
            ),
            number("Pair weight μ", "The weight of the pair term", |f| {
                Some(&mut f.setup.loss.pair_weight)
            }),
            number(
                "Share of pairs",
                "Similar pairs drawn for each molecule of a batch",
                |f| Some(&mut f.setup.loss.pair_share),
            ),
        ]
    });
    (of_all, of_networks)
}
