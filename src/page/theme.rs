//! Light and dark: the system's choice, until the user makes one.

use cliffscope_figures::Theme;
use leptos::prelude::*;

const STORAGE_KEY: &str = "cliffscope.theme";

fn name(theme: Theme) -> &'static str {
    if theme == Theme::Dark {
        "dark"
    } else {
        "light"
    }
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

pub fn provide() {
    let chosen = storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok()?);
    let system = window()
        .match_media("(prefers-color-scheme: dark)")
        .ok()
        .flatten();
    let is_dark = match chosen {
        Some(chosen) => chosen == name(Theme::Dark),
        None => system.is_some_and(|query| query.matches()),
    };
    let theme = RwSignal::new(if is_dark { Theme::Dark } else { Theme::Light });
    Effect::new(move |_| {
        document()
            .document_element()?
            .set_attribute("data-theme", name(theme.get()))
            .ok()
    });
    provide_context(theme);
}

pub fn current() -> RwSignal<Theme> {
    expect_context()
}

#[component]
pub fn ThemeSwitch() -> impl IntoView {
    let theme = current();
    let other = move || {
        if theme.get() == Theme::Dark {
            Theme::Light
        } else {
            Theme::Dark
        }
    };
    let switch = move |_| {
        theme.set(other());
        // Where storage is refused, the choice lasts for this visit.
        storage().and_then(|storage| storage.set_item(STORAGE_KEY, name(theme.get())).ok());
    };
    view! {
        <button class="quiet" on:click=switch>
            {move || if other() == Theme::Dark { "Dark theme" } else { "Light theme" }}
        </button>
    }
}
