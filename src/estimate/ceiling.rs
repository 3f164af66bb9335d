//! The speeds that anyone can work out from a spec sheet, and that no estimate exceeds.

use super::deployment::Deployment;
use super::kernel::Kernel;
use crate::catalog::{Math, Setup, Split};
use crate::units::{Bandwidth, Bytes, Compute, Flops};

const LARGE_TABLES: f64 = 1.0 / 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Ceilings {
    /// Of the chips that share a pass.
    pub bandwidth: Bandwidth,
    /// The weights that one token reads.
    pub streamed: Bytes,
    /// The fastest math that the format gets, on the chips that share a pass.
    pub compute: Compute,
    pub math: Math,
    /// Two operations for each active parameter.
    pub per_token: Flops,
}

impl Ceilings {
    /// Tokens a second for one user.
    pub fn decode(&self) -> f64 {
        1.0 / (self.streamed / self.bandwidth).0
    }

    pub fn prefill(&self) -> f64 {
        1.0 / (self.per_token / self.compute).0
    }
}

impl Deployment<'_> {
    pub fn streamed_bytes(&self) -> Bytes {
        self.bytes.streamed(self.shape.experts.active_share())
    }

    /// The active parameters. A prompt only looks its tokens up in the vocabulary tables, so where
    /// those are a large part, counting them would put the ceiling under what machines reach.
    fn counted_parameters(&self) -> f64 {
        let (active, tables) =
            (self.shape.active_parameters(), self.parameters.input + self.parameters.output);
        if !self.shape.has_experts() && tables > active * LARGE_TABLES {
            active - tables
        } else {
            active
        }
    }

    pub fn ceilings(&self) -> Ceilings {
        let chips = f64::from(self.setup.chips());
        let sharing = if self.linking.split == Split::Tensor { chips } else { 1.0 };
        let one_byte = self.over_cards(|cards| Bytes(1.0) / cards.chip_bandwidth());
        let peak = |group: &Setup| {
            let kernel = Kernel::choose(self.config.format, self.shape, self.runtime, &group.chip);
            kernel.for_experts().peak.0 * f64::from(group.count)
        };
        let (bandwidth, compute) = match self.setup.is_mixed() {
            true => (Bandwidth(one_byte.0.recip()), Compute(self.setup.groups().map(peak).sum())),
            false => (self.chip_bandwidth(), self.kernel.for_experts().peak * chips),
        };
        Ceilings {
            bandwidth: bandwidth * sharing,
            streamed: self.streamed_bytes(),
            // The chips of a layer split can each hold a different pass of one prompt.
            compute,
            math: self.kernel.for_experts().math,
            per_token: Flops(2.0 * self.counted_parameters()),
        }
    }
}
