//! Machines as rows, of which one may be open.

use crate::catalog::Setup;
use crate::report::explorer::time_legend;
use crate::report::plan::PlanRow;
use crate::scenario::Change;
use crate::ui::browser::scroll;
use crate::ui::controls::is_repeat;
use crate::ui::keyed::follow;
use crate::ui::page::use_page;
use crate::ui::report::Legend;
use crate::ui::row::{Column, ColumnHeading, Results};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

/// Which row is open, and how another is opened.
#[derive(Clone, Copy)]
pub struct Opening {
    pub open: Memo<Option<Setup>>,
    pub change: fn(Option<Setup>) -> Change,
    /// What a machine's row opens on.
    pub detail: Callback<Setup, AnyView>,
}

#[component]
pub fn Rows(label: &'static str, rows: Signal<Vec<PlanRow>>, opening: Opening) -> impl IntoView {
    let row = move |first: PlanRow| {
        let setup = first.setup.clone();
        let find = move || rows.read().iter().find(|row| row.setup == setup).cloned();
        view! { <MachineRow row=follow(first, find) opening /> }
    };
    view! {
        <ul class="rows" aria-label=label tabindex="-1">
            <For each=move || rows.get() key=|row| row.setup.entry() children=row />
        </ul>
    }
}

#[component]
pub fn Headings(
    #[prop(default = "Total")] total: &'static str,
    #[prop(optional)] has_price: bool,
) -> impl IntoView {
    view! {
        <div class="columns">
            <ColumnHeading class="name" name="Machine" />
            <Legend keys=time_legend() has_range=true />
            <ColumnHeading class="first-word" name="First word" />
            <ColumnHeading class="rate" name="Tokens/s" />
            <ColumnHeading class="total" name=total />
            {has_price.then(|| view! { <ColumnHeading class="price" name="Price" /> })}
        </div>
    }
}

#[component]
fn MachineRow(row: Memo<PlanRow>, opening: Opening) -> impl IntoView {
    let (page, setup) = (use_page(), StoredValue::new(row.read_untracked().setup.clone()));
    let is_open = Memo::new(move |_| opening.open.read().as_ref() == Some(&*setup.read_value()));
    let toggle = move |event: MouseEvent| {
        if !is_repeat(&event) {
            scroll::hold_still(event_target(&event));
            page.apply([(opening.change)((!is_open.get()).then(|| setup.get_value()))]);
        }
    };
    let name = move || row.read().name.clone();
    let description_id = || format!("row-{}", setup.read_value().entry());
    let columns = move || {
        let PlanRow { standing, price, .. } = row.get();
        view! {
            <Results standing />
            {price.map(|figure| view! { <Column class="price" name="Price" figure /> })}
        }
    };
    view! {
        <li class="row" class:open=is_open tabindex="-1">
            <button
                aria-label=name
                aria-describedby=description_id()
                aria-expanded=move || is_open.get().to_string()
                on:click=toggle
            >
                <b class="name">{name}</b>
                <span class="description" id=description_id()>
                    <span class="about">
                        <b class="role">{move || row.read().tag.clone()}</b>
                        {move || row.read().about.clone()}
                    </span>
                    {columns}
                </span>
            </button>
            <Show when=move || is_open.get()>
                <div class="detail" tabindex="-1">
                    {untrack(|| opening.detail.run(setup.get_value()))}
                </div>
            </Show>
        </li>
    }
}
