//! The address bar.

use leptos::prelude::{document, location, window};
use wasm_bindgen::JsValue;

/// The query and the fragment.
pub fn link() -> String {
    location().search().unwrap_or_default() + &location().hash().unwrap_or_default()
}

/// The address before the query.
pub fn page() -> String {
    let address = location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().into()
}

/// The name that `scripts/build` gave this release. A development build has none.
pub fn release() -> Option<String> {
    document().query_selector("script[data-release]").ok()??.get_attribute("data-release")
}

// A browser may refuse these calls. The page works on, and "Copy link" does not need them.

pub fn push(new: &str) {
    if let Ok(history) = window().history() {
        history.push_state_with_url(&JsValue::NULL, "", Some(new)).ok();
    }
}

pub fn replace(new: &str) {
    if let Some(history) = window().history().ok().filter(|_| new != link()) {
        history.replace_state_with_url(&JsValue::NULL, "", Some(new)).ok();
    }
}
