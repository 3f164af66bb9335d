//! Writing the answer.

use super::Request;
use super::constants::Constant::UserCost;
use super::deployment::Deployment;
use super::pass::Work;
use crate::units::Seconds;

/// The number on the spec sheet that holds something back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Capacity,
    Bandwidth,
    Compute,
}

/// One decode step for all users, averaged over the answer as the context grows.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub weights: Work,
    /// The part of `weights` spent waiting for system RAM.
    pub offloaded: Seconds,
    pub attention: Work,
    /// Kernel launches, intermediate results and sampling.
    pub overhead: Seconds,
    pub link: Seconds,
    pub drafting: Seconds,
    /// Tokens that each user gains: one, unless drafts are accepted.
    pub tokens: f64,
    /// The tokens that share the pass.
    rows: f64,
}

impl Step {
    pub fn per_token(&self) -> Seconds {
        (self.weights.time + self.attention.time + self.overhead + self.link + self.drafting)
            / self.tokens
    }

    pub fn limit(&self) -> Limit {
        let work = self.weights + self.attention;
        // A lone token's math is mostly unpacking, which overlaps the reading that it waits for.
        let busy = if self.rows > 1.0 { work.math } else { self.attention.math };
        if busy > work.reading { Limit::Compute } else { Limit::Bandwidth }
    }
}

impl Deployment<'_> {
    pub fn step(&self, request: Request) -> Step {
        let users = self.users_per_pass(request.users.into());
        let tried = 1.0 + f64::from(self.workload.speculation.draft);
        let pass = self.pass(users * tried, users * tried);
        let attention =
            self.decode_attention(request.prompt.into(), request.context(), users, tried);
        let sampling = Seconds::from_micros(self.constants[UserCost]) * (users - 1.0);
        Step {
            weights: pass.weights,
            offloaded: pass.offloaded,
            attention,
            overhead: pass.fixed + pass.activations + sampling,
            link: pass.link,
            drafting: self.drafting(request, users),
            tokens: self.workload.speculation.tokens_per_pass(),
            rows: users * tried,
        }
    }
}
