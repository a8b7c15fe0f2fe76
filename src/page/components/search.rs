//! The controls that search and sort a list.

use cliffscope_study::Query;
use leptos::prelude::*;

use super::Select;

#[component]
pub fn Search(
    query: RwSignal<Query>,
    /// What the list can be sorted by, where it has no headings to press.
    #[prop(into, optional)]
    columns: Signal<Vec<String>>,
) -> impl IntoView {
    let kinds = Vec::from(["Text", "Substructure"].map(|own| (own.to_string(), own.to_string())));
    let by_structure = Memo::new(move |_| query.read().by_structure);
    let kind = Signal::derive(move || {
        if by_structure.get() {
            "Substructure"
        } else {
            "Text"
        }
        .to_string()
    });
    let placeholder = move || {
        if by_structure.get() {
            "SMILES or SMARTS, such as c1ccncc1"
        } else {
            "A name, or any cell"
        }
    };
    let name = |(column, is_falling): &(String, bool)| {
        format!(
            "{column}, {}",
            if *is_falling { "falling" } else { "rising" }
        )
    };
    let sorts = move || {
        Vec::from_iter(
            columns
                .get()
                .into_iter()
                .flat_map(|own| [(own.clone(), false), (own, true)]),
        )
    };
    let options = Signal::derive(move || {
        let names = sorts().into_iter().map(|own| (name(&own), name(&own)));
        Vec::from_iter(
            [(String::new(), "As listed".into())]
                .into_iter()
                .chain(names),
        )
    });
    let sorted = Signal::derive(move || query.read().sort.as_ref().map(name).unwrap_or_default());
    view! {
        <div class="controls search">
            <label class="control">
                <span>"Search"</span>
                <input type="search" spellcheck="false" autocapitalize="off" placeholder=placeholder prop:value=move || query.get().search
                    on:input=move |event| query.write().search = event_target_value(&event) />
            </label>
            <Select label="Search by" options=kinds value=kind choose=move |kind: String| query.write().by_structure = kind != "Text" />
            <Show when=move || !columns.read().is_empty()>
                <Select label="Order" options value=sorted choose=move |chosen: String| query.write().sort = sorts().into_iter().find(|own| name(own) == chosen) />
            </Show>
        </div>
    }
}
