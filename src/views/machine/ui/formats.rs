//! An open row: the model's formats side by side, and the command for the chosen one.

use crate::catalog::Model;
use crate::report::{Action, Extra, Line};
use crate::scenario::{MAX_PINS, OpenRow, Pin};
use crate::ui::browser::scroll;
use crate::ui::controls::{ActionButton, Choice, Segmented};
use crate::ui::page::use_page;
use crate::ui::report::Spans;
use crate::ui::rows::{ColumnHeading, Rows, TotalHeading};
use crate::views::machine::{self, Formats, NextSteps, Ranking};
use crate::views::recipe::ui::Recipe;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn FormatsDetail(ranking: Memo<Ranking>, model: Arc<Model>) -> impl IntoView {
    let facts = machine::facts(&model);
    let page = use_page();
    let wanted = page.memo(move |scenario| {
        let open = scenario.machine.open.clone().filter(|open| open.model.id == model.id);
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
                on_change=move |engine| page.apply([OpenRow { engine: Some(engine), format: wanted.get().format.filter(|it| engine.is_made_for(it)), ..wanted.get() }.into()])
            />
        }
    };
    let next = move || formats.read().next.clone();

    let hand_overs = move || {
        let NextSteps { try_it, upgrade, .. } = next()?;
        let button = |action: Action| view! { <ActionButton class="plain" action /> };
        Some([try_it, upgrade].into_iter().map(button).collect_view())
    };

    view! {
        <div class="detail formats" tabindex="-1">
            {engine_choice}
            <div class="columns">
                <ColumnHeading class="name" name="Format" />
                <ColumnHeading class="first-word" name="First word" />
                <ColumnHeading class="rate" name="Tokens/s" />
                <TotalHeading />
                <ColumnHeading class="context" name="Context" />
                <Show when=move || formats.read().rows.iter().any(|row| row.extras.iter().any(|it| it.0 == Extra::Quality))>
                    <ColumnHeading class="quality" name="Quality" />
                </Show>
            </div>
            <Rows label="Formats" rows=Signal::derive(move || formats.get().rows) />
            {move || view! { <Note line=formats.read().loss.clone() /> }}
            <div class="steps" tabindex="-1">
                <Recipe command=Memo::new(move |_| next()?.command) />
            </div>
            <div class="buttons">
                <PinButton pin=Memo::new(move |_| next().map(|next| next.pin)) />
                {hand_overs}
            </div>
            <Note line=facts />
            {move || view! { <Note line=formats.read().earlier.clone() /> }}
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
    let pins = page.memo(|scenario| scenario.machine.pins.clone());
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
