//! Clicks on the prose's links and buttons, and on the buttons that change the scenario.

use super::app::App;
use super::browser::{event::closest, scroll};
use super::{address, printing, typing};
use crate::scenario::{Change, Setting};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

const TARGETS: &str = "[data-print], a[href^='?'], a[href^='#']";

pub fn listen(app: App) {
    let handle = move |event: &Event| {
        if let Some(element) = closest(event, TARGETS) {
            act(app, &element, event.unchecked_ref());
        }
        address::record_early(app);
    };
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "click", options, handle).forget();
}

fn act(app: App, element: &Element, event: &MouseEvent) {
    if element.has_attribute("data-print") {
        printing::cheat_sheet();
    } else if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
        event.prevent_default();
        let address = element.get_attribute("href").unwrap_or_default();
        scroll::reveal(address.strip_prefix('#').unwrap_or_else(|| {
            if app.open(&address).contains(&Setting::Plan) { "plan" } else { "try" }
        }));
    }
}

/// The click handler of a button that makes `changes`, and with `reveal` scrolls to their result.
/// The button needs the attribute `data-changes`; see [`typing`].
pub fn changing(app: App, changes: Vec<Change>, reveal: bool) -> impl Fn(MouseEvent) {
    move |event| {
        typing::commit_field(&event);
        app.notify_of(app.apply(&changes));
        if reveal {
            let is_open = app.scenario.read_untracked().open.is_some();
            scroll::reveal(if is_open { "detail" } else { "try" });
        }
    }
}
