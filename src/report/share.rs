//! The answer that is on screen, whichever view that is, in the forms that people pass on.

use super::json::{self, EstimateDocument, ModelsDocument, PlanDocument};
use super::runs::Published;
use super::{Block, accuracy, assumptions, explorer, guide, machine, plan, prose, warnings};
use crate::plan::models::Ranking;
use crate::scenario::{Question, Scenario, View};

/// For the browser's tab, its history and bookmarks.
pub fn title(scenario: &Scenario) -> String {
    let (model, format) = (&scenario.config.model.name, &scenario.config.format.name);
    let subject = match (scenario.view, scenario.question) {
        (View::Try, _) => format!("{model} at {format}: will it run, and how fast?"),
        (View::Machine, _) => "What can my machine run?".into(),
        (View::Plan, Question::Conversation) => format!("Plan a conversation with {model}"),
        (View::Plan, Question::Crossover) => format!("Plan by prompt length for {model}"),
        (View::Plan, Question::Needs) => format!("Plan a machine for {model}"),
        (View::How, _) => "How it works: what makes a language model fast or slow".into(),
        (View::Accuracy, _) => "Accuracy".into(),
    };
    subject + " · Tokenpace"
}

/// What it takes as given, the headline, its chart or table, and the warnings. `published` is
/// needed for Accuracy alone.
pub fn answer(scenario: &Scenario, published: Option<&Published>) -> Vec<Block> {
    let (heading, blocks, warnings) = match scenario.view {
        View::Try => (assumptions(scenario), explorer::report(scenario), warnings(scenario)),
        View::Machine => {
            let ranking = Ranking::of(scenario);
            let owner = &ranking.owner;
            (machine::assumptions(owner), machine::summary(&ranking), machine::notices(owner))
        }
        View::Plan => {
            (plan::assumptions(scenario), plan::report(scenario), plan::warnings(scenario))
        }
        View::How => ("How it works".into(), vec![Block::Answer(guide::answer())], Vec::new()),
        View::Accuracy => {
            ("Accuracy".into(), published.map(accuracy::summary).unwrap_or_default(), Vec::new())
        }
    };
    let warnings = warnings.into_iter().map(Block::note);
    [Block::Heading(heading)].into_iter().chain(blocks).chain(warnings).collect()
}

/// For a forum post. `page` is the address before the query.
pub fn markdown(scenario: &Scenario, published: Option<&Published>, page: &str) -> String {
    let text = prose::markdown(&answer(scenario, published));
    format!("{text}\n[Open in Tokenpace]({page}{})\n", scenario.link())
}

/// The CLI's document, for the views that have one.
pub fn json(scenario: &Scenario, notices: &[String]) -> Option<String> {
    match scenario.view {
        View::Try => Some(json::text(&EstimateDocument::new(scenario, notices))),
        View::Machine => Some(json::text(&ModelsDocument::new(scenario, notices))),
        View::Plan => Some(json::text(&PlanDocument::new(scenario, notices))),
        View::How | View::Accuracy => None,
    }
}
