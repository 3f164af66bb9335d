//! The physics, the level and the range put together into an estimate.

use super::deployment::Deployment;
use super::level::Ratios;
use super::range::{Band, FAR_CONTEXT};
use super::{
    Basis, Calibration, Ceilings, Class, Effect, Evidence, Fit, Level, Memory, Ranged, Request,
    Timing, Workload,
};
use crate::catalog::{Kind, Phase, Setup};
use crate::units::Seconds;

/// Answers requests for one workload on one set-up.
pub struct Estimator<'a> {
    pub deployment: Deployment<'a>,
    calibration: &'a Calibration,
    /// By phase, then for one user and for many.
    levels: [[Level; 2]; 2],
    /// By phase: the scatter of the family's runs with this kind of engine, if it has any.
    scatter: [Option<f64>; 2],
}

#[derive(Clone, Debug)]
pub struct Estimate {
    pub memory: Memory,
    pub ceilings: Ceilings,
    /// `None` where the model does not fit, or the chip has ceilings only.
    pub speed: Option<Speed>,
}

impl Estimate {
    /// Whether the model fits but has no speed, as on SRAM chips.
    pub fn is_untimed(&self) -> bool {
        self.memory.fit.runs() && self.speed.is_none()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    pub level: Level,
    pub evidence: Evidence,
    pub band: Band,
}

#[derive(Clone, Debug)]
pub struct Speed {
    pub timing: Timing,
    pub prefill: Confidence,
    pub decode: Confidence,
    first_token_band: Band,
    /// Effects that no run backs. Each widens the range.
    pub untested: Vec<Effect>,
}

impl<'a> Estimator<'a> {
    /// `own` holds the user's runs, which come before published ones.
    pub fn new(workload: &'a Workload, setup: &'a Setup, own: &[Ratios]) -> Self {
        Self::calibrated(workload, setup, own, Calibration::shipped(), false)
    }

    pub(super) fn calibrated(
        workload: &'a Workload,
        setup: &'a Setup,
        own: &[Ratios],
        calibration: &'a Calibration,
        old_build: bool,
    ) -> Self {
        let deployment = Deployment::new(workload, setup, calibration, old_build);
        let levels = deployment.levels(calibration, own);
        let scatter = [Phase::Prefill, Phase::Decode].map(|phase| {
            let key = Calibration::neighbourhood(&deployment, phase);
            calibration.scatter.iter().find(|(name, _)| *name == key).map(|(_, width)| *width)
        });
        Self { deployment, calibration, levels, scatter }
    }

    pub fn estimate(&self, request: Request) -> Estimate {
        let memory = self.deployment.memory(request);
        let speed = self.placed(memory.fit).map(|deployment| self.speed(&deployment, request));
        Estimate { memory, ceilings: self.deployment.ceilings(), speed }
    }

    /// The times alone, for callers that ask about many requests.
    pub fn timing(&self, request: Request) -> Option<Timing> {
        let deployment = self.placed(self.deployment.memory(request).fit)?;
        Some(self.levelled(&deployment, request))
    }

    fn placed(&self, fit: Fit) -> Option<Deployment<'a>> {
        match fit {
            _ if self.deployment.chip.kind == Kind::Sram => None,
            Fit::No { .. } => None,
            Fit::Offload { spilled } => Some(self.deployment.spilling(spilled)),
            Fit::Yes | Fit::RaiseLimit => Some(self.deployment),
        }
    }

    fn level(&self, phase: Phase, request: Request) -> Level {
        self.levels[phase as usize][usize::from(request.users > 1)]
    }

    /// The physics scaled to the level of the runs, and held under the ceilings.
    fn levelled(&self, deployment: &Deployment, request: Request) -> Timing {
        let (prefill, decode) =
            (self.level(Phase::Prefill, request), self.level(Phase::Decode, request));
        let (raw, ceilings) = (deployment.timing(request), deployment.ceilings());
        let one_pass = ceilings.streamed / ceilings.bandwidth;
        let all_math = Seconds(request.fresh() / ceilings.prefill());
        let mut per_token = (raw.per_token / decode.scale).max(one_pass / raw.step.tokens);
        if request.users > 1 {
            // Runs with one user and with many may disagree, but company never makes a user faster.
            per_token =
                per_token.max(self.levelled(deployment, Request { users: 1, ..request }).per_token);
        }
        // A server's measured time per token includes its stalls.
        let stall_scale = if prefill == Level::NONE { decode.scale } else { prefill.scale };
        Timing {
            reading: (raw.reading / prefill.scale).max(all_math).max(one_pass),
            per_token,
            queueing: raw.queueing / prefill.scale,
            stalls: raw.stalls / stall_scale,
            ..raw
        }
    }

    /// The speed of a request that is taken to fit.
    pub(super) fn speed(&self, deployment: &Deployment, request: Request) -> Speed {
        let (timing, ceilings) = (self.levelled(deployment, request), deployment.ceilings());
        let yours = matches!(self.levels[Phase::Decode as usize][0].basis, Basis::Yours(_));
        let mut untested = deployment.effects(request);
        untested.retain(|effect| {
            let tested = self.calibration.tested.iter().any(|id| id == effect.id);
            !(tested || (yours && effect.id == "own-chip"))
        });
        let confidence = |phase: Phase, class: Class, headroom: f64| {
            let mut level = self.level(phase, request);
            let modified = deployment.spilled.sum() > 0.0
                || request.context() > FAR_CONTEXT
                || (phase == Phase::Decode && deployment.speculation.is_on());
            if modified {
                level = level.borrowed();
            }
            let scatter = self.scatter[phase as usize];
            let evidence = match (level.basis.runs(), scatter) {
                (1.., _) => Evidence::Measured,
                (0, Some(_)) => Evidence::Nearby,
                (0, None) => Evidence::Thin,
            };
            let scatter = scatter.filter(|_| evidence == Evidence::Nearby).unwrap_or(0.0);
            let width = self.calibration.widths[class as usize][evidence as usize].max(scatter);
            let band = Band::new(width, level, &untested, phase).under(headroom);
            Confidence { level, evidence, band }
        };
        let class = |phase| Class::of(phase, request.users, deployment.setup.count);
        let prefill_headroom = ceilings.prefill() / timing.prefill_rate();
        let decode_headroom = ceilings.decode() * timing.step.tokens / timing.decode_rate();
        let prefill = confidence(Phase::Prefill, class(Phase::Prefill), prefill_headroom);
        let decode = confidence(Phase::Decode, class(Phase::Decode), decode_headroom);
        let first_token_band = match request.users {
            1 => prefill.band,
            _ => confidence(Phase::Prefill, Class::FirstToken, f64::MAX).band,
        };
        Speed { timing, prefill, decode, first_token_band, untested }
    }
}

impl Band {
    pub fn around_speed(self, value: f64) -> Ranged<f64> {
        Ranged { value, low: value * self.low, high: value * self.high }
    }

    pub fn around_time(self, value: Seconds) -> Ranged<Seconds> {
        Ranged { value, low: value / self.high, high: value / self.low }
    }
}

impl Speed {
    pub fn first_token(&self) -> Ranged<Seconds> {
        self.first_token_band.around_time(self.timing.first_token())
    }

    /// Takes both phases to err the same way, which is the cautious choice.
    pub fn total(&self) -> Ranged<Seconds> {
        let (first, writing) =
            (self.first_token(), self.decode.band.around_time(self.timing.writing()));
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
