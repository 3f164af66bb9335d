//! A recipe as blocks of text.

use super::{Block, Span, sentence};
use crate::command::{Command, Step};

impl Command {
    pub fn title(&self) -> String {
        format!("Run it with {} on {}", self.engine.name(), self.os.name())
    }

    /// The steps to a first answer, and for an agent how to connect it.
    pub fn blocks(self) -> Vec<Block> {
        let mut blocks = vec![Block::Heading(self.title())];
        blocks.extend(numbered(self.steps()));
        blocks.push(Block::note(self.explanation()));
        blocks.extend(
            (!self.for_agents.is_empty()).then(|| Block::Heading("Connect your agent".into())),
        );
        blocks.extend(numbered(self.for_agents.into_iter()));
        blocks
    }
}

fn numbered(steps: impl Iterator<Item = Step>) -> impl Iterator<Item = Block> {
    (1..).zip(steps).flat_map(|(number, Step { purpose, line })| {
        let code = line.map(|line| Block::Paragraph(Span::Code(line).into()));
        [Block::Paragraph(sentence!("Step {number}: {}", purpose))].into_iter().chain(code)
    })
}
