//! The verdict and the bars. A drag redraws them every frame, so they skip the general blocks, and
//! only what is on screen keeps up with it.

use crate::report::explorer::{self, Summary};
use crate::ui::app::App;
use crate::ui::browser::observe;
use crate::ui::later::deferred;
use crate::ui::view::bars::{bar, legend};
use crate::ui::view::chart::{self, numbers_fold};
use crate::ui::view::dynamic;
use crate::ui::view::line::{is_brief, line};
use leptos::prelude::*;
use std::ops::Deref;

/// What surely fits on two lines of a wide page.
const BRIEF_VERDICT: usize = 158;

pub fn summary(app: App) -> Memo<Summary> {
    Memo::new_with_compare(move |_| Summary::of(&app.scenario.read()), |_, _| true)
}

pub fn results(app: App, summary: Memo<Summary>) -> AnyView {
    let verdict = move || {
        let verdict = &summary.read().verdict;
        let class = if is_brief(verdict, BRIEF_VERDICT) { "answer brief" } else { "answer" };
        view! { <p class=class>{line(app, verdict)}</p> }.into_any()
    };
    let ranged =
        Memo::new(move |_| summary.read().outcomes.iter().any(|row| row.estimate.speed.is_some()));
    let count = Memo::new(move |_| app.settings().setups.len());
    let rows =
        move || (0..count.get()).map(|index| row(app, summary, index)).collect_view().into_any();
    vec![
        dynamic(Box::new(verdict)),
        dynamic(Box::new(move || legend(&explorer::time_legend(), ranged.get()))),
        view! { <ul class="bars">{dynamic(Box::new(rows))}</ul> }.into_any(),
        numbers_fold(move || deferred(app, Box::new(move |later| (later.numbers)(app, summary)))),
    ]
    .into_any()
}

fn row(app: App, summary: Memo<Summary>, index: usize) -> AnyView {
    let node = NodeRef::new();
    let visible = observe::on_screen(node);
    let drawn = move || {
        let summary = watched(app, summary, visible);
        let Some(outcome) = summary.outcomes.get(index) else { return ().into_any() };
        bar(app, &explorer::row(&app.scenario.read_untracked(), outcome), summary.extent)
    };
    view! { <li node_ref=node>{dynamic(Box::new(drawn))}</li> }.into_any()
}

pub fn numbers(app: App, summary: Memo<Summary>) -> AnyView {
    let node = NodeRef::new();
    let visible = observe::on_screen(node);
    let block = Memo::new(move |_| {
        explorer::chart(&app.scenario.read_untracked(), &watched(app, summary, visible).outcomes)
    });
    view! { <div node_ref=node>{chart::numbers(app, block)}</div> }.into_any()
}

/// A reader that is off screen sleeps through a drag. It catches up afterwards, because screen
/// readers and searches in the page reach it there.
fn watched(
    app: App,
    summary: Memo<Summary>,
    visible: ReadSignal<bool>,
) -> impl Deref<Target = Summary> {
    if visible.get() {
        summary.track();
    } else {
        app.at_rest();
    }
    summary.read_untracked()
}
