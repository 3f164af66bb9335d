//! The three questions of the Plan section, each as a sentence and a chart.

pub mod conversation;
pub mod crossover;
pub mod needs;
mod row;

pub use row::{Compared, PlanRow};

use super::Block;
use crate::plan::buying::Search;
use crate::scenario::{Question, Scenario};

pub fn report(scenario: &Scenario) -> Vec<Block> {
    match scenario.question {
        Question::Conversation => conversation::answer(scenario).blocks(),
        Question::Crossover => crossover::answer(scenario).blocks(),
        Question::Needs => needs::report(&Search::of(scenario), scenario.why.as_ref()),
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
        Question::Conversation => {
            used.request = scenario.conversation.last_request(scenario.request)
        }
        Question::Crossover => {}
        Question::Needs => {
            used.setups.clear();
            // The search takes these two into account, and no other question does.
            used.needs.pause.0 = 0.0;
            used.config.offload.ram_gib = 0.0;
            used.request = scenario.longest_request(scenario.request.users);
        }
    }
    super::warnings(&used)
}
