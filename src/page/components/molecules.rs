//! Every molecule in one table. Only the rows in view exist, and the worker draws them as needed.

use std::collections::HashMap;

use cliffscope_core::text::{count, counted, value};
use cliffscope_study::{Entry, Export, List, Member, Query, Step};
use cliffscope_web::protocol::{Answer, Question};
use leptos::prelude::*;
use leptos::{ev, html};

use super::{Search, answer_to, picture};
use crate::study::Study;

/// The height of a row in CSS pixels, and how many are in view, as in the style sheet.
const ROW: f64 = 84.0;
const IN_VIEW: usize = 6;
/// Rows are asked for in parts of so many, and so many parts are kept.
const PART: usize = 12;
const PARTS_KEPT: usize = 40;
/// Browsers refuse elements much taller. Past it, a pixel scrolls by more than a pixel of rows.
const TALLEST: f64 = 10e6;

#[component]
pub fn MoleculeTable() -> impl IntoView {
    let (study, query) = (Study::current(), RwSignal::new(Query::default()));
    let (frame, scrolled) = (NodeRef::<html::Div>::new(), RwSignal::new(0.0));
    let (parts, total) = (
        RwSignal::new(HashMap::<usize, Vec<Entry>>::new()),
        RwSignal::new(None),
    );
    Effect::new(move || {
        study.track_view(Step::Data);
        query.track();
        parts.write().clear();
        total.set(None);
        scrolled.set(0.0);
        frame
            .get_untracked()
            .iter()
            .for_each(|own| own.set_scroll_top(0));
    });

    let rows = move || total.get().unwrap_or(0);
    let height = move || (rows() as f64 * ROW).min(TALLEST);
    // The row at the top, with its fraction.
    let top = move || {
        let in_view = IN_VIEW as f64;
        scrolled.get() / (height() - in_view * ROW).max(1.0) * (rows() as f64 - in_view).max(0.0)
    };
    let shown = Memo::new(move |_| {
        (top() as usize).saturating_sub(2)..rows().min(top() as usize + IN_VIEW + 4)
    });
    let wanted = Memo::new(move |_| {
        let ahead = rows().min(shown.get().end + PART).div_ceil(PART).max(1);
        (shown.get().start / PART..ahead).find(|own| !parts.read().contains_key(own))
    });
    let question = move || {
        Some(Question::Entries {
            list: List::Molecules,
            query: query.get(),
            skip: wanted.get()? * PART,
            take: PART,
        })
    };
    let answer = answer_to(Step::Data, Signal::derive(question));
    Effect::new(move || {
        if let Some(Ok(Answer::Entries {
            total: all,
            skip,
            entries,
        })) = answer.get()
        {
            total.set(Some(all));
            let parts = &mut *parts.write();
            parts.retain(|own, _| own.abs_diff(skip / PART) < PARTS_KEPT / 2);
            parts.insert(skip / PART, entries);
        }
    });

    let heading = move |column: &'static str| {
        let order = move || {
            query
                .read()
                .sort
                .as_ref()
                .filter(|own| own.0 == column)
                .map(|own| own.1)
        };
        let sort = move |_| {
            let is_falling = order() == Some(false);
            query.write().sort = Some((column.into(), is_falling));
        };
        view! {
            <div role="columnheader" aria-sort=move || order().map(|is_falling| if is_falling { "descending" } else { "ascending" })>
                <button class="quiet" aria-label=format!("Sort by {column}") on:click=sort>{column}</button>
            </div>
        }
    };
    let row = move |position: usize| {
        let member = Memo::new(move |_| {
            parts
                .read()
                .get(&(position / PART))?
                .get(position % PART)?
                .members
                .first()
                .cloned()
        });
        let cells = |Member {
                         row,
                         name,
                         smiles,
                         value: own,
                         drawing,
                         ..
                     }| {
            view! {
                <div role="cell">{picture(smiles.clone(), drawing)}</div>
                <div role="cell">{row}</div>
                <div role="cell">{name}</div>
                <div role="cell"><code>{smiles}</code></div>
                <div role="cell">{value(own)}</div>
            }
        };
        view! {
            <div role="row" aria-rowindex=position + 2 style:top=move || format!("{:.0}px", scrolled.get() + (position as f64 - top()) * ROW)>
                {move || member.get().map_or_else(|| view! { <div role="cell">"…"</div> }.into_any(), |own| cells(own).into_any())}
            </div>
        }
    };
    let status = move || match (answer.get(), total.get(), study.data.get()) {
        (Some(Err(error)), ..) => error.to_string(),
        (_, Some(0), _) => "No molecule matches.".into(),
        (_, Some(found), Some(view)) if found < view.summary.molecules => format!(
            "{} of {}",
            count(found),
            counted(view.summary.molecules, "molecule")
        ),
        (_, Some(all), _) => counted(all, "molecule"),
        _ => "Searching…".into(),
    };
    let on_scroll = move |_: ev::Event| {
        frame
            .get()
            .iter()
            .for_each(|own| scrolled.set(own.scroll_top().into()))
    };
    view! {
        <div class="pager">
            <span role="status">{status}</span>
            <button class="quiet" aria-label="Save this list as CSV"
                on:click=move |_| study.export(Export::List(List::Molecules, query.get()), "molecules.csv")>"CSV"</button>
        </div>
        <Search query />
        <div class="molecule-table" role="table" aria-label="Molecules" aria-rowcount=move || rows() + 1 tabindex="0" node_ref=frame on:scroll=on_scroll>
            <div role="row" aria-rowindex="1"><div role="columnheader">"Structure"</div> {Query::COLUMNS.map(heading)}</div>
            <div role="rowgroup" style:height=move || format!("{}px", height())>
                <For each=move || shown.get() key=|&position| position children=row />
            </div>
        </div>
    }
}
