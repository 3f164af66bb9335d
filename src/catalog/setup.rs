//! One entry of the comparison: a chip, its memory size, and how many are linked.

use super::{Chip, Engine, Kind, Runtime};
use crate::text::{listed, number, quoted};
use crate::units::Bytes;
use std::sync::Arc;

pub const MOST_LINKED: u32 = 4096;

/// How linked chips share a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    /// Each chip holds some of the layers, and they take turns.
    Layer,
    /// Each chip holds a slice of every layer, and they work at once.
    Tensor,
}

impl Split {
    pub const ALL: [Self; 2] = [Self::Layer, Self::Tensor];

    pub fn find(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|split| split.id().eq_ignore_ascii_case(name))
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::Layer => "layer",
            Self::Tensor => "tensor",
        }
    }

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

    /// Reads `2x-m3-ultra-80c:256`. A bad size or count falls back alone, into `problems`.
    pub fn read(entry: &str, own: &[Arc<Chip>], problems: &mut Vec<String>) -> Option<Self> {
        let lower = entry.trim().to_ascii_lowercase().replace('×', "x");
        let (head, size) = lower.split_once(':').unwrap_or((&lower, ""));
        let prefix = head.split_once('x').filter(|(count, _)| number::count(count).is_some());
        let (count, id) = prefix.unwrap_or(("1", head));
        let Some(chip) = Chip::find(id.trim_matches([' ', '-']), own) else {
            problems.push(format!("there is no chip {}", quoted(entry)));
            return None;
        };
        let mut setup = Self::single(chip);
        match number::count(count).filter(|count| (1.0..=f64::from(MOST_LINKED)).contains(count)) {
            Some(count) => setup.count = count as u32,
            None => problems.push(format!("{} must link 1 to 4,096 chips", quoted(entry))),
        }
        let options = &setup.chip.memory_options;
        match number::measure(size, &["gib", "gb", "g"]).filter(|size| options.contains(size)) {
            Some(size) => setup.memory_gib = size,
            None if size.is_empty() => {}
            None => {
                let sold: Vec<String> = options.iter().map(f64::to_string).collect();
                let sold = listed(&sold, "or");
                problems.push(format!("{} is not a size that is sold ({sold} GB)", quoted(entry)));
            }
        }
        Some(setup)
    }

    /// The entry as links spell it.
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
        let size = if self.chip.kind == Kind::Sram { Bytes::from_gb } else { Bytes::from_gib };
        size(self.memory_gib * f64::from(self.count))
    }
}
