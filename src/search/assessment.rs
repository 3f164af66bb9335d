//! How one candidate does at a job. Every row of every view shows one of these.

use super::waits::queue_for_reading;
use super::{Candidate, Doubt};
use crate::catalog::{Engine, Format, Model, Runtime, Setup, Split, Traits};
use crate::estimate::{
    Calibration, Deployment, EngineConfig, Estimate, Estimator, Fit, OwnRatio, Ranged, Request,
    Speed, Timing,
};
use crate::units::Seconds;
use crate::workload::{Load, Rule, Session, Timeline, Work, Workload};
use std::sync::{Arc, OnceLock};

/// Assumed: a model with fewer parameters cannot carry a coding task through.
const LEAST_FOR_AN_AGENT: f64 = 3e9;

/// The work, who asks for it, and what it is held to.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub workload: Workload,
    pub people: u32,
    /// Between the end of one person's request and their next.
    pub pause: Seconds,
    pub rule: Rule,
    /// The user's runs, which come before published ones.
    pub own_runs: Vec<OwnRatio>,
    /// A way with any of these does not run well, however fast it is.
    pub shuns: &'static [Doubt],
}

/// From the best to the worst. It converts into its name in the JSON document.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Group {
    RunsWell,
    RunsSlowly,
    NeedsMemory,
    /// No engine starts it, the model is unsuited to the work, or the chip has no estimates.
    RuledOut,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    Wait,
    ColdWait,
    Speed,
    Budget,
    Memory,
}

/// Why a model cannot do the work on any machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsuited {
    ShortContext,
    /// An agent needs a model that is known to call tools. The user's own is taken to.
    NoTools,
    TooSmall,
}

#[derive(Clone, Debug)]
pub struct Assessment {
    /// It names its engine and its split.
    pub candidate: Candidate,
    pub job: Arc<Job>,
    pub engine: Engine,
    /// `None` for one chip.
    pub split: Option<Split>,
    /// The first of the engine's rules that keeps it from starting.
    pub refusal: Option<&'static crate::catalog::Rule>,
    pub load: Load,
    /// A typical turn, at the peak of the load.
    pub request: Request,
    pub estimate: Estimate,
    /// For the first turn's first token. `None` where it is not timed.
    pub cold_wait: Option<Ranged<Seconds>>,
    pub unsuited: Option<Unsuited>,
    /// The queue for reading that one request in twenty finds.
    pub(super) tail_queue: Seconds,
    timeline: OnceLock<Timeline>,
    is_shunned: OnceLock<bool>,
}

impl Need {
    /// Those of a job's rule.
    pub const OF_PACE: [Self; 3] = [Self::Wait, Self::ColdWait, Self::Speed];
}

impl Job {
    pub fn new(workload: Workload, people: u32, rule: Rule, own_runs: Vec<OwnRatio>) -> Self {
        Self { workload, people, pause: Seconds(0.0), rule, own_runs, shuns: &[] }
    }

    /// What a candidate leaves on `auto` is chosen as in Try it.
    pub fn assess(self: &Arc<Self>, candidate: &Candidate) -> Assessment {
        let Candidate { setup, config } = candidate;
        let runtime =
            config.engine.unwrap_or(Engine::usual_for(setup)).backend(&setup.chip).runtime();
        let session = |users| {
            Session::new(
                self.workload.in_runtime(&config.model, runtime).judged(),
                &config.model,
                Request { users, ..self.workload.request },
            )
        };
        let estimator =
            Estimator::new(config, setup, session(self.people).typical_turn(), &self.own_runs);
        let deployment = estimator.deployment;

        let alone = session(1).typical_turn();
        let time_among = |users| Some(estimator.timing(Request { users, ..alone })?.total());
        let load = Load::of(self.people, self.pause, time_among);
        let session = session(load.peak);
        let session = match session.conversation.turns {
            1 => session,
            _ => session
                .with_cache(deployment.prompt_cache(&deployment.memory(session.typical_turn()))),
        };
        let (request, first) = (session.typical_turn(), session.turn(0));
        let estimate = estimator.estimate(request);
        let waits = estimate.speed.as_ref().and_then(|speed| {
            let cold = if first == request { speed.timing } else { estimator.timing(first)? };
            let queue =
                queue_for_reading(speed.timing, cold, session.conversation.turns, load.mean);
            Some((speed.ttft().map(|wait| wait * (cold.ttft() / speed.timing.ttft())), queue))
        });
        let (cold_wait, tail_queue) = waits.unzip();
        let (engine, split) = (deployment.engine, deployment.split());
        let config = EngineConfig { engine: Some(engine), split, ..config.clone() };
        Assessment {
            candidate: Candidate { setup: setup.clone(), config },
            job: self.clone(),
            refusal: deployment.launch.refusal,
            unsuited: self.unsuited(&candidate.config.model),
            tail_queue: tail_queue.unwrap_or_default(),
            timeline: OnceLock::new(),
            is_shunned: OnceLock::new(),
            engine,
            split,
            load,
            request,
            estimate,
            cold_wait,
        }
    }

