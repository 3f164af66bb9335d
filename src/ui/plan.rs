//! Plan: three questions, one at a time.

use super::controls::{ActionButton, Choice, Fold, Segmented, SettingField};
use super::messages::{Announcement, Warnings};
use super::page::use_page;
use super::report::Report;
use super::settings::{AddMachine, AnswerLength, PromptLength, SettingSelect, Settings};
use crate::report::{Action, Block, Line, plan};
use crate::scenario::{Change, Conversation, Order, Question, Scenario, Setting};
use leptos::prelude::*;

const CONVERSATIONS: [(&str, Conversation); 3] = [
    ("Chat", Conversation { start: 256, turns: 20, added: 64, written: 384, miss: 0.0 }),
    ("Coding agent", Conversation::DEFAULT),
    ("Long document", Conversation { start: 65_536, turns: 8, added: 64, written: 384, miss: 0.0 }),
];

#[component]
pub fn Plan() -> impl IntoView {
    let page = use_page();
    let question = page.memo(|scenario| scenario.question);
    let questions = Choice::list([
        (Question::Conversation, "A whole conversation"),
        (Question::Crossover, "Where the winner changes"),
        (Question::Needs, "What meets my needs"),
    ]);
    let content = move || match question.get() {
        Question::Conversation => view! { <ConversationPlan /> }.into_any(),
        Question::Crossover => view! { <CrossoverPlan /> }.into_any(),
        Question::Needs => view! { <NeedsPlan /> }.into_any(),
    };
    view! {
        <section id="plan" tabindex="-1">
            <h1 tabindex="-1">"What suits your work?"</h1>
            <Segmented
                label="Question"
                choices=questions
                value=question
                on_change=move |question| page.apply([Change::Plan(question)])
            />
            {content}
        </section>
    }
}

#[component]
fn ConversationPlan() -> impl IntoView {
    let preset = |(name, Conversation { start, turns, added, written, miss })| {
        use Change::{Added, Miss, Start, Turns, Written};
        Action::new(name, [Start(start), Turns(turns), Added(added), Written(written), Miss(miss)])
    };
    view! {
        <Settings presets=CONVERSATIONS.map(preset).into()>
            <div class="fields">
                <SettingField label="Starting tokens" setting=Setting::Start />
                <SettingField label="Turns" setting=Setting::Turns />
                <SettingField label="Tokens sent a turn" setting=Setting::Added />
                <SettingField label="Tokens written a turn" setting=Setting::Written />
                <SettingField label="Cache miss chance" setting=Setting::Miss />
            </div>
        </Settings>
        <Answer />
        <Machines />
    }
}

#[component]
fn CrossoverPlan() -> impl IntoView {
    view! {
        <Settings>
            <div class="lengths">
                <AnswerLength />
            </div>
        </Settings>
        <Answer />
        <Machines />
    }
}

#[component]
fn NeedsPlan() -> impl IntoView {
    let orders = Choice::list([(Order::Cheapest, "Cheapest"), (Order::Smallest, "Smallest")]);
    view! {
        <Settings>
            <div class="lengths">
                <PromptLength />
                <AnswerLength />
            </div>
            <div class="fields">
                <SettingField label="Longest wait, s" placeholder="10" setting=Setting::Wait />
                <SettingField label="Slowest tokens/s" setting=Setting::Speed />
                <SettingField label="Users" setting=Setting::Users />
                <SettingField label="Budget, $" placeholder="any" setting=Setting::Budget />
                <SettingSelect
                    label="Order"
                    choices=orders
                    value=|scenario| scenario.needs.order
                    change=Change::Order
                />
            </div>
        </Settings>
        <Answer />
        <Fold title="Running costs">
            <div class="fields">
                <SettingField label="Lifetime, years" setting=Setting::Years />
                <SettingField label="Hours of use a day" setting=Setting::Hours />
                <SettingField label="Electricity, $ a kWh" setting=Setting::Electricity />
                <SettingField
                    label="API, $ a million tokens"
                    placeholder="none"
                    setting=Setting::Api
                />
            </div>
        </Fold>
    }
}

#[component]
fn Answer() -> impl IntoView {
    let page = use_page();
    let blocks = page.memo(plan::report);
    let headline =
        move || blocks.read().iter().find_map(Block::line).map(Line::text).unwrap_or_default();
    view! {
        <Report blocks />
        <Warnings texts=page.memo(plan::warnings) />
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
