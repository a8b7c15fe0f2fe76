//! A table of figures, which saves as CSV, Markdown or LaTeX.

use cliffscope_core::Named;
use cliffscope_core::text::count;
use cliffscope_figures::Ink;
use cliffscope_study::{Cell, Markup, Sheet};
use leptos::prelude::*;

use super::defined;
use crate::study::Study;
use crate::{download, theme};

/// A longer table shows so many rows more at a time.
const ROWS: usize = 200;

#[component]
pub fn DataTable(
    /// Without one, nothing is shown.
    sheet: Signal<Option<Sheet>>,
) -> impl IntoView {
    let (study, theme) = (Study::current(), theme::current());
    let button =
        move |title: &str, &(markup, ending, label): &(Markup, &'static str, &'static str)| {
            let save = move |_| {
                if let Some((Ok(text), title)) =
                    sheet.get().map(|sheet| (sheet.write(markup), sheet.title))
                {
                    download::text(
                        &study.file_name(&format!("{}.{ending}", title.replace(':', ""))),
                        &text,
                    );
                }
            };
            view! { <button class="quiet" aria-label=format!("Save “{title}” as {label}") on:click=save>{label}</button> }
        };
    let content = move |cell: Cell| {
        let swatch = |ink: Ink| view! { <i class="swatch" style:background=move || ink.css(theme.get())></i> };
        let small = cell.small();
        view! {
            {cell.swatch.map(swatch)}
            <span class:stressed=cell.is_stressed title=cell.reason>{cell.shown}</span>
            {small.map(|small| view! { <small>{small}</small> })}
        }
    };
    let row = move |cells: Vec<Cell>| {
        let mut cells = cells.into_iter().map(content);
        let heading = cells.next();
        view! { <tr><th scope="row">{heading}</th>{cells.map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
    };
    let shown = RwSignal::new(ROWS);
    move || {
        let sheet = sheet.get()?;
        let all = StoredValue::new(sheet.rows.clone());
        let hidden = move || all.read_value().len().saturating_sub(shown.get());
        let (note, title) = (sheet.caption(), sheet.title);
        let header = sheet
            .header
            .into_iter()
            .map(|name| view! { <th scope="col">{defined(&name)}</th> });
        Some(view! {
            <section class="panel">
                <header>
                    <h3>{title.clone()}</h3>
                    {Markup::OPTIONS.iter().map(|own| button(&title, own)).collect_view()}
                </header>
                <div class="scrolls" tabindex="0" role="group" aria-label=title.clone()>
                    <table aria-label=title.clone()>
                        <thead><tr>{header.collect_view()}</tr></thead>
                        <tbody>{move || all.read_value().iter().take(shown.get()).cloned().map(row).collect_view()}</tbody>
                    </table>
                </div>
                <Show when=move || { hidden() > 0 }>
                    <p><button on:click=move |_| *shown.write() += ROWS>"Show more (" {move || count(hidden())} " left)"</button></p>
                </Show>
                <p class="caption">{note}</p>
            </section>
        })
    }
}
