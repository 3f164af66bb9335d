//! Modifier: chips linked by a layer split or a tensor split.

use super::constants::Constant::*;
use super::deployment::Deployment;
use crate::catalog::{Attention, Interconnect, LinkKind, Runtime, Setup, Split};
use crate::units::{Bytes, Seconds};

/// The most chips that one fast link joins. More form groups, which split the layers.
const MAX_TENSOR_WIDTH: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Linking {
    pub split: Split,
    /// Chips that work on a layer at once.
    pub width: f64,
    /// Groups of chips that take turns.
    pub stages: f64,
}

impl Linking {
    pub fn new(setup: &Setup, split: Split) -> Self {
        let stages = match split {
            Split::Layer => setup.chips(),
            Split::Tensor if setup.chip.is_sram() => 1,
            Split::Tensor => setup.chips().div_ceil(MAX_TENSOR_WIDTH),
        };
        Self { split, width: f64::from(setup.chips()) / f64::from(stages), stages: stages.into() }
    }

    /// Into how many pieces a cache divides: no fewer than one head a chip, so a latent is copied.
    pub fn cache_ways(self, group: &Attention) -> f64 {
        self.width.min(group.kv_heads)
    }
}

impl Deployment<'_> {
    /// The slowest of the chips' links.
    pub fn link(&self) -> &'static Interconnect {
        let links = self.setup.beside.iter().map(|group| group.chip.link);
        links.fold(self.setup.chip.link, |a, b| if b.bandwidth < a.bandwidth { b } else { a })
    }

    /// A tensor split sums its slices twice in each block; a layer split hands over once a stage.
    pub fn exchanges(&self, tokens: f64) -> Seconds {
        let Linking { width, stages, .. } = self.linking;
        let link = self.link();
        let latency = Seconds::from_micros(match link.kind {
            LinkKind::Fabric => self.constants[FabricExchange],
            LinkKind::Pcie => self.constants[PcieExchange],
            LinkKind::Thunderbolt => self.constants[ThunderboltExchange],
            LinkKind::Ethernet => self.constants[EthernetExchange],
        });
        let bandwidth = link.bandwidth * (self.constants[LinkEfficiency] / self.host_detour());
        let vectors = Bytes(2.0 * tokens * self.shape.hidden) / bandwidth;
        let handovers = (latency + vectors) * (stages.min(self.shape.blocks) - 1.0);
        if width == 1.0 {
            return handovers;
        }
        // In a ring, each chip sends all but its own slice twice.
        let ring = 2.0 * (width - 1.0) / width;
        handovers
            + (latency * ring.sqrt() + vectors * ring)
                * (2.0 * self.shape.blocks * self.shape.passes())
    }

    /// Cards that cannot reach each other's memory exchange through the host's, which they all
    /// share. This is how many times longer that takes.
    fn host_detour(&self) -> f64 {
        let is_direct = self.link().kind != LinkKind::Pcie
            || self.setup.groups().all(|group| group.chip.family.peer_access);
        if is_direct { 1.0 } else { self.linking.width.powf(self.constants[HostSharing]) }
    }

    /// The speed-up from stages working on different passes of a prompt.
    pub fn pipeline_gain(&self, passes: f64) -> f64 {
        let stages = self.linking.stages.min(self.shape.blocks);
        let busy = passes * stages / (passes + stages - 1.0);
        1.0 + self.constants[PipelineOverlap] * (busy - 1.0)
    }

    /// Server engines keep each stage busy with its own share of the users.
    pub fn users_per_pass(&self, users: f64) -> f64 {
        match self.runtime {
            Runtime::Server => (users / self.linking.stages).max(1.0),
            Runtime::Ggml | Runtime::Mlx => users,
        }
    }
}
