//! Accuracy, whose code and data are fetched when the section first comes on screen.

use super::app::App;
use super::browser::observe;
use super::fetched::{self, Fetched};
use super::later;
use super::view::blocks;
use super::view::control::{Binding, button, fixed, grouped, note, row, select};
use crate::report::accuracy::{FACETS, Facet, Filter};
use crate::report::runs::Published;
use crate::report::{Block, Choice};
use leptos::prelude::*;
use std::sync::Arc;

/// The code that only this section needs.
#[derive(Clone, Copy)]
pub struct Reports {
    pub summary: fn(&Published) -> Vec<Block>,
    pub scatter: fn(&Published, &Filter, Option<usize>) -> Vec<Block>,
}

pub fn accuracy(app: App) -> AnyView {
    let node = NodeRef::new();
    let visible = observe::on_screen(node);
    let code = RwSignal::new(Fetched::NotAsked);
    let fetch = move || {
        app.fetch_runs();
        fetched::once(code, later::load_accuracy());
    };
    Effect::new(move || {
        if visible.get() {
            fetch();
        }
    });
    let content = move || match (code.get(), app.runs.get()) {
        (Fetched::Here(reports), Fetched::Here(published)) => {
            untrack(|| loaded(app, reports, published))
        }
        (Fetched::Failed, _) | (_, Fetched::Failed) => {
            let again = button("Try again", "link", fetch);
            vec![
                note("The measured runs could not be loaded. Try again, or reload the page."),
                again,
            ]
            .into_any()
        }
        (Fetched::NotAsked, _) => note("The measured runs load when this section is on screen."),
        _ => note("Loading the measured runs…"),
    };
    view! { <div class="report" node_ref=node>{content}</div> }.into_any()
}

fn loaded(app: App, reports: Reports, published: Arc<Published>) -> AnyView {
    let (filter, chosen) = (FACETS.map(|_| Binding::local("")), RwSignal::new(None));
    let choose = Callback::new(move |choice| {
        if let Choice::Run(index) = choice {
            chosen.set(Some(index));
        }
    });
    let facet = |(facet, binding): (&Facet, Binding)| {
        let values = [""].into_iter().chain(facet.values(&published));
        let label = |value: &str| if value.is_empty() { "All" } else { value }.to_owned();
        select(
            facet.name,
            fixed(grouped(&mut values.map(|value| (String::new(), value.into(), label(value))))),
            binding,
        )
    };
    let facets = FACETS.iter().zip(filter).map(facet).collect();
    let summary = (reports.summary)(&published);
    let scatter = Memo::new(move |_| {
        (reports.scatter)(&published, &filter.map(|facet| facet.value.get()), chosen.get())
    });
    vec![
        blocks(app, Memo::new(move |_| summary.clone()), choose),
        row("fields", facets),
        blocks(app, scatter, choose),
    ]
    .into_any()
}
