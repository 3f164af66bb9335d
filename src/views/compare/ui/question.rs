//! The two deeper questions about the machines of Try it: a whole conversation, and the crossover.

use super::Change;
use crate::report::{Action, Block};
use crate::scenario::{Question, Scenario};
use crate::text::figure;
use crate::ui::controls::{ActionButton, Choice, Segmented};
use crate::ui::keyed::follow;
use crate::ui::messages::{Announcement, Warnings};
use crate::ui::page::use_page;
use crate::ui::report::{ChartNumbers, Report, Spans};
use crate::ui::rows::{ColumnHeading, Rows, TimeHeadings};
use crate::ui::settings::{AddMachine, AnswerLength, PromptLength, Settings};
use crate::ui::work::ConversationFields;
use crate::views::compare::{self, Compared, conversation, crossover};
use crate::workload::Work;
use leptos::prelude::*;

#[component]
pub fn DeeperQuestion() -> impl IntoView {
    let page = use_page();
    let question = page.memo(|scenario| scenario.compare.question);
    let questions = Choice::list([
        (None, "One request"),
        (Some(Question::Conversation), "A whole conversation"),
        (Some(Question::Crossover), "Where the winner changes"),
    ]);
    let content = move || match question.get() {
        Some(Question::Crossover) => view! { <Crossover /> }.into_any(),
        _ => view! { <WholeConversation /> }.into_any(),
    };
    view! {
        <section id="try" class="wide" tabindex="-1">
            <h1 tabindex="-1">"Which machine suits your work?"</h1>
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
fn WholeConversation() -> impl IntoView {
    let preset = |work: Work| Action::new(&work.preset().name, [Change::Work(work)]);
    view! {
        <Settings presets=Work::CONVERSATIONS.map(preset).into()>
            <div class="fields">
                <ConversationFields />
            </div>
        </Settings>
        <Answer of=conversation::answer />
    }
}

#[component]
fn Crossover() -> impl IntoView {
    let prompt = use_page().memo(|scenario| figure::whole(scenario.compare.request.prompt));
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
    let detail = Callback::new(move |_| {
        view! { <div class="detail" tabindex="-1">{detail}</div> }.into_any()
    });
    let numbers = answer.read_untracked().numbers.clone().map(|first| {
        view! { <ChartNumbers chart=follow(first, move || answer.read().numbers.clone()).into() /> }
    });
    view! {
        <Report blocks=Signal::derive(move || answer.read().above.clone()) />
        {children.map(|children| children())}
        <div class="columns">
            <ColumnHeading class="name" name="Machine" />
            <TimeHeadings keys=Signal::derive(move || answer.read().keys) />
            <ColumnHeading class="total" name="Total" />
        </div>
        <Rows label="Machines" rows=Signal::derive(move || answer.read().rows.clone()) detail />
        <Warnings texts=page.memo(compare::warnings) />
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
fn removable_machines(scenario: &Scenario) -> Vec<(String, Action)> {
    let setups = &scenario.compare.setups;
    let removable = setups.iter().filter(|_| setups.len() > 1);
    removable
        .map(|setup| {
            (setup.entry(), Action::new(setup.full_name(), [Change::Remove(setup.clone())]))
        })
        .collect()
}
