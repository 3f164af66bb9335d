//! Reading the prompt.

use super::Request;
use super::deployment::Deployment;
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
    /// The share of the time that more compute would shorten, less that for more bandwidth.
    pub compute_lead: f64,
}

impl Prefill {
    pub fn time(&self) -> Seconds {
        self.weights + self.attention + self.overhead + self.link
    }
}

impl Deployment<'_> {
    /// Reads the uncached part of `prompts` prompts that arrive together.
    pub fn prefill(&self, request: Request, prompts: f64) -> Prefill {
        let (fresh, end) = (request.fresh(), f64::from(request.prompt.max(1)));
        let per_pass = (fresh * prompts).min(self.micro_batch().into());
        let passes = fresh * prompts / per_pass;
        let pass = self.pass(per_pass, 1.0);
        let share = self.draft_prefill_factor() / self.pipeline_gain(passes);
        let attention = self.prefill_attention(end - fresh, end) * prompts;
        let on_compute = pass.weights.on_compute + attention / passes;
        let on_bandwidth = pass.weights.time - pass.weights.on_compute + pass.activations;
        Prefill {
            weights: pass.weights.time * (passes * share),
            offloaded: pass.offloaded * (passes * share),
            attention: attention * share,
            overhead: (pass.activations + pass.fixed) * (passes * share),
            link: pass.link * (passes * share),
            streaming: pass.weights.reading * (passes * share),
            compute_lead: (on_compute - on_bandwidth)
                / (on_compute + on_bandwidth + pass.fixed + pass.link),
        }
    }
}
