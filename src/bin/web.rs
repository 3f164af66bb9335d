//! The page.

/// Smaller and quicker than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    // Shows a panic's message and place in the console. A release is smaller without.
    #[cfg(debug_assertions)]
    console_error_panic_hook::set_once();
    tokenpace::start_page();
}
