//! One engine and split on one machine, with the RAM and the micro-batch that an expert would give it.

use super::{Bill, Buyer, Candidate, Load, Need};
use crate::catalog::{Engine, Runtime};
use crate::estimate::{Deployment, EngineConfig, Estimator, Fit, Offload, Request};
use crate::scenario::{Order, Scenario};

/// llama.cpp reads faster in longer passes where it copies weights from RAM for each, and where a
/// short pass gives each expert too few tokens.
const LONG_MICRO_BATCH: u32 = 2048;

/// Which ways are worked out in full.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Any,
    FastEnough,
}

/// Why a way was not worked out in full.
#[derive(Clone, Copy, PartialEq)]
enum Dropped {
    NoRoom,
    TooSlow { longer_passes_may_help: bool },
}

impl Buyer {
    /// With the engine's own passes, and then with longer ones where those may help.
    pub(super) fn ways(&self, deployment: Deployment, wanted: Wanted) -> Vec<Candidate> {
        if !deployment.is_allowed() {
            return Vec::new();
        }
        let asked = deployment.config.micro_batch;
        let plain = self.with_least_ram(deployment, asked, wanted);
        let may_help = match &plain {
            Ok(plain) => {
                let reading_counts = plain.misses(Need::Wait)
                    || (plain.misses(Need::Speed) && plain.load.peak > 1)
                    || plain.needs.order == Order::Fastest;
                plain.config.offload.is_on() || (reading_counts && deployment.shape.has_experts())
            }
            Err(dropped) => *dropped == Dropped::TooSlow { longer_passes_may_help: true },
        };
        let tuned = (may_help && deployment.runtime == Runtime::Ggml && asked.is_none())
            .then(|| self.with_least_ram(deployment, Some(LONG_MICRO_BATCH), wanted));
        let ways = [plain].into_iter().chain(tuned).flatten();
        ways.filter(|way| wanted == Wanted::Any || way.is_fast_enough()).collect()
    }

    fn with_least_ram(
        &self,
        deployment: Deployment,
        micro_batch: Option<u32>,
        wanted: Wanted,
    ) -> Result<Candidate, Dropped> {
        let sizes = match deployment.engine {
            // We know no way to make it keep weights in RAM.
            Engine::TensorRtLlm => vec![0.0],
            _ => self.ram_for(deployment.setup).collect(),
        };
        let with = |ram_gib| {
            let offload = Offload { ram_gib, ..deployment.config.offload };
            let config = EngineConfig { offload, micro_batch, ..deployment.config.clone() };
            self.way(Deployment { config: &config, ..deployment }, wanted)
        };
        let mut ways =
            sizes.into_iter().filter(|&gib| self.may_hold(deployment.setup, gib)).map(with);
        ways.find(|way| !matches!(way, Err(Dropped::NoRoom))).unwrap_or(Err(Dropped::NoRoom))
    }

    fn way(&self, deployment: Deployment, wanted: Wanted) -> Result<Candidate, Dropped> {
        if !deployment.holds(self.scenario.longest_request(self.fewest_users())) {
            return Err(Dropped::NoRoom);
        }
        let estimator = Estimator::of(deployment, &self.own_runs);
        if wanted == Wanted::FastEnough {
            self.try_lesser_loads(&estimator)?;
        }
        self.candidate(&estimator).ok_or(Dropped::NoRoom)
    }

    /// Drops a way that fails even below its peak. Company only makes requests longer, so the time
    /// at one such load gives the next: the mean load that so long a request would make.
    fn try_lesser_loads(&self, estimator: &Estimator) -> Result<(), Dropped> {
        let (Scenario { request, needs, .. }, mut users) = (&self.scenario, self.fewest_users());
        loop {
            let timing = estimator.timing(Request { users, ..*request }).ok_or(Dropped::NoRoom)?;
            let is_late = timing.ttft() > needs.longest_wait();
            if is_late || timing.writing_rate() < needs.speed {
                let deployment = estimator.deployment;
                let fit = deployment.memory(self.scenario.longest_request(users)).fit;
                // Among other users, their prompts slow the writing too.
                let reading_counts = is_late || users > 1;
                let longer_passes_may_help = matches!(fit, Fit::Offload { .. })
                    || (reading_counts && deployment.shape.has_experts());
                return Err(Dropped::TooSlow { longer_passes_may_help });
            }
            let busy = timing.total() / (timing.total() + needs.pause);
            let mean = (f64::from(request.users - 1) * busy) as u32;
            if mean <= users + users / 8 {
                return Ok(());
            }
            users = mean;
        }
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
                deployment.memory(self.scenario.longest_request(load.peak)).fit,
            ),
            Order::Cheapest | Order::Smallest => (speed.timing.total(), memory.fit),
        };
        let mut config = EngineConfig { split: deployment.split(), ..deployment.config.clone() };
        if !matches!(fullest, Fit::Offload { .. }) {
            config.offload.ram_gib = 0.0;
        }
        let Deployment { setup, engine, kernel, .. } = deployment;
        Some(Candidate {
            bill: Bill::of(setup, config.offload, scenario),
            setup: setup.clone(),
            split: config.split,
            math: kernel.math,
            needs: *needs,
            config,
            engine,
            load,
            speed,
            memory,
            time,
        })
    }
}
