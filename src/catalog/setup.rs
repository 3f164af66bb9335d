//! One entry of the comparison: a chip, its memory size, and how many are linked.

use super::{Chip, ChipKind, Engine, Runtime};
use crate::units::Bytes;
use std::sync::Arc;
use strum::{Display, EnumString, VariantArray};

/// The most chips that one set-up may link.
pub const MAX_CHIPS: u32 = 4096;

/// How linked chips share a model.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Split {
    /// Each chip holds some of the layers, and they take turns.
    Layer,
    /// Each chip holds a slice of every layer, and they work at once.
    Tensor,
}

super::data::serde_as_text!(Split);

impl Split {
    pub fn usual(engine: Engine) -> Self {
        if engine.runtime() == Runtime::Ggml { Self::Layer } else { Self::Tensor }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub chip: Arc<Chip>,
    /// One chip's memory as sold, in GiB.
    pub memory_gib: f64,
    pub count: u32,
}

impl Setup {
    pub fn single(chip: Arc<Chip>) -> Self {
        Self { memory_gib: chip.default_memory, count: 1, chip }
    }

    /// One of its chips, in the same memory size.
    pub fn alone(&self) -> Self {
        Self { count: 1, ..self.clone() }
    }

    /// Whether it can stand on or under a desk: up to four cards or small machines.
    pub fn suits_a_desk(&self) -> bool {
        matches!(self.chip.kind, ChipKind::Machine | ChipKind::Card) && self.count <= 4
    }

    /// Its id in links and JSON, such as `2x-m3-ultra-80c:256`.
    pub fn entry(&self) -> String {
        let mut entry = self.chip.id.clone();
        if self.count > 1 {
            entry = format!("{}x-{entry}", self.count);
        }
        if self.memory_gib != self.chip.default_memory {
            entry = format!("{entry}:{}", self.memory_gib);
        }
        entry
    }

    /// "2 × RTX 5090".
    pub fn name(&self) -> String {
        match self.count {
            1 => self.chip.short_name.clone(),
            count => format!("{count} × {}", self.chip.short_name),
        }
    }

    /// The name, with the memory size where the chip is sold with several.
    pub fn full_name(&self) -> String {
        match self.chip.memory_options.len() {
            1 => self.name(),
            _ => format!("{}, {} GB", self.name(), self.memory_gib),
        }
    }

    /// The memory of all the chips, as sold. DRAM is sold in binary units, and SRAM is not.
    pub fn capacity(&self) -> Bytes {
        let size = if self.chip.is_sram() { Bytes::from_gb } else { Bytes::from_gib };
        size(self.memory_gib * f64::from(self.count))
    }
}
