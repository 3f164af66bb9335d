//! Moving to a part of the page, without touching the address, whose fragment holds imports.

use leptos::prelude::{document, request_animation_frame};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Scrolls to an element once the page has been redrawn, and gives it the focus.
pub fn reveal(id: &str) {
    let id = id.to_owned();
    request_animation_frame(move || {
        if let Some(element) = document().get_element_by_id(&id) {
            element.scroll_into_view();
            element.unchecked_into::<HtmlElement>().focus().ok();
        }
    });
}

/// Focuses the first element that matches, scrolling no further than needed.
pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        element.unchecked_into::<HtmlElement>().focus().ok();
    }
}
