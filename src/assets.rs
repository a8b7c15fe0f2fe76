//! Where the site's files are, and how workers start from them.

use std::cell::RefCell;
use std::collections::HashMap;

use gloo_file::{Blob, ObjectUrl};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static OWN_ADDRESS: String;
}

thread_local! {
    static LOADERS: RefCell<HashMap<&'static str, ObjectUrl>> = RefCell::default();
}

/// A file beside the running script, and so of the same release.
pub fn address(path: &str) -> String {
    OWN_ADDRESS.with(|own| format!("{}/{path}", own.rsplit_once('/').map_or(".", |own| own.0)))
}

/// A worker that starts from a blob is bound by the page's content security policy. One that
/// starts from a file would need a header, which static hosts do not send.
pub fn worker(name: &'static str) -> String {
    let loader = || {
        // A failed import raises no error of its own that the page would hear of.
        let script = format!(
            "import({:?}).catch(reportError);",
            address(&format!("{name}_loader.js"))
        );
        Blob::new_with_options(script.as_str(), Some("text/javascript")).into()
    };
    LOADERS.with_borrow_mut(|all| format!("{}#{name}", &**all.entry(name).or_insert_with(loader)))
}
