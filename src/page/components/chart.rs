//! A figure on a canvas. Pointing at a dot shows its molecules; dragging a box selects.

use std::time::Duration;

use cliffscope_figures::{Dot, Figure, Placement, Region};
use cliffscope_study::{List, Query};
use cliffscope_web::protocol::{Answer, Question};
use leptos::prelude::*;
use leptos::{ev, html};

use super::canvas::{has_time, paint, save_png, save_svg, size_of};
use super::{Card, DataTable, Modal, answer_to, defined};
use crate::study::Study;
use crate::theme;

/// Sizes in CSS pixels.
const REACH: f64 = 12.0;
const SMALLEST_BOX: f64 = 5.0;
const NARROWEST: f64 = 360.0;

/// The box that is selected on a figure, and how to change it.
#[derive(Clone, Copy)]
pub struct Brush {
    pub region: Signal<Option<Region>>,
    pub select: Callback<Option<Region>>,
}

impl Brush {
    /// For the figure `own`, of several that share one `selection`.
    pub fn shared<T: Copy + PartialEq + Send + Sync + 'static>(
        selection: RwSignal<Option<(T, Region)>>,
        own: T,
    ) -> Self {
        Self {
            region: Signal::derive(move || selection.get().filter(|s| s.0 == own).map(|s| s.1)),
            select: Callback::new(move |region: Option<Region>| {
                selection.set(region.map(|r| (own, r)))
            }),
        }
    }
}

