//! The candidates for a model on a machine, and the one that an experienced owner would run. My
//! machine and What to buy both ask here, so they cannot disagree.

use super::{
    Assessment, Candidate, Doubt, Group, Job, Machine, ModelFile, Need, Variation, engines, files,
    lowest,
};
use crate::catalog::{Advice, ChipKind, Engine, Format, KvFormat, Model, Runtime, Setup};
use crate::estimate::{Deployment, Drafter, EngineConfig, Fit, Speculation};
use crate::units::{Bytes, Seconds};
use itertools::Itertools;
use std::cell::LazyCell;
use std::sync::Arc;

/// A format wider than 4 bits is chosen only if it writes this many times as fast as the rule
/// asks, and leaves room for this much context.
const SPEED_TO_SPARE: f64 = 2.0;
const ROOMY_CONTEXT: u32 = 32_768;
/// A 3-bit file is chosen for its speed only within this share of the rule's limits. It is about
/// that much quicker than a 4-bit one, so no model is made worse just to scrape past the rule.
const USAGE_AT_3_BITS: f64 = 0.8;
/// A tuning or another split is worth its flags if the task then takes at most this share of the time.
const WORTH_A_FLAG: f64 = 0.9;
/// llama.cpp reads faster in longer passes where it copies weights from RAM for each, and where a
/// short pass gives each expert too few tokens.
pub(super) const LONG_MICRO_BATCH: u32 = 2048;
/// The drafts a pass that most measured runs of a built-in head have.
const HEAD_DRAFTS: u32 = 2;
/// With more people than this, a server engine comes before the usual one.
const FEW_PEOPLE: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    pub job: Arc<Job>,
    /// What the user has fixed. Its model, format and RAM are not used.
    pub fixed: EngineConfig,
    /// A format, or 16, 8 or 4 bits in any engine's own. `None` leaves the width open.
    pub format: Option<&'static Format>,
    /// Whether every engine is tried, and not only until one runs well.
    pub wants_fastest: bool,
}

/// Of two ways to run one model on one machine, the lesser is preferred.
#[derive(PartialEq, PartialOrd)]
struct Preference {
    group: Group,
    shortfall: Bytes,
    /// 1 for all that meet the rule.
    slowness: f64,
    is_untested: bool,
    time: Seconds,
}

impl Preference {
    fn of(way: &Assessment) -> Self {
        Self {
            group: way.group(),
            shortfall: way.fit().shortfall(),
            slowness: way.slowness().max(1.0),
            is_untested: way.is_untested(),
            time: way.rough_time(),
        }
    }

    /// Whether it is worth a flag to go from `plain` to it.
    fn clearly_beats(&self, plain: &Self) -> bool {
        let is_sounder = self.group <= plain.group && !self.is_untested && plain.is_untested;
        let is_faster = self.group == plain.group
            && self.is_untested == plain.is_untested
            && self.time < plain.time * WORTH_A_FLAG;
        self.group < plain.group || is_sounder || is_faster
    }
}

impl Space {
    /// The engine that the user chose, if the machine has it. Otherwise its usual one, llama.cpp, and
    /// the servers. Ollama is never quicker than llama.cpp, so it is tried only for its downloads.
    pub fn engines(&self, setup: &Setup, model: &Model) -> Vec<Engine> {
        if let Some(engine) = self.fixed.engine.filter(|engine| engine.runs_on_all_of(setup)) {
            return vec![engine];
        }
        let (chip, is_a_team) = (&setup.largest_group().chip, self.job.people > FEW_PEOPLE);
        let is_a_server = |engine: Engine| engine.backend(chip).runtime() == Runtime::Server;
        let is_worth_trying = |&engine: &Engine| match engine {
            _ if engine == Engine::usual_for(setup) => true,
            Engine::Ollama => files::needs_ollamas_library(model),
            Engine::LlamaCpp | Engine::Mlx => true,
            _ => {
                is_a_server(engine)
                    && chip.kind != ChipKind::Cpu
                    && (self.job.people > 1 || self.wants_fastest)
            }
        };
        let engines = engines(setup).filter(is_worth_trying);
        engines.sorted_by_key(|&engine| !(is_a_team && is_a_server(engine))).collect()
    }

