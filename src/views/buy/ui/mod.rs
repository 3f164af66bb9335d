//! What to buy: the answer, a few machines that differ, and what the work costs a month.

mod bill;
mod needs;
mod saved_prices;
mod searching;

use super::{Listing, Section};
use crate::report::Block;
use crate::report::suggestions;
use crate::scenario::Change;
use crate::search::BuySearch;
use crate::ui::controls::{Combobox, Fold};
use crate::ui::messages::{Announcement, Warnings};
use crate::ui::page::use_page;
use crate::ui::report::Report;
use crate::ui::rows::{ColumnHeading, Rows, TimeHeadings, TotalHeading};
use crate::ui::settings::{NO_SUCH_MACHINE, own_items};
use crate::views::buy;
use bill::MachineDetail;
use leptos::prelude::*;
use needs::{NeedsControls, RunningCosts};
use saved_prices::SavedPricesOffer;
use searching::use_search;
use std::sync::Arc;

#[component]
pub fn WhatToBuy() -> impl IntoView {
    let search = use_search(use_page().memo(buy::buyer));
    let advice = move || {
        let Some(first) = search.found.get_untracked() else { return ().into_any() };
        let found = Memo::new_with_compare(
            move |_| search.found.get().unwrap_or_else(|| first.clone()),
            |_, _| true,
        );
        view! { <Advice search=found /> }.into_any()
    };
    view! {
        <section id="buy" class="wide" tabindex="-1">
            <h1 tabindex="-1">"What should I buy?"</h1>
            <NeedsControls />
            <div class="buying" aria-busy=move || search.is_busy.get().to_string()>
                <Show when=move || search.found.read().is_some() fallback=|| view! { <p class="note">"Searching…"</p> }>
                    {advice()}
                </Show>
            </div>
        </section>
    }
}

#[component]
fn Advice(search: Memo<Arc<BuySearch>>) -> impl IntoView {
    let page = use_page();
    let open = page.memo(|scenario| scenario.buy.why.clone());
    let listing =
        Memo::new(move |before| Listing::of(&search.read(), open.read().as_ref(), before));
    let detail = Callback::new(move |_| {
        open.get().map(|asked| view! { <MachineDetail search asked /> }).into_any()
    });
    let rows = move |section: Section| {
        let rows = Signal::derive(move || listing.read().rows[section].clone());
        view! { <Rows label=section.title() rows detail /> }
    };
    let apart = move |section: Section| {
        let opens =
            Memo::new(move |_| listing.read().rows[section].iter().any(|row| row.is_selected));

        view! {
            <div class="apart" hidden=move || listing.read().rows[section].is_empty()>
                <Fold title=section.title() opens>{rows(section)}</Fold>
            </div>
        }
    };
    let find = move |text: String| {
        suggestions::computers(&text, &own_items(&page.scenario.read_untracked()).chips)
    };

    let verdict = Memo::new(move |_| buy::verdict(&search.read()));
    let headline = move || Block::headline(&verdict.read());
    let chart =
        Memo::new(move |_| Vec::from_iter(buy::frontier(&search.read(), open.read().as_ref())));
    let monthly = Memo::new(move |_| buy::monthly(&search.read()));

    view! {
        <Report blocks=verdict />
        <Warnings texts=page.memo(buy::warnings) />
        <SavedPricesOffer />
        <h2 class="unseen">"Shortlist"</h2>
        <div class="columns">
            <ColumnHeading class="name" name="Machine" />
            <TimeHeadings keys=Signal::derive(move || listing.read().keys) />
            <TotalHeading />
            <ColumnHeading class="price" name="Price" />
        </div>
        {[Section::Shortlist, Section::Named].map(rows)}
        {[Section::Gambles, Section::Boxes, Section::Unpriced].map(apart)}
        <div class="why">
            <Combobox
                label="Why not this one?"
                placeholder="Any machine, such as Mac mini M4"
                search=find
                on_pick=move |asked| page.follow(vec![Change::Why(Some(asked))])
                nothing_found=NO_SUCH_MACHINE
            />
        </div>
        <section hidden=move || chart.read().is_empty()>
            <h2>"Price against speed"</h2>
            <p>
                "What more money buys with " {move || search.read().buyer.model().name.clone()}
                ": each machine on the line is the cheapest that is clearly faster than the one before. Lower is faster."
            </p>
            <Report blocks=chart />
        </section>
        <section hidden=move || monthly.read().is_empty()>
            <h2>"Buy, rent or API"</h2>
            <Report blocks=monthly />
            <RunningCosts />
        </section>
        <Announcement text=Signal::derive(headline) />
    }
}
