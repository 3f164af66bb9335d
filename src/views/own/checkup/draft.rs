//! A benchmark's output, with the answers to what it does not say.

use crate::catalog::{
    Chip, ChipKind, Engine, Format, KvFormat, Model, Platform, RunError, Runtime, Setup, Split,
};
use crate::import::bench::{Bench, Settings, Test};
use crate::scenario::{OwnItems, Scenario};
use crate::text::{figure, quoted};
use std::sync::Arc;

/// How far a model's parameters may be from the printed count.
const SAME_MODEL: f64 = 0.1;
/// Assumed: the length of an answer that an output does not count.
const USUAL_ANSWER: u32 = 500;

/// What the runs are taken to be of. The last five count only where a test does not say.
#[derive(Clone, Debug, PartialEq)]
pub struct Answers {
    pub machine: Option<Setup>,
    pub model: Option<Arc<Model>>,
    pub format: &'static Format,
    pub engine: Engine,
    pub kv: KvFormat,
    pub split: Split,
    /// The bandwidth of the system RAM, in GB/s.
    pub ram_gb_per_s: Option<f64>,
    /// The tokens of the conversation before a request.
    pub earlier_tokens: u32,
    pub answer_tokens: u32,
}

/// Something that an output leaves open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    Machine,
    /// Apple's chips of one name differ in their GPU cores.
    Cores,
    /// Processors go by their RAM.
    Processor,
    Model,
    Format,
    /// Some tools can call any server, and LM Studio has two engines.
    Engine,
    Kv,
    Split,
    Ram,
    /// Timing lines alone do not count the cached part of a conversation.
    Depth,
    /// llama-cli prints its speeds without their tokens.
    Length,
}

