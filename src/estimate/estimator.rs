//! The physics, the correction and the range put together into an estimate.

use super::correction::Corrections;
use super::deployment::Deployment;
use super::effect::FAR_CONTEXT;
use super::range::{Band, UNTESTED_WIDTH};
use super::{
    Basis, Calibration, Ceilings, Class, Correction, Effect, Evidence, Memory, OwnRatio, Ranged,
    Request, Tested, Timing,
};
use crate::catalog::Phase;
use crate::units::Seconds;
use enum_map::EnumMap;

/// A design and a kind of engine with fewer recent runs than this count as untested together.
pub const FEWEST_RUNS: u32 = 5;
/// With fewer origins than this, no majority shows which of them is the odd one.
const FEWEST_ORIGINS: u32 = 3;

/// Answers requests for one config on one set-up.
#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    pub deployment: Deployment<'a>,
    calibration: &'a Calibration,
    corrections: EnumMap<Phase, Corrections>,
}

#[derive(Clone, Debug)]
pub struct Estimate {
    /// Whether the engine's rules allow it, and it fits.
    pub starts: bool,
    pub memory: Memory,
    pub ceilings: Ceilings,
    /// `None` where it does not start, or the chip has ceilings only.
    pub speed: Option<Speed>,
}

impl Estimate {
    /// Whether the model starts but has no speed, as on SRAM chips.
    pub fn is_untimed(&self) -> bool {
        self.starts && self.speed.is_none()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    pub basis: Basis,
    pub evidence: Evidence,
    /// The [`Timing::stretch`] that the band has.
    pub stretch: f64,
    /// What the band gains, in quadrature, from all that is untested or was not said.
    pub doubt: f64,
    pub band: Band,
}

#[derive(Clone, Debug)]
pub struct Speed {
    pub timing: Timing,
    pub prefill: Confidence,
    pub decode: Confidence,
    ttft_band: Band,
    /// Effects that no run backs. Each widens the range.
    pub untested: Vec<Effect>,
}

impl<'a> Estimator<'a> {
    pub(super) fn calibrated(
        deployment: Deployment<'a>,
        calibration: &'a Calibration,
        own: &[OwnRatio],
    ) -> Self {
        let corrections = EnumMap::from_fn(|phase| deployment.corrections(phase, calibration, own));
        Self { deployment, calibration, corrections }
    }

    pub fn estimate(&self, request: Request) -> Estimate {
        let memory = self.deployment.memory(request);
        let speed = self.placed(&memory).map(|deployment| {
            let mut speed = self.speed(&deployment, Request { users: memory.running, ..request });
            speed.timing.queued = request.users - memory.running;
            speed
        });
        let starts = self.deployment.is_allowed() && memory.fit.fits();
        Estimate { starts, memory, ceilings: self.deployment.ceilings(), speed }
    }

    /// The times alone, for callers that ask about many requests.
    pub fn timing(&self, request: Request) -> Option<Timing> {
        let memory = self.deployment.memory(request);
        let timing =
            self.corrected(&self.placed(&memory)?, Request { users: memory.running, ..request });
        Some(Timing { queued: request.users - memory.running, ..timing })
    }

    /// The deployment with its layers where they fit, if it can be timed.
    fn placed(&self, memory: &Memory) -> Option<Deployment<'a>> {
        let deployment = self.deployment;
        let is_timed = deployment.is_allowed() && memory.fit.fits() && !deployment.chip.is_sram();
        is_timed.then_some(Deployment { spill: memory.load.spill, ..deployment })
    }

    fn correction(&self, deployment: &Deployment, phase: Phase, request: Request) -> Correction {
        let Corrections { one_user, many_users, offloaded } = self.corrections[phase];
        let usual = if request.users > 1 { many_users } else { one_user };
        match offloaded {
            _ if !deployment.is_offloaded() => usual,
            Some(yours) if request.users == 1 => yours,
            _ => offloaded.unwrap_or(usual).borrowed(),
        }
    }

    /// The physics scaled to agree with the runs, and held under the ceilings.
    fn corrected(&self, deployment: &Deployment, request: Request) -> Timing {
        let prefill = self.correction(deployment, Phase::Prefill, request);
        let decode = self.correction(deployment, Phase::Decode, request);
        let (raw, ceilings) = (deployment.timing(request), deployment.ceilings());
        let one_pass = ceilings.streamed / ceilings.bandwidth;
        let all_math = Seconds(request.fresh() / ceilings.prefill());
        let mut per_token = (raw.per_token / decode.factor).max(one_pass / raw.step.tokens);
        if request.users > 1 {
            // Runs with one user and with many may disagree, but company never makes a user faster.
            let alone = self.corrected(deployment, Request { users: 1, ..request });
            per_token = per_token.max(alone.per_token);
        }
        Timing {
            reading: (raw.reading / prefill.factor).max(all_math).max(one_pass),
            per_token,
            queueing: raw.queueing / prefill.factor,
            stalls: raw.stalls / decode.factor,
            ..raw
        }
    }

