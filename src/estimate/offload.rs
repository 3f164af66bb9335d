//! Modifier: weights that do not fit on a card are read from system RAM.

use super::deployment::Deployment;
use crate::catalog::Parts;
use crate::units::{Bandwidth, Bytes, Seconds};

/// Assumed: the part of the RAM's listed bandwidth that a CPU reaches.
const RAM_EFFICIENCY: f64 = 0.7;
/// The fastest link between a card and its host: PCIe 5.0 x16.
const HOST_LINK: Bandwidth = Bandwidth::from_gb_per_s(64.0);
/// From this many tokens a pass, llama.cpp copies the weights to the card for their math.
const COPY_TOKENS: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offload {
    /// The host's RAM in GiB; zero is off.
    pub ram_gib: f64,
    pub ram_gb_per_s: f64,
}

impl Offload {
    /// The default bandwidth is two channels of DDR5-5600: 2 × 8 bytes × 5.6 GT/s.
    pub const OFF: Self = Self { ram_gib: 0.0, ram_gb_per_s: 89.6 };

    pub fn is_on(self) -> bool {
        self.ram_gib > 0.0
    }
}

impl Deployment<'_> {
    /// The same deployment with `amount` of the weights in RAM: the experts first, because a
    /// token reads few of them, then the rest evenly.
    pub fn spilling(self, amount: Bytes) -> Self {
        let experts = amount.min(self.bytes.experts);
        let rest = self.bytes.sum() - self.bytes.experts;
        let share = if rest > Bytes(0.0) { (amount - experts) / rest } else { 0.0 };
        let spread = self.bytes.map(|bytes| bytes * share);
        Self { spilled: Parts { experts, ..spread }, ..self }
    }

    pub fn is_offloaded(&self) -> bool {
        self.spilled.sum() > Bytes(0.0)
    }

    /// The time that a pass waits for weights in RAM, while the card stands idle.
    pub fn spill_time(&self, tokens: f64, experts_read: f64) -> Seconds {
        let bytes = self.spilled.streamed(experts_read);
        // No host is taken to be faster than its card.
        let ram = Bandwidth::from_gb_per_s(self.offload.ram_gb_per_s);
        let from_ram = bytes / ram.min(self.chip.bandwidth);
        let over_link = bytes / self.chip.link.bandwidth.min(HOST_LINK);
        let copied = ((tokens - 1.0) / (COPY_TOKENS - 1.0)).min(1.0);
        (from_ram + (over_link.max(from_ram) - from_ram) * copied) / RAM_EFFICIENCY
    }
}
