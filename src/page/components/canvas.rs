//! Painting a figure on a canvas, and saving it.

use std::cell::Cell;
use std::time::Duration;

use cliffscope_figures::{Figure, Placement, Theme};
use js_sys::Date;
use leptos::html;
use leptos::prelude::*;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{HtmlCanvasElement, ResizeObserver};

use crate::download;

/// In CSS pixels.
const SAVED_SIZE: [f64; 2] = [640.0, 440.0];
const PNG_SCALE: f64 = 3.0;
/// Milliseconds of painting, after which further figures wait for the page's next task.
const TURN: f64 = 20.0;

/// Whether the page may paint another figure before it next answers the user.
pub fn has_time() -> bool {
    thread_local!(static TURN_BEGAN: Cell<Option<f64>> = Cell::default());
    let began = TURN_BEGAN.get().unwrap_or_else(|| {
        set_timeout(|| TURN_BEGAN.set(None), Duration::ZERO);
        Date::now()
    });
    TURN_BEGAN.set(Some(began));
    Date::now() - began < TURN
}

/// The size that the style sheet gives a canvas.
pub fn size_of(canvas: NodeRef<html::Canvas>) -> Memo<Option<[f64; 2]>> {
    let resized = Trigger::new();
    let callback = Closure::<dyn Fn()>::new(move || resized.notify());
    let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok();
    let kept = StoredValue::new_local((observer, callback));
    canvas.on_load(move |canvas| {
        kept.with_value(|kept| kept.0.iter().for_each(|o| o.observe(&canvas)))
    });
    on_cleanup(move || kept.with_value(|kept| kept.0.iter().for_each(ResizeObserver::disconnect)));
    Memo::new(move |_| {
        resized.track();
        let canvas = canvas.get()?;
        Some([canvas.client_width(), canvas.client_height()].map(f64::from))
            .filter(|size| size[0] > 0.0)
    })
}

pub fn paint(
    figure: &Figure,
    canvas: HtmlCanvasElement,
    size: [f64; 2],
    theme: Theme,
    scale: f64,
) -> Option<Placement> {
    canvas.set_width((size[0] * scale) as u32);
    canvas.set_height((size[1] * scale) as u32);
    figure
        .draw(CanvasBackend::with_canvas_object(canvas)?, theme, scale)
        .ok()
}

pub fn save_svg(figure: &Figure, name: &str) -> Option<()> {
    figure
        .svg(SAVED_SIZE)
        .ok()
        .map(|svg| download::text(name, &svg))
}

pub fn save_png(figure: &Figure, name: &str) -> Option<()> {
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    paint(figure, canvas.clone(), SAVED_SIZE, Theme::Light, PNG_SCALE)?;
    canvas
        .to_data_url()
        .ok()
        .map(|url| download::address(name, &url))
}
