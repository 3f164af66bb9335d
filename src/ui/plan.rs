//! Plan: three questions, one at a time.

use super::app::App;
use super::view::control::{Binding, field, fixed, plain_choices, presets, radios, row, select};
use super::view::{fold, live};
use crate::report::{Block, assumptions, plan, workload_assumptions};
use crate::scenario::{Change, Conversation, Question, Setting};
use leptos::prelude::*;

const QUESTIONS: [(&str, &str); 3] = [
    ("conversation", "A whole conversation"),
    ("crossover", "Where the winner changes"),
    ("needs", "What meets my needs"),
];
const CONVERSATIONS: [(&str, Conversation); 3] = [
    ("Chat", Conversation { start: 256, turns: 20, added: 64, written: 384, miss: 0.0 }),
    ("Coding agent", Conversation::DEFAULT),
    (
        "Document questions",
        Conversation { start: 65_536, turns: 8, added: 64, written: 384, miss: 0.0 },
    ),
];
const ORDERS: [(&str, &str); 2] = [("cheapest", "Cheapest first"), ("smallest", "Smallest first")];

/// A field's label, hint and setting.
type Field = (&'static str, &'static str, Setting);

const CONVERSATION: [Field; 5] = [
    ("Starting context", "", Setting::Start),
    ("Turns", "", Setting::Turns),
    ("Added each turn", "", Setting::Added),
    ("Written each turn", "", Setting::Written),
    ("Chance of a cache miss", "0.1", Setting::Miss),
];
const NEEDS: [Field; 4] = [
    ("Longest wait, s", "", Setting::Wait),
    ("Slowest tokens/s", "", Setting::Speed),
    ("Concurrent users", "", Setting::Users),
    ("Budget, $", "any", Setting::Budget),
];
const COSTS: [Field; 4] = [
    ("Lifetime, years", "", Setting::Years),
    ("Hours of use a day", "", Setting::Hours),
    ("Electricity, $ a kWh", "", Setting::Electricity),
    ("API, $ a million tokens", "none", Setting::Api),
];

pub fn plan(app: App) -> AnyView {
    let question = Memo::new(move |_| app.settings().question);
    let inputs = move || {
        let question = question.get();
        untrack(|| inputs(app, question))
    };
    let basis = live(app, |scenario| {
        let settings = match scenario.question {
            Question::Conversation => workload_assumptions(scenario),
            Question::Crossover | Question::Needs => assumptions(scenario),
        };
        vec![Block::note(format!("On the explorer's settings: {settings}."))]
    });
    // Each question gets elements of its own, so that none shows the last one's answer.
    let answer = move || {
        question.track();
        untrack(|| live(app, plan::report))
    };
    vec![
        radios("Question", &QUESTIONS, Binding::setting(app, Setting::Plan)),
        basis,
        inputs.into_any(),
        answer.into_any(),
    ]
    .into_any()
}

fn preset((name, conversation): (&str, Conversation)) -> (&str, Vec<Change>) {
    use Change::{Added, Miss, Start, Turns, Written};
    let Conversation { start, turns, added, written, miss } = conversation;
    (name, vec![Start(start), Turns(turns), Added(added), Written(written), Miss(miss)])
}

fn inputs(app: App, question: Question) -> Vec<AnyView> {
    let fields = move |fields: &[Field]| -> Vec<AnyView> {
        fields
            .iter()
            .map(|&(label, hint, setting)| field(label, hint, Binding::setting(app, setting)))
            .collect()
    };
    match question {
        Question::Conversation => vec![
            presets(app, "Typical conversations", CONVERSATIONS.map(preset)),
            row("fields", fields(&CONVERSATION)),
        ],
        Question::Crossover => Vec::new(),
        Question::Needs => {
            let mut needs = fields(&NEEDS);
            needs.push(select(
                "Order",
                fixed(plain_choices(&ORDERS)),
                Binding::setting(app, Setting::Order),
            ));
            let title = Signal::stored("Running costs".to_owned());
            vec![row("fields", needs), fold(title, "fold", move || row("fields", fields(&COSTS)))]
        }
    }
}
