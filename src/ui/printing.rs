//! Printing the whole page, or the cheat sheet alone.

use super::app::App;
use gloo::events::EventListener;
use leptos::prelude::*;

/// The style sheet prints only the cheat sheet while the body has this attribute.
const SHEET_ONLY: &str = "data-printing";

pub fn listen(app: App) {
    EventListener::new(&window(), "beforeprint", move |_| app.printing.set(true)).forget();
    EventListener::new(&window(), "afterprint", move |_| {
        app.printing.set(false);
        document().body().map(|body| body.remove_attribute(SHEET_ONLY));
    })
    .forget();
}

pub fn cheat_sheet() {
    document().body().map(|body| body.set_attribute(SHEET_ONLY, ""));
    window().print().ok();
}