    /// One file in one engine, with the split and the tuning that an expert would give it.
    pub fn best_way(
        &self,
        machine: &Machine,
        model: &Arc<Model>,
        format: &'static Format,
        engine: Option<Engine>,
    ) -> Assessment {
        let context = self.job.workload.context_for(model);
        let config = EngineConfig {
            model: model.clone(),
            format,
            engine,
            offload: machine.ram,
            os: machine.os,
            context,
            ..self.fixed.clone()
        };
        let open = Candidate { setup: machine.setup.clone(), config };
        let tuned = |deployment: &Deployment| {
            let way =
                [Variation::Engine(Some(deployment.engine)), Variation::Split(deployment.split())];
            self.tuned(self.job.assess(&open.varied(self.job.workload.request, &way).0))
        };
        let deployments = open.deployments();
        with_room_to_think(deployments[1..].iter().map(tuned).fold(tuned(&deployments[0]), better))
    }

    /// Each tuning is tried where it can help, and kept if it clearly does.
    fn tuned(&self, plain: Assessment) -> Assessment {
        if plain.group() == Group::RuledOut {
            return plain;
        }
        let tunings = [Self::smaller_cache, Self::longer_passes, Self::draft_head];
        tunings.into_iter().fold(plain, |way, tuning| match tuning(self, &way) {
            Some(variation) => {
                let tuned = self.job.assess(&way.candidate.varied(way.request, &[variation]).0);
                let is_backed = !tuned.is_untested() || way.is_untested();
                let spills = tuned.is_offloaded() && !way.is_offloaded() && way.runs();
                if is_backed && !spills { better(way, tuned) } else { way }
            }
            None => way,
        })
    }

    /// Where the caches are what crowds the chip.
    fn smaller_cache(&self, way: &Assessment) -> Option<Variation> {
        let (memory, runtime) =
            (way.estimate.memory, way.engine.backend(&way.setup().chip).runtime());
        let is_crowded = match memory.fit {
            Fit::Yes | Fit::RaiseLimit => {
                way.has_queue() || (self.job.shuns.contains(&Doubt::Tight) && way.has(Doubt::Tight))
            }
            Fit::Offload { .. } => memory.caches * 10.0 > memory.usable,
            Fit::No { shortfall } => memory.caches > shortfall,
        };
        (is_crowded && self.fixed.kv == KvFormat::F16 && runtime != Runtime::Mlx)
            .then(|| Candidate::small_cache(runtime))
    }

    fn longer_passes(&self, way: &Assessment) -> Option<Variation> {
        let can_be_set = way.engine.runtime() == Runtime::Ggml && self.fixed.micro_batch.is_none();
        let reading_counts = !way.runs_well() || self.wants_fastest;
        let may_help = way.is_offloaded() || (reading_counts && way.model().shape.has_experts());
        (way.runs() && can_be_set && may_help).then_some(Variation::MicroBatch(LONG_MICRO_BATCH))
    }

    /// For one person with the whole model on the chip, which is how it has been measured.
    fn draft_head(&self, way: &Assessment) -> Option<Variation> {
        let is_plain = way.runs()
            && way.fit() == Fit::Yes
            && self.job.people == 1
            && !self.fixed.speculation.is_on();
        let has_one = || {
            way.deployment().fetch().is_some_and(|fetch| fetch.download.draft_head == Some(true))
        };
        let drafts =
            Speculation { draft: HEAD_DRAFTS, drafter: Drafter::Head, ..self.fixed.speculation };
        (is_plain && way.engine == Engine::LlamaCpp && has_one())
            .then_some(Variation::Drafts(drafts))
    }

    /// The files to choose from, for each of `engines` in turn.
    pub fn files(&self, model: &Arc<Model>, engines: &[Engine], setup: &Setup) -> Vec<ModelFile> {
        files::files(model, self.format, engines, &setup.largest_group().chip)
    }

    pub fn best(&self, machine: &Machine, model: &Arc<Model>) -> Option<Assessment> {
        self.best_in(machine, model, &self.engines(&machine.setup, model))
    }

