//! How to start the open set-up.

use crate::catalog::Engine;
use crate::estimate::{Deployment, Request};
use crate::report::command::Command;
use crate::report::{Block, Span, sentence};
use crate::scenario::Scenario;
use crate::text::figure;

#[derive(Clone, PartialEq)]
pub struct Start {
    /// "Run it with llama.cpp".
    pub title: String,
    pub line: String,
    /// The context that it sets, and what has to be filled in.
    pub note: String,
}

pub fn start(scenario: &Scenario) -> Option<Start> {
    Start::of(&super::opened(scenario)?.deployment, scenario.request)
}

impl Start {
    /// `None` where it does not start, or its engine has no command here.
    pub fn of(deployment: &Deployment, request: Request) -> Option<Self> {
        let Command { line, mut notes } = Command::of(deployment, request)?;
        if deployment.engine != Engine::Mlx && !deployment.shape.is_exceeded_by(request.context()) {
            let tokens = figure::counted(deployment.allocated(request), "token");
            notes.insert(
                0,
                format!("It allows {tokens} a request; lengthen the prompt above for more."),
            );
        }
        Some(Self {
            title: format!("Run it with {}", deployment.engine.name()),
            line,
            note: notes.join(" "),
        })
    }

    pub fn blocks(self) -> [Block; 3] {
        [
            Block::Heading(self.title),
            Block::Paragraph(sentence!("{}", Span::Code(self.line))),
            Block::note(self.note),
        ]
    }
}
