//! A conversation with one model: each turn's request, and what of it the cache still holds.

use super::Conversation;
use crate::catalog::{History, Model, Thinking};
use crate::estimate::{PromptCache, Request};

#[derive(Clone, Copy, Debug)]
pub struct Session {
    pub conversation: Conversation,
    /// Tokens a turn.
    pub thinking: u32,
    history: History,
    /// It gives the users, and what is cached before the first turn.
    base: Request,
    cache: PromptCache,
}

impl Session {
    /// On an engine that forgets nothing.
    pub fn new(conversation: Conversation, model: &Model, base: Request) -> Self {
        let thinking = conversation.thinking_of(model);
        let history =
            Thinking::of(model).filter(|_| thinking > 0).map_or(History::Kept, |it| it.history);
        Self { conversation, thinking, history, base, cache: PromptCache::WHOLE }
    }

    pub fn with_cache(self, cache: PromptCache) -> Self {
        Self { cache, ..self }
    }

    /// The request of a turn, from 0. Its answer includes the thinking.
    pub fn turn(self, index: u32) -> Request {
        let Conversation { added, written, .. } = self.conversation;
        let prompt = self.prompt(index);
        let cached = match self.turns_rewritten(index) {
            _ if index == 0 => self.base.cached,
            0 if self.cache.keeps_last => prompt - added,
            // The history has changed since the end of that turn's prompt.
            back @ 1.. if back <= self.cache.turns_back => self.prompt(index - back),
            _ => 0,
        };
        Request { prompt, answer: written + self.thinking, cached, ..self.base }
    }

    /// The middle one.
    pub fn typical_turn(self) -> Request {
        self.turn(self.conversation.turns / 2)
    }

    pub fn last_turn(self) -> Request {
        self.turn(self.conversation.turns - 1)
    }

    /// The longest turn is the last, or else the one that ends the last whole loop of tool calls.
    pub fn peak_tokens(self) -> u32 {
        let (turns, calls) = (self.conversation.turns, self.calls_per_message());
        let loop_end = self.turn((turns / calls * calls).max(1) - 1);
        self.last_turn().context().max(loop_end.context()) as u32
    }

    fn calls_per_message(self) -> u32 {
        self.conversation.work.preset().calls_per_message
    }

    fn prompt(self, index: u32) -> u32 {
        let Conversation { start, added, written, .. } = self.conversation;
        let thoughts = match self.history {
            History::Kept => index,
            History::KeptInLoop => index % self.calls_per_message(),
            History::Dropped => 0,
        };
        start + index * (added + written) + thoughts * self.thinking + added
    }

    /// How many of the turns before this one have just lost their thinking.
    fn turns_rewritten(self, index: u32) -> u32 {
        match self.history {
            History::KeptInLoop if index.is_multiple_of(self.calls_per_message()) => {
                self.calls_per_message()
            }
            History::Kept | History::KeptInLoop => 0,
            History::Dropped => 1,
        }
    }
}
