//! The open chip's detail.

use crate::report::detail::{self, Part};
use crate::scenario::Change;
use crate::ui::app::App;
use crate::ui::browser::scroll;
use crate::ui::view::control::{button, row};
use crate::ui::view::live;
use leptos::prelude::*;

pub fn detail(app: App) -> AnyView {
    let open = Memo::new(move |_| app.settings().open.clone());
    let measured = Memo::new(move |_| {
        open.read().is_some() && detail::rests_on_published_runs(&app.scenario.read())
    });
    Effect::new(move || {
        if measured.get() {
            app.fetch_runs();
        }
    });
    let close = move || {
        scroll::focus(".results .selected .name button");
        app.notify_of(app.apply(&[Change::Chip(None)]));
    };
    let part = move |part: Part| {
        live(app, move |scenario| part.report(scenario, app.published().as_deref()))
    };
    let panel = move || {
        let name = open.get()?.full_name();
        // A new section for each chip, so that no part waits off screen with the last one's figures.
        Some(view! {
            <section id="detail" class="detail" tabindex="-1" aria-labelledby="detail-name">
                <header><h2 id="detail-name">{name}</h2>{button("Close", "link", close)}</header>
                {untrack(|| row("parts", Part::ALL.map(part).into()))}
            </section>
        })
    };
    panel.into_any()
}
