//! A measured run as a scenario, so that it is predicted as the page would, with its own settings.

use super::correction::RunKey;
use super::{
    Calibration, Class, Confidence, Deployment, Drafter, EngineConfig, Estimator, Evidence,
    Offload, Ranged, Request, RunRatio, Speculation, Spill, Timing, Trial,
};
use crate::catalog::{Arrival, Metric, Phase, Run, Runtime};
use crate::text::figure::rounded;
use crate::units::{Bits, Seconds};
use serde::{Deserialize, Serialize};

/// The share of a card that the servers took by default when most runs were made.
const USUAL_SHARE: f64 = 0.9;
/// The requests that each user of a benchmark sends, where it does not say.
const USUAL_ROUNDS: f64 = 10.0;

pub struct Replay {
    pub run: Run,
    pub config: EngineConfig,
    /// With the users who ran at once.
    pub request: Request,
    pub class: Class,
}

pub struct Prediction {
    /// In the run's own metric.
    pub rate: Ranged<f64>,
    pub confidence: Confidence,
    /// The median request's first token.
    pub ttft: Ranged<Seconds>,
    pub ttft_evidence: Evidence,
    /// Against the first token that was published for a busy server, in milliseconds.
    pub loaded_ttft: Option<Trial>,
}

/// A run's prediction and range, both made without its origin: a row of `fitted/left-out.csv`.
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
    /// The prediction of the fit that ships, by which the tests know that it is not stale.
    pub shipped: f64,
}

impl Replay {
    pub fn new(run: Run) -> Self {
        let speculation = run.drafts.map_or(Speculation::OFF, |drafts| {
            let drafter = if drafts.by_head { Drafter::Head } else { Drafter::Model };
            let usual = Speculation { draft: drafts.count, drafter, ..Speculation::OFF };
            drafts.tokens_per_pass.map_or(usual, |tokens| usual.gaining(tokens))
        });

        let config = EngineConfig {
            file: run.file,
            kv: run.kv,
            speculation,
            offload: Offload { ram_gb_per_s: run.ram_gb_per_s, ..Offload::OFF },
            gpu_share: Some(USUAL_SHARE),
            micro_batch: run.micro_batch,
            settings: run.settings,
            ..EngineConfig::plain(run.model.clone(), run.format)
        };
        let prompt = match run.phase {
            Phase::Prefill => run.depth + run.prompt,
            Phase::Decode => run.depth.max(run.prompt).max(1),
        };
        let request =
            Request { prompt, answer: run.answer, cached: prompt - run.prompt, users: run.users };
        let mut replay = Self { run, config, request, class: Class::Decode };
        let deployment = replay.deployment(&Calibration::default());
        (replay.request.users, replay.class) =
            (replay.running(&deployment), deployment.class(replay.run.phase, replay.run.users));
        replay
    }

    /// A server runs as many as its limit and its pool allow. A run that gives the rate of one
    /// phase alone had room for them all.
    fn running(&self, deployment: &Deployment) -> u32 {
        if deployment.runtime != Runtime::Server || self.run.metric == Metric::Direct {
            return self.run.users.min(self.run.max_running.unwrap_or(u32::MAX));
        }
        let mut limited = *deployment;
        limited.launch.max_running = self.run.max_running.unwrap_or(limited.launch.max_running);
        // A request takes its room as it writes, so on average it holds half of its answer.
        let memory = limited.memory(Request { answer: self.run.answer / 2, ..self.request });
        if memory.fit.fits() {
            memory.running
        } else {
            self.run.users.min(limited.launch.max_running)
        }
    }

    pub fn deployment(&self, calibration: &Calibration) -> Deployment<'_> {
        let (run, shape) = (&self.run, &self.run.model.shape);
        let spill = run.in_ram.map_or(Spill::default(), |ram| Spill {
            expert_layers: ram.layers.min(shape.experts.layers as u32),
            layers: if ram.experts_only { 0 } else { ram.layers.min(shape.blocks as u32) },
        });
        Deployment {
            spill,
            ..Deployment::new(&self.config, &run.setup, (run.engine, run.split), calibration)
        }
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

