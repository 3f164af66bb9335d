//! A measured run as a scenario, so that it can be predicted as the page would.

use super::deployment::Deployment;
use super::level::Ratios;
use super::{
    Calibration, Class, Estimator, Evidence, Ranged, Request, Speed, Timing, Trial, Workload,
};
use crate::catalog::{Metric, Phase, Run};
use crate::text::figure::rounded;

pub struct Replay {
    pub run: Run,
    workload: Workload,
    pub request: Request,
}

pub struct Prediction {
    /// In the run's own metric.
    pub rate: Ranged<f64>,
    pub evidence: Evidence,
    pub speed: Speed,
}

impl Replay {
    pub fn new(run: Run) -> Self {
        let workload = Workload {
            file: run.file,
            kv: run.kv,
            engine: Some(run.engine),
            split: Some(run.split),
            ..Workload::plain(run.model.clone(), run.format)
        };
        let prompt = match run.phase {
            Phase::Prefill => run.depth + run.prompt,
            Phase::Decode => run.depth.max(run.prompt).max(1),
        };
        let request =
            Request { prompt, answer: run.answer, cached: prompt - run.prompt, users: run.users };
        Self { run, workload, request }
    }

    pub fn class(&self) -> Class {
        Class::of(self.run.phase, self.run.users, self.run.setup.count)
    }

    pub fn deployment(&self, calibration: &Calibration) -> Deployment<'_> {
        Deployment::new(&self.workload, &self.run.setup, calibration, self.run.old_build)
    }

    /// The run's figure, worked out from a timing.
    pub fn rate(&self, deployment: &Deployment, timing: &Timing) -> f64 {
        let users = f64::from(self.run.users);
        match (self.run.phase, self.run.metric) {
            (Phase::Prefill, metric) => {
                // The prompts of a prefill run arrive together.
                let together =
                    deployment.prefill(self.request, users).time() / timing.prefill.time();
                let waits = if metric == Metric::FirstToken { timing.overhead.0 } else { 0.0 };
                users * self.request.fresh() / (timing.reading.0 * together + waits)
            }
            (_, Metric::PerToken) => users * timing.writing_rate(),
            (_, Metric::EndToEnd) => timing.served_rate(),
            (_, Metric::Direct | Metric::FirstToken) => timing.total_rate(),
        }
    }

    /// What the page would say, taking it as given that the run fitted in memory.
    pub fn predict(&self, calibration: &Calibration) -> Prediction {
        let Run { setup, old_build, phase, .. } = &self.run;
        let estimator = Estimator::calibrated(&self.workload, setup, &[], calibration, *old_build);
        let speed = estimator.speed(&estimator.deployment, self.request);
        let confidence = if *phase == Phase::Prefill { speed.prefill } else { speed.decode };
        let rate = confidence.band.around_speed(self.rate(&estimator.deployment, &speed.timing));
        Prediction { rate, evidence: confidence.evidence, speed }
    }

    /// A server's time to first token under this load, in milliseconds, where it was published.
    pub fn first_token(&self, prediction: &Prediction) -> Option<Trial> {
        let measured = self.run.first_token.filter(|_| self.run.phase == Phase::Decode)?.0 * 1e3;
        let Ranged { value, low, high } = prediction.speed.first_token();
        Some(Trial {
            measured,
            predicted: Ranged { value: value.0 * 1e3, low: low.0 * 1e3, high: high.0 * 1e3 },
        })
    }

    /// The run against the physics alone: what it brings to a level.
    pub fn ratios(&self, calibration: &Calibration) -> Option<Ratios> {
        let deployment = self.deployment(calibration);
        let ratio =
            self.run.tokens_per_s? / self.rate(&deployment, &deployment.timing(self.request));
        self.run.is_current().then(|| Ratios {
            signature: deployment.signature(),
            many_users: self.run.users > 1,
            phase: self.run.phase,
            bits: rounded(deployment.layer_bits(), 3),
            ratios: vec![ratio],
        })
    }

    /// The usual calculator's answer: 65% of bandwidth, 50% of 16-bit compute.
    pub fn rule_of_thumb(&self, calibration: &Calibration) -> Option<f64> {
        let ceilings = self.deployment(calibration).ceilings();
        match self.class() {
            Class::Decode => Some(0.65 * ceilings.decode()),
            Class::Prefill => Some(0.5 / (ceilings.per_token / self.run.setup.chip.compute).0),
            Class::Many | Class::FirstToken => None,
        }
    }
}
