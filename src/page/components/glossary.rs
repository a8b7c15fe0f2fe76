//! The field's terms, each defined where it stands.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// A term's spellings between bars, and what it means. Of two that start alike, the longer is first.
#[rustfmt::skip]
const TERMS: &[(&str, &str)] = &[
    ("CliffSplit", "The test set that exposes the most cliffs, with no cliff between two of its own molecules."),
    ("CliffLoss", "Training in which the error of a molecule counts more the sharper its cliffs are."),
    ("Q4/Q1", "The mean error on the quarter of test molecules with the sharpest cliffs, over that on the mildest quarter. 1 means that cliffs are no harder."),
    ("Q0", "Test molecules with no similar training molecule."),
    ("Q1", "The mildest quarter."),
    ("Q4", "The quarter with the sharpest cliffs."),
    ("Quartile|quartile", "One of four equal groups, from the mildest (Q1) to the sharpest (Q4)."),
    ("Test–test|test–test", "A cliff with both molecules in the test set. The model sees neither side, so it tests nothing."),
    ("Cliff gap", "The mean error on test molecules that have a cliff to a training molecule, less that on the others."),
    ("cliffs|cliff|Cliffs", "A pair of similar molecules whose values differ more than those of most similar pairs."),
    ("similar pairs|similarity|Similarity|Tanimoto", "Tanimoto similarity: the fingerprint bits that two molecules share, over those that either has. From 0 to 1."),
    ("fingerprints|fingerprint", "A list of the small atom neighbourhoods in a molecule, each as one bit."),
    ("Coverage|coverage", "The share of all cliffs that join a test molecule to a training molecule."),
    ("exposes|Exposed|exposed", "A cliff is exposed when one of its molecules is in the test set and the other is not."),
    ("optimal|Bound|bound", "The bound is proven: no test set of this size exposes more. A split that reaches it is optimal."),
    ("scaffolds|scaffold|Scaffolds|Scaffold", "A molecule’s rings and the chains between them, without side chains."),
    ("severity|Severity", "How sharply a molecule’s value differs from those of its training neighbours. About 1 is severe."),
    ("difficulty|Difficulty", "The largest similarity × difference between a test molecule and a similar training molecule."),
    ("replicates|Replicates", "Rows with the same structure."),
    ("validation|Validation", "Molecules that are not trained on, and that choose when training stops."),
    ("leaked|leaks|leak|Leaks|Leaked", "A test molecule, or a form of it, that is in the training set too."),
    ("Label shift", "How far the test set’s values lie from the training set’s, in standard deviations (Wasserstein distance)."),
    ("nMAE", "The mean absolute error over the standard deviation of the test values."),
    ("MAE", "Mean absolute error: how far a prediction is off on average, in the target’s units."),
    ("RMSE", "Root mean squared error: like the MAE, but large errors count more."),
    ("R²", "The share of the test values’ variance that a model explains. 1 is perfect; 0 is no better than their mean."),
    ("Pearson", "How near predictions and measurements lie to a straight line, from −1 to 1."),
    ("Spearman", "How well two quantities agree in rank, from −1 to 1."),
    ("Right sign", "The share of pairs in which the model knows which molecule has the higher value."),
    ("within noise|beyond noise", "A difference is beyond noise where its 95% interval, over test molecules and seeds, excludes zero."),
    ("intervals|interval", "The range that the figure would most likely fall in with other test molecules, or other seeds."),
    ("Seeds|seeds|seed", "A number that fixes every random choice, so that a run can be repeated."),
    ("epochs|epoch", "One pass of training over all the training molecules."),
    ("arms|Arms", "The variants of the loss that are compared: base has no CliffLoss."),
    ("folds|Folds", "Parts of the table that take turns as the test set."),
    ("knn", "The reference model: the similarity-weighted mean of the five nearest training molecules."),
    ("SALI", "The structure–activity landscape index: a pair’s difference over 1 − its similarity."),
    ("ROGI", "The roughness index of the whole table: 0 is smooth, and higher is rougher."),
    ("SMILES", "A molecule written as text: CCO is ethanol, and c1ccccc1 is benzene."),
    ("τ", "The least similarity at which two molecules count as similar."),
    ("λ", "How much severity adds to a molecule’s weight in training."),
];

