//! What an event was aimed at.

use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

/// The event's target, or its nearest ancestor, that matches `selector`.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}
