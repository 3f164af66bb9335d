//! What to buy: the answer, a few machines that differ, and what the work costs a month.

mod bill;
mod needs;
mod saved_prices;

use super::{Listing, Section};
use crate::report::Block;
use crate::scenario::Change;
use crate::search::BuySearch;
use crate::ui::messages::{Announcement, Warnings};
use crate::ui::page::use_page;
use crate::ui::report::Report;
use crate::ui::rows::{ColumnHeading, Rows, TimeHeadings, TotalHeading};
use crate::ui::settings::MachineSearch;
use crate::views::buy;
use bill::MachineDetail;
use leptos::prelude::*;
use needs::{NeedsControls, RunningCosts};
use saved_prices::SavedPricesOffer;

#[component]
pub fn WhatToBuy() -> impl IntoView {
    view! {
        <section id="buy" class="wide" tabindex="-1">
            <h1 tabindex="-1">"What should I buy?"</h1>
            <NeedsControls />
            <Advice />
        </section>
    }
}

#[component]
fn Advice() -> impl IntoView {
    let page = use_page();
    let buyer = page.memo(buy::buyer);
    let search = Memo::new_with_compare(move |_| BuySearch::of(buyer.get()), |_, _| true);
    let open = page.memo(|scenario| scenario.buy.why.clone());
    let shows_unpriced = RwSignal::new(false);
    let listing = Memo::new(move |before| {
        Listing::of(&search.read(), open.read().as_ref(), shows_unpriced.get(), before)
    });
    let rows = move |section| Signal::derive(move || listing.read().rows[section].clone());
    let detail = Callback::new(move |_| {
        open.get().map(|setup| view! { <MachineDetail search setup /> }).into_any()
    });

    let verdict = Memo::new(move |_| buy::verdict(&search.read()));
    let headline = move || Block::headline(&verdict.read());
    let chart =
        Memo::new(move |_| Vec::from_iter(buy::frontier(&search.read(), open.read().as_ref())));
    let monthly = Memo::new(move |_| buy::monthly(&search.read()));
    let toggle_unpriced = move |_| shows_unpriced.update(|shows| *shows = !*shows);

    view! {
        <div class="buying">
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
            <Rows label="Shortlist" rows=rows(Section::Shortlist) detail />
            <Rows label="The machine that you named" rows=rows(Section::Named) detail />
            <div class="why">
                <MachineSearch
                    label="Why not this one?"
                    placeholder="Name any machine, such as 2x 4090"
                    on_pick=move |setup| page.follow(vec![Change::Why(Some(setup))])
                />
                <button
                    class="quiet opens"
                    aria-expanded=move || shows_unpriced.get().to_string()
                    on:click=toggle_unpriced
                >
                    "Others that would do, with no price"
                </button>
            </div>
            <Rows label="No current price" rows=rows(Section::Unpriced) detail />
            <Show when=move || shows_unpriced.get() && listing.read().rows[Section::Unpriced].is_empty()>
                <p class="note">"There are none."</p>
            </Show>
            <section hidden=move || chart.read().is_empty()>
                <h2>"Price against speed"</h2>
                <p>
                    "What more money buys: each machine on the line is the cheapest that is clearly \
                     faster than the one before. Lower is faster."
                </p>
                <Report blocks=chart />
            </section>
            <section hidden=move || monthly.read().is_empty()>
                <h2>"Buy, rent or API"</h2>
                <Report blocks=monthly />
                <RunningCosts />
            </section>
        </div>
        <Announcement text=Signal::derive(headline) />
    }
}
