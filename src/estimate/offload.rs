//! Modifier: layers that do not fit on a card stay in system RAM, or a CPU runs them all.

use super::constants::Constant::*;
use super::deployment::Deployment;
use crate::catalog::{ChipKind, Engine, Os, Parts, Runtime};
use crate::units::{Bandwidth, Bytes, Compute, Flops, Seconds};

/// The fastest link between a card and its host: PCIe 5.0 x16.
const HOST_LINK: Bandwidth = Bandwidth::from_gb_per_s(64.0);
/// From this many tokens a pass, llama.cpp copies the weights to the card for their math.
const COPY_TOKENS: f64 = 32.0;

/// A PC's system RAM.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offload {
    /// In GiB; zero is off.
    pub ram_gib: f64,
    /// `None` until the user names their RAM. It is an integrated GPU's bandwidth too.
    pub ram_gb_per_s: Option<f64>,
}

impl Offload {
    pub const OFF: Self = Self { ram_gib: 0.0, ram_gb_per_s: None };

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

    /// Whether the CPU can take what does not fit. A Mac's and an integrated GPU's CPU has the same
    /// memory, but may use the part that the GPU is denied.
    pub fn can_offload(&self) -> bool {
        let is_a_mac_with_experts =
            self.os() == Os::Macos && self.engine == Engine::LlamaCpp && self.shape.has_experts();
        match self.chip.is_card() {
            true => self.config.offload.is_on(),
            false if self.runtime != Runtime::Ggml || self.setup.chips() > 1 => false,
            false => self.chip.is_integrated() || is_a_mac_with_experts,
        }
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
    pub fn spilled<T>(&self, weights: Parts<T>, spill: Spill) -> Parts<T>
    where
        T: Default + std::ops::Mul<f64, Output = T>,
    {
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
            ChipKind::Cpu => self.cpu_rate(self.chip_bandwidth()) * self.linking.width,
            _ => {
                let capped = self.power_share().powf(self.constants[PowerBandwidth]);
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
        let copying = self.copying(bytes);
        match self.runtime {
            Runtime::Ggml if tokens < COPY_TOKENS => self.on_the_cpu(tokens, bytes),
            Runtime::Ggml => copying.max(self.on_the_cpu(COPY_TOKENS, bytes)),
            Runtime::Mlx | Runtime::Server => copying,
        }
    }

    /// Weights go through a buffer in RAM on their way, so both the RAM and the link hold them up.
    fn copying(&self, bytes: Bytes) -> Seconds {
        let through_ram = bytes / (self.host_bandwidth() * self.constants[StagingEfficiency]);
        let link = self.chip.link.bandwidth.min(HOST_LINK) * self.constants[CopyEfficiency];
        if self.chip.is_card() { self.blend(through_ram, bytes / link).time } else { through_ram }
    }

    /// The CPU reads `bytes` and multiplies each token's weights. A layer that has only its experts
    /// in RAM goes there and back.
    fn on_the_cpu(&self, tokens: f64, bytes: Bytes) -> Seconds {
        let weights = self.spilled(self.parameters, self.spill);
        let operations = Flops(2.0 * tokens * weights.streamed(self.shape.experts.active_share()));
        let math = operations / Compute::from_tflops(self.constants[HostCompute]);
        let handovers = f64::from(self.spill.expert_layers.saturating_sub(self.spill.layers));
        self.blend(bytes / self.host_rate(), math).time
            + Seconds::from_micros(handovers * self.shape.passes() * self.constants[HandoverCost])
    }

    /// That of the RAM which the CPU works from: as it was named, or else as is assumed.
    pub fn ram_bandwidth(&self) -> Bandwidth {
        let named = self.config.offload.ram_gb_per_s.filter(|_| self.chip.uses_system_ram());
        named.map(Bandwidth::from_gb_per_s).or(self.chip.host_ram).unwrap_or(self.chip.bandwidth)
    }

    /// No host is taken to be faster than its card.
    fn host_bandwidth(&self) -> Bandwidth {
        self.ram_bandwidth().min(self.chip_bandwidth())
    }

    /// More channels help less and less, as the cores become the limit.
    fn cpu_rate(&self, ram: Bandwidth) -> Bandwidth {
        let cores = Bandwidth::from_gb_per_s(self.constants[CoreBandwidth]);
        Bandwidth(((ram * self.constants[RamEfficiency]).0.recip() + cores.0.recip()).recip())
    }
}
