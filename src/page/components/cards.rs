//! Lists of molecules and pairs, a page at a time.

use cliffscope_core::Fact;
use cliffscope_core::text::{count, value};
use cliffscope_figures::Ink;
use cliffscope_study::{Entry, Export, List, Member, Query, Step};
use cliffscope_web::protocol::{Answer, Question};
use leptos::prelude::*;

use super::{Search, answer_to};
use crate::study::Study;
use crate::theme;

/// How a list's entries are set out.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Molecules,
    Pairs,
    Lines,
}

#[component]
pub fn EntryList(
    step: Step,
    /// The list, its layout, and the ending of its file's name.
    #[prop(into)]
    list: Signal<(List, Layout, &'static str)>,
) -> impl IntoView {
    let study = Study::current();
    let list = Memo::new(move |_| list.get());
    let (class, take) = (move || shape(list.get().1).0, move || shape(list.get().1).1);
    let (skip, query) = (RwSignal::new(0), RwSignal::new(Query::default()));
    let kind = Memo::new(move |_| list.get().2);
    Effect::new(move || {
        kind.track();
        query.write().sort = None;
    });
    Effect::new(move || {
        study.track_view(step);
        list.track();
        query.track();
        skip.set(0);
    });
    let question = move || {
        Some(Question::Entries {
            list: list.get().0,
            query: query.get(),
            skip: skip.get(),
            take: take(),
        })
    };
    let answer = answer_to(step, Signal::derive(question));
    let page = Memo::new(move |_| match answer.get()? {
        Ok(Answer::Entries { total, entries, .. }) => Some((total, entries)),
        _ => Some((0, Vec::new())),
    });
    let total = Memo::new(move |last| {
        page.read()
            .as_ref()
            .map(|own| own.0)
            .or(last.copied())
            .unwrap_or(0)
    });
    let columns = Memo::new(move |last| {
        let first = page.read().as_ref().and_then(|own| own.1.first().cloned());
        let columns = |own: Entry| {
            let facts = own.facts.into_iter().map(|own| own.0);
            let usual = Query::COLUMNS
                .into_iter()
                .filter(|_| !own.members.is_empty());
            Vec::from_iter(facts.chain(usual.map(String::from)))
        };
        first.map(columns).or(last.cloned()).unwrap_or_default()
    });
    let is_long = Memo::new(move |last| last == Some(&true) || total.get() > take());
    let cards = move || {
        page.get()
            .into_iter()
            .flat_map(|own| own.1)
            .map(|entry| view! { <li><Card entry /></li> })
            .collect_view()
    };
    let nothing = move || match answer.get()? {
        Err(error) => Some(error.to_string()),
        _ if total.get() > 0 => None,
        _ if query.read().search.is_empty() => Some("There are none.".into()),
        _ => Some("Nothing matches this search.".into()),
    };
    view! {
        <Pager skip take=Signal::derive(take) total is_ready=Signal::derive(move || page.read().is_some())
            turn=move |to| skip.set(to) save=move || study.export(Export::List(list.get().0, query.get()), list.get().2) />
        <Show when=move || is_long.get()><Search query columns /></Show>
        {move || nothing().map(|text| view! { <p class="empty">{text}</p> })}
        <ul class=class aria-busy=move || page.read().is_none().to_string()>{cards}</ul>
    }
}

/// Which entries of a list are on show, with buttons for the others and for its file.
#[component]
pub fn Pager(
    #[prop(into)] skip: Signal<usize>,
    #[prop(into)] take: Signal<usize>,
    #[prop(into)] total: Signal<usize>,
    #[prop(into)] is_ready: Signal<bool>,
    #[prop(into)] turn: Callback<usize>,
    #[prop(into)] save: Callback<()>,
) -> impl IntoView {
    let next = move || skip.get() + take.get();
    let position = move || match (is_ready.get(), total.get()) {
        (false, _) => "Drawing…".into(),
        (true, 0) => "None".into(),
        (true, total) => format!(
            "{} to {} of {}",
            count(skip.get() + 1),
            count(total.min(next())),
            count(total)
        ),
    };
    view! {
        <div class="pager">
            <span>{position}</span>
            <button disabled=move || skip.get() == 0
                on:click=move |_| turn.run(skip.get().saturating_sub(take.get()))>"Previous"</button>
            <button disabled=move || { next() >= total.get() } on:click=move |_| turn.run(next())>"Next"</button>
            <button class="quiet" aria-label="Save this list as CSV" disabled=move || total.get() == 0
                on:click=move |_| save.run(())>"CSV"</button>
        </div>
    }
}

/// A structure's drawing, or its SMILES where there is none.
pub fn picture(smiles: String, drawing: String) -> AnyView {
    match drawing.is_empty() {
        true => view! { <code>{smiles}</code> }.into_any(),
        false => view! { <div role="img" aria-label=smiles.clone() title=smiles inner_html=drawing></div> }.into_any(),
    }
}

/// A layout's style classes, and its entries to a page.
fn shape(layout: Layout) -> (&'static str, usize) {
    match layout {
        Layout::Molecules => ("cards molecules", 12),
        Layout::Pairs => ("cards pairs", 6),
        Layout::Lines => ("cards lines", 25),
    }
}

#[component]
pub fn Card(entry: Entry) -> impl IntoView {
    let theme = theme::current();
    let member = |own: Member| {
        let caption = own.caption();
        view! {
            <div class="member">
                {picture(own.smiles, own.drawing)}
                <p><strong>{value(own.value)}</strong> <span title=own.name>{caption}</span></p>
            </div>
        }
    };
    let fact = |(label, fact): (String, Fact)| view! { <span>{label} " " <b>{fact.to_string()}</b></span> };
    let group = move |group: u8| {
        let colour = move || Ink::Group(group).css(theme.get());
        view! { <b><i class="swatch" style:background=colour></i>"Q" {group}</b> }
    };
    view! {
        <article class="card">
            <div class="members">{entry.members.into_iter().map(member).collect_view()}</div>
            <p class="facts">
                {entry.group.map(group)}
                {entry.facts.into_iter().map(fact).collect_view()}
                {entry.cause.map(|cause| view! { <mark>{cause}</mark> })}
            </p>
        </article>
    }
}
