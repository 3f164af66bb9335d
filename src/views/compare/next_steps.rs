//! Where a person may want to go next.

use crate::estimate::EngineConfig;
use crate::report::{Line, Span, sentence};
use crate::scenario::{Change, Compare, Question, Scenario, View};
use crate::workload::Work;

/// The user's own machine, if the comparison lacks it, the two deeper questions, and the two views
/// that give advice.
pub fn from_try_it(scenario: &Scenario) -> Line {
    let Compare { config, request, setups, .. } = &scenario.compare;
    let missing = scenario.machine.named().map(|own| own.setup).filter(|own| !setups.contains(own));
    let mut line = missing.map_or_else(Line::default, |own| {
        sentence!(
            "None of these is your machine. {}. ",
            Span::action(format!("Add your {}", own.full_name()), [Change::Show(own)])
        )
    });
    let to_buy = [
        Change::View(View::Buy),
        Change::Config(EngineConfig { context: None, ..config.clone() }.into()),
        Change::Work(Work::Request),
        Change::Prompt(request.prompt),
        Change::Answer(request.answer),
        Change::Cached(request.cached),
        Change::Users(request.users),
    ];
    line.append(sentence!(
        "Go deeper with {} or {}. Or see {}, or {}.",
        Span::action("a whole conversation", [Change::Plan(Some(Question::Conversation))]),
        Span::action("where the winner changes", [Change::Plan(Some(Question::Crossover))]),
        Span::action("what to buy for this request", to_buy),
        Span::link("what your own machine can run", "#machine")
    ));
    line
}
