//! The clipboard, which pages on plain HTTP do not have.

use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;

/// Whether the text was copied.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}
