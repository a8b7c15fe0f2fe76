//! Handing a file to the user.

use gloo_file::{Blob, ObjectUrl};
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlAnchorElement;

/// How long, in milliseconds, the browser has to start reading a file.
const LIFETIME: u32 = 60_000;

pub fn text(name: &str, content: &str) {
    bytes(name, content.as_bytes());
}

pub fn bytes(name: &str, content: &[u8]) {
    blob(
        name,
        Blob::new_with_options(content, Some("application/octet-stream")),
    );
}

pub fn blob(name: &str, content: Blob) {
    let url = ObjectUrl::from(content);
    address(name, &url);
    gloo_timers::callback::Timeout::new(LIFETIME, move || drop(url)).forget();
}

pub fn address(name: &str, url: &str) {
    if let Ok(link) = document().create_element("a") {
        let link: HtmlAnchorElement = link.unchecked_into();
        link.set_href(url);
        link.set_download(name);
        link.click();
    }
}
