//! The speeds that anyone can work out from a spec sheet, and that no estimate exceeds.

use super::deployment::Deployment;
use crate::catalog::{Math, Split};
use crate::units::{Bandwidth, Bytes, Compute, Flops};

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

    pub fn ceilings(&self) -> Ceilings {
        let count = f64::from(self.setup.count);
        let sharing = if self.linking.split == Split::Tensor { count } else { 1.0 };
        Ceilings {
            bandwidth: self.chip.bandwidth * sharing,
            streamed: self.streamed_bytes(),
            // The chips of a layer split can each hold a different pass of one prompt.
            compute: self.kernel.for_experts().peak * count,
            math: self.kernel.for_experts().math,
            per_token: Flops(2.0 * self.shape.active_parameters()),
        }
    }
}
