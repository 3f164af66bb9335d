//! A measured run as a scenario, so that it can be predicted as the page would.

use super::correction::RunKey;
use super::{
    Calibration, Class, Deployment, Estimator, Evidence, Ranged, Request, RunRatio, Speed, Timing,
    Trial, Workload,
};
use crate::catalog::{Metric, Phase, Run};
use crate::text::figure::rounded;
use crate::units::{Bits, Seconds};
use serde::{Deserialize, Serialize};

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

/// A run's prediction by a fit that left out its source: a row of `fitted/left-out.csv`.
#[derive(Deserialize, Serialize)]
pub struct LeftOut {
    /// The [`RunRow::id`](crate::catalog::RunRow::id) of the run.
    pub run: String,
    pub predicted: f64,
    pub low: f64,
    pub high: f64,
    pub rule_of_thumb: Option<f64>,
    pub ttft_ms: Option<f64>,
    pub ttft_low: Option<f64>,
    pub ttft_high: Option<f64>,
}

impl Replay {
    pub fn new(run: Run) -> Self {
        let workload = Workload {
            file: run.file,
            kv: run.kv,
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
        Class::of(self.run.phase, self.run.users, self.run.setup.chips())
    }

    pub fn deployment(&self, calibration: &Calibration) -> Deployment<'_> {
        let run = &self.run;
        Deployment::new(
            &self.workload,
            &run.setup,
            (run.engine, run.split),
            calibration,
            run.old_build,
        )
    }

    /// The run's figure, worked out from a timing.
    pub fn rate(&self, deployment: &Deployment, timing: &Timing) -> f64 {
        let users = f64::from(self.run.users);
        match (self.run.phase, self.run.metric) {
            (Phase::Prefill, metric) => {
                // The prompts of a prefill run arrive together.
                let together =
                    deployment.prefill(self.request, users).time() / timing.prefill.time();
                let waits = if metric == Metric::Ttft { timing.overhead.0 } else { 0.0 };
                users * self.request.fresh() / (timing.reading.0 * together + waits)
            }
            (_, Metric::Tpot) => users * timing.writing_rate(),
            (_, Metric::EndToEnd) => timing.served_rate(),
            (_, Metric::Direct | Metric::Ttft) => timing.total_rate(),
        }
    }

    /// What the page would say, taking it as given that the run fitted in memory.
    pub fn predict(&self, calibration: &Calibration) -> Prediction {
        let estimator = Estimator::calibrated(self.deployment(calibration), calibration, &[]);
        let speed = estimator.speed(&estimator.deployment, self.request);
        let confidence =
            if self.run.phase == Phase::Prefill { speed.prefill } else { speed.decode };
        let rate = confidence.band.around_speed(self.rate(&estimator.deployment, &speed.timing));
        Prediction { rate, evidence: confidence.evidence, speed }
    }

    /// A server's time to first token under this load, in milliseconds, where it was published.
    pub fn ttft_ms(&self, prediction: &Prediction) -> Option<Trial> {
        let measured = self.run.ttft.filter(|_| self.run.phase == Phase::Decode)?.millis();
        Some(Trial { measured, predicted: prediction.speed.ttft().map(Seconds::millis) })
    }

    /// The run against the physics alone, if it is one that can correct an estimate.
    pub fn ratio(&self, calibration: &Calibration) -> Option<RunRatio> {
        let measured = self.run.tokens_per_s.filter(|_| self.run.is_current())?;
        let deployment = self.deployment(calibration);
        let RunKey { chips, split, engine, chip, model } = deployment.run_key();
        Some(RunRatio {
            chip: chip.into(),
            chips,
            split,
            engine,
            model: model.into(),
            phase: self.run.phase,
            many_users: self.run.users > 1,
            bits: Bits(rounded(deployment.layer_bits().0, 3)),
            ratio: measured / self.rate(&deployment, &deployment.timing(self.request)),
        })
    }

    /// The usual calculator's answer: 65% of bandwidth, 50% of 16-bit compute.
    pub fn rule_of_thumb(&self, calibration: &Calibration) -> Option<f64> {
        let ceilings = self.deployment(calibration).ceilings();
        match self.class() {
            Class::Decode => Some(0.65 * ceilings.decode()),
            Class::Prefill => Some(0.5 / (ceilings.per_token / self.run.setup.chip.compute).0),
            Class::Many | Class::Ttft => None,
        }
    }
}
