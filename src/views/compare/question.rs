//! The answer to whichever question Try it is asked.

use super::{conversation, crossover, request};
use crate::report::bars::Keys;
use crate::report::{Action, Block, Chart, Line, Row, words};
use crate::scenario::{Compare, Question, Scenario};
use crate::text::figure;
use std::sync::Arc;

/// The answer to a deeper question about the machines that are being compared.
#[derive(PartialEq)]
pub struct Compared {
    /// The verdict comes first.
    pub above: Vec<Block>,
    pub rows: Vec<Row>,
    pub keys: Keys,
    /// The rows as a chart, for their table and for downloads.
    pub numbers: Option<Arc<Chart>>,
    /// What the open row says, and its way to one request.
    pub detail: Option<(Line, Action)>,
    pub below: Vec<Block>,
}

impl Compared {
    pub fn blocks(self) -> Vec<Block> {
        self.above.into_iter().chain(self.numbers.map(Block::Chart)).chain(self.below).collect()
    }
}

pub fn report(scenario: &Scenario) -> Vec<Block> {
    match scenario.compare.question {
        None => request::report(scenario),
        Some(Question::Conversation) => conversation::answer(scenario).blocks(),
        Some(Question::Crossover) => crossover::answer(scenario).blocks(),
    }
}

/// All that the answer takes as given.
pub fn assumptions(scenario: &Scenario) -> String {
    let Compare { request, conversation, question, .. } = scenario.compare;
    let work = match question {
        None => words::lengths(request),
        Some(Question::Conversation) => words::conversation(conversation),
        Some(Question::Crossover) => {
            format!("an answer of {} tokens", figure::whole(request.answer))
        }
    };
    format!("{}; {work}", words::config_assumptions(scenario))
}

/// A conversation is warned about by its last turn.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    let mut used = scenario.clone();
    if scenario.compare.question == Some(Question::Conversation) {
        used.compare.request = conversation::session(&scenario.compare).last_turn();
    }
    super::warnings::of_request(&used)
}
