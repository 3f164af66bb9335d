//! Scrolling and focus. Whatever moves the page waits a frame, for the page to be redrawn first.

use leptos::prelude::{document, request_animation_frame, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

/// Each view keeps its own position, which the browser's restoration would fight.
pub fn take_over_restoration() {
    if let Ok(history) = window().history() {
        history.set_scroll_restoration(web_sys::ScrollRestoration::Manual).ok();
    }
}

pub fn position() -> f64 {
    window().scroll_y().unwrap_or_default()
}

pub fn restore(position: f64) {
    request_animation_frame(move || window().scroll_to_with_x_and_y(0.0, position));
}

/// Scrolls an element to the top, and gives it the focus. A fold is opened.
pub fn reveal(selector: impl Into<String>) {
    let selector = selector.into();
    request_animation_frame(move || {
        if let Some(element) = find(&selector) {
            if element.tag_name() == "DETAILS" {
                element.set_attribute("open", "").ok();
            }
            element.scroll_into_view();
            element.focus().ok();
        }
    });
}

/// The same, and leaves the focus where it is.
pub fn scroll_to(selector: &'static str) {
    request_animation_frame(move || {
        find(selector).inspect(|element| element.scroll_into_view());
    });
}

pub fn focus(selector: &str) {
    find(selector).map(|element| element.focus());
}

/// Scrolls no further than it takes to see an element.
pub fn keep_in_view(selector: String) {
    request_animation_frame(move || {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        find(&selector)
            .inspect(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
    });
}

/// Keeps an element where it is on screen, while what lies above it grows or shrinks.
pub fn hold_still(element: Element) {
    let top = element.get_bounding_client_rect().top();
    request_animation_frame(move || {
        if element.is_connected() {
            window().scroll_by_with_x_and_y(0.0, element.get_bounding_client_rect().top() - top);
        }
    });
}

pub fn is_untouched() -> bool {
    position() == 0.0 && nothing_has_focus()
}

fn nothing_has_focus() -> bool {
    document().active_element().is_none_or(|focused| focused.tag_name() == "BODY")
}

/// For a button that may vanish when it is pressed: the focus then goes to the nearest element
/// around it that can hold the focus and is still there.
pub fn hand_on_focus(button: &Element) {
    let around = |element: &Element| element.parent_element()?.closest("[tabindex]").ok()?;
    let holders: Vec<Element> = std::iter::successors(around(button), around).collect();
    request_animation_frame(move || {
        let holder = holders.iter().find(|holder| holder.is_connected());
        if let Some(holder) = holder.filter(|_| nothing_has_focus()) {
            let place = position();
            holder.unchecked_ref::<HtmlElement>().focus().ok();
            window().scroll_to_with_x_and_y(0.0, place);
        }
    });
}

fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}
