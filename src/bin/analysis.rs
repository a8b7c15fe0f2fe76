//! The entry point of the analysis worker.

use gloo_events::EventListener;
use gloo_worker::Registrable;
use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

// Parsing a molecule makes hundreds of small allocations.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    console_error_panic_hook::set_once();
    // After a trap the worker's state is unsound. The page starts another, and this one must not
    // hold on to its memory.
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    EventListener::once(&scope.clone(), "error", move |_| scope.close()).forget();
    cliffscope_web::worker::Analysis::registrar().register();
}
