//! What to buy: the answer, a few machines that differ, and what the work costs a month.

use super::bill::MachineDetail;
use super::needs::{NeedsControls, RunningCosts};
use super::rows::{Headings, Opening, Rows};
use super::saved_prices::SavedPricesOffer;
use crate::plan::buying::Search;
use crate::report::plan::needs::{self, Listing, Section};
use crate::report::{Block, plan};
use crate::scenario::{Change, Order};
use crate::ui::messages::{Announcement, Warnings};
use crate::ui::page::use_page;
use crate::ui::report::Report;
use crate::ui::settings::MachineSearch;
use leptos::prelude::*;

#[component]
pub fn WhatToBuy() -> impl IntoView {
    let page = use_page();
    let inputs = page.memo(Search::inputs);
    let search = Memo::new_with_compare(move |_| Search::of(&inputs.read()), |_, _| true);
    let open = page.memo(|scenario| scenario.why.clone());
    let shows_unpriced = RwSignal::new(false);
    let listing = Memo::new(move |before| {
        Listing::of(&search.read(), open.read().as_ref(), shows_unpriced.get(), before)
    });
    let rows = move |section| Signal::derive(move || listing.read().rows[section].clone());
    let detail = Callback::new(move |setup| view! { <MachineDetail search setup /> }.into_any());
    let opening = Opening { open, change: Change::Why, detail };

    let verdict = Memo::new(move |_| needs::verdict(&search.read()));
    let headline = move || Block::headline(&verdict.read());
    let chart =
        Memo::new(move |_| Vec::from_iter(needs::frontier(&search.read(), open.read().as_ref())));
    let monthly = Memo::new(move |_| needs::monthly(&search.read()));
    let total =
        page.memo(
            |scenario| if scenario.needs.order == Order::Fastest { "All turns" } else { "Total" },
        );
    let toggle_unpriced = move |_| shows_unpriced.update(|shows| *shows = !*shows);

    view! {
        <NeedsControls />
        <div class="buying">
            <Report blocks=verdict />
            <Warnings texts=page.memo(plan::warnings) />
            <SavedPricesOffer />
            <h2 class="unseen">"Shortlist"</h2>
            {move || view! { <Headings total=total.get() has_price=true /> }}
            <Rows label="Shortlist" rows=rows(Section::Shortlist) opening />
            <Rows label="The machine that you named" rows=rows(Section::Named) opening />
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
            <Rows label="No current price" rows=rows(Section::Unpriced) opening />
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
