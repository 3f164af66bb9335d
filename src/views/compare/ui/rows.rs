//! One row for each machine. A row opens in place.

use crate::ui::lazy::{Lazy, Part};
use crate::ui::messages::Loading;
use crate::ui::page::use_page;
use crate::ui::rows::{ColumnHeading, Rows, TimeHeadings};
use crate::views::compare::rows::{Comparison, fastest_first};
use leptos::prelude::*;

#[component]
pub fn MachineRows(comparison: Memo<Comparison>) -> impl IntoView {
    let page = use_page();
    let sort = move |_| page.apply([page.scenario.with(fastest_first)]);
    let offers = |row| {
        view! {
            <div class="offers" role="group" aria-label="Would run with">
                <Lazy part=Part::Offers { row } />
            </div>
        }
        .into_any()
    };
    view! {
        <div class="columns">
            <ColumnHeading class="name" name="Machine" />
            <TimeHeadings keys=Signal::derive(move || comparison.read().keys) />
            <button class="total sort" aria-label="Sort by total time" on:click=sort>
                "Total"
            </button>
        </div>
        <Rows
            label="Machines"
            rows=Signal::derive(move || comparison.read().rows.clone())
            detail=Callback::new(|_| view! { <Lazy part=Part::RowDetail fallback=Loading /> }.into_any())
            beside=Callback::new(offers)
        />
    }
}
