//! The one list of rows, whether they are machines, models or formats.

use super::browser::scroll;
use super::controls::is_repeat;
use super::keyed::follow;
use super::page::use_page;
use super::report::{Legend, Track};
use crate::report::bars::Keys;
use crate::report::{Extra, Figure, Row, RowResult};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

const UNTIMED: &str = "Fits, but has no measured runs to estimate from.";

#[component]
pub fn Rows(
    label: &'static str,
    #[prop(into)] rows: Signal<Vec<Row>>,
    /// What a row opens on. Without it, the rows are choices of which one is pressed.
    #[prop(optional)]
    detail: Option<Callback<Memo<Row>, AnyView>>,
    /// Stands beside each row's button.
    #[prop(optional)]
    beside: Option<Callback<Memo<Row>, AnyView>>,
) -> impl IntoView {
    let row = move |first: Row| {
        let id = first.id.clone();
        let row = follow(first, move || rows.read().iter().find(|row| row.id == id).cloned());
        view! { <RowView row detail beside /> }
    };
    view! {
        <ul class="rows" aria-label=label tabindex="-1">
            <For each=move || rows.get() key=|row| row.id.clone() children=row />
        </ul>
    }
}

#[component]
fn RowView(
    row: Memo<Row>,
    detail: Option<Callback<Memo<Row>, AnyView>>,
    beside: Option<Callback<Memo<Row>, AnyView>>,
) -> impl IntoView {
    let page = use_page();
    let name = Memo::new(move |_| row.read().name.clone());
    let about = Memo::new(move |_| row.with(|row| (row.tag.clone(), row.about.clone())));
    let is_selected = Memo::new(move |_| row.read().is_selected);
    let is_open = move || detail.is_some() && is_selected.get();
    let state =
        move |applies: bool| applies.then(|| if is_selected.get() { "true" } else { "false" });
    let press = move |event: MouseEvent| {
        if !is_repeat(&event) {
            scroll::hold_still(event_target(&event));
            page.apply([row.get().press]);
        }
    };
    let columns = move || {
        let (result, extras) = row.with(|row| (row.result.clone(), row.extras.clone()));
        let column = |(extra, figure): (Extra, Figure)| view! { <Column class=class_of(extra) name=extra.into() figure /> };
        view! {
            <Results result />
            {extras.into_iter().map(column).collect_view()}
        }
    };
    let description_id = || format!("row-{}", row.read_untracked().id);

    view! {
        <li class="row" class:open=is_open tabindex="-1">
            <button
                aria-label=name
                aria-describedby=description_id()
                aria-expanded=move || state(detail.is_some())
                aria-pressed=move || state(detail.is_none())
                on:click=press
            >
                <b class="name">{name}</b>
                <span class="description" id=description_id()>
                    <span class="about">
                        <b class="role">{move || about.get().0}</b>
                        {move || about.get().1}
                    </span>
                    {columns}
                </span>
            </button>
            {beside.map(|beside| beside.run(row))}
            <Show when=is_open>{detail.map(|detail| untrack(|| detail.run(row)))}</Show>
        </li>
    }
}

fn class_of(extra: Extra) -> &'static str {
    match extra {
        Extra::Context => "context",
        Extra::Rating | Extra::Quality => "quality",
        Extra::Price => "price",
    }
}

/// The legend, and the headings of the bar's figures but the total.
#[component]
pub fn TimeHeadings(#[prop(into)] keys: Signal<Keys>) -> impl IntoView {
    let keys = Memo::new(move |_| keys.get());
    view! {
        {move || view! { <Legend keys=keys.get().legend() has_range=true /> }}
        <ColumnHeading class="first-word" name="First word" />
        <ColumnHeading class="rate" name="Tokens/s" />
    }
}

/// The heading of the total, which is of all the turns where there are several.
#[component]
pub fn TotalHeading() -> impl IntoView {
    let has_turns = use_page().memo(|scenario| scenario.workload.task().turns > 1);
    move || view! { <ColumnHeading class="total" name=if has_turns.get() { "All turns" } else { "Total" } /> }
}

/// The bar and its three figures, or why there are none.
#[component]
fn Results(result: RowResult) -> AnyView {
    match result {
        RowResult::Timed(times) => view! {
            <Track stripes=times.bar />
            <Column class="first-word" name="First word" figure=times.first_word />
            <Column class="rate" name="Tokens/s" figure=times.rate />
            <Column class="total" name="Total" figure=times.total />
        }
        .into_any(),
        RowResult::Untimed => view! { <span class="untimed">{UNTIMED}</span> }.into_any(),
        RowResult::Stopped { label, reason } => view! {
            <span class="too-small">{label}</span>
            <span class="reason">{reason}</span>
        }
        .into_any(),
    }
}

#[component]
fn Column(class: &'static str, name: &'static str, figure: Figure) -> impl IntoView {
    view! {
        <span class=class>
            <span class="unseen">{name}</span>
            <b>{figure.value}</b>
            <small>{figure.caveat}</small>
        </span>
    }
}

/// Screen readers pass over it, because each figure names its own column.
#[component]
pub fn ColumnHeading(class: &'static str, name: &'static str) -> impl IntoView {
    view! {
        <span class=class aria-hidden="true">
            {name}
        </span>
    }
}