/// Where a spelling first stands as a word of its own.
fn find(text: &str, spelling: &str) -> Option<std::ops::Range<usize>> {
    let is_edge =
        |next: Option<char>| !next.is_some_and(|own| own.is_alphanumeric() || "/_".contains(own));
    let found = text
        .match_indices(spelling)
        .map(|own| own.0..own.0 + spelling.len());
    found.into_iter().find(|own| {
        is_edge(text[..own.start].chars().next_back()) && is_edge(text[own.end..].chars().next())
    })
}

/// A text in which the first use of each term shows its definition.
pub fn defined(text: &str) -> AnyView {
    let first = |&(spellings, meaning): &(&str, &'static str)| {
        Some((
            spellings
                .split('|')
                .filter_map(|own| find(text, own))
                .min_by_key(|own| own.start)?,
            meaning,
        ))
    };
    let mut found = Vec::from_iter(TERMS.iter().filter_map(first));
    found.sort_by_key(|own| own.0.start);
    let (mut parts, mut done) = (Vec::new(), 0);
    for (range, meaning) in found {
        if range.start >= done {
            let (before, term) = (
                text[done..range.start].to_string(),
                text[range.clone()].to_string(),
            );
            parts.push(view! { {before} <dfn tabindex="0" data-hint=meaning>{term}</dfn> });
            done = range.end;
        }
    }
    view! { {parts} {text[done..].to_string()} }.into_any()
}

/// Shows the `data-hint` of whatever is pointed at, touched or focused.
#[component]
pub fn Hint() -> impl IntoView {
    let (shown, node) = (
        RwSignal::new(None::<(String, String)>),
        NodeRef::<leptos::html::Div>::new(),
    );
    let owner = StoredValue::new_local(None::<Element>);
    let show = move |target: Option<web_sys::EventTarget>| {
        let element = target.and_then(|own| own.dyn_into::<Element>().ok());
        let hint = element.as_ref().and_then(|own| {
            let holder = own.closest("[data-hint]").ok()??;
            let frame = holder.get_bounding_client_rect();
            let (y, lift) = if frame.top() < 110.0 {
                (frame.bottom() + 6.0, 0)
            } else {
                (frame.top() - 6.0, -100)
            };
            Some((
                holder.get_attribute("data-hint")?,
                format!("--x:{}px;top:{y}px;translate:0 {lift}%", frame.left()),
            ))
        });
        // Screen readers say the hint of the element that has the focus.
        let described = element.filter(|_| hint.is_some());
        described.iter().for_each(|own| {
            own.set_attribute("aria-describedby", "hint")
                .unwrap_or_default()
        });
        let last = std::mem::replace(&mut *owner.write_value(), described.clone());
        last.filter(|own| Some(own) != described.as_ref())
            .map(|own| own.remove_attribute("aria-describedby"));
        if *shown.read_untracked() != hint {
            // As a popover it lies above any dialog.
            node.get_untracked()
                .map(|own| own.toggle_popover_with_force(hint.is_some()));
            shown.set(hint);
        }
    };
    window_event_listener(ev::pointerover, move |event| show(event.target()));
    window_event_listener(ev::focusin, move |event| show(event.target()));
    window_event_listener(ev::wheel, move |_| show(None));
    window_event_listener(ev::input, move |_| show(None));
    window_event_listener(ev::keydown, move |_| show(None));
    view! {
        <div id="hint" class="hint" popover="manual" node_ref=node style=move || shown.get().map(|own| own.1)>
            {move || shown.get().map(|own| own.0)}
        </div>
    }
}
