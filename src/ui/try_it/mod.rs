//! Try it: one request on each machine.

mod after_rows;
mod detail;
mod editor;
mod offers;
mod rows;

pub use after_rows::AfterRows;
pub use detail::RowDetail;
pub use offers::Offers;

use super::lazy::{Lazy, Part};
use super::page::use_page;
use super::settings::{AnswerLength, PromptLength, Settings};
use super::verdict::Verdict;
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
    let verdict = Signal::derive(move || comparison.read().verdict.clone());
    let can_race = Signal::derive(move || {
        comparison.read().rows.iter().any(|row| matches!(row.standing, Standing::Timed(_)))
    });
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
                <Verdict line=verdict can_race />
                <Rows comparison />
            </div>
            <Lazy part=Part::AfterRows { comparison } />
        </section>
    }
}
