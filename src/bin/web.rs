//! The page. `loader.js` calls its two functions in turn.

use wasm_bindgen::prelude::wasm_bindgen;

/// Smaller and quicker than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    // Shows a panic's message and place in the console. A release is smaller without.
    #[cfg(debug_assertions)]
    console_error_panic_hook::set_once();
}

/// Does the work that needs no page.
#[wasm_bindgen]
pub async fn prepare() {
    tokenpace::prepare_page().await;
}

/// Puts the app on screen.
#[wasm_bindgen]
pub fn show() {
    tokenpace::start_page();
}