    fn is_tested(&self, effect: Effect) -> bool {
        let by_user = matches!(self.corrections[Phase::Decode].one_user.basis, Basis::Yours(_));
        self.calibration.tested.contains(&Tested { effect })
            || (effect == Effect::OwnChip && by_user)
    }

    /// The speed of a request that is taken to fit.
    pub(super) fn speed(&self, deployment: &Deployment, request: Request) -> Speed {
        let (timing, ceilings) = (self.corrected(deployment, request), deployment.ceilings());
        let covered = self.calibration.coverage(&deployment.chip.family.design, deployment.runtime);
        let is_covered = covered.is_some_and(|covered| covered.runs >= FEWEST_RUNS);
        let is_confirmed = covered.is_some_and(|covered| covered.origins >= FEWEST_ORIGINS);
        let mut untested: Vec<_> =
            deployment.effects(request).filter(|&effect| !self.is_tested(effect)).collect();
        let by_user = matches!(self.corrections[Phase::Decode].one_user.basis, Basis::Yours(_));
        let way = deployment.way(request);
        untested.extend(match is_covered {
            _ if by_user => None,
            false => Some(Effect::NewPair),
            true => (!self.calibration.ways.contains(&way)).then_some(Effect::Combination(way)),
        });
        let confidence = |phase: Phase, class: Class, headroom: f64| {
            let mut correction = self.correction(deployment, phase, request);
            let is_unlike_the_runs = request.context() > FAR_CONTEXT
                || (phase == Phase::Decode && deployment.config.speculation.is_on());
            if is_unlike_the_runs {
                correction = correction.borrowed();
            }
            let evidence = match correction.basis {
                Basis::Yours(_) => Evidence::Measured,
                _ if !is_covered || !is_confirmed => Evidence::Thin,
                _ if correction.support >= 1.0 => Evidence::Measured,
                _ => Evidence::Nearby,
            };
            // Under load, misses do not grow with the share outside the weights.
            let stretch = if matches!(class, Class::Many | Class::Ttft) {
                1.0
            } else {
                timing.stretch(phase)
            };
            let unstated = match correction.basis {
                Basis::Yours(_) | Basis::YourChip(_) => 0.0,
                Basis::Estimated | Basis::Measured(_) => deployment
                    .doubt(&timing, phase)
                    .hypot((deployment.shape.unsure / 100.0).ln_1p()),
            };
            let widening = untested.iter().filter(|effect| effect.touches(phase));
            let doubt = widening.fold(unstated, |doubt, _| doubt.hypot(UNTESTED_WIDTH));
            let platform = deployment.chip.family.platform;
            let width = (self.calibration.width(class, platform, evidence) * stretch).hypot(doubt);
            let band = Band::new(width).under(headroom);
            Confidence { basis: correction.basis, evidence, stretch, doubt, band }
        };
        let class = |phase| deployment.class(phase, request.users);
        let prefill_headroom = ceilings.prefill() / timing.prefill_rate();
        let decode_headroom = ceilings.decode() * timing.step.tokens / timing.decode_rate();
        let prefill = confidence(Phase::Prefill, class(Phase::Prefill), prefill_headroom);
        let decode = confidence(Phase::Decode, class(Phase::Decode), decode_headroom);
        let ttft_band = match request.users {
            1 => prefill.band,
            _ => confidence(Phase::Prefill, Class::Ttft, f64::MAX).band,
        };
        Speed { timing, prefill, decode, ttft_band, untested }
    }
}

impl Speed {
    pub fn ttft(&self) -> Ranged<Seconds> {
        self.ttft_band.around_time(self.timing.ttft())
    }

    /// Takes both phases to err the same way, which is the cautious choice.
    pub fn total(&self) -> Ranged<Seconds> {
        let (first, writing) = (self.ttft(), self.decode.band.around_time(self.timing.writing()));
        Ranged {
            value: first.value + writing.value,
            low: first.low + writing.low,
            high: first.high + writing.high,
        }
    }

    pub fn prefill_rate(&self) -> Ranged<f64> {
        self.prefill.band.around_speed(self.timing.prefill_rate())
    }

    pub fn decode_rate(&self) -> Ranged<f64> {
        self.decode.band.around_speed(self.timing.decode_rate())
    }

    pub fn writing_rate(&self) -> Ranged<f64> {
        self.decode.band.around_speed(self.timing.writing_rate())
    }
}
