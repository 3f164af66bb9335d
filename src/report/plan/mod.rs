//! The three questions of the Plan section, each as a sentence and a chart, or as JSON.

mod conversation;
mod crossover;
mod needs;

use super::Block;
use crate::scenario::{Question, Scenario};
use serde_json::Value;

pub fn report(scenario: &Scenario) -> Vec<Block> {
    match scenario.question {
        Question::Conversation => conversation::report(scenario),
        Question::Crossover => crossover::report(scenario),
        Question::Needs => needs::report(scenario),
    }
}

/// All that the answer takes as given.
pub fn assumptions(scenario: &Scenario) -> String {
    match scenario.question {
        Question::Conversation => conversation::assumptions(scenario),
        Question::Crossover => crossover::assumptions(scenario),
        Question::Needs => needs::assumptions(scenario),
    }
}

/// A conversation has lengths of its own, and the search has chips of its own.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    let mut used = scenario.clone();
    match scenario.question {
        Question::Conversation => used.request = conversation::last_turn(scenario),
        Question::Crossover => {}
        Question::Needs => used.setups.clear(),
    }
    super::warnings(&used)
}

/// The estimate's document, with the answer to the scenario's question under `plan`.
pub fn document(scenario: &Scenario, notices: &[String]) -> Value {
    let mut plan = match scenario.question {
        Question::Conversation => conversation::document(scenario),
        Question::Crossover => crossover::document(scenario),
        Question::Needs => needs::document(scenario),
    };
    plan["question"] = scenario.get("plan").into();
    let of_the_estimate = super::warnings(scenario);
    let more = warnings(scenario).into_iter().filter(|it| !of_the_estimate.contains(it));
    let notices: Vec<_> = notices.iter().cloned().chain(more).collect();
    let mut document = super::document::document(scenario, &notices);
    document["plan"] = plan;
    document
}