    /// The file to download: 4 bits as a rule, wider where that costs nothing that matters, and 3 bits
    /// where only that runs well. `None` if the engines have no file.
    pub fn best_in(
        &self,
        machine: &Machine,
        model: &Arc<Model>,
        engines: &[Engine],
    ) -> Option<Assessment> {
        let mut files = self.files(model, engines, &machine.setup);
        files.retain(|file| file.advice != Advice::Poor);
        let first_engine = files.first()?.engine;
        // Most files are plainly too large, or come after one that will do, and are never assessed.
        let assess =
            |file: &ModelFile| self.best_way(machine, model, file.format, Some(file.engine));
        let ways: Vec<_> = files.iter().map(|file| LazyCell::new(|| assess(file))).collect();
        let within = |room: Bytes, advice: Advice| {
            let pairs = files.iter().zip(&ways);
            pairs
                .filter(move |(file, _)| file.advice == advice && file.size < room)
                .map(|(_, way)| &**way)
        };
        let (on_chips, in_all) = (machine.setup.capacity(), machine.memory());
        let fastest = |advice| lowest(within(in_all, advice), |way| Preference::of(way));
        let will_do = |way: &&Assessment| way.runs_well() && !way.crowds_the_computer();
        let is_plain =
            |way: &&Assessment| will_do(way) && way.fit() == Fit::Yes && !way.is_untested();

        let mut wide = within(on_chips, Advice::Wide).take_while(|way| way.engine == first_engine);
        let best = (self
            .wants_fastest
            .then(|| fastest(Advice::Usual).filter(|way| way.runs_well()))
            .flatten())
        .or_else(|| wide.find(|way| will_do(way) && self.has_plenty_to_spare(way)))
        .or_else(|| within(on_chips, Advice::Usual).find(is_plain))
        .or_else(|| within(in_all, Advice::Usual).find(will_do))
        .or_else(|| {
            within(in_all, Advice::Narrow)
                .find(|way| will_do(way) && way.slowness() <= USAGE_AT_3_BITS)
        })
        .or_else(|| within(in_all, Advice::Usual).find(|way| way.runs_well()))
        .or_else(|| {
            within(in_all, Advice::Narrow)
                .find(|way| way.runs_well() && way.slowness() <= USAGE_AT_3_BITS)
        })
        .or_else(|| within(in_all, Advice::Wide).find(|way| way.runs_well()))
        .or_else(|| {
            [Advice::Usual, Advice::Narrow, Advice::Wide]
                .into_iter()
                .filter_map(fastest)
                .find(|way| way.runs())
        });
        if best.is_some() {
            return best.cloned();
        }
        // It does not run, so the smallest file that an engine would start says by how much.
        let by_size = files.iter().zip(&ways).sorted_by(|a, b| a.0.size.0.total_cmp(&b.0.size.0));
        let mut by_size = by_size.map(|(_, way)| &**way);
        let smallest = by_size.clone().next();
        by_size.find(|way| way.group() == Group::NeedsMemory).or(smallest).cloned()
    }

    fn has_plenty_to_spare(&self, way: &Assessment) -> bool {
        let roomy = ROOMY_CONTEXT.min(way.model().shape.context as u32);
        // Drafts are there to save time, and not to be spent on a wider file.
        let tokens_a_pass = way.timing().map_or(1.0, |timing| timing.step.tokens);
        let is_fast = way
            .usage(Need::Speed)
            .is_some_and(|usage| usage.value * tokens_a_pass * SPEED_TO_SPARE <= 1.0);
        is_fast
            && way.fit() == Fit::Yes
            && !way.estimate.memory.is_tight
            && way.config().kv == self.fixed.kv
            && way.context() >= roomy
    }
}

/// With offload no context is free, but one long thought can fill a short one. So a model that thinks
/// gets a roomy context where that costs little time.
fn with_room_to_think(way: Assessment) -> Assessment {
    let roomy = ROOMY_CONTEXT.min(way.model().shape.context as u32);
    let is_cramped = way.config().context.is_some_and(|tokens| tokens < roomy);
    if !(is_cramped && way.runs() && way.is_offloaded() && way.thinking_tokens() > 0) {
        return way;
    }
    let config = EngineConfig { context: Some(roomy), ..way.config().clone() };
    let roomier = way.job.assess(&Candidate { config, ..way.candidate.clone() });
    let costs_little =
        roomier.group() == way.group() && roomier.rough_time() * WORTH_A_FLAG <= way.rough_time();
    if costs_little { roomier } else { way }
}

/// `plain`, unless `other` is clearly better.
fn better(plain: Assessment, other: Assessment) -> Assessment {
    if Preference::of(&other).clearly_beats(&Preference::of(&plain)) { other } else { plain }
}
