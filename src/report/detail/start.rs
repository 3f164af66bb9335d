//! How to start the open set-up.

use crate::command::Command;
use crate::report::{Block, Span, sentence};
use crate::scenario::Scenario;

pub fn start(scenario: &Scenario) -> Option<Command> {
    Command::of(&super::opened(scenario)?.deployment, scenario.request)
}

impl Command {
    pub fn title(&self) -> String {
        format!("Run it with {}", self.engine.name())
    }

    pub fn blocks(self) -> Vec<Block> {
        let mut blocks = vec![Block::Heading(self.title())];
        for (number, step) in (1..).zip(self.steps()) {
            if !self.before.is_empty() {
                blocks.push(Block::Paragraph(sentence!("Step {number}: {}", step.purpose)));
            }
            blocks.push(Block::Paragraph(Span::Code(step.line).into()));
        }
        blocks.push(Block::note(self.explanation()));
        blocks
    }
}
