//! Modifier: layers that do not fit on a card stay in system RAM, or a CPU runs them all.

use super::constants::Constant::{
    BandwidthEfficiency, CopyEfficiency, CoreBandwidth, PowerBandwidth, RamEfficiency,
};
use super::deployment::Deployment;
use crate::catalog::{ChipKind, Engine, Parts, Runtime};
use crate::units::{Bandwidth, Bytes, Seconds};

/// The fastest link between a card and its host: PCIe 5.0 x16.
const HOST_LINK: Bandwidth = Bandwidth::from_gb_per_s(64.0);
/// From this many tokens a pass, llama.cpp copies the weights to the card for their math.
const COPY_TOKENS: f64 = 32.0;

/// The RAM of a card's host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offload {
    /// In GiB; zero is off.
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

/// What stays in system RAM, counted from the model's first layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spill {
    /// Layers whose experts do.
    pub expert_layers: u32,
    /// Layers that do whole. llama.cpp keeps their caches there too.
    pub layers: u32,
}

impl Deployment<'_> {
    pub fn is_offloaded(&self) -> bool {
        self.spill != Spill::default()
    }

    /// After `steps` layers have left the card: first the experts of each, then the rest.
    pub(super) fn spill_at(&self, steps: u32) -> Spill {
        let expert_layers = steps.min(self.shape.experts.layers as u32);
        Spill { expert_layers, layers: steps - expert_layers }
    }

    pub(super) fn expert_share(&self, spill: Spill) -> f64 {
        f64::from(spill.expert_layers) / self.shape.experts.layers.max(1.0)
    }

    /// The share of the caches that is in RAM.
    pub fn cache_share_in_ram(&self, spill: Spill) -> f64 {
        if self.runtime == Runtime::Ggml {
            f64::from(spill.layers) / self.shape.blocks
        } else {
            0.0
        }
    }

    /// The part of `weights` that `spill` leaves in RAM.
    pub fn spilled(&self, weights: Parts<Bytes>, spill: Spill) -> Parts<Bytes> {
        let whole = f64::from(spill.layers) / self.shape.blocks;
        Parts {
            mixers: weights.mixers * whole,
            dense: weights.dense * whole,
            experts: weights.experts * self.expert_share(spill),
            ..Parts::default()
        }
    }

    /// How fast the chips stream their weights.
    pub fn streaming_rate(&self) -> Bandwidth {
        match self.chip.kind {
            ChipKind::Cpu => self.cpu_rate(self.chip.bandwidth) * self.linking.width,
            _ => {
                let capped = self.config.settings.power_share.powf(self.constants[PowerBandwidth]);
                self.bandwidth() * (self.constants[BandwidthEfficiency] * capped)
            }
        }
    }

    /// How fast the host's CPU works through what is in its RAM.
    pub fn host_rate(&self) -> Bandwidth {
        self.cpu_rate(self.host_bandwidth())
    }

    /// The time that a pass waits for weights in RAM, while the card stands idle. llama.cpp works
    /// on a few tokens with the CPU; the server engines always fetch the weights over PCIe.
    pub fn spill_time(&self, tokens: f64, experts_read: f64) -> Seconds {
        // SGLang copies each offloaded layer whole, whichever experts are wanted.
        let read = if self.engine == Engine::Sglang { 1.0 } else { experts_read };
        let bytes = self.spilled(self.bytes, self.spill).streamed(read);
        let link = self.chip.link.bandwidth.min(HOST_LINK).min(self.host_bandwidth());
        let (on_cpu, copying) =
            (bytes / self.host_rate(), bytes / (link * self.constants[CopyEfficiency]));
        let copied = match self.runtime {
            Runtime::Ggml => ((tokens - 1.0) / (COPY_TOKENS - 1.0)).min(1.0),
            Runtime::Mlx | Runtime::Server => 1.0,
        };
        // Each layer whose experts are in RAM goes to the CPU and back.
        on_cpu + (copying.max(on_cpu) - on_cpu) * copied
    }

    /// No host is taken to be faster than its card.
    fn host_bandwidth(&self) -> Bandwidth {
        Bandwidth::from_gb_per_s(self.config.offload.ram_gb_per_s).min(self.chip.bandwidth)
    }

    /// More channels help less and less, as the cores become the limit.
    fn cpu_rate(&self, ram: Bandwidth) -> Bandwidth {
        let cores = Bandwidth::from_gb_per_s(self.constants[CoreBandwidth]);
        Bandwidth(((ram * self.constants[RamEfficiency]).0.recip() + cores.0.recip()).recip())
    }
}
