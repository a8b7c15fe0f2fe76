//! The finished runs, by setup, and the way back to those of other splits.

use cliffscope_core::text::{counted, duration, list};
use cliffscope_core::{Named, export};
use cliffscope_learn::{LossSettings, Recipe, Setup};
use cliffscope_study::{Place, Step};
use leptos::prelude::*;

use crate::download;
use crate::study::{Origin, Study};
use crate::training::{Kept, Training};

#[component]
pub fn Runs() -> impl IntoView {
    let (study, training) = (Study::current(), Training::current());
    let setups = Memo::new(move |_| training.setups());
    let rows = move || {
        let (setups, runs) = (setups.get(), training.runs());
        let row = |&setup: &Setup| {
            let own = Vec::from_iter(runs.iter().filter(|own| own.run.plan.setup == setup));
            let name = setup.name_among(&setups);
            (!own.is_empty()).then(|| view! {
                <li>
                    <strong>{name.clone()}</strong>
                    <span>{describe(&setup, &own)}</span>
                    {setup.model.is_network().then(|| view! {
                        <button class="quiet" aria-label=format!("Save the epochs as CSV: {name}")
                            on:click=move |_| save_epochs(study, training, setup)>"Epochs as CSV"</button>
                    })}
                    <button class="quiet" aria-label=format!("Delete the runs of {name}")
                        disabled=move || training.is_busy() on:click=move |_| training.remove(setup)>"Delete"</button>
                </li>
            })
        };
        setups.iter().map(row).collect_view()
    };
    let elsewhere = move || {
        let row = |(origin, runs): (Origin, usize)| {
            let (name, runs) = (origin.source.name.clone(), counted(runs, "run"));
            view! {
                <li>
                    <span>{format!("{runs} on {name}, with another table or split than this one.")}</span>
                    <button class="link" on:click=move |_| study.return_to(origin.clone())>"Go back to them"</button>
                </li>
            }
        };
        study
            .is_fresh(Step::Train)
            .then(|| training.elsewhere().into_iter().map(row).collect_view())
    };
    view! {
        <Show when=move || !(training.runs().is_empty() && training.elsewhere().is_empty())>
            <section class="panel">
                <h3>"Finished runs"</h3>
                <ul class="runs" aria-label="Finished runs">{rows}{elsewhere}</ul>
            </section>
        </Show>
    }
}

fn save_epochs(study: Study, training: Training, setup: Setup) {
    let header = "split,arm,seed,device,epoch,lambda,loss,validation,validation_q1,validation_q4,alpha,seconds";
    let mut rows = vec![Vec::from_iter(header.split(',').map(String::from))];
    for Kept { run, place, .. } in training
        .runs()
        .iter()
        .filter(|own| own.run.plan.setup == setup)
    {
        let which = [
            &match place {
                Place::Split(method) => method.name().into(),
                Place::Fold(_) => place.label(),
            },
            run.plan.arm.name(),
            &run.plan.seed.to_string(),
            &run.device,
        ]
        .map(String::from);
        for (epoch, number) in run.history.iter().zip(1..) {
            let [q1, q4] = epoch.quartiles.map_or([None; 2], |both| both.map(Some));
            let known = [
                f64::from(number),
                epoch.lambda,
                epoch.loss,
                epoch.validation,
            ]
            .map(Some);
            let figures = known
                .into_iter()
                .chain([q1, q4, epoch.gate, Some(epoch.seconds)]);
            let cells = figures.map(|figure| figure.map(|own| own.to_string()).unwrap_or_default());
            rows.push(which.iter().cloned().chain(cells).collect());
        }
    }
    if let Ok(csv) = export::csv(rows) {
        download::text(
            &study.file_name(&format!("{}-epochs.csv", setup.model.name())),
            &csv,
        );
    }
}

fn describe(setup: &Setup, runs: &[&Kept]) -> String {
    // They finish in any order.
    let mut runs = runs.to_vec();
    runs.sort_by_key(|own| own.run.plan.arm);
    let distinct = |pick: fn(&Kept) -> Option<String>| {
        let mut names = Vec::new();
        for name in runs.iter().filter_map(|own| pick(own)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        list(&names)
    };
    let control = Study::current().method().control();
    let on_control = runs
        .iter()
        .filter(|own| own.place == Place::Split(control))
        .count();
    let seconds = runs.iter().map(|own| own.run.seconds).sum::<f64>() / runs.len() as f64;
    let mut text = format!(
        "{} on {}, {} each: {}",
        counted(runs.len(), "run"),
        distinct(|own| Some(own.run.device.clone())),
        duration(seconds),
        distinct(|own| Some(own.run.plan.arm.name().into())),
    );
    if on_control > 0 {
        text += &format!("; {on_control} of them on {}", control.phrase());
    }
    if let Some(Recipe {
        epochs,
        width,
        depth,
        batch,
        rate,
    }) = setup.recipe
    {
        let (seeds, epochs) = (
            distinct(|own| Some(own.run.plan.seed.to_string())),
            counted(epochs, "epoch"),
        );
        text += &format!(
            ". Seeds {seeds}; {epochs}, width {width}, depth {depth}, batch {batch}, rate {rate}"
        );
    }
    if setup.loss != LossSettings::default() {
        let LossSettings {
            lambda,
            smoothing,
            gain,
            clip: [low, high],
            pair_weight,
            pair_share,
            severity,
        } = setup.loss;
        text += &format!(
            ". λ {lambda}, K {}, M {}, q {}, smoothing {smoothing}, gain {gain}, clip {low} to {high}, μ {pair_weight}, share of pairs {pair_share}",
            severity.neighbours, severity.terms, severity.quantile,
        );
    }
    text + "."
}
