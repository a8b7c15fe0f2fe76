//! A table of figures, which saves as CSV.

use cliffscope_core::{Measure, export, text};
use cliffscope_figures::Ink;
use leptos::prelude::*;

use crate::study::Study;
use crate::{download, theme};

#[derive(Clone, Default)]
pub struct Cell {
    shown: String,
    /// What the CSV file holds.
    exact: String,
    interval: Option<[f64; 2]>,
    /// Why the cell is a dash.
    reason: String,
    /// What a row's heading means.
    hint: &'static str,
    swatch: Option<Ink>,
    is_stressed: bool,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        let shown = text.into();
        Self {
            exact: shown.clone(),
            shown,
            ..Self::default()
        }
    }

    pub fn dash(reason: impl ToString) -> Self {
        Self {
            shown: "–".into(),
            reason: reason.to_string(),
            ..Self::default()
        }
    }

    fn figure(value: Option<f64>, show: impl Fn(f64) -> String, reason: &str) -> Self {
        let known = |value: f64| Self {
            shown: show(value),
            exact: value.to_string(),
            ..Self::default()
        };
        value.map_or_else(|| Self::dash(reason), known)
    }

    pub fn count(count: usize) -> Self {
        Self::figure(Some(count as f64), |_| text::count(count), "")
    }

    pub fn number(value: Option<f64>, reason: &str) -> Self {
        Self::figure(value, text::number, reason)
    }

    pub fn percent(share: Option<f64>, reason: &str) -> Self {
        Self::figure(share, text::percent, reason)
    }

    pub fn decimals(value: Option<f64>, places: usize) -> Self {
        Self::figure(
            value,
            |value| format!("{value:.places$}"),
            "there is nothing to average",
        )
    }

    pub fn measure(measure: &Measure) -> Self {
        match measure {
            Ok(estimate) => Self {
                interval: estimate.interval,
                ..Self::number(Some(estimate.value), "")
            },
            Err(reason) => Self::dash(reason),
        }
    }

    pub fn with_swatch(self, ink: Ink) -> Self {
        Self {
            swatch: Some(ink),
            ..self
        }
    }

    pub fn stressed(self, is_stressed: bool) -> Self {
        Self {
            is_stressed,
            ..self
        }
    }

    pub fn with_hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }
}

/// Rows under a header. The first cell of each row is its heading.
#[derive(Clone)]
pub struct Sheet {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Sheet {
    /// `header` has the columns' names between bars.
    pub fn new(header: &str, rows: Vec<Vec<Cell>>) -> Self {
        Self {
            header: header.split('|').map(Into::into).collect(),
            rows,
        }
    }

    /// A column with intervals becomes three.
    fn csv(&self) -> cliffscope_core::Result<String> {
        let mut lines = vec![Vec::new(); self.rows.len() + 1];
        for (column, name) in self.header.iter().enumerate() {
            let ends = if self.rows.iter().any(|row| row[column].interval.is_some()) {
                2
            } else {
                0
            };
            lines[0].push(name.clone());
            lines[0].extend(
                ["low", "high"][..ends]
                    .iter()
                    .map(|end| format!("{name} {end}")),
            );
            for (line, row) in lines[1..].iter_mut().zip(&self.rows) {
                let end = |end: usize| {
                    row[column]
                        .interval
                        .map(|i| i[end].to_string())
                        .unwrap_or_default()
                };
                line.push(row[column].exact.clone());
                line.extend((0..ends).map(end));
            }
        }
        export::csv(lines)
    }

    fn footnote(&self) -> String {
        let mut reasons: Vec<&str> = self
            .rows
            .iter()
            .flatten()
            .map(|cell| &*cell.reason)
            .collect();
        reasons.retain(|reason| !reason.is_empty());
        reasons.sort_unstable();
        reasons.dedup();
        if reasons.is_empty() {
            String::new()
        } else {
            format!(" A dash: {}.", reasons.join("; or "))
        }
    }
}

#[component]
pub fn DataTable(
    title: &'static str,
    /// Without one, nothing is shown.
    sheet: Signal<Option<Sheet>>,
    #[prop(into)] note: Signal<String>,
) -> impl IntoView {
    let (study, theme) = (Study::current(), theme::current());
    let save = move |_| {
        if let Some(Ok(csv)) = sheet.get().map(|sheet| sheet.csv()) {
            download::text(&study.file_name(&format!("{title}.csv")), &csv);
        }
    };
    let content = move |cell: Cell| {
        let swatch = |ink: Ink| view! { <i class="swatch" style:background=move || ink.css(theme.get())></i> };
        let interval = cell
            .interval
            .map(|ends| ends.map(text::number).join(" to "));
        let small = interval.or((!cell.hint.is_empty()).then(|| cell.hint.into()));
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
    move || {
        let sheet = sheet.get()?;
        let note = note.get() + &sheet.footnote();
        let header = sheet
            .header
            .into_iter()
            .map(|name| view! { <th scope="col">{name}</th> });
        Some(view! {
            <section class="panel">
                <header>
                    <h3>{title}</h3>
                    <button class="quiet" aria-label=format!("Save “{title}” as CSV") on:click=save>"CSV"</button>
                </header>
                <div class="scrolls" tabindex="0">
                    <table aria-label=title>
                        <thead><tr>{header.collect_view()}</tr></thead>
                        <tbody>{sheet.rows.into_iter().map(row).collect_view()}</tbody>
                    </table>
                </div>
                <p class="caption">{note}</p>
            </section>
        })
    }
}
