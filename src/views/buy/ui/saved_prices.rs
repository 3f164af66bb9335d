//! Prices that were typed before. They count only once the user asks, so that a link always gives
//! the same figures.

use crate::scenario::Scenario;
use crate::scenario::saved::Saved;
use crate::search::Item;
use crate::text::{figure, listed};
use crate::ui::browser::scroll;
use crate::ui::page::use_page;
use crate::ui::saved;
use crate::views::own;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

/// With more, the offer gives only their number.
const MOST_NAMED: usize = 2;

/// Saves the user's price for `item`, if it has one. Says so if the browser would not keep it.
pub fn keep(item: &Item, scenario: &Scenario) -> Option<String> {
    let price =
        Saved::Price { name: String::new(), item: item.clone(), usd: item.own_price(scenario)? };
    let cause = saved::revise(&saved::load().keep_price(&price)).err()?;
    Some(format!("This price is in your link, but was not saved: {cause}."))
}

#[component]
pub fn SavedPricesOffer() -> impl IntoView {
    let page = use_page();
    let unused = page.memo(|scenario| saved::library().prices_to_offer(scenario));
    let names = move || match unused.read().as_slice() {
        few if few.len() <= MOST_NAMED => listed(few.iter().map(own::describe), "and"),
        many => figure::counted(many.len() as u32, "price"),
    };
    let use_them = move |event: MouseEvent| {
        scroll::hand_on_focus(&event_target(&event));
        let prices = unused.get_untracked();
        page.notify_of(
            page.edit(|scenario| prices.iter().try_for_each(|it| scenario.use_saved(it))),
        );
    };
    view! {
        <Show when=move || !unused.read().is_empty()>
            <p class="note">
                "Saved in this browser: " {names} ". "
                <button class="link" on:click=use_them>
                    "Use your prices"
                </button>
            </p>
        </Show>
    }
}
