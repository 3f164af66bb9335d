//! The lengths of the prompt and the answer, each with a field and a logarithmic slider.

use crate::report::words;
use crate::scenario::{Change, Setting};
use crate::text::figure;
use crate::ui::controls::{SettingField, Slider};
use crate::ui::page::use_page;
use leptos::prelude::*;

/// Slider positions for each doubling.
const STEPS: u32 = 8;
const SHORTEST: u32 = 16;

#[component]
pub fn PromptLength() -> impl IntoView {
    view! {
        <Length
            label="Prompt tokens"
            class="length reading"
            setting=Setting::Prompt
            change=Change::Prompt
            tokens=use_page().memo(|scenario| scenario.compare.request.prompt)
            longest=1_048_576
            in_words=words::prompt_length
        />
    }
}

#[component]
pub fn AnswerLength() -> impl IntoView {
    view! {
        <Length
            label="Answer tokens"
            class="length writing"
            setting=Setting::Answer
            change=Change::Answer
            tokens=use_page().memo(|scenario| scenario.compare.request.answer)
            longest=131_072
            in_words=words::answer_length
        />
    }
}

#[component]
fn Length(
    label: &'static str,
    class: &'static str,
    setting: Setting,
    change: fn(u32) -> Change,
    tokens: Memo<u32>,
    /// The end of the slider. The field takes more.
    longest: u32,
    in_words: fn(u32) -> String,
) -> impl IntoView {
    view! {
        <div class=class>
            <SettingField label setting />
            <span class="hint">{move || in_words(tokens.get())}</span>
            <Slider
                label=format!("{label} slider")
                range=position_of(SHORTEST)..=position_of(longest)
                position=Signal::derive(move || position_of(tokens.get()))
                spoken=Signal::derive(move || figure::counted(tokens.get(), "token"))
                change=move |position: usize| Some(change(tokens_at(position as u32)))
            />
        </div>
    }
}

/// The steps within a doubling are even, so that they land on round numbers.
fn tokens_at(position: u32) -> u32 {
    ((STEPS + position % STEPS) << (position / STEPS)) / STEPS
}

fn position_of(tokens: u32) -> usize {
    let power = tokens.max(1).ilog2();
    let part = (f64::from(tokens) / f64::from(1u32 << power) - 1.0) * f64::from(STEPS);
    (power * STEPS) as usize + part.round() as usize
}
