//! One machine with its owner's job and rule, on which any file of any model can be tried.

use super::files::{ModelFile, files, has_download};
use super::{Group, Rule, Trial};
use crate::catalog::{Engine, Format, Model, Setup, Use};
use crate::estimate::{Deployment, EngineConfig, Estimator, Offload, OwnRatio};
use crate::plan::context::longest_context;
use crate::scenario::{Change, Pin, Scenario, View};
use itertools::Itertools;
use std::sync::Arc;

pub struct Owner {
    /// With no RAM to offload to, unless the machine has a card.
    pub scenario: Scenario,
    pub machine: Setup,
    /// Whether the machine only stands in for one that the user has not named.
    pub is_example: bool,
    pub rule: Rule,
    own_runs: Vec<OwnRatio>,
}

impl Owner {
    pub fn of(asked: &Scenario) -> Self {
        let mut scenario = asked.or_example_machine();
        let machine = scenario.choosing.machine.as_ref().unwrap_or(&scenario.setups[0]).clone();
        if !machine.chip.is_card() {
            scenario.config.offload = Offload::OFF;
        }
        scenario.config.images |= scenario.choosing.wanted_use == Some(Use::Vision);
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
        engine.runs_on_all_of(&self.machine)
    }

    /// The engine that the user asked for, or else the usual one and llama.cpp.
    pub fn ranking_engines(&self) -> Vec<Engine> {
        match self.scenario.config.engine.filter(|&engine| self.can_use(engine)) {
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
        let base = self.scenario.config.clone();
        let config = EngineConfig { model: model.clone(), format, engine, ..base };
        let estimator = self.estimator(&config);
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
        Trial { config: EngineConfig { engine: Some(engine), ..config }, engine, estimate, group }
    }

    pub fn strain(&self, trial: &Trial) -> f64 {
        trial.timing().map_or(f64::INFINITY, |timing| self.rule.strain(timing))
    }

    pub fn estimator<'a>(&'a self, config: &'a EngineConfig) -> Estimator<'a> {
        Estimator::new(config, &self.machine, self.scenario.request, &self.own_runs)
    }

    pub fn longest_context(&self, trial: &Trial) -> u32 {
        longest_context(&self.estimator(&trial.config).deployment, self.scenario.request.users)
    }

    /// The context that the trial's command gives each user.
    pub fn context(&self, trial: &Trial) -> u32 {
        self.estimator(&trial.config).deployment.allowance(self.scenario.request).context
    }

    /// It names its engine only where the format would lead to another.
    pub fn pin(&self, trial: &Trial) -> Pin {
        let automatic = EngineConfig { engine: None, ..trial.config.clone() };
        let usual = Deployment::options(&automatic, &self.machine);
        let is_usual = usual.iter().all(|option| option.engine == trial.engine);
        let engine = (!is_usual).then_some(trial.engine);
        Pin { model: trial.model().clone(), format: trial.config.format, engine }
    }

    /// The changes that open a trial in Try it, with the same figures.
    pub fn open_in_try_it(&self, trial: &Trial) -> Vec<Change> {
        let (Pin { model, format, engine }, ram) = (self.pin(trial), self.scenario.config.offload);
        vec![
            Change::Model(model),
            Change::Precision(format),
            Change::Engine(engine),
            Change::Offload(ram.ram_gib),
            Change::Images(trial.config.images),
            Change::Chips(vec![self.machine.clone()]),
            Change::Show(self.machine.clone()),
            Change::View(View::Try),
        ]
    }
}