#[component]
pub fn Chart(
    figure: Signal<Option<Figure>>,
    #[prop(optional)] brush: Option<Brush>,
    /// Says which figure this is, among several with one title.
    #[prop(optional)]
    of: &'static str,
    /// How many times as large its text and marks are drawn, where there is room.
    #[prop(default = 1.0)]
    zoom: f64,
) -> impl IntoView {
    let (study, theme) = (Study::current(), theme::current());
    let figure = Memo::new(move |_| figure.get());
    let canvas = NodeRef::<html::Canvas>::new();
    let size = size_of(canvas);
    let placement = RwSignal::new(None::<Placement>);
    let (pointed, dragged) = (
        RwSignal::new(None::<Dot>),
        RwSignal::new(None::<[[f64; 2]; 2]>),
    );
    let next_turn = Trigger::new();
    Effect::new(move || {
        next_turn.track();
        if !has_time() {
            return set_timeout(move || next_turn.notify(), Duration::ZERO);
        }
        let scale = window().device_pixel_ratio().max(1.0);
        let drawn = || {
            let size = size.get()?;
            let zoom = zoom.min(size[0] / NARROWEST).max(1.0);
            let drawn = paint(
                figure.read().as_ref()?,
                canvas.get()?,
                size.map(|own| own / zoom),
                theme.get(),
                scale * zoom,
            );
            Some(drawn?.zoomed(zoom))
        };
        placement.set(drawn());
        pointed.set(None);
    });

    let pixel = |event: &ev::PointerEvent| [event.offset_x(), event.offset_y()].map(f64::from);
    let point = move |at: [f64; 2]| {
        let nearest = || nearest_dot(figure.read().as_ref()?, placement.get()?, at);
        if pointed.get() != nearest() {
            pointed.set(nearest());
        }
    };
    let press = move |event: ev::PointerEvent| {
        point(pixel(&event));
        if brush.is_some() && event.button() == 0 {
            canvas
                .get()
                .map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
            dragged.set(Some([pixel(&event); 2]));
        }
    };
    let hover = move |event: ev::PointerEvent| match dragged.get() {
        Some([start, _]) => {
            pointed.set(None);
            dragged.set(Some([start, pixel(&event)]));
        }
        None => point(pixel(&event)),
    };
    let release = move |_| {
        if let (Some(brush), Some([from, to]), Some(placement)) =
            (brush, dragged.get(), placement.get())
        {
            let is_box = (0..2).all(|axis| (from[axis] - to[axis]).abs() > SMALLEST_BOX);
            brush
                .select
                .run(is_box.then(|| placement.region([from, to])));
        }
        dragged.set(None);
    };
    let leave = move |event: ev::PointerEvent| {
        dragged.set(None);
        if event.pointer_type() != "touch" {
            pointed.set(None);
        }
    };

    let selection = move || {
        let kept = || {
            let (Region { x, y }, placement) = (brush?.region.get()?, placement.get()?);
            Some([0, 1].map(|end| placement.pixel([x[end], y[end]])))
        };
        let [[x0, y0], [x1, y1]] = dragged.get().or_else(kept)?;
        let (width, height) = ((x0 - x1).abs(), (y0 - y1).abs());
        let style = format!(
            "left:{}px;top:{}px;width:{width}px;height:{height}px",
            x0.min(x1),
            y0.min(y1)
        );
        Some(view! { <div class="selection" style=style></div> })
    };
    let question = Signal::derive(move || {
        pointed.get().map(|dot| Question::Entries {
            list: List::Dot(dot.subject),
            query: Query::default(),
            skip: 0,
            take: 1,
        })
    });
    let step = study.step.get_untracked();
    let (described, shows_table) = (answer_to(step, question), RwSignal::new(false));
    let table = Signal::derive(move || {
        shows_table
            .get()
            .then(|| Some(Question::Table(figure.get()?.into())))
            .flatten()
    });
    let table = answer_to(step, table);
    let sheet = Signal::derive(move || match table.get()? {
        Ok(Answer::Table(sheet)) => Some(sheet),
        _ => None,
    });
    let tooltip = move || {
        let [x, y] = placement.get()?.pixel(pointed.get()?.at);
        let frame = canvas.get()?.get_bounding_client_rect();
        let is_low = frame.top() + y > window().inner_height().ok()?.as_f64()? / 2.0;
        let style = format!("--x:{}px;--y:{}px", frame.left() + x, frame.top() + y);
        let card = match described.get() {
            Some(Ok(Answer::Entries { entries, .. })) => entries.into_iter().next(),
            _ => None,
        };
        Some(view! {
            <div class="pointed" style=format!("left:{x}px;top:{y}px")></div>
            {card.map(|entry| view! { <div class="tooltip" role="tooltip" class:above=is_low style=style><Card entry /></div> })}
        })
    };

    let text = move |part: fn(&Figure) -> &String| {
        figure
            .read()
            .as_ref()
            .map(part)
            .cloned()
            .unwrap_or_default()
    };
    let caption = Memo::new(move |_| text(|figure| &figure.caption));
    let name = move || {
        [of, &text(|figure| &figure.title)]
            .join(" ")
            .trim()
            .to_string()
    };
    let save = move |format: &'static str, write: fn(&Figure, &str) -> Option<()>| {
        let click = move |_| {
            let file = study.file_name(&format!("{}.{format}", name()));
            figure
                .read()
                .as_ref()
                .and_then(|figure| write(figure, &file));
        };
        let label = move || format!("Save “{}” as {format}", name());
        view! { <button class="quiet" aria-label=label on:click=click>{format}</button> }
    };
    view! {
        <figure class="panel">
            <header>
                <h3>{move || text(|figure| &figure.title)}</h3>
                <button class="quiet" aria-label=move || format!("Table of “{}”", name()) on:click=move |_| shows_table.set(true)>"Table"</button>
                {[save("SVG", save_svg), save("PNG", save_png)]}
            </header>
            <div class="plot" class:brushable=brush.is_some()>
                <canvas node_ref=canvas role="img" aria-label=name on:pointerdown=press on:pointermove=hover
                    on:pointerup=release on:pointerleave=leave on:pointercancel=leave></canvas>
                <Show when=move || figure.read().as_ref().is_some_and(Figure::is_blank)>
                    <p class="empty">"Too few molecules for this figure."</p>
                </Show>
                {selection}
                {tooltip}
            </div>
            <Modal title="The figure’s data" is_open=shows_table is_wide=true><DataTable sheet /></Modal>
            <figcaption class="caption">{move || defined(&caption.read())}</figcaption>
        </figure>
    }
}

fn nearest_dot(figure: &Figure, placement: Placement, [x, y]: [f64; 2]) -> Option<Dot> {
    let distance = |dot: &Dot| {
        let at = placement.pixel(dot.at);
        (at[0] - x).hypot(at[1] - y)
    };
    let near = figure.dots().filter(|dot| distance(dot) <= REACH);
    // Of equals this takes the last, which is drawn on top.
    near.max_by(|a, b| distance(b).total_cmp(&distance(a)))
        .copied()
}
