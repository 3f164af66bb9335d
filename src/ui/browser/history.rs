//! The address bar.

use leptos::prelude::window;
use wasm_bindgen::JsValue;

/// The query and the fragment.
pub fn link() -> String {
    window().location().search().unwrap_or_default() + &fragment()
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The address before the query.
pub fn page() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().into()
}

// A browser may refuse these calls. The page works on, and "Copy link" does not need them.

pub fn push(link: &str) {
    window()
        .history()
        .and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(link)))
        .ok();
}

pub fn replace(link: &str) {
    window()
        .history()
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(link)))
        .ok();
}