    pub fn unsuited(&self, model: &Model) -> Option<Unsuited> {
        let is_an_agent = self.workload.conversation.work == Work::Agent && !model.is_own();
        match model {
            _ if model.shape.is_exceeded_by(self.workload.peak_tokens(model).into()) => {
                Some(Unsuited::ShortContext)
            }
            _ if is_an_agent && !Traits::calls_tools(model) => Some(Unsuited::NoTools),
            _ if is_an_agent && model.shape.total_parameters() < LEAST_FOR_AN_AGENT => {
                Some(Unsuited::TooSmall)
            }
            _ => None,
        }
    }
}

impl Assessment {
    pub fn setup(&self) -> &Setup {
        &self.candidate.setup
    }

    pub fn config(&self) -> &EngineConfig {
        &self.candidate.config
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.config().model
    }

    pub fn format(&self) -> &'static Format {
        self.config().format
    }

    pub fn fit(&self) -> Fit {
        self.estimate.memory.fit
    }

    pub fn deployment(&self) -> Deployment<'_> {
        let split = self.split.unwrap_or(Split::usual(self.engine));
        Deployment::new(self.config(), self.setup(), (self.engine, split), Calibration::shipped())
    }

    pub fn estimator(&self) -> Estimator<'_> {
        Estimator::of(self.deployment(), &self.job.own_runs)
    }

    pub fn speed(&self) -> Option<&Speed> {
        self.estimate.speed.as_ref()
    }

    pub fn timing(&self) -> Option<Timing> {
        self.speed().map(|speed| speed.timing)
    }

    /// The job's, with the thinking that its engine would do.
    pub fn workload(&self) -> Workload {
        self.job
            .workload
            .in_runtime(self.model(), self.engine.backend(&self.setup().chip).runtime())
    }

    /// The tokens that the model thinks for in each turn.
    pub fn thinking_tokens(&self) -> u32 {
        self.workload().conversation.thinking_of(self.model())
    }

    /// The context that its command gives each user.
    pub fn context(&self) -> u32 {
        self.deployment().allowance(self.request).context
    }

    /// The whole task's turns, on an engine that forgets nothing.
    pub fn session(&self) -> Session {
        let workload = self.workload();
        Session::new(
            workload.task(),
            self.model(),
            Request { users: self.load.peak, ..workload.request },
        )
    }

    /// The whole task, with the prompt cache that its command sets.
    pub fn timeline(&self) -> &Timeline {
        self.timeline.get_or_init(|| {
            let estimator = self.estimator();
            let deployment = estimator.deployment;
            let cache = deployment.prompt_cache(&deployment.allowance(self.request).memory);
            Timeline::of(self.session().with_cache(cache), &estimator)
        })
    }

    /// The whole task's time, which is endless if it cannot be done.
    pub fn time(&self) -> Seconds {
        self.timeline().total().map_or(Seconds(f64::INFINITY), |total| total.value)
    }

    /// Nearly that, from the first turn and a typical one. It is enough to choose between ways.
    pub(super) fn rough_time(&self) -> Seconds {
        let (Some(timing), Some(cold)) = (self.timing(), self.cold_wait) else {
            return Seconds(f64::INFINITY);
        };
        match self.job.workload.times_conversation {
            true => self.time(),
            false => {
                cold.value - timing.ttft()
                    + timing.total() * f64::from(self.job.workload.judged().turns)
            }
        }
    }

    pub fn group(&self) -> Group {
        match self.speed() {
            _ if self.refusal.is_some() || self.unsuited.is_some() => Group::RuledOut,
            _ if !self.estimate.starts => Group::NeedsMemory,
            Some(_) if self.slowness() <= 1.0 && !self.is_shunned() => Group::RunsWell,
            Some(_) => Group::RunsSlowly,
            None => Group::RuledOut,
        }
    }

    fn is_shunned(&self) -> bool {
        *self.is_shunned.get_or_init(|| self.job.shuns.iter().any(|&doubt| self.has(doubt)))
    }

    /// The same, held to a job that differs only in what it shuns.
    pub(super) fn under(self, job: &Arc<Job>) -> Self {
        Self { job: job.clone(), is_shunned: OnceLock::new(), ..self }
    }

    /// Whether it does the job, however slowly.
    pub fn runs(&self) -> bool {
        self.group() <= Group::RunsSlowly
    }

    pub fn runs_well(&self) -> bool {
        self.group() == Group::RunsWell
    }

    /// The share of one of the rule's limits that it uses, with its range. More than 1 is a miss.
    pub fn usage(&self, need: Need) -> Option<Ranged<f64>> {
        let (rule, speed) = (self.job.rule, self.speed()?);
        // People who come and go are owed their wait nineteen times in twenty.
        let held = |wait| if self.job.pause.0 > 0.0 { self.at_the_tail(wait) } else { wait };
        match need {
            Need::Wait => Some(held(speed.ttft()).map(|wait| wait / rule.wait)),
            Need::ColdWait => self
                .cold_wait
                .zip(rule.cold_wait)
                .map(|(cold, most)| held(cold).map(|wait| wait / most)),
            Need::Speed => {
                let share = speed.writing_rate().map(|rate| rule.speed / rate);
                Some(Ranged { low: share.high, high: share.low, ..share })
            }
            Need::Budget | Need::Memory => None,
        }
    }

    /// The usage of the rule's hardest limit. At most 1 meets the rule.
    pub fn slowness(&self) -> f64 {
        let usages = Need::OF_PACE.into_iter().filter_map(|need| Some(self.usage(need)?.value));
        usages.reduce(f64::max).unwrap_or(f64::INFINITY)
    }

    /// Whether its estimate meets a need, but the slow end of its range does not.
    pub fn only_just_meets(&self, need: Need) -> bool {
        self.usage(need).is_some_and(|usage| usage.value <= 1.0 && usage.high > 1.0)
    }

    pub fn is_borderline(&self) -> bool {
        Need::OF_PACE.into_iter().any(|need| self.only_just_meets(need))
    }

    pub fn is_untested(&self) -> bool {
        self.speed().is_some_and(|speed| !speed.untested.is_empty())
    }

    pub fn is_offloaded(&self) -> bool {
        matches!(self.fit(), Fit::Offload { .. })
    }

    pub fn has_queue(&self) -> bool {
        self.timing().is_some_and(|timing| timing.queued > 0)
    }

    /// Whether it leaves the computer too little RAM for a desktop and its programs. A team's
    /// machine is taken to have no other use.
    pub fn crowds_the_computer(&self) -> bool {
        self.job.people == 1
            && self.estimate.starts
            && self.engine.backend(&self.setup().chip).runtime() != Runtime::Server
            && self.deployment().ram_to_spare(&self.estimate.memory).0 < 0.0
    }

    /// Whether the user has the file, or its command names one.
    pub fn has_download(&self) -> bool {
        self.model().is_own() || self.deployment().fetch().is_some()
    }
}
