//! Lists of molecules and pairs, a page at a time.

use cliffscope_core::Fact;
use cliffscope_core::text::{count, value};
use cliffscope_figures::Ink;
use cliffscope_study::{Entry, Export, List, Member, Step};
use cliffscope_web::protocol::{Answer, Question};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::study::Study;
use crate::theme;

/// Milliseconds without a change before a question is put, so that a drag draws no structures.
const CALM: u32 = 60;

/// The entries that the worker gives for `question`: a total, and some of them.
///
/// They are `None` from any change until its answer, and while `step` is outdated.
pub fn answer_to(
    step: Step,
    question: Signal<Option<Question>>,
) -> ReadSignal<Option<(usize, Vec<Entry>)>> {
    let study = Study::current();
    let (answer, set_answer) = signal(None);
    let is_fresh = Memo::new(move |_| study.is_fresh(step));
    let question = Memo::new(move |_| question.get().filter(|_| is_fresh.get()));
    let asked = StoredValue::new(0);
    Effect::new(move || {
        study.track_view(step);
        asked.update_value(|asked| *asked += 1);
        let (own, question) = (asked.get_value(), question.get());
        let is_latest = move || asked.try_get_value() == Some(own);
        set_answer.set(None);
        spawn_local(async move {
            TimeoutFuture::new(CALM).await;
            if let Some(question) = question.filter(|_| is_latest())
                && let Some(Answer::Entries { total, entries }) = study.ask(question).await
                && is_latest()
            {
                set_answer.set(Some((total, entries)));
            }
        });
    });
    answer
}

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
    let skip = RwSignal::new(0);
    Effect::new(move || {
        study.track_view(step);
        list.track();
        skip.set(0);
    });
    let question = move || {
        Some(Question::Entries {
            list: list.get().0,
            skip: skip.get(),
            take: take(),
        })
    };
    let answer = answer_to(step, Signal::derive(question));
    let total = Memo::new(move |last| {
        answer
            .read()
            .as_ref()
            .map(|a| a.0)
            .or(last.copied())
            .unwrap_or(0)
    });
    let cards = move || {
        let entries = answer.get().map(|answer| answer.1).unwrap_or_default();
        entries
            .into_iter()
            .map(|entry| view! { <li><Card entry /></li> })
            .collect_view()
    };
    view! {
        <Pager skip take=Signal::derive(take) total is_ready=Signal::derive(move || answer.read().is_some())
            turn=move |to| skip.set(to) save=move || study.export(Export::List(list.get().0), list.get().2) />
        <ul class=class aria-busy=move || answer.read().is_none().to_string()>{cards}</ul>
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
