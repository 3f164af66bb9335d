//! Once input settles, the address, the title and the spoken result follow the scenario.

use super::app::App;
use super::browser::history;
use crate::report::{self, explorer::Summary};
use crate::scenario::Scenario;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

/// Safari allows 100 history writes in 30 seconds; this allows at most 75.
const QUIET_MS: u32 = 400;

pub fn follow(app: App, summary: Memo<Summary>) {
    // A link that was not read whole stays in the address bar until something is changed.
    if app.notices.read_untracked().is_empty() {
        let (link, section) = (app.scenario.read_untracked().link(), history::fragment());
        history::replace(&if link.contains('#') || section.contains('=') {
            link
        } else {
            link + &section
        });
    }
    set_title(&app.scenario.read_untracked());
    // Returning a new timer drops the one before, which cancels it.
    Effect::new(move |before: Option<Option<Timeout>>| {
        app.scenario.track();
        before.map(|_| Timeout::new(QUIET_MS, move || settle(app, summary)))
    });
    EventListener::new(&window(), "popstate", move |_| app.open(&history::link())).forget();
}

fn settle(app: App, summary: Memo<Summary>) {
    let scenario = &*app.scenario.read_untracked();
    let link = scenario.link();
    if Scenario::open(&history::link()).scenario.link() != link {
        history::push(&link);
    }
    set_title(scenario);
    let verdict = summary.read_untracked().verdict.text();
    if let Some(status) = document().get_element_by_id("announcement") {
        status.set_text_content(Some(&verdict));
    }
}

fn set_title(scenario: &Scenario) {
    document().set_title(&format!("{} · Tokenpace", report::assumptions(scenario)));
}
