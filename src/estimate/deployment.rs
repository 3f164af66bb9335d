//! A workload placed on a set-up: the facts that every formula starts from.

use super::constants::Constants;
use super::kernel::Kernel;
use super::linking::Linking;
use super::{Calibration, Offload, Speculation, Workload};
use crate::catalog::{Chip, Engine, Format, KvFormat, Model, Parts, Setup, Shape, Split};
use crate::units::{Bandwidth, Compute};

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
    pub parameters: Parts,
    pub bits: Parts,
    pub bytes: Parts,
    /// The bytes of each part that are in system RAM.
    pub spilled: Parts,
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
            bytes: parameters.zip(bits, |count, bits| count * bits / 8.0),
            spilled: Parts::default(),
            constants: calibration.constants(chip.family, engine, old_build),
            old_build,
        }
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
    pub fn layer_bits(&self) -> f64 {
        self.bits.layer_mean(self.parameters)
    }
}
