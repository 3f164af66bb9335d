//! A config placed on a set-up: the facts that every formula starts from.

use super::constants::{Constant, Constants};
use super::fetch::Fetch;
use super::kernel::Kernel;
use super::launch::Launch;
use super::linking::Linking;
use super::scope::Target;
use super::{Calibration, EngineConfig, Spill};
use crate::catalog::{
    Attention, Chip, DownloadKind, Engine, Format, FormatKind, Math, Os, Parts, Platform,
    Projector, Runtime, Setup, Shape, Split,
};
use crate::units::{Bandwidth, Bits, Bytes, Compute};

#[derive(Clone, Copy)]
pub struct Deployment<'a> {
    pub config: &'a EngineConfig,
    pub shape: &'a Shape,
    pub setup: &'a Setup,
    /// Of unlike cards, the kind that holds most of the model.
    pub chip: &'a Chip,
    pub engine: Engine,
    /// That of the engine's [backend](Engine::backend) on this chip.
    pub runtime: Runtime,
    pub launch: Launch,
    pub linking: Linking,
    pub kernel: Kernel,
    /// Those that a pass goes through, so a looped layer's count more than once.
    pub parameters: Parts<f64>,
    pub bits: Parts<Bits>,
    /// At the config's widths, which the speeds go by.
    pub bytes: Parts<Bytes>,
    /// In the [file](Self::file_format) that is loaded, which the memory goes by.
    pub stored: Parts<Bytes>,
    /// A vision model's projector, if it is loaded.
    pub projector: Option<Bytes>,
    pub spill: Spill,
    pub constants: Constants,
}

impl<'a> Deployment<'a> {
    pub fn new(
        config: &'a EngineConfig,
        setup: &'a Setup,
        (engine, split): (Engine, Split),
        calibration: &Calibration,
    ) -> Self {
        let (chip, shape) = (&*setup.largest_group().chip, &config.model.shape);
        let runtime = engine.backend(chip).runtime();
        // Ollama's library keeps all but the experts of such a model at 16 bits, as its makers did.
        let is_as_released =
            engine == Engine::Ollama && shape.has_mxfp4_experts() && !config.model.is_own();
        let (parameters, bits) = (
            shape.parameters_passed(),
            config.bits(if is_as_released { Runtime::Server } else { runtime }),
        );
        let kernel = Kernel::choose(shape.own_format_for(config.format), shape, runtime, chip);
        let deployment = Self {
            config,
            shape,
            setup,
            chip,
            engine,
            runtime,
            launch: Launch::usual(engine),
            linking: Linking::new(setup, split),
            // Narrow math came to the engines after 2024.
            kernel: if config.settings.old_build || config.settings.weight_only {
                kernel.weight_only()
            } else {
                kernel
            },
            parameters,
            bits,
            bytes: bits.bytes(parameters),
            stored: Parts::default(),
            projector: None,
            spill: Spill::default(),
            constants: calibration.constants(Target::of(chip, engine, config.settings)),
        };
        let launch = deployment.follow_rules();
        let is_loaded = config.images || launch.always_loads_projector;
        let projector = is_loaded.then(|| Projector::size_of(&config.model)).flatten();
        // The size of a tag in Ollama's library includes its projector.
        let is_in_the_file =
            |fetch: Fetch| fetch.download.kind == DownloadKind::Ollama && fetch.size().is_some();
        let projector = projector.map(|size| {
            if deployment.fetch().is_some_and(is_in_the_file) { Bytes(0.0) } else { size }
        });
        Self { launch, stored: deployment.stored_bytes(), projector, ..deployment }
    }

    /// The config's format, or the engine's usual one that 16, 8 or 4-bit stands for.
    pub fn file_format(&self) -> &'static Format {
        let format = self.shape.own_format_for(self.config.format);
        // A model that was released with 4-bit experts has no wider files.
        let bits =
            if self.shape.native_experts().is_some() { 4 } else { format.layer_bits.0 as u8 };
        let named = match format.kind {
            FormatKind::Width if self.chip.is_sram() => None,
            FormatKind::Width if self.shape.has_mxfp4_experts() => Format::with_id("mxfp4"),
            FormatKind::Width => {
                Format::standing_for(bits, self.runtime, self.kernel.math == Math::Fp4)
            }
            _ => None,
        };
        named.unwrap_or(format)
    }

    pub fn os(&self) -> Os {
        match self.chip.family.platform {
            Platform::Metal => Os::Macos,
            _ if self.chip.is_in_a_pc() && self.config.os == Os::Windows => Os::Windows,
            _ => Os::Linux,
        }
    }

    pub fn target(&self) -> Target {
        Target::of(self.chip, self.engine, self.config.settings)
    }

    /// `None` for one chip.
    pub fn split(&self) -> Option<Split> {
        (self.setup.chips() > 1).then_some(self.linking.split)
    }

    /// Prompt tokens a pass.
    pub fn micro_batch(&self) -> u32 {
        self.config.micro_batch.unwrap_or(self.launch.micro_batch)
    }

    /// The model's attention layers, as this engine runs them.
    pub fn attention(&self) -> impl Iterator<Item = Attention> {
        let as_run = |&group| {
            if self.launch.keeps_windows { group } else { Attention { window: 0.0, ..group } }
        };
        self.shape.attention.iter().map(as_run)
    }

    /// The listed bandwidth of one chip. An integrated GPU has that of its RAM.
    pub fn chip_bandwidth(&self) -> Bandwidth {
        if self.chip.is_integrated() { self.ram_bandwidth() } else { self.chip.bandwidth }
    }

    /// That of the chips that work at once.
    pub fn bandwidth(&self) -> Bandwidth {
        self.chip_bandwidth() * self.linking.width
    }

    /// The power limit over the chip's highest. Where none is stated, the range allows for less.
    pub fn power_share(&self) -> f64 {
        self.config.settings.power_share.unwrap_or(1.0)
    }

    /// The compute of the chips that work at once, without their matrix units.
    pub fn vector_compute(&self) -> Compute {
        self.chip.compute * (self.chip.family.vector_share * self.linking.width)
    }

    /// The share of the compute that a power cap and older software leave.
    pub fn compute_left(&self) -> f64 {
        self.power_share().powf(self.constants[Constant::PowerCompute])
            / self.constants[Constant::MathAgeing].powf(self.config.settings.age)
    }

    /// The mean width of the layers' weights, by which runs are matched.
    pub fn layer_bits(&self) -> Bits {
        self.bits.layer_mean(self.parameters)
    }
}