#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    #[error("The output does not say which machine ran it.")]
    NoMachine,
    #[error("The catalog has no chip named {}.", quoted(.0))]
    UnlistedMachine(String),
    #[error("The output does not say which model ran.")]
    NoModel,
    #[error("The name {} does not tell which of the listed models ran.", quoted(.0))]
    UnlistedModel(String),
    #[error("The runs are of a model of {} parameters, but {model} has {}.", figure::parameters(*.printed), figure::parameters(*.chosen))]
    WrongModel { printed: f64, model: String, chosen: f64 },
    #[error("These runs used no GPU, so their machine has to be a CPU.")]
    NeedsProcessor,
    #[error("These runs used a GPU, so their machine cannot be a CPU.")]
    NeedsGpu,
    #[error("These runs used the {backend} backend, which {machine} does not have.")]
    WrongBackend { backend: &'static str, machine: String },
    #[error("These runs cannot be used: {0}.")]
    Run(#[from] RunError),
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub bench: Bench,
    pub answers: Answers,
}

impl Draft {
    /// `own` holds the user's models and chips. The scenario gives their machine and RAM, if it has them.
    pub fn new(bench: Bench, own: &OwnItems, scenario: &Scenario) -> Self {
        let (subject, engine) = (&bench.subject, bench.engine);
        let is_unnamed = subject.devices.iter().all(|device| device.name.is_empty());
        let theirs = scenario.machine.setup.clone().filter(|machine| {
            engine.runs_on_all_of(machine) && foreign_backend(&bench, machine).is_none()
        });
        // Their own machine also settles the cores of an Apple chip, and the RAM of a processor.
        let settles = |machine: &Setup| match subject.machine() {
            Some(named) if subject.cpu.is_some() => machine.chip.kind == named.chip.kind,
            Some(named) => is_apple(&named) && are_namesakes(&named, machine),
            None => is_unnamed,
        };
        let model = bench.model(&own.models);
        let answers = Answers {
            machine: theirs
                .filter(settles)
                .or(subject.machine())
                .or(subject.own_machine(&own.chips)),
            format: bench.format().unwrap_or(usual_format(engine, model.as_deref())),
            model,
            engine,
            kv: KvFormat::F16,
            split: Split::usual(engine),
            ram_gb_per_s: scenario.compare.config.offload.ram_gb_per_s,
            earlier_tokens: 0,
            answer_tokens: USUAL_ANSWER,
        };
        Self { bench, answers }
    }

    /// The draft of the output's next model, with the answers that do not depend on the model.
    pub fn next_model(&self, own: &OwnItems) -> Option<Self> {
        let bench = self.bench.next_model()?;
        let model = bench.model(&own.models);
        let format = bench.format().unwrap_or(usual_format(self.answers.engine, model.as_deref()));
        Some(Self { bench, answers: Answers { model, format, ..self.answers.clone() } })
    }

    /// Whether a model has about the parameters that the output prints, if it prints any.
    pub fn could_be_of(&self, model: &Model) -> bool {
        let is_near =
            |printed: f64| (printed / model.shape.total_parameters() - 1.0).abs() <= SAME_MODEL;
        self.bench.subject.parameters.is_none_or(is_near)
    }

    /// A format that was only the usual one follows the engine.
    pub fn choose_engine(&mut self, engine: Engine) {
        let answers = &mut self.answers;
        let is_usual = answers.format == usual_format(answers.engine, answers.model.as_deref());
        if is_usual && self.bench.format().is_none() {
            answers.format = usual_format(engine, answers.model.as_deref());
        }
        answers.engine = engine;
    }

    /// A format that was only the usual one follows the model.
    pub fn choose_model(&mut self, model: Arc<Model>) {
        let answers = &mut self.answers;
        let is_usual = answers.format == usual_format(answers.engine, answers.model.as_deref());
        if is_usual && self.bench.format().is_none() {
            answers.format = usual_format(answers.engine, Some(&model));
        }
        answers.model = Some(model);
    }

    /// What the user has to give or to check.
    pub fn gaps(&self) -> Vec<Gap> {
        let (bench, named) = (&self.bench, self.bench.subject.machine());
        let is_left_open = |is_open: fn(&Settings) -> bool| {
            !bench.tool.states_settings && bench.tests.iter().any(|test| is_open(&test.settings))
        };
        let is_linked = self.answers.machine.as_ref().is_some_and(|machine| machine.chips() > 1);
        let runs = self.runs().map(|runs| runs.runs).unwrap_or_default();
        let gaps = [
            (Gap::Machine, named.is_none() && bench.subject.unlisted_device().is_none()),
            (Gap::Cores, named.as_ref().is_some_and(has_namesakes)),
            (Gap::Processor, bench.subject.cpu.is_some()),
            (Gap::Model, bench.has_open_model()),
            (Gap::Format, bench.format().is_none()),
            (Gap::Engine, bench.has_open_engine),
            (Gap::Kv, is_left_open(|settings| settings.kv.is_none())),
            (Gap::Split, is_linked && is_left_open(|settings| settings.split.is_none())),
            (Gap::Depth, bench.tests.iter().any(|test| test.has_open_depth)),
            (Gap::Length, bench.tests.iter().any(Test::has_open_length)),
            (Gap::Ram, runs.iter().any(|own| own.run.uses_system_ram())),
        ];
        gaps.into_iter().filter(|(_, applies)| *applies).map(|(gap, _)| gap).collect()
    }

    /// The machine and the model, if both are given and agree with the output.
    pub(super) fn checked(&self) -> Result<(&Setup, &Arc<Model>), DraftError> {
        let subject = &self.bench.subject;
        let machine = self.answers.machine.as_ref().ok_or_else(|| {
            subject.unlisted_device().map_or(DraftError::NoMachine, DraftError::UnlistedMachine)
        })?;
        let model = self.answers.model.as_ref().ok_or_else(|| match subject.name.as_str() {
            "" => DraftError::NoModel,
            name => DraftError::UnlistedModel(name.into()),
        })?;
        let chosen = model.shape.total_parameters();
        if let Some(printed) = subject.parameters.filter(|_| !self.could_be_of(model)) {
            return Err(DraftError::WrongModel { printed, model: model.name.clone(), chosen });
        }
        if let Some(backend) = foreign_backend(&self.bench, machine) {
            return Err(DraftError::WrongBackend { backend, machine: machine.name() });
        }
        match (machine.chip.kind == ChipKind::Cpu, subject.cpu.is_some()) {
            (false, true) => Err(DraftError::NeedsProcessor),
            (true, false) if !subject.devices.is_empty() => Err(DraftError::NeedsGpu),
            _ => Ok((machine, model)),
        }
    }
}

/// A backend of the runs that is made for another maker's chips.
fn foreign_backend(bench: &Bench, machine: &Setup) -> Option<&'static str> {
    let makers = [("Metal", Platform::Metal), ("CUDA", Platform::Cuda), ("ROCm", Platform::Rocm)];
    let is_used =
        |name: &str| bench.tests.iter().any(|it| it.settings.backend.eq_ignore_ascii_case(name));
    let is_there = |platform| machine.groups().any(|group| group.chip.family.platform == platform);
    let foreign = makers.into_iter().find(|&(name, platform)| is_used(name) && !is_there(platform));
    foreign.map(|(name, _)| name)
}

fn is_apple(machine: &Setup) -> bool {
    machine.chip.family.platform == Platform::Metal
}

/// Whether two of Apple's chips differ only in their cores, as `m4-pro-16c` and `m4-pro-20c` do.
fn are_namesakes(a: &Setup, b: &Setup) -> bool {
    let name = |machine: &Setup| {
        machine.chip.id.rsplit_once('-').map_or(machine.chip.id.clone(), |(name, _)| name.into())
    };
    name(a) == name(b)
}

fn has_namesakes(machine: &Setup) -> bool {
    let others = Chip::all().iter().filter(|chip| **chip != machine.chip);
    is_apple(machine) && others.cloned().map(Setup::single).any(|it| are_namesakes(&it, machine))
}

/// What an engine loads where a model is named without a format.
fn usual_format(engine: Engine, model: Option<&Model>) -> &'static Format {
    let id = match engine.runtime() {
        _ if model.is_some_and(|model| model.shape.has_mxfp4_experts()) => "mxfp4",
        Runtime::Ggml => "q4_k_m",
        Runtime::Mlx => "mlx-4bit",
        Runtime::Server => "bf16",
    };
    model.and_then(Model::own_format).or(Format::with_id(id)).unwrap_or(Format::usual(4))
}
