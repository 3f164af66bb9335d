//! The answer that is on screen, whichever view that is, in the forms that people pass on.

use super::accuracy::published::Published;
use super::compare::{self, EstimateDocument, PlanDocument};
use super::machine::{self, ModelsDocument};
use super::{accuracy, buy, guide};
use crate::report::{Block, json, prose};
use crate::scenario::{Question, Scenario, View};

/// For the browser's tab, its history and bookmarks.
pub fn title(scenario: &Scenario) -> String {
    let (model, format) = (&scenario.config().model.name, &scenario.config().format.name);
    let subject = match (scenario.view, scenario.compare.question) {
        (View::Try, None) => format!("{model} at {format}: will it run, and how fast?"),
        (View::Try, Some(Question::Conversation)) => format!("A whole conversation with {model}"),
        (View::Try, Some(Question::Crossover)) => format!("Where the winner changes for {model}"),
        (View::Machine, _) => "What can my machine run?".into(),
        (View::Buy, _) if scenario.buy.config.model.is_any() => "What should I buy?".into(),
        (View::Buy, _) => format!("What to buy for {model}"),
        (View::How, _) => "How it works: what makes a language model fast or slow".into(),
        (View::Accuracy, _) => "Accuracy".into(),
    };
    subject + " · Tokenpace"
}

/// All that the answer takes as given.
pub fn assumptions(scenario: &Scenario) -> String {
    match scenario.view {
        View::Try => compare::assumptions(scenario),
        View::Machine => machine::assumptions(scenario),
        View::Buy => buy::assumptions(scenario),
        View::How | View::Accuracy => scenario.view.name().into(),
    }
}

/// What the user should know about the answer as a whole.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    match scenario.view {
        View::Try => compare::warnings(scenario),
        View::Machine => machine::notices(scenario),
        View::Buy => buy::warnings(scenario),
        View::How | View::Accuracy => Vec::new(),
    }
}

/// What it takes as given, the headline, its chart or table, and the warnings. `published` is
/// needed for Accuracy alone.
pub fn answer(scenario: &Scenario, published: Option<&Published>) -> Vec<Block> {
    let blocks = match scenario.view {
        View::Try => compare::report(scenario),
        View::Machine => machine::summary(scenario),
        View::Buy => buy::report(scenario),
        View::How => vec![Block::Answer(guide::answer())],
        View::Accuracy => published.map(accuracy::summary).unwrap_or_default(),
    };
    let warnings = warnings(scenario).into_iter().map(Block::note);
    [Block::Heading(assumptions(scenario))].into_iter().chain(blocks).chain(warnings).collect()
}

/// For a forum post. `page` is the address before the query.
pub fn markdown(scenario: &Scenario, published: Option<&Published>, page: &str) -> String {
    let text = prose::markdown(&answer(scenario, published));
    format!("{text}\n[Open in Tokenpace]({page}{})\n", scenario.link())
}

/// The CLI's document, for the views that have one. `notices` are those of reading the input.
pub fn json(scenario: &Scenario, notices: &[String]) -> Option<String> {
    match (scenario.view, scenario.compare.question) {
        (View::Try, None) => Some(json::text(&EstimateDocument::new(scenario, notices))),
        (View::Try, Some(_)) => Some(json::text(&PlanDocument::new(scenario, notices))),
        (View::Machine, _) => Some(json::text(&ModelsDocument::new(scenario, notices))),
        (View::Buy, _) => Some(json::text(&buy::document(scenario, notices))),
        (View::How | View::Accuracy, _) => None,
    }
}
