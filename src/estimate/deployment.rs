//! A workload placed on a set-up: the facts that every formula starts from.

use super::constants::Constants;
use super::kernel::Kernel;
use super::linking::Linking;
use super::scope::Target;
use super::{Calibration, Offload, Speculation, Workload};
use crate::catalog::{Chip, Engine, Format, KvFormat, Model, Parts, Setup, Shape, Split};
use crate::units::{Bandwidth, Bits, Bytes, Compute};

#[derive(Clone, Copy)]
pub struct Deployment<'a> {
    pub model: &'a Model,
    pub shape: &'a Shape,
    pub setup: &'a Setup,
    pub chip: &'a Chip,
    pub engine: Engine,
    pub format: &'static Format,
    pub kv: KvFormat,
    pub speculation: Speculation,
    pub offload: Offload,
    pub linking: Linking,
    pub kernel: Kernel,
    pub parameters: Parts<f64>,
    pub bits: Parts<Bits>,
    pub bytes: Parts<Bytes>,
    /// The bytes of each part that are in system RAM.
    pub spilled: Parts<Bytes>,
    pub constants: Constants,
    /// Software of 2023 and 2024, which only measured runs have.
    pub old_build: bool,
}

impl<'a> Deployment<'a> {
    /// With today's software and the constants that ship.
    pub fn shipped(workload: &'a Workload, setup: &'a Setup) -> Self {
        Self::new(workload, setup, Calibration::shipped(), false)
    }

    pub fn new(
        workload: &'a Workload,
        setup: &'a Setup,
        calibration: &Calibration,
        old_build: bool,
    ) -> Self {
        let (chip, shape) = (&*setup.chip, &workload.model.shape);
        let engine = Engine::choose(workload.engine, chip, workload.format);
        let (parameters, bits) = (shape.parameters(), workload.bits(engine.runtime()));
        let kernel = Kernel::choose(workload.format, shape, engine, chip);
        Self {
            model: &workload.model,
            shape,
            setup,
            chip,
            engine,
            format: workload.format,
            kv: workload.kv,
            speculation: workload.speculation,
            offload: workload.offload,
            linking: Linking::new(setup, workload.split.unwrap_or(Split::usual(engine))),
            // Narrow math came to these engines later.
            kernel: if old_build { kernel.weight_only() } else { kernel },
            parameters,
            bits,
            bytes: bits.bytes(parameters),
            spilled: Parts::default(),
            constants: calibration.constants(Target { family: chip.family, engine, old_build }),
            old_build,
        }
    }

    pub fn target(&self) -> Target {
        Target { family: self.chip.family, engine: self.engine, old_build: self.old_build }
    }

    /// The listed bandwidth of the chips that work at once.
    pub fn bandwidth(&self) -> Bandwidth {
        self.chip.bandwidth * self.linking.width
    }

    /// The compute of the chips that work at once, without their matrix units.
    pub fn vector_compute(&self) -> Compute {
        self.chip.compute * (self.chip.family.vector_share * self.linking.width)
    }

    /// The mean width of the layers' weights, by which runs are matched.
    pub fn layer_bits(&self) -> Bits {
        self.bits.layer_mean(self.parameters)
    }
}
