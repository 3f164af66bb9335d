//! Try it: one request on each machine.

mod after_rows;
mod detail;
mod editor;
mod offers;
mod question;
mod rows;

pub use after_rows::AfterRows;
pub use detail::RowDetail;
pub use offers::Offers;
pub use question::DeeperQuestion;

use super::rows::Comparison;
use crate::estimate::Request;
use crate::report::{Action, RowResult};
use crate::scenario::Change;
use crate::ui::lazy::{Lazy, Part};
use crate::ui::messages::Loading;
use crate::ui::page::use_page;
use crate::ui::settings::{AnswerLength, PromptLength, Settings};
use crate::ui::verdict::Verdict;
use crate::workload::{Conversation, Work};
use leptos::prelude::*;
use rows::MachineRows;

#[component]
pub fn TryIt() -> impl IntoView {
    let is_deeper = use_page().memo(|scenario| scenario.compare.question.is_some());
    move || match is_deeper.get() {
        true => view! { <Lazy part=Part::Question fallback=Loading /> }.into_any(),
        false => view! { <OneRequest /> }.into_any(),
    }
}

#[component]
fn OneRequest() -> impl IntoView {
    let comparison = use_page().memo(Comparison::of);
    let job = |work: Work| {
        let Request { prompt, answer, .. } = Conversation::of(work).as_one_request();
        Action::new(&work.preset().name, [Change::Prompt(prompt), Change::Answer(answer)])
    };
    let verdict = Signal::derive(move || comparison.read().verdict.clone());
    let can_race = Signal::derive(move || {
        comparison.read().rows.iter().any(|row| matches!(row.result, RowResult::Timed(_)))
    });
    view! {
        <section id="try" tabindex="-1">
            <h1 tabindex="-1">"Will it run, and how fast?"</h1>
            <p class="lead">
                "Pick a language model and a job. See how long each machine takes, and why."
            </p>
            <div class="stage">
                <Settings presets=Work::CONVERSATIONS.map(job).into()>
                    <div class="lengths">
                        <PromptLength />
                        <AnswerLength />
                    </div>
                </Settings>
                <Verdict line=verdict can_race />
                <MachineRows comparison />
            </div>
            <Lazy part=Part::AfterRows { comparison } />
        </section>
    }
}
