//! One machine with its owner's job and rule, on which any file of any model can be tried.

use super::files::{ModelFile, Width, files, has_download};
use crate::catalog::{Engine, Format, Model, Setup};
use crate::estimate::{Deployment, Estimate, Estimator, Fit, Offload, Request, RunRatio};
use crate::estimate::{Timing, Workload};
use crate::plan::context::longest_context;
use crate::scenario::{Change, Pin, Scenario, View};
use crate::units::{Bytes, Seconds};
use itertools::Itertools;
use std::cell::LazyCell;
use std::sync::Arc;

/// A format wider than 4 bits is chosen only if it writes this many times as fast as the rule
/// asks, and leaves room for this much context.
const SPEED_TO_SPARE: f64 = 2.0;
const ROOMY_CONTEXT: u32 = 32_768;
/// A 3-bit file runs well only within this share of the rule's limits. It is about that much
/// quicker than a 4-bit one, so no model is made worse just to scrape past the rule.
const STRAIN_AT_3_BITS: f64 = 0.8;

/// What a model has to do to run well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The slowest tokens a second.
    pub speed: f64,
    /// The longest wait for the first word.
    pub wait: Seconds,
}

impl Rule {
    /// How many times over it misses the rule's harder limit. At most 1 meets it.
    pub fn strain(self, timing: Timing) -> f64 {
        (self.speed / timing.writing_rate()).max(timing.ttft() / self.wait)
    }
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
    /// No engine starts it, its own context is too short, or the chip has no estimates.
    RuledOut,
}

/// One file of one model, on the machine.
#[derive(Clone)]
pub struct Trial {
    /// It names its engine.
    pub workload: Workload,
    pub engine: Engine,
    pub estimate: Estimate,
    pub group: Group,
}

impl Trial {
    pub fn model(&self) -> &Arc<Model> {
        &self.workload.model
    }

    pub fn timing(&self) -> Option<Timing> {
        self.estimate.speed.as_ref().map(|speed| speed.timing)
    }

    /// Whether it does the job, however slowly.
    pub fn runs(&self) -> bool {
        matches!(self.group, Group::RunsWell | Group::RunsSlowly)
    }

    pub fn size(&self) -> Bytes {
        self.model().shape.size(self.workload.bits(self.engine.runtime()))
    }
}

pub struct Owner {
    /// With no RAM to offload to, unless the machine has a card.
    pub scenario: Scenario,
    pub machine: Setup,
    /// Whether the machine only stands in for one that the user has not named.
    pub is_example: bool,
    pub rule: Rule,
    own_runs: Vec<RunRatio>,
}

impl Owner {
    pub fn of(asked: &Scenario) -> Self {
        let mut scenario = asked.or_example_machine();
        let machine = scenario.choosing.machine.as_ref().unwrap_or(&scenario.setups[0]).clone();
        if !machine.chip.is_card() {
            scenario.workload.offload = Offload::OFF;
        }
        Self {
            machine,
            is_example: asked.choosing.machine.is_none(),
            rule: Rule { speed: scenario.needs.speed, wait: scenario.wait_for_the_job() },
            own_runs: scenario.own_ratios(),
            scenario,
        }
    }

    /// The engines that have a build for the machine and a command, with its usual one first.
    pub fn engines(&self) -> Vec<Engine> {
        let chip = &self.machine.largest_group().chip;
        let usual = if self.machine.is_mixed() { Engine::LlamaCpp } else { Engine::usual(chip) };
        let others = [Engine::LlamaCpp, Engine::Ollama, Engine::Vllm, Engine::Sglang];
        let engines = [usual].into_iter().chain(others.into_iter().filter(|&it| it != usual));
        engines.filter(|&engine| self.can_use(engine)).collect()
    }

    fn can_use(&self, engine: Engine) -> bool {
        self.machine.groups().all(|group| engine.runs_on(&group.chip))
    }

    /// The engine that the user asked for, or else the usual one and llama.cpp.
    pub fn ranking_engines(&self) -> Vec<Engine> {
        match self.scenario.workload.engine.filter(|&engine| self.can_use(engine)) {
            Some(engine) => vec![engine],
            None => {
                let usual = self.engines().into_iter().take(1);
                usual.chain([Engine::LlamaCpp]).filter(|&it| self.can_use(it)).dedup().collect()
            }
        }
    }

    pub fn files(&self, model: &Model, engines: &[Engine]) -> Vec<ModelFile> {
        files(model, engines, &self.machine.largest_group().chip)
    }

    pub fn has_download(&self, model: &Model, engines: &[Engine]) -> bool {
        has_download(model, engines, &self.machine.largest_group().chip)
    }

    pub fn try_pin(&self, Pin { model, format, engine }: &Pin) -> Trial {
        self.try_format(model, format, *engine)
    }

    pub fn try_format(
        &self,
        model: &Arc<Model>,
        format: &'static Format,
        engine: Option<Engine>,
    ) -> Trial {
        let base = self.scenario.workload.clone();
        let workload = Workload { model: model.clone(), format, engine, ..base };
        let estimator = self.estimator(&workload);
        let (deployment, request) = (estimator.deployment, self.scenario.request);
        let (engine, estimate) = (deployment.engine, estimator.estimate(request));
        let group = match &estimate.speed {
            _ if !deployment.is_allowed() => Group::RuledOut,
            _ if model.shape.is_exceeded_by(request.context()) => Group::RuledOut,
            _ if !estimate.starts => Group::NeedsMemory,
            Some(speed) if self.rule.strain(speed.timing) <= 1.0 => Group::RunsWell,
            Some(_) => Group::RunsSlowly,
            None => Group::RuledOut,
        };
        Trial { workload: Workload { engine: Some(engine), ..workload }, engine, estimate, group }
    }

