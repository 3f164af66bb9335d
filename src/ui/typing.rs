//! A click that ends typing. A field is read when it loses focus, and the result can move what is
//! being pressed from under the pointer. So the field keeps its focus until the click lands.

use super::browser::event::closest;
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement};

const FIELD: &str = "input[type=text]:focus, input.entry:focus";
const PRESSABLE: &str = "button, summary, a, input[type=radio], .plot";

pub fn listen() {
    let first = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let pressed = |event: &Event| {
        if leaving(event).is_some() {
            event.prevent_default();
        }
    };
    // The page is redrawn between listeners, which could give a button other changes than those
    // that were pressed. Such a button commits the field itself, in `clicks::changing`.
    let clicked = |event: &Event| {
        if leaving(event).is_some_and(|(_, target)| !target.has_attribute("data-changes")) {
            commit_field(event);
        }
    };
    EventListener::new_with_options(&document(), "mousedown", first, pressed).forget();
    EventListener::new_with_options(&document(), "click", first, clicked).forget();
}

/// If a text field has the focus, moves the focus to what was clicked, which submits the text.
pub fn commit_field(event: &Event) {
    if let Some((field, target)) = leaving(event) {
        field.blur().and_then(|()| target.focus()).ok();
    }
}

/// The field that has the focus, and what the event would take it to.
fn leaving(event: &Event) -> Option<(HtmlElement, HtmlElement)> {
    let field = document().query_selector(FIELD).ok()??;
    let target = closest(event, PRESSABLE)?;
    Some((field.unchecked_into(), target.unchecked_into()))
}
