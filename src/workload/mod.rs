//! What people ask of a model: one request or a whole task, and how fast that has to be. It yields
//! each turn's `Request`, so the physics knows nothing of conversations.

mod conversation;
mod load;
mod preset;
mod session;
mod timeline;
mod usage;

pub use conversation::{Conversation, Reread};
pub use load::Load;
pub use preset::Work;
pub use session::Session;
pub use timeline::{Stop, Timeline, TurnTime};
pub use usage::{Demand, Usage};

use crate::catalog::{MAX_PROMPT, Model, Runtime};
use crate::estimate::Request;
use crate::units::Seconds;

/// Contexts are set aside in steps of this many tokens.
const CONTEXT_STEP: u32 = 1024;
/// A context of this size is cheap everywhere, so no conversation gets less.
const SMALL_CONTEXT: u32 = 8192;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Workload {
    /// It names the kind of work.
    pub conversation: Conversation,
    /// The work, where that is one request.
    pub request: Request,
    /// Whether machines that are held to one request are compared by the conversation's time.
    pub times_conversation: bool,
    pub limits: Limits,
}

/// What the user asks of the speed. `None` leaves a wait to the work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub speed: f64,
    pub wait: Option<Seconds>,
    pub cold_wait: Option<Seconds>,
}

/// What a model has to do to run well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The slowest tokens a second in a typical turn.
    pub speed: f64,
    /// The longest wait for a typical turn's first token.
    pub wait: Seconds,
    /// The same for the first turn, which finds nothing in the cache. One request has no other.
    pub cold_wait: Option<Seconds>,
}

impl Workload {
    pub fn of(work: Work) -> Self {
        Self {
            conversation: Conversation::of(work),
            request: Request::single(4096, 512),
            times_conversation: false,
            limits: Limits { speed: 15.0, wait: None, cold_wait: None },
        }
    }

    pub fn is_one_request(&self) -> bool {
        self.conversation.work == Work::Request
    }

    pub fn in_runtime(self, model: &Model, runtime: Runtime) -> Self {
        Self { conversation: self.conversation.in_runtime(model, runtime), ..self }
    }

    /// The turns that are held to the rule.
    pub fn judged(&self) -> Conversation {
        let Request { prompt, answer, .. } = self.request;
        match self.is_one_request() {
            true => Conversation {
                start: 0,
                turns: 1,
                added: prompt,
                written: answer,
                ..self.conversation
            },
            false => self.conversation,
        }
    }

    /// The turns whose time machines are compared by.
    pub fn task(&self) -> Conversation {
        if self.times_conversation { self.conversation } else { self.judged() }
    }

    /// The tokens in one user's cache as the longest turn ends.
    pub fn peak_tokens(&self, model: &Model) -> u32 {
        let peak = |turns| Session::new(turns, model, self.request).peak_tokens();
        peak(self.judged()).max(peak(self.task()))
    }

    /// The context to set aside: the peak, and what the work's programs ask for unless its turns have
    /// been cut far shorter. `None` for one request, which needs only its own.
    pub fn context_for(&self, model: &Model) -> Option<u32> {
        let peak = self.peak_tokens(model);
        let asked = self
            .conversation
            .work
            .preset()
            .least_context
            .min(peak.saturating_mul(2).max(SMALL_CONTEXT));
        let roomy = peak.max(asked).min(MAX_PROMPT).next_multiple_of(CONTEXT_STEP);
        let held = if model.shape.is_exceeded_by(roomy.into()) {
            model.shape.context as u32
        } else {
            roomy
        };
        (self.task().turns > 1 || !self.is_one_request()).then_some(held.max(peak).min(MAX_PROMPT))
    }

    /// `request_wait` is for one request, where the user has set no wait.
    pub fn rule(&self, request_wait: Seconds) -> Rule {
        let (limits, preset) = (self.limits, self.conversation.work.preset());
        let wait = limits.wait.or(preset.wait_s.map(Seconds)).unwrap_or(request_wait);
        let cold_wait =
            preset.cold_wait_s.map(|usual| limits.cold_wait.unwrap_or(Seconds(usual).max(wait)));
        Rule { speed: limits.speed, wait, cold_wait }
    }

    /// A wait that suits the length of its one request.
    pub fn wait_by_length(&self) -> Seconds {
        Seconds(match self.request.fresh() {
            ..=12_288.0 => 30.0,
            ..=40_960.0 => 90.0,
            ..=65_536.0 => 180.0,
            ..=131_072.0 => 360.0,
            _ => 900.0,
        })
    }
}

#[cfg(test)]
mod tests;
