//! A whole request, alone or among other users' on a server in a steady state.

use super::constants::Constant::{InStepGrouping, InStepShare, QueueShare, RequestOverhead};
use super::deployment::Deployment;
use super::{Limit, Prefill, Request, Step};
use crate::catalog::{Arrival, Engine};
use crate::units::Seconds;

/// One request's time, and the working behind it.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// With the users who run at once.
    pub request: Request,
    /// Further users, who wait for one of them to finish.
    pub queued: u32,
    pub prefill: Prefill,
    pub step: Step,
    /// Reading this request's own prompt.
    pub reading: Seconds,
    /// The decode steps alone, for each token.
    pub per_token: Seconds,
    /// The fixed overhead, and on a server the step that the prompt has to join.
    pub overhead: Seconds,
    /// Other users' prefill ahead of this prompt.
    pub queueing: Seconds,
    /// Other users' prefill during this answer.
    pub stalls: Seconds,
    /// The [`Prefill::compute_lead`] of those prompts, which are read together.
    pub(super) stall_compute_lead: f64,
}

impl Timing {
    /// The time to first token.
    pub fn ttft(&self) -> Seconds {
        self.waiting() + self.overhead + self.queueing + self.reading
    }

    pub fn users(&self) -> u32 {
        self.request.users + self.queued
    }

    /// The time in the queue. Each user sends again once answered, so all take their turn.
    pub fn waiting(&self) -> Seconds {
        let running = self.overhead + self.queueing + self.reading + self.writing();
        running * (f64::from(self.queued) / f64::from(self.request.users))
    }

    /// From the first token to the last.
    pub fn writing(&self) -> Seconds {
        self.per_token * f64::from(self.request.answer) + self.stalls
    }

    /// The middle user's first token, if all those who run send at the same moment.
    pub fn ttft_in_a_burst(&self) -> Seconds {
        self.overhead + self.reading + (self.queueing + self.stalls) / 2.0
    }

    pub fn total(&self) -> Seconds {
        self.ttft() + self.writing()
    }

    pub fn reading_limit(&self) -> Limit {
        Limit::by(self.prefill.compute_lead)
    }

    /// Other users' prompts are compute, so long stalls make that the limit.
    pub fn writing_limit(&self) -> Limit {
        let steps = self.step.compute_lead() * f64::from(self.request.answer);
        Limit::by((steps + self.stalls * self.stall_compute_lead).0)
    }

    pub fn prefill_rate(&self) -> f64 {
        self.request.fresh() / self.reading.0
    }

    /// One user's tokens a second, from the steps alone.
    pub fn decode_rate(&self) -> f64 {
        1.0 / self.per_token.0
    }

    /// One user's tokens a second as they arrive, stalls included.
    pub fn writing_rate(&self) -> f64 {
        f64::from(self.request.answer) / self.writing().0
    }

    /// All running users' decode, from the steps alone.
    pub fn total_rate(&self) -> f64 {
        self.decode_rate() * f64::from(self.request.users)
    }

    /// All users' output over wall time.
    pub fn served_rate(&self) -> f64 {
        f64::from(self.users()) * f64::from(self.request.answer) / self.total().0
    }
}

impl Deployment<'_> {
    /// The physics alone, before measured runs correct it. While one request lasts, each other
    /// running user has one prompt read: ahead of its first token, or during its answer.
    pub fn timing(&self, request: Request) -> Timing {
        let (prefill, step) = (self.prefill(request, 1.0), self.step(request));
        let mut timing = Timing {
            request,
            queued: 0,
            prefill,
            step,
            reading: prefill.time(),
            per_token: step.per_token(),
            overhead: Seconds::from_millis(self.constants[RequestOverhead]),
            queueing: Seconds(0.0),
            stalls: Seconds(0.0),
            stall_compute_lead: 0.0,
        };
        if request.users > 1 {
            let others = f64::from(request.users - 1);
            // A prompt rides on a decode step, which has already paid to stream the weights.
            let riding = prefill.time() - step.weights.reading - step.overhead;
            let together = self.prefill(request, others + 1.0);
            let each = riding.max(together.time() / (others + 1.0));
            timing.stall_compute_lead = together.compute_lead;
            timing.overhead += step.per_token();
            let busy = each * others / (timing.total() + each * others);
            let ahead = self.prompts_ahead(request, busy);
            (timing.queueing, timing.stalls) = (each * ahead, each * (others - ahead));
        }
        timing
    }

    /// How many of `others` the median request finds still to be read, on a server that is `busy`
    /// with their prompts for that share of the time. It is never more than half of them.
    fn prompts_ahead(&self, request: Request, busy: f64) -> f64 {
        let others = f64::from(request.users - 1);
        let by_chance = self.constants[QueueShare] * busy / (1.0 - busy);
        let ahead = match self.config.settings.arrival {
            Arrival::Spread => by_chance,
            // SGLang reads every waiting prompt before it writes again, so its users all finish
            // together, and each round is a burst.
            Arrival::InStep if self.engine == Engine::Sglang => return others / 2.0,
            Arrival::InStep => {
                // Prompts that were read in one pass stay together from then on.
                let in_one_pass = f64::from(self.micro_batch()) / request.fresh();
                by_chance
                    + self.constants[InStepShare]
                        * others.sqrt()
                        * in_one_pass.powf(self.constants[InStepGrouping])
            }
            Arrival::Burst => return others / 2.0,
        };
        (ahead.powi(-2) + (others / 2.0).powi(-2)).powf(-0.5)
    }
}
