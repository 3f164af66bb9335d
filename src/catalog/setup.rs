//! One entry of the comparison: a chip, its memory size, how many are linked, and any unlike cards.

use super::{Chip, ChipKind, Engine, Runtime};
use crate::units::Bytes;
use std::iter::once;
use std::sync::Arc;
use strum::{Display, EnumString, IntoStaticStr};

/// The most chips that one set-up may link.
pub const MAX_CHIPS: u32 = 4096;
/// The most cards in one computer.
pub const MAX_CARDS: u32 = 8;

/// How linked chips share a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr)]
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

    pub fn other(self) -> Self {
        if self == Self::Layer { Self::Tensor } else { Self::Layer }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub chip: Arc<Chip>,
    /// One chip's memory as sold, in GiB.
    pub memory_gib: f64,
    /// How many there are of this chip.
    pub count: u32,
    /// Cards of other kinds in the same computer. They have none beside them in turn.
    pub beside: Vec<Setup>,
}

impl Setup {
    pub fn single(chip: Arc<Chip>) -> Self {
        Self { memory_gib: chip.default_memory, count: 1, chip, beside: Vec::new() }
    }

    /// One of its first chips, in the same memory size.
    pub fn alone(&self) -> Self {
        Self { memory_gib: self.memory_gib, ..Self::single(self.chip.clone()) }
    }

    /// Each kind of chip with its size and count. The first is the set-up itself, so only those
    /// three fields of a group are its own.
    pub fn groups(&self) -> impl Iterator<Item = &Self> + Clone {
        once(self).chain(&self.beside)
    }

    /// How many chips there are, of all kinds.
    pub fn chips(&self) -> u32 {
        self.groups().map(|group| group.count).sum()
    }

    /// The group with the most memory, or of two such the faster.
    pub fn largest_group(&self) -> &Self {
        let rank = |group: &Self| (group.memory_gib * f64::from(group.count), group.chip.bandwidth);
        self.beside
            .iter()
            .fold(self, |best, group| if rank(group) > rank(best) { group } else { best })
    }

    /// Whether it has the same chips as `other`, in any order and of any memory size.
    pub fn has_chips_of(&self, other: &Self) -> bool {
        let count = |setup: &Self, chip: &Chip| -> u32 {
            setup.groups().filter(|group| group.chip.id == chip.id).map(|group| group.count).sum()
        };
        self.chips() == other.chips()
            && self.groups().all(|group| count(self, &group.chip) == count(other, &group.chip))
    }

    pub fn is_mixed(&self) -> bool {
        !self.beside.is_empty()
    }

    /// How many computers the chips are in. Engines want the same number of cards in each.
    pub fn machines(&self) -> u32 {
        let most = if self.chip.is_card() { MAX_CARDS } else { 1 };
        self.chips() / (1..=most).rfind(|each| self.chips().is_multiple_of(*each)).unwrap_or(1)
    }

    /// The same computer with more cards in it, if all are cards and there is room for them.
    pub fn joined(mut self, more: &Self) -> Option<Self> {
        let are_cards = self.chip.is_card() && more.chip.is_card();
        if !are_cards || self.chips() + more.chips() > MAX_CARDS {
            return None;
        }
        for group in more.groups() {
            let is_same = |own: &Self| own.alone() == group.alone();
            match self.beside.iter().position(is_same) {
                _ if is_same(&self) => self.count += group.count,
                Some(place) => self.beside[place].count += group.count,
                None => self.beside.push(Self { count: group.count, ..group.alone() }),
            }
        }
        Some(self)
    }

    /// Whether it can stand on or under a desk: up to four cards or small machines.
    pub fn suits_a_desk(&self) -> bool {
        let is_small =
            |group: &Self| !matches!(group.chip.kind, ChipKind::Datacenter | ChipKind::Sram);
        self.groups().all(is_small) && self.chips() <= 4
    }

    /// Its id in links and JSON, such as `2x-m3-ultra-80c:256` or `rtx-3090+rtx-3060`.
    pub fn entry(&self) -> String {
        let entry = |group: &Self| {
            let mut entry = group.chip.id.clone();
            if group.count > 1 {
                entry = format!("{}x-{entry}", group.count);
            }
            if group.memory_gib != group.chip.default_memory {
                entry = format!("{entry}:{}", group.memory_gib);
            }
            entry
        };
        self.each_group(entry, "+")
    }

    /// "2 × RTX 5090", or "RTX 3090 + RTX 3060".
    pub fn name(&self) -> String {
        self.each_group(Self::group_name, " + ")
    }

    /// The name, with the memory size where a chip is sold with several.
    pub fn full_name(&self) -> String {
        let name = |group: &Self| match group.chip.memory_options.len() {
            1 => group.group_name(),
            _ => format!("{}, {} GB", group.group_name(), group.memory_gib),
        };
        self.each_group(name, " + ")
    }

    /// The memory of all the chips, as sold.
    pub fn capacity(&self) -> Bytes {
        self.groups().map(|group| group.chip_capacity() * f64::from(group.count)).sum()
    }

    /// The memory of one of its first chips. DRAM is sold in binary units, and SRAM is not.
    pub fn chip_capacity(&self) -> Bytes {
        if self.chip.is_sram() {
            Bytes::from_gb(self.memory_gib)
        } else {
            Bytes::from_gib(self.memory_gib)
        }
    }

    /// The same words for each group, with `joint` between them.
    pub fn each_group(&self, words: fn(&Self) -> String, joint: &str) -> String {
        self.beside.iter().fold(words(self), |text, group| text + joint + &words(group))
    }

    fn group_name(&self) -> String {
        match self.count {
            1 => self.chip.short_name.clone(),
            count => format!("{count} × {}", self.chip.short_name),
        }
    }
}
