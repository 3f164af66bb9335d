//! One row for each machine: its bar and three figures. A row opens in place.

use crate::report::comparison::{Comparison, Row, fastest_first};
use crate::report::explorer::request_legend;
use crate::scenario::Change;
use crate::ui::browser::scroll;
use crate::ui::controls::is_repeat;
use crate::ui::keyed::follow;
use crate::ui::lazy::{Lazy, Part};
use crate::ui::messages::Loading;
use crate::ui::page::use_page;
use crate::ui::report::Legend;
use crate::ui::row::{ColumnHeading, Results};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn Rows(comparison: Memo<Comparison>) -> impl IntoView {
    let page = use_page();
    let sort = move |_| page.apply([page.scenario.with(fastest_first)]);
    let has_queue = Memo::new(move |_| comparison.read().has_queue);
    let row = move |first: Row| {
        let id = first.id.clone();
        let find = move || comparison.read().rows.iter().find(|row| row.id == id).cloned();
        view! { <MachineRow row=follow(first, find) /> }
    };
    view! {
        <div class="columns">
            <ColumnHeading class="name" name="Machine" />
            {move || view! { <Legend keys=request_legend(has_queue.get()) has_range=true /> }}
            <ColumnHeading class="first-word" name="First word" />
            <ColumnHeading class="rate" name="Tokens/s" />
            <button class="total sort" aria-label="Sort by total time" on:click=sort>
                "Total"
            </button>
        </div>
        <ul class="rows" aria-label="Machines" tabindex="-1">
            <For
                each=move || comparison.read().rows.clone()
                key=|row| row.id.clone()
                children=row
            />
        </ul>
    }
}

#[component]
fn MachineRow(row: Memo<Row>) -> impl IntoView {
    let page = use_page();
    let name = Memo::new(move |_| row.read().name.clone());
    let about = Memo::new(move |_| row.read().about.clone());
    let is_open = page.memo(move |scenario| scenario.open.as_ref() == Some(&row.read().setup));
    let toggle = move |event: MouseEvent| {
        if !is_repeat(&event) {
            scroll::hold_still(event_target(&event));
            page.apply([Change::Chip((!is_open.get()).then(|| row.get().setup))]);
        }
    };
    let results = move || view! { <Results standing=row.read().standing.clone() /> };
    let description_id = || format!("row-{}", row.read_untracked().id);

    view! {
        <li class="row" class:open=is_open tabindex="-1">
            <button
                aria-label=name
                aria-describedby=description_id()
                aria-expanded=move || if is_open.get() { "true" } else { "false" }
                on:click=toggle
            >
                <b class="name">{name}</b>
                <span class="description" id=description_id()>
                    <span class="about">{about}</span>
                    {results}
                </span>
            </button>
            <div class="offers" role="group" aria-label="Would run with">
                <Lazy part=Part::Offers { row } />
            </div>
            <Show when=move || is_open.get()>
                <Lazy part=Part::RowDetail fallback=Loading />
            </Show>
        </li>
    }
}
