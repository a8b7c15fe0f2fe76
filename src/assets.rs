//! Where the site's files are, and how workers start from them.

use gloo_file::{Blob, ObjectUrl};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static OWN_ADDRESS: String;
}

thread_local! {
    static LOADERS: [ObjectUrl; 2] = ["analysis", "training"].map(|name| {
        // A failed import raises no error of its own that the page would hear of.
        let failure = format!("() => reportError(new Error('the {name} code could not be loaded'))");
        let script = format!("import({:?}).catch({failure});", address(&format!("{name}_loader.js")));
        Blob::new_with_options(script.as_str(), Some("text/javascript")).into()
    });
}

/// A file beside the running script, and so of the same release.
pub fn address(path: &str) -> String {
    OWN_ADDRESS.with(|own| format!("{}/{path}", own.rsplit_once('/').map_or(".", |own| own.0)))
}

/// A worker that starts from a blob is bound by the page's content security policy. One that
/// starts from a file would need a header, which static hosts do not send.
pub fn analysis_worker() -> String {
    LOADERS.with(|own| format!("{}#analysis", &*own[0]))
}

/// As [`analysis_worker`].
pub fn training_worker() -> String {
    LOADERS.with(|own| format!("{}#training", &*own[1]))
}
