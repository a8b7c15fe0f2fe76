//! The entry point of the page.

mod address;
mod app;
mod components;
mod download;
mod engine;
mod examples;
mod learn;
mod paper;
mod share;
mod shelf;
mod source;
mod steps;
mod study;
mod theme;
mod training;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(app::App);
}
