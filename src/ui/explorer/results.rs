//! The verdict and the bars. A drag redraws them every frame, so they skip the general blocks, and
//! their table is made only while it is open.

use crate::report::explorer::{self, Summary};
use crate::ui::app::App;
use crate::ui::later::deferred;
use crate::ui::view::bars::bars;
use crate::ui::view::chart::{self, numbers_fold};
use crate::ui::view::dynamic;
use crate::ui::view::line::{is_brief, line};
use leptos::prelude::*;

/// What surely fits on two lines of a wide page.
const BRIEF_VERDICT: usize = 140;

pub fn summary(app: App) -> Memo<Summary> {
    Memo::new(move |_| Summary::of(&app.scenario.read()))
}

pub fn results(app: App, summary: Memo<Summary>) -> AnyView {
    let drawn = move || {
        let summary = summary.read();
        let verdict = &summary.verdict;
        let class = if is_brief(verdict, BRIEF_VERDICT) { "answer brief" } else { "answer" };
        view! { <p class=class>{line(app, verdict)}</p> {bars(app, &summary.bars)} }.into_any()
    };
    let untested = Memo::new(move |_| summary.read().untested.clone());
    let note = move || untested.get().map(|text| view! { <p class="note">{text}</p> }).into_any();
    let numbers = numbers_fold(move || deferred(app, Box::new(move |later| (later.numbers)(app))));
    vec![dynamic(Box::new(drawn)), numbers, dynamic(Box::new(note))].into_any()
}

pub fn numbers(app: App) -> AnyView {
    let block = Memo::new(move |_| {
        let scenario = app.scenario.read();
        explorer::chart(&scenario, &explorer::outcomes(&scenario))
    });
    chart::numbers(app, block)
}
