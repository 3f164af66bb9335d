//! The two questions about the machines of Try it: a whole conversation, and the crossover.

use super::rows::{Headings, Opening, Rows};
use crate::report::plan::{self, Compared, conversation, crossover};
use crate::report::{Action, Block};
use crate::scenario::{Change, Job, Reread, Scenario, Setting};
use crate::text::figure;
use crate::ui::controls::{ActionButton, Choice, SettingField};
use crate::ui::keyed::follow;
use crate::ui::messages::{Announcement, Warnings};
use crate::ui::page::use_page;
use crate::ui::report::{ChartNumbers, Report, Spans};
use crate::ui::settings::{AddMachine, AnswerLength, PromptLength, SettingSelect, Settings};
use leptos::prelude::*;

#[component]
pub fn ConversationPlan() -> impl IntoView {
    let preset = |job: Job| Action::new(job.name, job.conversation.changes());
    view! {
        <Settings presets=Job::ALL.map(preset).into()>
            <ConversationFields />
        </Settings>
        <Answer of=conversation::answer />
    }
}

#[component]
pub fn ConversationFields() -> impl IntoView {
    let rereads = [(Reread::All, "everything"), (Reread::AfterStart, "after the start")];
    view! {
        <div class="fields">
            <SettingField label="Starting tokens" setting=Setting::Start />
            <SettingField label="Turns" setting=Setting::Turns />
            <SettingField label="Tokens sent a turn" setting=Setting::Added />
            <SettingField label="Tokens written a turn" setting=Setting::Written />
            <SettingField label="Cache miss chance" setting=Setting::Miss />
            <SettingSelect
                label="A miss rereads"
                choices=Choice::list(rereads)
                value=|scenario| scenario.conversation.reread
                change=Change::Reread
            />
        </div>
    }
}

#[component]
pub fn CrossoverPlan() -> impl IntoView {
    let prompt = use_page().memo(|scenario| figure::whole(scenario.request.prompt));
    view! {
        <Settings>
            <div class="lengths">
                <PromptLength />
                <AnswerLength />
            </div>
        </Settings>
        <Answer of=crossover::answer>
            <h2>"At your prompt of " {prompt} " tokens"</h2>
        </Answer>
    }
}

#[component]
fn Answer(
    of: fn(&Scenario) -> Compared,
    /// Stands above the rows.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let page = use_page();
    let answer = page.memo(of);
    let headline = move || Block::headline(&answer.read().above);
    let detail = move || {
        let (line, action) = answer.read().detail.clone()?;
        Some(view! {
            <p>
                <Spans line />
            </p>
            <ActionButton class="plain" action />
        })
    };
    let opening = Opening {
        open: page.memo(|scenario| scenario.open.clone()),
        change: Change::Chip,
        detail: Callback::new(move |_| detail.into_any()),
    };
    let numbers = answer.read_untracked().numbers.clone().map(|first| {
        view! { <ChartNumbers chart=follow(first, move || answer.read().numbers.clone()).into() /> }
    });
    view! {
        <Report blocks=Signal::derive(move || answer.read().above.clone()) />
        {children.map(|children| children())}
        <Headings />
        <Rows label="Machines" rows=Signal::derive(move || answer.read().rows.clone()) opening />
        <Warnings texts=page.memo(plan::warnings) />
        {numbers}
        <Report blocks=Signal::derive(move || answer.read().below.clone()) />
        <Machines />
        <Announcement text=Signal::derive(headline) />
    }
}

/// The machines that the question compares, which are those of Try it.
#[component]
fn Machines() -> impl IntoView {
    let tags = use_page().memo(removable_machines);
    view! {
        <div class="machines" tabindex="-1">
            <h2>"Machines compared"</h2>
            <div class="tags">
                <For each=move || tags.get() key=|(id, _)| id.clone() let((_, tag))>
                    <ActionButton
                        class="pill tag"
                        name=format!("Remove: {}", tag.text)
                        action=tag
                    />
                </For>
            </div>
            <AddMachine />
        </div>
    }
}

/// Each machine's id and the action that removes it. The last one cannot be removed.
fn removable_machines(Scenario { setups, .. }: &Scenario) -> Vec<(String, Action)> {
    let removable = setups.iter().filter(|_| setups.len() > 1);
    removable
        .map(|setup| {
            (setup.entry(), Action::new(setup.full_name(), [Change::Remove(setup.clone())]))
        })
        .collect()
}