    fn try_file(&self, model: &Arc<Model>, file: &ModelFile) -> Trial {
        let mut trial = self.try_format(model, file.format, Some(file.engine));
        if file.width == Width::Narrow && trial.runs() && self.strain(&trial) > STRAIN_AT_3_BITS {
            trial.group = Group::RunsSlowly;
        }
        trial
    }

    /// The file that an experienced owner would download: 4 bits as a rule, wider where that costs
    /// nothing that matters, and 3 bits where only that runs well. `None` if no engine is given.
    pub fn best_file(&self, model: &Arc<Model>, engines: &[Engine]) -> Option<Trial> {
        let mut files = self.files(model, engines);
        files.retain(ModelFile::may_be_chosen);
        let first_engine = files.first()?.engine;
        let size = |file: &ModelFile| file.size(model);
        let trials: Vec<_> =
            files.iter().map(|file| LazyCell::new(|| self.try_file(model, file))).collect();

        // Most files are plainly too large, or come after one that will do, and are never tried.
        let on_chips = self.machine.capacity();
        let with_ram = on_chips + Bytes::from_gib(self.scenario.workload.offload.ram_gib);
        let within = |room: Bytes, width: Width| {
            let pairs = files.iter().zip(&trials);
            let wanted = pairs.filter(move |(file, _)| file.width == width && size(file) < room);
            wanted.map(|(_, trial)| &**trial)
        };
        let runs_well = |trial: &&Trial| trial.group == Group::RunsWell;
        let fits_as_it_is = |trial: &&Trial| trial.estimate.memory.fit == Fit::Yes;
        let in_order = [Width::Usual, Width::Narrow, Width::Wide];

        let wide = within(on_chips, Width::Wide).take_while(|trial| trial.engine == first_engine);
        let best = (wide.filter(runs_well).find(|trial| self.has_plenty_to_spare(trial)))
            .or_else(|| within(on_chips, Width::Usual).filter(runs_well).find(fits_as_it_is))
            .or_else(|| in_order.iter().find_map(|&width| within(with_ram, width).find(runs_well)))
            .or_else(|| {
                in_order.iter().find_map(|&width| self.least_slow(within(with_ram, width)))
            });
        if best.is_some() {
            return best.cloned();
        }
        // It does not run, so the smallest file that an engine would start says by how much.
        let by_size =
            files.iter().zip(&trials).sorted_by(|a, b| size(a.0).0.total_cmp(&size(b.0).0));
        let mut by_size = by_size.map(|(_, trial)| &**trial);
        let smallest = by_size.clone().next();
        by_size.find(|trial| trial.group == Group::NeedsMemory).or(smallest).cloned()
    }

    fn has_plenty_to_spare(&self, trial: &Trial) -> bool {
        let (request, built_for) = (self.scenario.request, trial.model().shape.context as u32);
        let roomy = ROOMY_CONTEXT.min(built_for).saturating_sub(request.answer);
        let longer = Request { prompt: request.prompt.max(roomy), ..request };
        let fits = |deployment: &Deployment| deployment.memory(longer).fit == Fit::Yes;
        trial.timing().is_some_and(|it| it.writing_rate() >= SPEED_TO_SPARE * self.rule.speed)
            && Deployment::options(&trial.workload, &self.machine).iter().any(fits)
    }

    /// Of those that run slowly, the one that is nearest to meeting the rule.
    pub fn least_slow<'a>(&self, trials: impl Iterator<Item = &'a Trial>) -> Option<&'a Trial> {
        let slow = trials.filter(|trial| trial.group == Group::RunsSlowly);
        slow.min_by(|a, b| self.strain(a).total_cmp(&self.strain(b)))
    }

    pub fn strain(&self, trial: &Trial) -> f64 {
        trial.timing().map_or(f64::INFINITY, |timing| self.rule.strain(timing))
    }

    pub fn estimator<'a>(&'a self, workload: &'a Workload) -> Estimator<'a> {
        Estimator::new(workload, &self.machine, self.scenario.request, &self.own_runs)
    }

    pub fn longest_context(&self, trial: &Trial) -> u32 {
        longest_context(&self.estimator(&trial.workload).deployment, self.scenario.request.users)
    }

    /// For a file that is all in VRAM, the longest context at which it still is.
    pub fn longest_context_in_place(&self, trial: &Trial) -> u32 {
        let mut workload = trial.workload.clone();
        if trial.estimate.memory.fit == Fit::Yes {
            workload.offload = Offload::OFF;
        }
        longest_context(&self.estimator(&workload).deployment, self.scenario.request.users)
    }

    /// It names its engine only where the format would lead to another.
    pub fn pin(&self, trial: &Trial) -> Pin {
        let automatic = Workload { engine: None, ..trial.workload.clone() };
        let usual = Deployment::options(&automatic, &self.machine);
        let is_usual = usual.iter().all(|option| option.engine == trial.engine);
        let engine = (!is_usual).then_some(trial.engine);
        Pin { model: trial.model().clone(), format: trial.workload.format, engine }
    }

    /// The changes that open a trial in Try it, with the same figures.
    pub fn open_in_try_it(&self, trial: &Trial) -> Vec<Change> {
        let (Pin { model, format, engine }, ram) =
            (self.pin(trial), self.scenario.workload.offload);
        vec![
            Change::Model(model),
            Change::Precision(format),
            Change::Engine(engine),
            Change::Offload(ram.ram_gib),
            Change::Chips(vec![self.machine.clone()]),
            Change::Show(self.machine.clone()),
            Change::View(View::Try),
        ]
    }
}
