//! One way of running one file on one machine, and the single changes that can be made to it.

use crate::catalog::{Engine, Format, KvFormat, Os, RamKind, Runtime, Setup, Split};
use crate::estimate::{Deployment, EngineConfig, Offload, Request, Speculation};
use crate::units::Bytes;

/// Chips, with the RAM of their host if they are cards.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub setup: Setup,
    pub ram: Offload,
    pub os: Os,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub setup: Setup,
    pub config: EngineConfig,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Variation {
    Setup(Setup),
    /// The host's RAM, in GiB.
    Ram(f64),
    Format(&'static Format),
    Engine(Option<Engine>),
    Split(Option<Split>),
    Kv(KvFormat),
    Drafts(Speculation),
    GpuShare(f64),
    MicroBatch(u32),
    Users(u32),
    Prompt(u32),
}

impl Machine {
    /// The RAM that a PC has unless the user says otherwise, in GiB.
    pub const USUAL_RAM: f64 = 32.0;

    /// Only cards have a host's RAM, and only PCs a choice of system.
    pub fn new(setup: Setup, ram: Offload, os: Os) -> Self {
        let os = if setup.chip.is_in_a_pc() { os } else { Os::default() };
        let ram = Offload {
            ram_gib: if setup.chip.is_card() { ram.ram_gib } else { 0.0 },
            ram_gb_per_s: ram.ram_gb_per_s.filter(|_| setup.chip.uses_system_ram()),
        };
        Self { setup, ram, os }
    }

    /// All the memory that it has, whatever the system needs of that.
    pub fn memory(&self) -> Bytes {
        self.setup.capacity() + Bytes::from_gib(self.ram.ram_gib)
    }

    /// The usual sizes of RAM that are larger than its own, in GiB.
    pub fn more_ram(&self) -> impl Iterator<Item = f64> + Clone {
        let least = if self.setup.chip.is_card() { self.ram.ram_gib.max(8.0) } else { f64::MAX };
        RamKind::SIZES.into_iter().filter(move |&gib| gib > least)
    }

    /// The same chips in each larger size that is sold.
    pub fn larger_sizes(&self) -> impl Iterator<Item = Setup> {
        let setup = &self.setup;
        let sizes = setup
            .chip
            .memory_options
            .iter()
            .filter(|&&gib| gib > setup.memory_gib && !setup.is_mixed());
        sizes.map(|&memory_gib| Setup { memory_gib, ..setup.clone() })
    }
}

/// The engines that have a build for a set-up and a command, with its usual one first.
pub fn engines(setup: &Setup) -> impl Iterator<Item = Engine> + Clone {
    let usual = Engine::usual_for(setup);
    let others = Engine::CHOICES.into_iter().filter(move |&engine| engine != usual);
    [usual]
        .into_iter()
        .chain(others)
        .filter(|engine| engine.has_command() && engine.runs_on_all_of(setup))
}

impl Candidate {
    pub fn machine(&self) -> Machine {
        Machine::new(self.setup.clone(), self.config.offload, self.config.os)
    }

    /// It and its request, with some things changed.
    pub fn varied(&self, mut request: Request, variations: &[Variation]) -> (Self, Request) {
        let Self { mut setup, mut config } = self.clone();
        for variation in variations.iter().cloned() {
            match variation {
                Variation::Setup(new) => setup = new,
                Variation::Ram(gib) => config.offload.ram_gib = gib,
                Variation::Format(format) => config.format = format,
                Variation::Engine(engine) => config.engine = engine,
                Variation::Split(split) => config.split = split,
                Variation::Kv(kv) => config.kv = kv,
                Variation::Drafts(speculation) => config.speculation = speculation,
                Variation::GpuShare(share) => config.gpu_share = Some(share),
                Variation::MicroBatch(tokens) => config.micro_batch = Some(tokens),
                Variation::Users(users) => request.users = users,
                Variation::Prompt(tokens) => request.prompt = tokens,
            }
        }
        (Self { setup, config }, request)
    }

    /// The ways that it leaves open, with the usual one first. Never empty.
    pub fn deployments(&self) -> Vec<Deployment<'_>> {
        Deployment::options(&self.config, &self.setup)
    }

    /// Whether one of them starts and fits. If one does, `auto` takes such a way.
    pub fn runs(&self, request: Request) -> bool {
        self.deployments().iter().any(|deployment| deployment.runs(request))
    }

    /// The narrower cache that its engine has.
    pub fn small_cache(runtime: Runtime) -> Variation {
        Variation::Kv(if runtime == Runtime::Server { KvFormat::Fp8 } else { KvFormat::Q8 })
    }
}
