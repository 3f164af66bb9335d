//! Accuracy: the estimates against runs that the fit never saw.

use super::published::Published;
use super::{FACETS, Facet, class_name};
use crate::estimate::Class;
use crate::scenario::Change;
use crate::text::squeezed;
use crate::ui::browser::scroll;
use crate::ui::controls::{Choice, Select};
use crate::ui::messages::Reload;
use crate::ui::page::use_page;
use crate::ui::published::use_published;
use crate::ui::report::Report;
use crate::ui::settings::SettingSelect;
use crate::views::accuracy;
use leptos::prelude::*;
use std::sync::Arc;
use strum::VariantArray;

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
                    "Your drivers and build flags. "
                    "Two backends on one chip can differ severalfold on a long prompt."
                </li>
                <li>"Sampler settings, structured output and tool calls."</li>
                <li>
                    "A laptop throttling on battery or from heat, a cap on your card's power, "
                    "and other programs using the GPU."
                </li>
                <li>
                    "Loading the model, images and audio in the prompt, "
                    "and the network between you and a server."
                </li>
                <li>"The quality of the answers. My machine quotes other people's ratings."</li>
            </ul>
        </section>
    }
}

#[component]
fn Results(published: Arc<Published>) -> impl IntoView {
    let page = use_page();
    let filter = page.memo(|scenario| scenario.accuracy.clone());
    let pick = move |index: usize| {
        page.apply([Change::Run(Some(index as u32))]);
        scroll::keep_in_view(".scatter .report > .note".into());
    };
    let kinds = Class::VARIANTS.iter().map(|&class| (Some(class), class_name(class)));
    let kinds = Choice::list([(None, "All speeds")].into_iter().chain(kinds));
    let select = |facet| view! { <FacetSelect facet published=published.clone() /> };
    let selects = FACETS.into_iter().map(select).collect_view();
    let (answer, gaps) = (vec![accuracy::answer(&published)], accuracy::gaps(&published));
    let mut by_kind = accuracy::by_kind(&published);
    by_kind.push(accuracy::credits(&published));
    let scatter = Memo::new(move |_| accuracy::scatter(&published, &filter.read()));

    view! {
        <Report blocks=answer />
        <div class="fields">
            <SettingSelect label="Kind" choices=kinds value=|scenario| scenario.accuracy.kind change=Change::RunKind />
            {selects}
        </div>
        <div class="scatter">
            <Report blocks=scatter on_run=pick />
        </div>
        <h2>"Where it is weakest"</h2>
        <Report blocks=gaps />
        <h2>"The error of each kind of figure"</h2>
        <p>
            "The estimates are fitted to speeds that other people have measured and published. "
            "Those people are dealt into five groups, and each group's runs are predicted from "
            "the other four. Its 80% ranges are also set from the other four alone."
        </p>
        <Report blocks=by_kind />
    }
}

/// An empty value lets every run through.
#[component]
fn FacetSelect(facet: Facet, published: Arc<Published>) -> impl IntoView {
    let named = facet.values(&published).into_iter().map(|name| Choice::new(squeezed(name), name));
    let choices: Vec<_> = [Choice::new(String::new(), "All")].into_iter().chain(named).collect();
    let page = use_page();
    let value = page.memo(move |scenario| (facet.wanted)(&scenario.accuracy).clone());
    view! { <Select label=facet.name choices value on_change=move |new| page.apply([(facet.change)(new)]) /> }
}
