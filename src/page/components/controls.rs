//! Inputs. Most are bound to one setting.

use cliffscope_core::{Named, Settings};
use leptos::prelude::*;
use leptos::{ev, html};
use web_sys::HtmlInputElement;

use crate::study::{Attached, GRACE, Status, Study};

/// A slider with a number beside it. The figures follow while it is dragged.
#[component]
pub fn Slider(
    label: &'static str,
    hint: &'static str,
    /// The slider's ends; the number may go past them.
    range: [f64; 2],
    field: fn(&mut Settings) -> &mut f64,
) -> impl IntoView {
    let study = Study::current();
    // A move waits for the figure of the one before. Sent at once, each would cancel the last.
    let waiting = RwSignal::new(None::<f64>);
    let send = move || {
        if let Some(value) = waiting.try_get_untracked().flatten() {
            waiting.set(None);
            study.edit(|settings| *field(settings) = value);
        }
    };
    Effect::new(move || {
        if study.is_fresh(study.step.get()) || study.status.get() != Status::Working {
            waiting.track();
            send();
        }
    });
    let moved = move |event| {
        let was_waiting = waiting.get_untracked().is_some();
        let value = event_target_value(&event).parse().ok();
        waiting.set(value);
        if !was_waiting {
            let sent_for = study.settings();
            let is_stuck = move || {
                waiting.try_get_untracked().is_some() && untrack(|| study.settings()) == sent_for
            };
            set_timeout(
                move || {
                    if is_stuck() {
                        send()
                    }
                },
                GRACE,
            );
        }
    };
    let value = move || {
        waiting
            .get()
            .unwrap_or_else(|| *field(&mut study.settings()))
    };
    let typed = move |event| match event_target_value(&event).parse() {
        Ok(typed) => study.edit(|settings| *field(settings) = typed),
        Err(_) => waiting.notify(),
    };
    view! {
        <div class="control slider" data-hint=hint>
            <label>
                <span>{label}</span>
                <input type="range" min=range[0] max=range[1] step="0.01" prop:value=value
                    on:input=moved on:change=move |_| send() />
            </label>
            <input type="number" step="0.01" aria-label=format!("{label}, exact value")
                prop:value=value on:change=typed />
        </div>
    }
}

/// A number. `set` gets `None` for an empty field, and may leave the setting as it is.
#[component]
pub fn NumberField(
    label: &'static str,
    hint: &'static str,
    get: fn(&Settings) -> Option<f64>,
    set: fn(&mut Settings, Option<f64>),
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    let study = Study::current();
    let value = Signal::derive(move || get(&study.settings()));
    view! { <NumberInput label hint placeholder value set=move |typed| study.edit(|settings| set(settings, typed)) /> }
}

/// As [`NumberField`], for a number that is no setting of the study.
#[component]
pub fn NumberInput(
    label: &'static str,
    hint: &'static str,
    value: Signal<Option<f64>>,
    #[prop(into)] set: Callback<Option<f64>>,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    let value = move || {
        value
            .get()
            .map(|value| value.to_string())
            .unwrap_or_default()
    };
    view! {
        <label class="control" data-hint=hint>
            <span>{label}</span>
            <input type="number" step="any" min="0" placeholder=placeholder prop:value=value
                on:change=move |event| set.run(event_target_value(&event).parse().ok()) />
        </label>
    }
}

/// A button that asks for files. `open` gets their names and their contents.
#[component]
pub fn FileButton(
    label: &'static str,
    #[prop(optional)] primary: bool,
    #[prop(optional)] multiple: bool,
    open: impl Fn(Vec<Attached>) + 'static,
) -> impl IntoView {
    let chooser = NodeRef::<html::Input>::new();
    let chosen = move |event: ev::Event| {
        let input: HtmlInputElement = event_target(&event);
        let files = Attached::all(input.files());
        if !files.is_empty() {
            open(files);
        }
        // So that the same file can be chosen again after it was edited.
        input.set_value("");
    };
    view! {
        <button class:primary=primary on:click=move |_| chooser.get().iter().for_each(|input| input.click())>{label}</button>
        <input type="file" hidden multiple=multiple node_ref=chooser on:change=chosen />
    }
}

#[component]
pub fn Checkbox(
    label: &'static str,
    hint: &'static str,
    field: fn(&mut Settings) -> &mut bool,
) -> impl IntoView {
    let study = Study::current();
    view! {
        <label class="checkbox" data-hint=hint>
            <input type="checkbox" prop:checked=move || *field(&mut study.settings())
                on:change=move |event| study.edit(|settings| *field(settings) = event_target_checked(&event)) />
            {label}
        </label>
    }
}

/// A choice among `options`, each a value and its label.
#[component]
pub fn Select(
    label: &'static str,
    #[prop(into)] options: Signal<Vec<(String, String)>>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] choose: Callback<String>,
) -> impl IntoView {
    let option = move |(own, label): (String, String)| {
        let selected = {
            let own = own.clone();
            move || value.get() == own
        };
        view! { <option value=own prop:selected=selected>{label}</option> }
    };
    view! {
        <label class="control">
            <span>{label}</span>
            <select aria-label=label on:change=move |event| choose.run(event_target_value(&event))>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        </label>
    }
}

/// A choice among the options of a setting.
pub fn named_select<T: Named>(
    label: &'static str,
    field: fn(&mut Settings) -> &mut T,
) -> impl IntoView {
    let study = Study::current();
    let options: Vec<(String, String)> = T::OPTIONS
        .iter()
        .map(|o| (o.1.into(), o.2.into()))
        .collect();
    let value = Signal::derive(move || field(&mut study.settings()).name().to_string());
    let choose = move |name: String| {
        study.edit(|settings| *field(settings) = T::from_name(&name).unwrap_or(*field(settings)));
    };
    view! { <Select label options value choose /> }
}

/// Buttons that choose what the panel below shows.
#[component]
pub fn Tabs(
    label: &'static str,
    #[prop(into)] names: Signal<Vec<String>>,
    chosen: RwSignal<usize>,
) -> impl IntoView {
    let tab = move |(position, name): (usize, String)| {
        let is_chosen = move || (chosen.get() == position).to_string();
        view! { <button aria-pressed=is_chosen on:click=move |_| chosen.set(position)>{name}</button> }
    };
    view! {
        <div class="tabs" role="group" aria-label=label>
            {move || names.get().into_iter().enumerate().map(tab).collect_view()}
        </div>
    }
}
