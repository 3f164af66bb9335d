//! The lengths of a conversation, whatever the model.

use super::{Runtime, Work};
use crate::catalog::{Model, Thinking};
use crate::estimate::Request;
use strum::{Display, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversation {
    /// The preset that the other figures started from.
    pub work: Work,
    /// Tokens of context before the first turn.
    pub start: u32,
    pub turns: u32,
    /// Tokens that the user or a tool adds in each turn.
    pub added: u32,
    /// Tokens of each answer, without its thinking.
    pub written: u32,
    /// Tokens that a model thinks for in each turn, if it thinks. `None` is the work's own, and zero
    /// asks for as little as the model allows.
    pub thinking: Option<u32>,
    /// The chance that a turn misses the cache and has to read again.
    pub miss: f64,
    pub reread: Reread,
}

/// What a turn that misses the cache has to read.
#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Reread {
    All,
    /// The starting context is a stable prefix, which the engine keeps.
    AfterStart,
}

/// Assumed: the share of its usual thinking that a model does at its lowest effort.
const LOW_EFFORT: f64 = 0.25;

impl Conversation {
    pub fn of(work: Work) -> Self {
        let preset = work.preset();
        Self {
            work,
            start: preset.start,
            turns: preset.turns,
            added: preset.added,
            written: preset.written,
            thinking: None,
            miss: preset.miss,
            reread: Reread::All,
        }
    }

    /// vLLM and SGLang leave thinking off where the model's template does, unless the user asks for it.
    pub fn in_runtime(mut self, model: &Model, runtime: Runtime) -> Self {
        if runtime == Runtime::Server && Thinking::of(model).is_some_and(|it| !it.by_default) {
            self.thinking.get_or_insert(0);
        }
        self
    }

    pub fn asks_for_least_thinking(self) -> bool {
        self.thinking == Some(0)
    }

    /// The tokens that `model` thinks for in each turn.
    pub fn thinking_of(self, model: &Model) -> u32 {
        let usual = self.work.preset().thinking;
        match (Thinking::of(model), self.thinking) {
            (None, _) => 0,
            (Some(thinking), Some(0)) if thinking.off_key.is_some() => 0,
            (Some(thinking), Some(0)) if thinking.lowest_effort.is_some() => {
                (f64::from(usual) * LOW_EFFORT) as u32
            }
            (Some(_), None | Some(0)) => usual,
            (Some(_), Some(tokens)) => tokens,
        }
    }

    /// The whole of its last turn as one request, read cold and without thinking.
    pub fn as_one_request(self) -> Request {
        Request::single(
            self.start + self.turns * (self.added + self.written) - self.written,
            self.written,
        )
    }
}
