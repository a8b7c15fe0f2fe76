//! The audit as one HTML file, with no script and nothing to fetch.
//!
//! The templates escape all text. Only drawings, figures and the style sheet go in as markup.

mod methods;

use cliffscope_core::text::{count, list, value};
use cliffscope_core::{Error, Gravity, Named, Result};
use cliffscope_figures::{Figure, cliffs};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::pipeline::ready;
use crate::{Entries, Entry, FindingView, List, Results, Sheet, sheets};

const STYLE: &str = include_str!("report.css");
const FIGURE_SIZE: [f64; 2] = [440.0, 300.0];
/// How many items of a finding are drawn, and how many are listed, for a grave one and any other.
const DRAWN: [usize; 2] = [6, 2];
const LISTED: [usize; 2] = [500, 8];

/// The report on the last audit.
pub fn report(results: &Results) -> Result<String> {
    let (sources, dataset) = (ready(&results.sources)?, ready(&results.dataset)?);
    let (pairs, graph) = (ready(&results.pairs)?, ready(&results.graph)?);
    let (audit, splits) = (&ready(&results.audit)?.view, ready(&results.splits)?);
    let (evaluation, shown) = (ready(&results.evaluation)?, &splits.shown[0]);
    let mut files = Vec::from_iter(&sources.files);
    files.sort_by_key(|own| own.1);
    let title = format!(
        "Audit of {}",
        list(&Vec::from_iter(files.iter().map(|own| &own.0)))
    );
    let has_evidence = |own: &FindingView| own.items > 0 && own.gravity != Gravity::Passed;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (title) }
                p.headline { (audit.headline) }
                p { (dataset.summary().sentence()) " " (graph.summary(dataset, pairs).sentence()) }
                h2 { "Findings" }
                ol.findings {
                    @for (position, own) in audit.findings.iter().enumerate() {
                        li { (badge(own.gravity)) span {
                            (own.sentence)
                            @if has_evidence(own) { " " a href={ "#finding-" (position + 1) } { (own.evidence()) } }
                        } }
                    }
                }
                (notes(&audit.notes))
                h2 { "The models" }
                @if let Some(verdict) = &evaluation.standing.verdict { p { (verdict) } }
                (table(&audit.models))
                .figures { @for own in evaluation.compared.iter().flatten() { (figure(own, "")?) } }
                @if let Some(sheet) = sheets::differences(evaluation) { (table(&sheet)) }
                (table(&sheets::by_group(evaluation, &results.settings)))
                (table(&sheets::overall(evaluation, &results.settings)))
                (table(&sheets::pairs(evaluation)))
                .figures {
                    @for own in evaluation.series.iter().filter(|own| !own.is_control) {
                        (figure(&own.parity, &own.name)?) (figure(&own.against_severity, &own.name)?)
                    }
                }
                h2 { "The split" }
                (table(&sheets::splits(splits)))
                (notes(&splits.notes()))
                .figures {
                    @for own in [&shown.labels, &shown.support, &shown.graph] { (figure(own, "")?) }
                    (figure(&cliffs::landscape(dataset, ready(&results.density)?, graph), "")?)
                }
                (table(&audit.measures))
                h2 { "The molecules behind the findings" }
                @for (position, own) in audit.findings.iter().enumerate().filter(|own| has_evidence(own.1)) {
                    (evidence(position, own, &results.entries(List::Finding(position))?))
                }
                h2 { "Files and settings" }
                dl {
                    @for (name, role, checksum) in files {
                        dt { (role.label()) } dd { (name) br; code { "SHA-256 " (checksum) } }
                    }
                    @for (name, setting) in methods::settings(results)? { dt { (name) } dd { (setting) } }
                }
                h2 { "Methods" }
                p { (methods::paragraph(&results.settings, audit.lacks_gp)) }
                ol.references { @for reference in methods::REFERENCES { li { (reference) } } }
            }
        }
    };
    Ok(page.into_string())
}

fn badge(gravity: Gravity) -> Markup {
    html! { b class={ "badge " (gravity.name()) } { (gravity.label()) } }
}

fn notes(notes: &[String]) -> Markup {
    html! { @if !notes.is_empty() { ul.notes { @for note in notes { li { (note) } } } } }
}

fn figure(own: &Figure, of: &str) -> Result<Markup> {
    let svg = own.svg(FIGURE_SIZE).map_err(Error::internal)?;
    Ok(html! {
        figure {
            h3 { (own.title) @if !of.is_empty() { ": " (of) } }
            (PreEscaped(svg))
            figcaption { (own.caption) }
        }
    })
}

fn table(sheet: &Sheet) -> Markup {
    let content = |cell: &crate::Cell| {
        html! {
            @if cell.is_stressed { b { (cell.shown) } } @else { (cell.shown) }
            @if let Some(small) = cell.small() { small { (small) } }
        }
    };
    html! {
        section.sheet {
            h3 { (sheet.title) }
            table {
                thead { tr { @for name in &sheet.header { th scope="col" { (name) } } } }
                tbody {
                    @for row in &sheet.rows {
                        tr {
                            th scope="row" { (content(&row[0])) }
                            @for cell in &row[1..] { td { (content(cell)) } }
                        }
                    }
                }
            }
            p.caption { (sheet.caption()) }
        }
    }
}

fn evidence(position: usize, finding: &FindingView, entries: &Entries) -> Markup {
    let kind = usize::from(finding.gravity != Gravity::Grave);
    let drawn = if finding.molecules > 0 {
        DRAWN[kind].min(entries.total)
    } else {
        0
    };
    let listed = LISTED[kind].min(entries.total);
    html! {
        section.evidence id={ "finding-" (position + 1) } {
            h3 { (position + 1) ". " (badge(finding.gravity)) " " (finding.sentence) }
            .cards { @for own in 0..drawn { (card(&entries.get(own).drawn())) } }
            ul.lines {
                @for entry in (drawn..listed).map(|own| entries.get(own)) {
                    li { @for own in &entry.members { (own.caption()) ": " b { (value(own.value)) } "; " } (facts(&entry)) }
                }
            }
            @if listed < entries.total {
                p.caption { "The first " (count(listed)) " of " (finding.evidence()) "." }
            }
        }
    }
}

fn card(entry: &Entry) -> Markup {
    html! {
        article {
            .members {
                @for own in &entry.members {
                    div {
                        (PreEscaped(&own.drawing))
                        p { b { (value(own.value)) } " " (own.caption()) }
                        code { (own.smiles) }
                    }
                }
            }
            p { (facts(entry)) }
        }
    }
}

fn facts(entry: &Entry) -> Markup {
    html! {
        @if let Some(group) = entry.group { span.fact { b { "Q" (group) } } " " }
        @for (label, fact) in &entry.facts { span.fact { (label) " " b { (fact.to_string()) } } " " }
        @if let Some(cause) = &entry.cause { i { (cause) } }
    }
}
