//! A click that ends typing. A field is read when it loses focus, and the result can move the
//! button from under the pointer between press and release. So the field keeps its focus until the
//! click has landed.

use leptos::ev::MouseEvent;
use leptos::prelude::{document, event_target};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// For `mousedown`.
pub fn keep_focus(event: MouseEvent) {
    if field_and_target(&event).is_some() {
        event.prevent_default();
    }
}

/// For `click`, ahead of the target's own handler.
pub fn finish(event: MouseEvent) {
    if let Some((field, target)) = field_and_target(&event) {
        field.blur().and_then(|()| target.focus()).ok();
    }
}

fn field_and_target(event: &MouseEvent) -> Option<(HtmlElement, HtmlElement)> {
    let field = document().query_selector("input[type=text]:focus").ok()??;
    let pressable = "button, summary, a, input[type=radio], .plot";
    let target = event_target::<Element>(event).closest(pressable).ok()??;
    Some((field.unchecked_into(), target.unchecked_into()))
}
