//! Outputs that time one real request after another: a server's log, or a chat.

use super::context::Context;
use super::error::{Damage, Place, Reading, leave_out_if};
use super::{Bench, BenchError, Drafts, LeftOut, Test};
use crate::catalog::{MAX_PROMPT, Phase};
use std::collections::VecDeque;

/// A log may hold thousands of requests, and the latest are of today's settings.
pub const MOST_KEPT: usize = 12;
pub const FEWEST_ANSWER_TOKENS: u32 = 16;

/// One phase of a request.
pub struct Timed {
    pub line: usize,
    pub tokens: u32,
    /// It is looked at only if the phase is long enough to be used.
    pub speed: Result<f64, Damage>,
}

#[derive(Default)]
pub struct Request {
    /// The part of the prompt that was not cached.
    pub prompt: Option<Timed>,
    pub answer: Option<Timed>,
    /// `None` where the output does not say.
    pub cached: Option<u32>,
    /// Whether the output leaves it open how much of the prompt was cached.
    pub may_be_cached: bool,
    /// Whether the output gives only speeds, so that both phases have 0 tokens.
    pub has_open_lengths: bool,
    pub is_beside_others: bool,
    /// Whether the output shows that drafts were used, though it may not count them.
    pub is_drafted: bool,
    pub drafts: Option<Drafts>,
    pub context: Context,
}

#[derive(Default)]
pub struct Requests {
    latest: VecDeque<Request>,
    has_dropped: bool,
}

impl Requests {
    /// Passes over a request that has no timing.
    pub fn push(&mut self, request: Request) {
        if request.prompt.is_some() || request.answer.is_some() {
            self.latest.push_back(request);
        }
        if self.latest.len() > MOST_KEPT {
            self.has_dropped = self.latest.pop_front().is_some();
        }
    }

    pub fn add_to(self, bench: &mut Bench) -> Result<(), BenchError> {
        if self.has_dropped {
            bench.leave_out(LeftOut::EarlierRequests);
        }
        for mut request in self.latest {
            let (prompt, answer) = (request.prompt.take(), request.answer.take());
            let (fresh, row) =
                (prompt.as_ref().map(|it| it.tokens), |key: &str| request.context.value(key));
            if let Some(prompt) = prompt {
                bench.add(Place::Line(prompt.line), &row, request.reading(prompt))?;
            }
            if let Some(answer) = answer {
                bench.add(Place::Line(answer.line), &row, request.writing(answer, fresh))?;
            }
        }
        Ok(())
    }
}

impl Request {
    fn reading(&self, Timed { tokens, speed, .. }: Timed) -> Reading<Test> {
        let is_tiny = tokens < super::FEWEST_PROMPT_TOKENS;
        leave_out_if(self.is_beside_others, LeftOut::SharedServer)?;
        leave_out_if(self.has_open_lengths, LeftOut::UnknownPrompt)?;
        leave_out_if(is_tiny && self.cached.unwrap_or(0) == 0, LeftOut::TinyPrompt)?;
        leave_out_if(is_tiny || self.may_be_cached, LeftOut::CachedPrompt)?;
        Ok(self.test(Phase::Prefill, tokens, 0, speed?))
    }

    fn writing(&self, Timed { tokens, speed, .. }: Timed, fresh: Option<u32>) -> Reading<Test> {
        let has_drafter = self.is_drafted || self.context.has_drafter();
        let is_tiny = tokens < FEWEST_ANSWER_TOKENS && !self.has_open_lengths;
        leave_out_if(self.is_beside_others, LeftOut::SharedServer)?;
        leave_out_if(is_tiny, LeftOut::TinyAnswer)?;
        leave_out_if(has_drafter && self.drafts.is_none(), LeftOut::UnknownDrafts)?;
        let test = self.test(Phase::Decode, tokens, fresh.unwrap_or(0), speed?);
        Ok(Test { drafts: self.drafts, ..test })
    }

    fn test(&self, phase: Phase, tokens: u32, read_before: u32, speed: f64) -> Test {
        let depth = (self.cached.unwrap_or(0) + read_before).min(MAX_PROMPT);
        Test { has_open_depth: self.cached.is_none(), ..Test::new(phase, tokens, depth, speed) }
    }
}
