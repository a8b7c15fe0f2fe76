//! The entry point of the analysis worker.

// Parsing a molecule makes hundreds of small allocations.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    wasm_bindgen_futures::spawn_local(cliffscope_web::worker::serve());
}
