//! One engine and split on one machine, with the RAM and the micro-batch that an expert would give it.

use super::{Bill, Buyer, Candidate, Load};
use crate::catalog::{Engine, Runtime};
use crate::estimate::{Deployment, Estimator, Fit, Offload, Request, Timing, Workload};
use crate::scenario::{Order, Scenario};

/// With weights in RAM, llama.cpp copies them to the card once a pass, so longer passes read faster.
const OFFLOAD_MICRO_BATCH: u32 = 2048;

/// Which ways are worked out in full.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Any,
    FastEnough,
}

enum Outcome {
    NoRoom,
    Unwanted,
    Way(Box<Candidate>),
}

impl Buyer {
    /// With the engine's own passes, and then with longer ones if it may keep weights in RAM.
    pub(super) fn ways(&self, deployment: Deployment, wanted: Wanted) -> Vec<Candidate> {
        if !deployment.is_allowed() {
            return Vec::new();
        }
        let asked = deployment.workload.micro_batch;
        let plain = self.with_least_ram(deployment, asked, wanted);
        let spills = || match &plain {
            Some(plain) => plain.workload.offload.is_on(),
            None => {
                let workload = Workload { offload: Offload::OFF, ..deployment.workload.clone() };
                let all = self.longest_request(self.scenario.request.users);
                !Deployment { workload: &workload, ..deployment }.holds(all)
            }
        };
        let may_gain =
            deployment.runtime == Runtime::Ggml && deployment.chip.is_card() && asked.is_none();
        let tuned = (may_gain && spills())
            .then(|| self.with_least_ram(deployment, Some(OFFLOAD_MICRO_BATCH), wanted))
            .flatten();
        plain.into_iter().chain(tuned.filter(|tuned| tuned.workload.offload.is_on())).collect()
    }

    fn with_least_ram(
        &self,
        deployment: Deployment,
        micro_batch: Option<u32>,
        wanted: Wanted,
    ) -> Option<Candidate> {
        let sizes = match deployment.engine {
            // We know no way to make it keep weights in RAM.
            Engine::TensorRtLlm => vec![0.0],
            _ => self.ram_for(deployment.setup).collect(),
        };
        for ram_gib in sizes.into_iter().filter(|&gib| self.may_hold(deployment.setup, gib)) {
            let offload = Offload { ram_gib, ..deployment.workload.offload };
            let workload = Workload { offload, micro_batch, ..deployment.workload.clone() };
            match self.outcome(Deployment { workload: &workload, ..deployment }, wanted) {
                Outcome::NoRoom => {}
                Outcome::Unwanted => return None,
                Outcome::Way(candidate) => return Some(*candidate),
            }
        }
        None
    }

    fn outcome(&self, deployment: Deployment, wanted: Wanted) -> Outcome {
        let Scenario { request, needs, .. } = &self.scenario;
        let fewest = if needs.pause.0 > 0.0 { 1 } else { request.users };
        if !deployment.holds(self.longest_request(fewest)) {
            return Outcome::NoRoom;
        }
        let estimator = Estimator::of(deployment, &self.own_runs);
        if wanted == Wanted::FastEnough && self.is_plainly_too_slow(&estimator, fewest) {
            return Outcome::Unwanted;
        }
        match self.candidate(&estimator) {
            None => Outcome::NoRoom,
            Some(way) if wanted == Wanted::FastEnough && !way.is_fast_enough() => Outcome::Unwanted,
            Some(way) => Outcome::Way(Box::new(way)),
        }
    }

    /// Whether it misses a need at a load below its peak. Company only makes requests longer, so
    /// the time at one such load gives the next: the mean that so long a request would make.
    fn is_plainly_too_slow(&self, estimator: &Estimator, fewest: u32) -> bool {
        let (Scenario { request, needs, .. }, mut users) = (&self.scenario, fewest);
        let misses = |timing: Timing| {
            timing.ttft() > needs.longest_wait() || timing.writing_rate() < needs.speed
        };
        while let Some(timing) = estimator.timing(Request { users, ..*request }) {
            let mean =
                f64::from(request.users - 1) * (timing.total() / (timing.total() + needs.pause));
            if misses(timing) || mean < 2.0 * f64::from(users) {
                return misses(timing);
            }
            users = mean as u32;
        }
        false
    }

    /// `None` where the peak of the load does not fit.
    fn candidate(&self, estimator: &Estimator) -> Option<Candidate> {
        let scenario @ Scenario { request, needs, conversation, .. } = &self.scenario;
        let deployment = estimator.deployment;
        let time_among = |users| Some(estimator.timing(Request { users, ..*request })?.total());
        let load = Load::of(request.users, needs.pause, time_among)?;
        let at_peak = Request { users: load.peak, ..*request };
        let estimate = estimator.estimate(at_peak);
        let (speed, memory) = (estimate.speed?, estimate.memory);
        let (time, fullest) = match needs.order {
            Order::Fastest => (
                conversation.rough_total(estimator, at_peak)?,
                deployment.memory(self.longest_request(load.peak)).fit,
            ),
            Order::Cheapest | Order::Smallest => (speed.timing.total(), memory.fit),
        };
        let mut workload = Workload { split: deployment.split(), ..deployment.workload.clone() };
        if !matches!(fullest, Fit::Offload { .. }) {
            workload.offload.ram_gib = 0.0;
        }
        let Deployment { setup, engine, kernel, .. } = deployment;
        Some(Candidate {
            bill: Bill::of(setup, workload.offload, scenario),
            setup: setup.clone(),
            split: workload.split,
            math: kernel.math,
            needs: *needs,
            workload,
            engine,
            load,
            speed,
            memory,
            time,
        })
    }
}
