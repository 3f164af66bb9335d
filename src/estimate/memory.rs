//! Whether the model fits, and in how much of the memory on the box.

use super::Request;
use super::deployment::Deployment;
use crate::catalog::{Kind, Platform, Runtime, Setup};
use crate::units::Bytes;

/// Assumed room for compute buffers and the runtime: this much a chip, and a share of the weights.
const HEADROOM_PER_CHIP: Bytes = Bytes::from_gib(1.0);
const HEADROOM_SHARE: f64 = 0.02;

/// Observed: the share of a Mac's memory that current macOS gives the GPU, by size in GiB.
const MACOS_SHARES: [(f64, f64); 6] =
    [(24.0, 0.74), (32.0, 0.78), (48.0, 0.78), (64.0, 0.81), (128.0, 0.84), (512.0, 0.91)];
/// Of 128 GiB: 96 is the Windows setting on a Ryzen AI Max, and a DGX Spark reports 121.7.
const RYZEN_SHARE: f64 = 0.75;
const SPARK_RESERVED_GIB: f64 = 128.0 - 121.7;
/// Assumed for a card whose own share is not known.
const CARD_SHARE: f64 = 0.98;

/// llama.cpp keeps one micro-batch of tokens beyond a window.
const MICRO_BATCH: f64 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub fn id(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::RaiseLimit => "raise-limit",
            Self::Offload { .. } => "offload",
            Self::No { .. } => "no",
        }
    }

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

/// What is left of `gib` once the operating system has what it needs: 4 up to 48, and 8 from 64.
fn after_system(gib: f64) -> f64 {
    (gib - (gib / 4.0 - 8.0).clamp(4.0, 8.0)).max(0.0)
}

fn macos_share(gib: f64) -> f64 {
    let rise = |pair: &[(f64, f64)]| {
        let along = (gib - pair[0].0) / (pair[1].0 - pair[0].0);
        (pair[1].1 - pair[0].1) * along.clamp(0.0, 1.0)
    };
    MACOS_SHARES[0].1 + MACOS_SHARES.windows(2).map(rise).sum::<f64>()
}

/// One chip's usable memory in GiB, as it comes and with the limit raised.
fn limits(setup: &Setup) -> (f64, f64) {
    let (gib, chip) = (setup.memory_gib, &setup.chip);
    let fixed = |usable: f64| (usable, usable);
    let raisable = |usable: f64| (usable, after_system(gib).max(usable));
    match (chip.kind, chip.family.platform) {
        (Kind::Sram, _) => fixed(setup.capacity().gib() / f64::from(setup.count)),
        (Kind::Machine, Platform::Metal) => raisable(gib * macos_share(gib)),
        (Kind::Machine, Platform::Rocm) => raisable(gib * RYZEN_SHARE),
        (Kind::Machine, Platform::Cuda) => fixed((gib - SPARK_RESERVED_GIB).max(gib / 2.0)),
        (Kind::Machine, _) => fixed(after_system(gib)),
        _ => fixed(gib * chip.usable_share.unwrap_or(CARD_SHARE)),
    }
}

impl Deployment<'_> {
    pub fn memory(&self, request: Request) -> Memory {
        let count = f64::from(self.setup.count);
        let (usable, raised) = limits(self.setup);
        let (usable, raised) = (Bytes::from_gib(usable * count), Bytes::from_gib(raised * count));
        let slack = if self.engine.runtime() == Runtime::Ggml { MICRO_BATCH } else { 0.0 };
        let one_cache = self.shape.cache(request.context(), self.kv, slack);
        let copies = self.shape.attention.iter().map(|group| {
            // SRAM chips are so many that they share caches out by layer.
            let holders = if self.chip.kind == Kind::Sram { 1.0 } else { self.linking.width };
            let extra = (holders / self.linking.cache_ways(group) - 1.0).max(0.0);
            group.cache(request.context(), self.kv, slack) * extra
        });
        let for_all = f64::from(request.users) * (1.0 + self.drafter_cache_share());
        let caches = (one_cache + copies.sum()) * for_all;
        let weights = Bytes(self.bytes.sum()) + self.drafter_weights();
        let buffers = if self.chip.kind == Kind::Sram { 0.0 } else { count };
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
        let ram = if self.chip.is_card() { after_system(self.offload.ram_gib) } else { 0.0 };
        let room = Bytes::from_gib(ram).min(Bytes(self.bytes.sum()));
        if excess <= room {
            Fit::Offload { spilled: excess }
        } else {
            Fit::No { shortfall: excess - room }
        }
    }
}

/// The largest number up to `most` for which `holds` is true, where it is true up to a point.
pub fn largest(most: u32, holds: impl Fn(u32) -> bool) -> u32 {
    let (mut good, mut bad) = (0, most + 1);
    while bad - good > 1 {
        let middle = good + (bad - good) / 2;
        *(if holds(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}
