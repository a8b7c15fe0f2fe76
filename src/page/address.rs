//! The address and the history follow the view, and the view follows them.
//!
//! The address holds a [`Link`], and so nothing of the user's own table. The history's entry, which
//! stays in this browser, holds the whole [`Manifest`].

use std::time::Duration;

use cliffscope_core::text::quoted;
use cliffscope_core::{Error, Result};
use cliffscope_study::stored::{Basis, Manifest, VERSION, json};
use cliffscope_study::{Choices, Link};
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::examples::{EXAMPLES, Example};
use crate::shelf::Shelf;

/// Changes of settings within so many milliseconds, such as those of a drag, share one entry. It
/// is also the least time between their writes, which browsers limit.
const ONE_GESTURE: f64 = 400.0;

pub fn link(manifest: &Manifest) -> Link {
    let Manifest {
        basis, form, step, ..
    } = manifest.clone();
    let is_public = basis.is_example && basis.files.len() <= 1;
    Link {
        step,
        example: is_public.then_some((
            basis.name,
            Choices {
                settings: basis.settings,
                form,
            },
        )),
    }
}

fn manifest(Link { step, example }: Link) -> Result<Manifest> {
    let (name, Choices { settings, form }) =
        example.unwrap_or((EXAMPLES[0].name.into(), Choices::default()));
    let unknown = || {
        Error::Import(format!(
            "This link cannot be opened: there is no example {}.",
            quoted(&name)
        ))
    };
    let name = Example::named(&name).ok_or_else(unknown)?.name.into();
    let basis = Basis {
        name,
        is_example: true,
        files: Vec::new(),
        settings,
    };
    Ok(Manifest {
        version: VERSION,
        basis,
        form,
        step,
        baseline: None,
    })
}

fn entry() -> Option<Manifest> {
    Manifest::read(
        window()
            .history()
            .ok()?
            .state()
            .ok()?
            .as_string()?
            .as_bytes(),
    )
    .ok()
}

async fn show_entry(shelf: Shelf) -> Result<()> {
    if let Some(manifest) = entry() {
        return shelf.show(manifest).await;
    }
    let hash = window().location().hash().unwrap_or_default();
    let link = Link::read(hash.trim_start_matches('#'))?;
    if link.example.is_none() && hash.contains("v=") {
        shelf.notice.set(Some("This link was made with somebody’s own table, which a link never holds. An example is shown instead.".into()));
    }
    shelf.show(manifest(link)?).await
}

pub fn follow(shelf: Shelf) {
    let is_restoring = RwSignal::new(true);
    let restore = move || {
        is_restoring.set(true);
        spawn_local(async move {
            let shown = show_entry(shelf).await;
            if shown.is_err() && untrack(|| shelf.manifest()).is_none() {
                shelf.report(async { shelf.show(manifest(Link::read("")?)?).await }.await);
            }
            shelf.report(shown);
            write(untrack(|| shelf.manifest()).as_ref(), false);
            is_restoring.set(false);
        });
    };
    restore();
    window_event_listener(leptos::ev::popstate, move |_| restore());

    let view = Memo::new(move |_| shelf.manifest());
    let (changed, written, due) = (StoredValue::new(0.0), StoredValue::new(0.0), Trigger::new());
    Effect::new(move |last: Option<Option<Manifest>>| {
        due.track();
        let own = view.get().filter(|_| !is_restoring.get())?;
        let (old, now) = (entry().filter(|old| *old != own), Date::now());
        let is_within_gesture = now - changed.get_value() < ONE_GESTURE;
        let is_change = last
            .flatten()
            .is_some_and(|last| last.basis.settings != own.basis.settings);
        if is_change {
            changed.set_value(now);
        }
        let Some(old) = old else { return Some(own) };
        let is_elsewhere = old.step != own.step || old.basis.id() != own.basis.id();
        if is_elsewhere || is_change && !is_within_gesture {
            write(Some(&own), true);
        } else if now - written.get_value() >= ONE_GESTURE {
            write(Some(&own), false);
        } else {
            set_timeout(
                move || due.notify(),
                Duration::from_secs_f64(ONE_GESTURE / 1000.0),
            );
            return Some(own);
        }
        written.set_value(now);
        Some(own)
    });
    window_event_listener(leptos::ev::beforeunload, move |_| {
        write(
            view.get_untracked()
                .filter(|_| !is_restoring.get_untracked())
                .as_ref(),
            false,
        );
    });
}

fn write(manifest: Option<&Manifest>, is_new: bool) {
    let (Some(manifest), Ok(history)) = (manifest, window().history()) else {
        return;
    };
    let (state, address) = (
        json(manifest).into(),
        format!("#{}", link(manifest).write()),
    );
    let written = match is_new {
        true => history.push_state_with_url(&state, "", Some(&address)),
        false => history.replace_state_with_url(&state, "", Some(&address)),
    };
    // A browser that refuses leaves the address behind until the next change.
    written.unwrap_or_default();
}
