//! Handing a file to the user.

use gloo_file::{Blob, ObjectUrl};
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlAnchorElement;

/// How long, in milliseconds, the browser has to start reading a file.
const LIFETIME: u32 = 60_000;

pub fn text(name: &str, content: &str) {
    blob(name, Blob::new(content));
}

pub fn blob(name: &str, content: Blob) {
    // With any other type, a browser may change the name's ending.
    let content: &web_sys::Blob = content.as_ref();
    let Ok(content) = content.slice_with_f64_and_f64_and_content_type(
        0.0,
        content.size(),
        "application/octet-stream",
    ) else {
        return;
    };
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
