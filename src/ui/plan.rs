//! Plan: three questions, one at a time.

use super::app::App;
use super::view::control::{Binding, field, fixed, plain_choices, presets, radios, row, select};
use super::view::{fold, live};
use crate::report::{Block, assumptions, plan, workload_assumptions};
use crate::scenario::Question;
use leptos::prelude::*;

const QUESTIONS: [(&str, &str); 3] = [
    ("conversation", "A whole conversation"),
    ("crossover", "Where the winner changes"),
    ("needs", "What meets my needs"),
];
const TALKS: [(&str, &str); 3] = [
    ("Chat", "start=256&turns=20&added=64&written=384&miss=0"),
    ("Coding agent", "start=16384&turns=30&added=1024&written=256&miss=0.1"),
    ("Document questions", "start=65536&turns=8&added=64&written=384&miss=0"),
];
const ORDERS: [(&str, &str); 2] = [("cheapest", "Cheapest first"), ("smallest", "Smallest first")];

/// A field's label, hint and key.
type Field = (&'static str, &'static str, &'static str);

const CONVERSATION: [Field; 5] = [
    ("Starting context", "", "start"),
    ("Turns", "", "turns"),
    ("Added each turn", "", "added"),
    ("Written each turn", "", "written"),
    ("Chance of a cache miss", "0.1", "miss"),
];
const NEEDS: [Field; 4] = [
    ("Longest wait, s", "", "wait"),
    ("Slowest tokens/s", "", "speed"),
    ("Concurrent users", "", "users"),
    ("Budget, $", "any", "budget"),
];
const COSTS: [Field; 4] = [
    ("Lifetime, years", "", "years"),
    ("Hours of use a day", "", "hours"),
    ("Electricity, $ a kWh", "", "electricity"),
    ("API, $ a million tokens", "none", "api"),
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
        radios("Question", &QUESTIONS, Binding::key(app, "plan")),
        basis,
        inputs.into_any(),
        answer.into_any(),
    ]
    .into_any()
}

fn inputs(app: App, question: Question) -> Vec<AnyView> {
    let fields = move |fields: &[Field]| -> Vec<AnyView> {
        fields
            .iter()
            .map(|&(label, hint, key)| field(label, hint, Binding::key(app, key)))
            .collect()
    };
    match question {
        Question::Conversation => vec![
            presets(app, "Typical conversations", &TALKS),
            row("fields", fields(&CONVERSATION)),
        ],
        Question::Crossover => Vec::new(),
        Question::Needs => {
            let mut needs = fields(&NEEDS);
            needs.push(select("Order", fixed(plain_choices(&ORDERS)), Binding::key(app, "order")));
            let title = Signal::stored("Running costs".to_owned());
            vec![row("fields", needs), fold(title, "fold", move || row("fields", fields(&COSTS)))]
        }
    }
}