    /// The median request's first token, from the timing of those that run.
    fn median_ttft(&self, timing: &Timing) -> Seconds {
        let (users, running) = (f64::from(self.run.users), f64::from(timing.request.users));
        let places_before = match self.run.settings.arrival {
            // The middle request of a burst waits for the first half, and nobody comes back.
            Arrival::Burst => users / 2.0 - running / 2.0,
            Arrival::Spread | Arrival::InStep => users - running,
        };
        timing.ttft() + timing.total() * (places_before / running)
    }

    /// The first token that a busy server's run published, and ours for the same: the median where
    /// there is one. A mean also counts the opening, when every user's prompt arrives at once.
    pub fn loaded_ttft(&self, timing: &Timing) -> Option<(Seconds, Seconds)> {
        let (run, median) = (&self.run, self.median_ttft(timing));
        let measured =
            run.median_ttft.or(run.ttft).filter(|_| run.phase == Phase::Decode && run.users > 1)?;
        let rounds = run
            .requests
            .map_or(USUAL_ROUNDS, |sent| (f64::from(sent) / f64::from(run.users)).max(1.0));
        let opening = (timing.stalls - timing.queueing).max(Seconds(0.0)) / 2.0 / rounds;
        Some((measured, if run.median_ttft.is_some() { median } else { median + opening }))
    }

    /// Takes it as given that the run fitted in memory.
    pub fn predict(&self, calibration: &Calibration) -> Prediction {
        let estimator = Estimator::calibrated(self.deployment(calibration), calibration, &[]);
        let speed = estimator.speed(&estimator.deployment, self.request);
        let confidence =
            if self.run.phase == Phase::Prefill { speed.prefill } else { speed.decode };
        let around = |time: Seconds| speed.ttft().map(|end| time * (end / speed.ttft().value));
        let trial = |(measured, ours): (Seconds, Seconds)| Trial {
            measured: measured.millis(),
            predicted: around(ours).map(Seconds::millis),
        };
        Prediction {
            rate: confidence.band.around_speed(self.rate(&estimator.deployment, &speed.timing)),
            confidence,
            ttft: around(self.median_ttft(&speed.timing)),
            ttft_evidence: speed.prefill.evidence,
            loaded_ttft: self.loaded_ttft(&speed.timing).map(trial),
        }
    }

    /// The run against the physics alone, if it is one that can correct everyone's estimates.
    pub fn ratio(&self, calibration: &Calibration) -> Option<RunRatio> {
        self.run.is_plain().then(|| self.against_physics(calibration))?
    }

    pub fn against_physics(&self, calibration: &Calibration) -> Option<RunRatio> {
        let measured = self.run.tokens_per_s?;
        let deployment = self.deployment(calibration);
        let RunKey { chips, split, engine, chip, model } = deployment.run_key();
        Some(RunRatio {
            architecture: deployment.shape.architecture.clone(),
            origin: 0,
            model: model.into(),
            size: rounded(deployment.shape.active_parameters() / 1e9, 2),
            family: deployment.chip.family,
            chip: chip.into(),
            chips,
            split,
            engine,
            phase: self.run.phase,
            many_users: self.run.users > 1,
            bits: Bits(rounded(deployment.layer_bits().0, 2)),
            runs: 1,
            ratio: measured / self.rate(&deployment, &deployment.timing(self.request)),
        })
    }

    /// The usual calculator's answer: 65% of bandwidth, 50% of 16-bit compute.
    pub fn rule_of_thumb(&self, calibration: &Calibration) -> Option<f64> {
        let ceilings = self.deployment(calibration).ceilings();
        match self.class {
            Class::Decode => Some(0.65 * ceilings.decode()),
            Class::Prefill => Some(0.5 / (ceilings.per_token / self.run.setup.chip.compute).0),
            _ => None,
        }
    }
}
