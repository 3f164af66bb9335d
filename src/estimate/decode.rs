//! Writing the answer.

use super::Request;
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

impl Limit {
    /// Whichever of compute and bandwidth would gain more from being raised a little.
    pub(super) fn by(compute_lead: f64) -> Self {
        if compute_lead > 0.0 { Self::Compute } else { Self::Bandwidth }
    }
}

/// One decode step for all users, averaged over the answer as the context grows.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub weights: Work,
    /// The part of `weights` spent waiting for system RAM.
    pub offloaded: Seconds,
    pub attention: Work,
    /// Kernel launches and intermediate results.
    pub overhead: Seconds,
    pub link: Seconds,
    pub drafting: Seconds,
    /// Tokens that each user gains: one, unless drafts are accepted.
    pub tokens: f64,
    /// The part of `overhead` that more bandwidth would shorten.
    activations: Seconds,
}

impl Step {
    pub fn per_token(&self) -> Seconds {
        (self.weights.time + self.attention.time + self.overhead + self.link + self.drafting)
            / self.tokens
    }

    /// The part of a token's time that more compute would shorten, less that for more bandwidth.
    pub fn compute_lead(&self) -> Seconds {
        let work = self.weights + self.attention;
        (work.on_compute * 2.0 - work.time - self.activations) / self.tokens
    }
}

impl Deployment<'_> {
    pub fn step(&self, request: Request) -> Step {
        let users = self.users_per_pass(request.users.into());
        let tried = 1.0 + f64::from(self.config.speculation.draft);
        let pass = self.pass(users * tried, users * tried);
        let attention =
            self.decode_attention(request.prompt.into(), request.context(), users, tried);
        Step {
            weights: pass.weights,
            offloaded: pass.offloaded,
            attention,
            overhead: pass.fixed + pass.activations,
            link: pass.link,
            drafting: self.drafting(request, users),
            tokens: self.tokens_per_pass(),
            activations: pass.activations,
        }
    }
}
