//! A command as blocks of text.

use super::{Block, Span, sentence};
use crate::command::Command;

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
