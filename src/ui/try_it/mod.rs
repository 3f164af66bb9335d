//! Try it: one request on each machine.

mod after_rows;
mod clock;
mod command;
mod detail;
mod editor;
mod offers;
mod race;
mod rows;

pub use after_rows::AfterRows;
pub use detail::RowDetail;
pub use offers::Offers;
pub use race::RaceTrack;

use super::browser::scroll;
use super::lazy::{Lazy, Part};
use super::messages::Loading;
use super::page::use_page;
use super::report::Spans;
use super::settings::{AnswerLength, PromptLength, Settings};
use crate::report::Action;
use crate::report::comparison::{Comparison, Standing};
use crate::scenario::Change;
use leptos::prelude::*;
use rows::Rows;

/// A typical job's name, prompt and answer.
const JOBS: [(&str, u32, u32); 3] =
    [("Chat", 512, 256), ("Coding agent", 32_768, 1024), ("Long document", 98_304, 512)];

#[component]
pub fn TryIt() -> impl IntoView {
    let comparison = use_page().memo(Comparison::of);
    let job = |(name, prompt, answer)| {
        Action::new(name, [Change::Prompt(prompt), Change::Answer(answer)])
    };
    view! {
        <section id="try" tabindex="-1">
            <h1 tabindex="-1">"Will it run, and how fast?"</h1>
            <p class="lead">
                "Pick a language model and a job. See how long each machine takes, and why."
            </p>
            <div class="stage">
                <Settings presets=JOBS.map(job).into()>
                    <div class="lengths">
                        <PromptLength />
                        <AnswerLength />
                    </div>
                </Settings>
                <Verdict comparison />
                <Rows comparison />
            </div>
            <Lazy part=Part::AfterRows { comparison } />
        </section>
    }
}

/// The headline, and the race that acts it out.
#[component]
fn Verdict(comparison: Memo<Comparison>) -> impl IntoView {
    let (is_racing, set_is_racing) = signal(false);
    let can_race =
        move || comparison.read().rows.iter().any(|row| matches!(row.standing, Standing::Timed(_)));
    let on_close = Callback::new(move |()| {
        set_is_racing.set(false);
        scroll::focus("#watch");
    });
    view! {
        <div class="verdict">
            <p class="answer">
                {move || view! { <Spans line=comparison.read().verdict.clone() /> }}
            </p>
            <button
                id="watch"
                class="solid"
                disabled=move || !can_race()
                aria-expanded=move || if is_racing.get() && can_race() { "true" } else { "false" }
                on:click=move |_| set_is_racing.update(|is_racing| *is_racing = !*is_racing)
            >
                "Watch it"
            </button>
        </div>
        <Show when=move || is_racing.get() && can_race()>
            <Lazy part=Part::Race { on_close } fallback=Loading />
        </Show>
    }
}
