//! Moving to a part of the page, without touching the address, whose fragment holds imports.

use gloo::events::EventListener;
use leptos::prelude::{document, request_animation_frame};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Whether the user has left the page alone, so that it may still be moved unasked.
pub struct Untouched {
    holds: Rc<Cell<bool>>,
    _listeners: [EventListener; 3],
}

impl Untouched {
    pub fn watch() -> Self {
        let holds = Rc::new(Cell::new(true));
        let listen = |name| {
            let holds = holds.clone();
            EventListener::new(&document(), name, move |_| holds.set(false))
        };
        Self { _listeners: ["pointerdown", "keydown", "wheel"].map(listen), holds }
    }

    pub fn holds(&self) -> bool {
        self.holds.get()
    }
}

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
