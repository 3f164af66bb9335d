//! The three questions of the Plan section, each as a sentence and a chart.

mod conversation;
mod crossover;
mod needs;

use super::Block;
use crate::scenario::{Question, Scenario};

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
