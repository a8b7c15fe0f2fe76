//! A table of figures, as the page shows it, saves it as CSV, and prints it in the report.

use cliffscope_core::{Measure, export, text};
use cliffscope_figures::Ink;
use serde::{Deserialize, Serialize};

/// A figure or a word in a table.
#[derive(Clone, Default, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Cell {
    pub shown: String,
    /// What the CSV file holds.
    exact: String,
    interval: Option<[f64; 2]>,
    /// Why the cell is a dash.
    pub reason: String,
    /// What a row's heading means.
    hint: String,
    pub swatch: Option<Ink>,
    pub is_stressed: bool,
}

#[allow(missing_docs, reason = "the names say it")]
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

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        let hint = hint.into();
        Self { hint, ..self }
    }

    /// What it shows, and its small print in brackets.
    pub fn inline(&self) -> String {
        self.small().map_or(self.shown.clone(), |small| {
            format!("{} ({small})", self.shown)
        })
    }

    /// The small print under it: its interval, or else its hint.
    pub fn small(&self) -> Option<String> {
        let interval = self
            .interval
            .map(|ends| ends.map(text::number).join(" to "));
        interval.or(Some(self.hint.clone()).filter(|hint| !hint.is_empty()))
    }
}

/// Rows under a header. The first cell of each row is its heading.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Sheet {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    note: String,
}

impl Sheet {
    /// `header` has the columns' names between bars.
    pub fn new(title: &str, header: &str, rows: Vec<Vec<Cell>>) -> Self {
        Self {
            header: header.split('|').map(Into::into).collect(),
            rows,
            title: title.into(),
            note: String::new(),
        }
    }

    /// With a note on how to read it.
    pub fn noted(self, note: impl Into<String>) -> Self {
        let note = note.into();
        Self { note, ..self }
    }

    /// A column with intervals becomes three.
    pub fn csv(&self) -> cliffscope_core::Result<String> {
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

    /// Its note, and what each dash means.
    pub fn caption(&self) -> String {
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
            self.note.clone()
        } else {
            format!("{} A dash: {}.", self.note, reasons.join("; or "))
        }
    }
}
