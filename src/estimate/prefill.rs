//! Reading the prompt.

use super::constants::Constant::PassTokens;
use super::deployment::Deployment;
use super::{Limit, Request};
use crate::units::Seconds;

/// Where the time to read some prompts goes.
#[derive(Clone, Copy, Debug)]
pub struct Prefill {
    /// Matrix math, or streaming the weights where few tokens share them.
    pub weights: Seconds,
    /// The part of `weights` spent waiting for system RAM.
    pub offloaded: Seconds,
    pub attention: Seconds,
    /// Intermediate results and kernel launches.
    pub overhead: Seconds,
    pub link: Seconds,
    /// The part of all this during which weights are being streamed.
    pub streaming: Seconds,
    pub limit: Limit,
}

impl Prefill {
    pub fn time(&self) -> Seconds {
        self.weights + self.attention + self.overhead + self.link
    }
}

impl Deployment<'_> {
    /// Offloaded weights are copied once for each micro-batch. Otherwise the fitted size stands for
    /// the engine's own, since most runs do not give theirs.
    fn pass_tokens(&self) -> f64 {
        let tokens = f64::from(self.micro_batch());
        if self.is_offloaded() {
            return tokens;
        }
        (self.constants[PassTokens] * tokens / f64::from(self.launch.micro_batch)).max(1.0)
    }

    /// Reads the uncached part of `prompts` prompts that arrive together.
    pub fn prefill(&self, request: Request, prompts: f64) -> Prefill {
        let (fresh, end) = (request.fresh(), f64::from(request.prompt.max(1)));
        let per_pass = (fresh * prompts).min(self.pass_tokens());
        let passes = fresh * prompts / per_pass;
        let pass = self.pass(per_pass, 1.0);
        let share = self.draft_prefill_factor() / self.pipeline_gain(passes);
        let attention = self.prefill_attention(end - fresh, end) * prompts;
        let math = pass.weights.math + attention / passes;
        Prefill {
            weights: pass.weights.time * (passes * share),
            offloaded: pass.offloaded * (passes * share),
            attention: attention * share,
            overhead: (pass.activations + pass.fixed) * (passes * share),
            link: pass.link * (passes * share),
            streaming: pass.weights.reading * (passes * share),
            limit: if math > pass.weights.reading { Limit::Compute } else { Limit::Bandwidth },
        }
    }
}
