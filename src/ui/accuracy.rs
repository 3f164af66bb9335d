//! Accuracy, whose data is fetched when the section first comes on screen.

use super::app::{App, Runs};
use super::browser::observe;
use super::view::blocks;
use super::view::control::{Binding, button, fixed, grouped, note, row, select};
use crate::report::accuracy::{self, FACETS, Facet};
use crate::report::runs::Published;
use leptos::prelude::*;
use std::sync::Arc;

pub fn accuracy(app: App) -> AnyView {
    let node = NodeRef::new();
    let visible = observe::on_screen(node);
    Effect::new(move || {
        if visible.get() {
            app.fetch_runs();
        }
    });
    let content = move || match app.runs.get() {
        Runs::NotAsked | Runs::Coming => note("Loading the measured runs…"),
        Runs::Failed => {
            let again = button("Try again", "link", move || app.fetch_runs());
            vec![note("The measured runs could not be loaded."), again].into_any()
        }
        Runs::Here(published) => untrack(|| loaded(app, published)),
    };
    view! { <div class="report" node_ref=node>{content}</div> }.into_any()
}

fn loaded(app: App, published: Arc<Published>) -> AnyView {
    let (filter, chosen) = (FACETS.map(|_| Binding::local("")), RwSignal::new(None));
    let choose = Callback::new(move |index: String| chosen.set(index.parse().ok()));
    let facet = |(facet, binding): (&Facet, Binding)| {
        let values = [""].into_iter().chain(facet.values(&published));
        let label = |value: &str| if value.is_empty() { "All" } else { value }.to_owned();
        select(
            facet.name,
            fixed(grouped(&mut values.map(|it| (String::new(), it.into(), label(it))))),
            binding,
        )
    };
    let facets = FACETS.iter().zip(filter).map(facet).collect();
    let summary = accuracy::summary(&published);
    let scatter = Memo::new(move |_| {
        accuracy::scatter(&published, &filter.map(|it| it.value.get()), chosen.get())
    });
    vec![
        blocks(app, Memo::new(move |_| summary.clone()), choose),
        row("fields", facets),
        blocks(app, scatter, choose),
    ]
    .into_any()
}
