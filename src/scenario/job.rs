//! The usual jobs, which My machine and Plan offer as shortcuts.

use super::{Change, Conversation};

pub struct Job {
    pub name: &'static str,
    /// Of one request. A chat's prompt holds the turns before it.
    prompt: u32,
    answer: u32,
    pub conversation: Conversation,
}

impl Job {
    pub const ALL: [Self; 3] = [
        Self { name: "Chat", prompt: 4096, answer: 512, conversation: questions(256, 20) },
        Self {
            name: "Coding agent",
            prompt: 32_768,
            answer: 1024,
            conversation: Conversation::DEFAULT,
        },
        Self {
            name: "Long document",
            prompt: 98_304,
            answer: 512,
            conversation: questions(65_536, 8),
        },
    ];

    /// The changes that give a scenario's request its lengths.
    pub fn request(&self) -> [Change; 2] {
        [Change::Prompt(self.prompt), Change::Answer(self.answer)]
    }
}

/// Short questions with longer answers, which never miss the cache.
const fn questions(start: u32, turns: u32) -> Conversation {
    Conversation { start, turns, added: 64, written: 384, miss: 0.0, ..Conversation::DEFAULT }
}
