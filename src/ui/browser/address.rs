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

/// One step of the history.
pub struct Entry {
    pub link: String,
    pub state: String,
}

/// That of the current entry. One that the user typed or followed from elsewhere has none.
pub fn state() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

// A browser may refuse these calls. The page works on, and "Copy link" does not need them.

pub fn push(Entry { link, state }: &Entry) {
    if let Ok(history) = window().history() {
        history.push_state_with_url(&JsValue::from(state), "", Some(link)).ok();
    }
}

pub fn replace(new: &Entry) {
    let is_changed = new.link != link() || Some(&new.state) != state().as_ref();
    if let Some(history) = window().history().ok().filter(|_| is_changed) {
        history.replace_state_with_url(&JsValue::from(&new.state), "", Some(&new.link)).ok();
    }
}
