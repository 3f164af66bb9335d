//! Plan: three questions, one at a time.

mod bill;
mod buying;
mod compared;
mod needs;
mod rows;
mod saved_prices;

use super::controls::{Choice, Segmented};
use super::page::use_page;
use crate::scenario::{Change, Question};
use buying::WhatToBuy;
use compared::{ConversationPlan, CrossoverPlan};
use leptos::prelude::*;

#[component]
pub fn Plan() -> impl IntoView {
    let page = use_page();
    let question = page.memo(|scenario| scenario.question);
    let questions = Choice::list([
        (Question::Conversation, "A whole conversation"),
        (Question::Crossover, "Where the winner changes"),
        (Question::Needs, "What to buy"),
    ]);
    let content = move || match question.get() {
        Question::Conversation => view! { <ConversationPlan /> }.into_any(),
        Question::Crossover => view! { <CrossoverPlan /> }.into_any(),
        Question::Needs => view! { <WhatToBuy /> }.into_any(),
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
