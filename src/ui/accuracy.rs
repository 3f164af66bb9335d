//! Accuracy: the estimates against runs that the fit never saw.

use super::controls::{Choice, Select};
use super::messages::Reload;
use super::published::use_published;
use super::report::Report;
use crate::report::accuracy::{FACETS, Facet, scatter, summary};
use crate::report::runs::Published;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn Accuracy() -> impl IntoView {
    let published = use_published();
    let results = move || match published.get() {
        None => view! { <p class="note loading">"Loading the measured runs…"</p> }.into_any(),
        Some(Some(published)) => view! { <Results published /> }.into_any(),
        Some(None) => view! {
            <p class="notice" role="alert">
                "The measured runs could not be loaded. "
                <button class="link" on:click=move |_| published.refetch()>
                    "Try again"
                </button>
                ", or "
                <Reload />
            </p>
        }
        .into_any(),
    };
    view! {
        <section id="accuracy" tabindex="-1">
            <h1 tabindex="-1">"How far can you trust it?"</h1>
            {results}
            <h2>"What is not modelled"</h2>
            <ul>
                <li>
                    "Runtime versions, drivers and build flags. "
                    "Two backends on one chip can differ severalfold on a long prompt."
                </li>
                <li>"Sampler settings, structured output and tool calls."</li>
                <li>
                    "A laptop throttling on battery or from heat, a power-limited card, "
                    "and other programs using the GPU."
                </li>
                <li>
                    "Loading the model, images and audio in the prompt, "
                    "and the network between you and a server."
                </li>
                <li>"The quality of the answers, at any precision."</li>
            </ul>
        </section>
    }
}

#[component]
fn Results(published: Arc<Published>) -> impl IntoView {
    let wanted = FACETS.map(|_| RwSignal::new(String::new()));
    let (picked, set_picked) = signal(None);
    let filter = |(facet, value)| view! { <Filter facet value published=published.clone() /> };
    let filters = FACETS.into_iter().zip(wanted).map(filter).collect_view();
    let summary = summary(&published);
    let scatter =
        Memo::new(move |_| scatter(&published, &wanted.map(|value| value.get()), picked.get()));

    view! {
        <Report blocks=summary />
        <h2>"Every run, predicted and measured"</h2>
        <p>
            "The estimates are fitted to speeds that other people have measured and published. "
            "To see how well they would do on your machine, each source is left out in turn, and "
            "its runs are predicted from all the others. The 80% ranges come from those misses."
        </p>
        <div class="fields">{filters}</div>
        <Report blocks=scatter on_run=move |index| set_picked.set(Some(index)) />
    }
}

/// An empty `value` lets every run through.
#[component]
fn Filter(facet: Facet, published: Arc<Published>, value: RwSignal<String>) -> impl IntoView {
    let named = facet.values(&published).into_iter().map(|name| Choice::new(name.to_owned(), name));
    let choices: Vec<_> = [Choice::new(String::new(), "All")].into_iter().chain(named).collect();
    view! { <Select label=facet.name choices value on_change=move |new| value.set(new) /> }
}
