//! A dialog over the page.

use leptos::html;
use leptos::prelude::*;

/// Its children exist only while it is open.
#[component]
pub fn Modal(
    title: &'static str,
    is_open: RwSignal<bool>,
    #[prop(optional)] is_wide: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (dialog.get(), is_open.get()) {
        (Some(dialog), true) => dialog
            .set_attribute("closedby", "any")
            .and_then(|()| dialog.show_modal())
            .unwrap_or_default(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    view! {
        <dialog class="modal" class:wide=is_wide node_ref=dialog aria-label=title on:close=move |_| is_open.set(false)>
            <header><h2>{title}</h2> <button on:click=move |_| is_open.set(false)>"Close"</button></header>
            {move || is_open.get().then(|| children())}
        </dialog>
    }
}
