//! The entry point of the analysis worker.

use gloo_worker::Registrable;

// Parsing a molecule makes hundreds of small allocations.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    console_error_panic_hook::set_once();
    cliffscope_web::worker::Analysis::registrar().register();
}
