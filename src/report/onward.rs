//! Where a person may want to go next.

use super::{Line, Span, sentence};
use crate::scenario::{Change, Question, Scenario, View};

/// The user's own machine, if the comparison lacks it, and the two views that give advice.
pub fn from_try_it(scenario: &Scenario) -> Line {
    let missing = scenario.choosing.machine.as_ref().filter(|own| !scenario.setups.contains(own));
    let mut line = missing.map_or_else(Line::default, |own| {
        let add =
            Span::action(format!("Add your {}", own.full_name()), [Change::Show(own.clone())]);
        sentence!("None of these is your machine. {}. ", add)
    });
    line.append(sentence!(
        "Next: {}, or {}.",
        Span::action(
            "what to buy for this model",
            [Change::Plan(Question::Needs), Change::View(View::Plan)]
        ),
        Span::link("what your own machine can run", "#machine")
    ));
    line
}
