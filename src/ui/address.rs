//! The address, the title and the spoken result, which follow the scenario once input settles.

use super::app::App;
use super::browser::{event::closest, history};
use crate::report::{self, explorer::Summary};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::Date;
use leptos::prelude::*;
use std::cell::{Cell, RefCell};
use web_sys::Event;

/// Safari allows 100 history writes in 30 seconds; this allows at most 75.
const QUIET_MS: u32 = 400;

thread_local! {
    static LAST_WRITE: Cell<f64> = const { Cell::new(0.0) };
    /// The link of the scenario that the address holds, however the address spells it.
    static RECORDED: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Opens the address, now and after each Back or Forward. These are one step, because a move
/// through the history between them would be lost.
pub fn read(app: App) {
    let open = move || {
        app.open(&history::link());
        RECORDED.set(app.scenario.read_untracked().link());
    };
    open();
    let moved = move |_: &Event| {
        open();
        set_title(app);
    };
    EventListener::new(&window(), "popstate", moved).forget();
}

/// Writes the address out in full, and the title.
pub fn tidy(app: App) {
    set_title(app);
    // A link that was not read whole stays in the address bar until something is changed.
    if app.notices.read_untracked().is_empty() {
        let (link, section) = (app.scenario.read_untracked().link(), history::fragment());
        history::replace(&if link.contains('#') || section.contains('=') {
            link
        } else {
            link + &section
        });
    }
}

/// Starts with the controls, so that no change comes before it.
pub fn follow(app: App, summary: Memo<Summary>) {
    // Returning a new timer drops the one before, which cancels it.
    Effect::new(move |before: Option<Option<Timeout>>| {
        app.scenario.track();
        before.map(|_| Timeout::new(QUIET_MS, move || settle(app, summary)))
    });
    let changed = move |event: &Event| {
        app.settle();
        // A key held on a slider would fill the history. A drag with a mouse ends in a click.
        if closest(event, "input[type=range]").is_none() {
            record_early(app);
        }
    };
    EventListener::new(&document(), "change", changed).forget();
}

/// Writes the address without waiting for quiet, unless it was only just written. Back then undoes
/// this very change, and returns to where the page was scrolled before it.
pub fn record_early(app: App) {
    if Date::now() - LAST_WRITE.get() >= QUIET_MS.into() {
        record(app);
    }
}

fn record(app: App) {
    let link = app.scenario.read_untracked().link();
    if RECORDED.replace(link.clone()) != link {
        history::push(&link);
        LAST_WRITE.set(Date::now());
    }
}

fn settle(app: App, summary: Memo<Summary>) {
    app.settle();
    record(app);
    set_title(app);
    let verdict = summary.read_untracked().verdict.text();
    if let Some(status) = document().get_element_by_id("announcement") {
        status.set_text_content(Some(&verdict));
    }
}

fn set_title(app: App) {
    let scenario = &*app.scenario.read_untracked();
    document().set_title(&format!("{} · Tokenpace", report::assumptions(scenario)));
}
