//! One listener for the buttons and links that reports and prose make.

use super::app::App;
use super::browser::{event::closest, scroll};
use super::{address, printing, typing};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

const TARGETS: &str = "[data-query], [data-print], a[href^='?'], a[href^='#']";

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
    } else if let Some(query) = element.get_attribute("data-query") {
        typing::finish(event);
        app.tell(app.change(&|scenario| scenario.apply(&query)));
        if element.has_attribute("data-reveal") {
            scroll::reveal(if app.scenario.read_untracked().open.is_some() {
                "detail"
            } else {
                "try"
            });
        }
    } else if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
        event.prevent_default();
        let address = element.get_attribute("href").unwrap_or_default();
        let section = address.strip_prefix('#');
        if section.is_none() {
            app.open(&address);
        }
        scroll::reveal(section.unwrap_or(if address.contains("plan=") { "plan" } else { "try" }));
    }
}
