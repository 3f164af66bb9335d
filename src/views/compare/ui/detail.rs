//! An open row: three cards, where the model sits, its command, the working one step deeper,
//! and the machine's own controls.

use super::editor::MachineEditor;
use crate::estimate::Limit;
use crate::report::Hue;
use crate::ui::controls::ActionButton;
use crate::ui::keyed::follow;
use crate::ui::page::use_page;
use crate::ui::published::use_published;
use crate::ui::report::{Report, Spans, Track};
use crate::views::compare::detail::{self, Card, Part};
use crate::views::recipe::ui::Recipe;
use leptos::prelude::*;

#[component]
pub fn RowDetail() -> impl IntoView {
    let page = use_page();
    let name = page.memo(|scenario| scenario.compare.open.as_ref().map(|setup| setup.full_name()));
    let cards = page.memo(|scenario| Vec::from_iter(detail::cards(scenario).into_iter().flatten()));
    let card = move |first: Card| {
        let limit = first.limit;
        let find = move || cards.read().iter().find(|card| card.limit == limit).cloned();
        view! { <CardView card=follow(first, find) /> }
    };

    let available = page.memo(Part::available);
    let chosen = RwSignal::new(None);
    let shown = Memo::new(move |_| chosen.get().filter(|part| available.read().contains(part)));

    view! {
        <div id="detail" class="detail" tabindex="-1">
            <h2 class="unseen">{name}</h2>
            <div class="cards">
                <For
                    each=move || cards.get()
                    key=|card| Hue::from(card.limit).name()
                    children=card
                />
            </div>
            <div class="placement">
                <Report blocks=page.memo(detail::placement) />
            </div>
            <Recipe command=page.memo(detail::start) />
            <div class="deeper">
                <div class="parts">
                    <For each=move || available.get() key=|part| part.title() let(part)>
                        <button
                            class="quiet opens"
                            aria-expanded=move || (shown.get() == Some(part)).to_string()
                            on:click=move |_| {
                                chosen.set((shown.get() != Some(part)).then_some(part))
                            }
                        >
                            {part.title()}
                        </button>
                    </For>
                </div>
                {move || shown.get().map(|part| view! { <Working part /> }.into_any())}
                <MachineEditor />
            </div>
        </div>
    }
}

#[component]
fn CardView(card: Memo<Card>) -> impl IntoView {
    let limit = card.read_untracked().limit;
    let question = match limit {
        Limit::Capacity => "Capacity: does it fit?",
        Limit::Compute => "Compute: how fast does it read?",
        Limit::Bandwidth => "Bandwidth: how fast does it write?",
    };
    let offers_label = if limit == Limit::Capacity { "Would run with" } else { "Faster with" };

    view! {
        <section
            class=format!("card {}", Hue::from(limit).name())
            class:refused=move || card.read().is_refusal
        >
            <h3>{question}</h3>
            <p class="headline">
                <b>{move || card.read().headline.clone()}</b>
                " "
                <span>{move || card.read().aside.clone()}</span>
            </p>
            {move || view! { <Track stripes=card.read().picture.clone() /> }}
            <p>{move || view! { <Spans line=card.read().sentence.clone() /> }}</p>
            <div class="offers" role="group" aria-label=offers_label>
                <For each=move || card.get().offers key=|action| action.text.clone() let(action)>
                    <ActionButton class="pill" action />
                </For>
            </div>
        </section>
    }
}

#[component]
fn Working(part: Part) -> impl IntoView {
    let published = (part == Part::Evidence).then(use_published);
    let blocks = use_page().memo(move |scenario| {
        let published = published.and_then(|published| published.get().flatten());
        part.report(scenario, published.as_deref())
    });
    let has_failed =
        move || published.is_some_and(|published| matches!(published.get(), Some(None)));
    view! {
        <div class="working">
            <Report blocks />
            <Show when=has_failed>
                <p class="note">"The list of measured runs could not be loaded."</p>
            </Show>
        </div>
    }
}
