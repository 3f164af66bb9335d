//! Whether the model fits, and in how much of the memory on the box.

use super::Request;
use super::deployment::Deployment;
use crate::catalog::{MemoryPolicy, Runtime};
use crate::units::Bytes;

/// Assumed room for compute buffers and the runtime: this much a chip, and a share of the weights.
const HEADROOM_PER_CHIP: Bytes = Bytes::from_gib(1.0);
const HEADROOM_SHARE: f64 = 0.02;

/// llama.cpp keeps one micro-batch of tokens beyond a window.
const MICRO_BATCH: f64 = 512.0;

/// Converts into its name in the JSON document.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Fit {
    Yes,
    /// Only once the operating system's limit on GPU memory is raised.
    RaiseLimit,
    /// With this much of the weights in system RAM.
    Offload {
        spilled: Bytes,
    },
    No {
        shortfall: Bytes,
    },
}

impl Fit {
    pub fn runs(self) -> bool {
        !matches!(self, Self::No { .. })
    }
}

/// Summed over the chips of a set-up.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    /// A drafter's included.
    pub weights: Bytes,
    /// One user's KV cache and recurrent state, counted once.
    pub one_cache: Bytes,
    /// Every user's, with the copies that a tensor split makes.
    pub caches: Bytes,
    pub headroom: Bytes,
    pub capacity: Bytes,
    /// What the GPU may use as the machine comes.
    pub usable: Bytes,
    /// What it may use once the limit is raised.
    pub raised: Bytes,
    pub fit: Fit,
}

impl Memory {
    pub fn needed(&self) -> Bytes {
        self.weights + self.caches + self.headroom
    }
}

impl Deployment<'_> {
    /// Whether the request runs at all, perhaps with offload or a raised limit.
    pub fn holds(&self, request: Request) -> bool {
        self.memory(request).fit.runs()
    }

    pub fn memory(&self, request: Request) -> Memory {
        let count = f64::from(self.setup.count);
        let (policy, gib) = (self.chip.memory_policy, self.setup.capacity().gib() / count);
        let usable = Bytes::from_gib(policy.usable_gib(gib) * count);
        let raised = Bytes::from_gib(policy.raised_gib(gib) * count);
        let slack = if self.engine.runtime() == Runtime::Ggml { MICRO_BATCH } else { 0.0 };
        let one_cache = self.shape.cache(request.context(), self.kv, slack);
        let copies = self.shape.attention.iter().map(|group| {
            // SRAM chips are so many that they share caches out by layer.
            let holders = if self.chip.is_sram() { 1.0 } else { self.linking.width };
            let extra = (holders / self.linking.cache_ways(group) - 1.0).max(0.0);
            group.cache(request.context(), self.kv, slack) * extra
        });
        let for_all = f64::from(request.users) * (1.0 + self.drafter_cache_share());
        let caches = (one_cache + copies.sum()) * for_all;
        let weights = self.bytes.sum() + self.drafter_weights();
        let buffers = if self.chip.is_sram() { 0.0 } else { count };
        let headroom = HEADROOM_PER_CHIP * buffers + weights * HEADROOM_SHARE;
        let needed = weights + caches + headroom;
        let fit = if needed <= usable {
            Fit::Yes
        } else if needed <= raised {
            Fit::RaiseLimit
        } else {
            self.overflow(needed - raised)
        };
        let capacity = self.setup.capacity();
        Memory { weights, one_cache, caches, headroom, capacity, usable, raised, fit }
    }

    /// Only weights can go to a card's host; the caches stay on the card.
    fn overflow(&self, excess: Bytes) -> Fit {
        let host_gib = if self.chip.is_card() { self.offload.ram_gib } else { 0.0 };
        let room = Bytes::from_gib(MemoryPolicy::spare_system_gib(host_gib)).min(self.bytes.sum());
        if excess <= room {
            Fit::Offload { spilled: excess }
        } else {
            Fit::No { shortfall: excess - room }
        }
    }
}
