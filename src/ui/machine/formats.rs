//! An open row: the model's formats side by side, and the command for the chosen one.

use super::rows::{RowButton, TimeHeadings};
use crate::catalog::{Format, Model};
use crate::plan::models::Ranking;
use crate::report::machine::{self, Formats, ModelRow, NextSteps};
use crate::report::{Action, Line};
use crate::scenario::{MAX_PINS, OpenRow, Pin};
use crate::ui::browser::scroll;
use crate::ui::command::StartCommand;
use crate::ui::controls::{ActionButton, Choice, Segmented};
use crate::ui::keyed::follow;
use crate::ui::page::use_page;
use crate::ui::report::Spans;
use crate::ui::row::ColumnHeading;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn FormatsDetail(ranking: Memo<Ranking>, model: Arc<Model>) -> impl IntoView {
    let facts = machine::facts(&model);
    let page = use_page();
    let wanted = page.memo(move |scenario| {
        let open = scenario.choosing.open.clone().filter(|open| open.model.id == model.id);
        open.unwrap_or_else(|| OpenRow::of(&model))
    });
    let formats = Memo::new(move |_| Formats::of(&ranking.read(), &wanted.read()));
    let engines = Memo::new(move |_| formats.read().engines.clone());
    let engine_choice = move || {
        view! {
            <Segmented
                label="Engine"
                choices=Choice::list(engines.get().into_iter().map(|it| (it, it.name())))
                value=Signal::derive(move || formats.read().engine)
                on_change=move |engine| page.apply([OpenRow { engine: Some(engine), ..wanted.get() }.into()])
            />
        }
    };
    let row = move |first: ModelRow| {
        let id = StoredValue::new(first.id.clone());
        let find =
            move || formats.read().rows.iter().find(|row| row.id == *id.read_value()).cloned();
        let is_chosen = move || formats.read().chosen == *id.read_value();
        let format = Format::with_id(&first.id);
        let choose = move |_| page.apply([OpenRow { format, ..wanted.get() }.into()]);
        view! {
            <li class="row">
                <RowButton
                    row=follow(first, find)
                    quality="Quality"
                    attr:aria-pressed=move || is_chosen().to_string()
                    on:click=choose
                />
            </li>
        }
    };
    let next = move || formats.read().next.clone();

    let onward = move || {
        let NextSteps { try_it, upgrade, .. } = next()?;
        let button = |action: Action| view! { <ActionButton class="plain" action /> };
        Some([try_it].into_iter().chain(upgrade).map(button).collect_view())
    };

    view! {
        <div class="detail formats" tabindex="-1">
            {engine_choice}
            <div class="columns">
                <ColumnHeading class="name" name="Format" />
                <TimeHeadings />
                <Show when=move || formats.read().rows.iter().any(|row| row.quality.is_some())>
                    <ColumnHeading class="quality" name="Quality" />
                </Show>
            </div>
            <ul class="rows" aria-label="Formats">
                <For each=move || formats.get().rows key=|row| row.id.clone() children=row />
            </ul>
            {move || view! { <Note line=formats.read().loss.clone() /> }}
            <div class="steps" tabindex="-1">
                <StartCommand command=Memo::new(move |_| next()?.command) />
            </div>
            <div class="buttons">
                <PinButton pin=Memo::new(move |_| next().map(|next| next.pin)) />
                {onward}
            </div>
            <Note line=facts />
        </div>
    }
}

#[component]
fn Note(line: Line) -> impl IntoView {
    view! {
        <p class="note">
            <Spans line />
        </p>
    }
}

#[component]
fn PinButton(pin: Memo<Option<Pin>>) -> impl IntoView {
    let page = use_page();
    let pins = page.memo(|scenario| scenario.choosing.pins.clone());
    let is_pinned = move || pin.get().is_some_and(|pin| pins.read().contains(&pin));
    let is_full = move || !is_pinned() && pins.read().len() >= MAX_PINS;
    let toggle = move |event: MouseEvent| {
        // The pinned bars are above the row.
        scroll::hold_still(event_target(&event));
        page.apply(pin.get().map(|pin| pin.toggled_in(&pins.get())));
    };
    let label = move || match (is_pinned(), is_full()) {
        (true, _) => "Unpin".to_owned(),
        (_, true) => format!("{MAX_PINS} are pinned already"),
        _ => "Pin to compare".to_owned(),
    };
    view! {
        <button class="plain" hidden=move || pin.read().is_none() disabled=is_full on:click=toggle>
            {label}
        </button>
    }
}
