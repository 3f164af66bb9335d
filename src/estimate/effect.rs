//! The things in a scenario that need measured runs of their own to be trusted.

use super::deployment::Deployment;
use super::{Request, Way};
use crate::catalog::{Engine, KvFormat, LinkKind, Phase, Platform, Runtime, Split};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator};

/// Twice the longest context among the measured runs.
pub const FAR_CONTEXT: f64 = 262_144.0;

/// The serialized names are in the JSON document's `untested`, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Speculation,
    Offload,
    Fp8Kv,
    BlockKv,
    /// These five are a tensor split over one kind of link.
    Fabric,
    Pcie,
    Ethernet,
    Thunderbolt,
    OldThunderbolt,
    GgmlTensor,
    /// llama.cpp's layer split over cards in one machine.
    Layer,
    /// Any other layer split.
    FarLayer,
    Cluster,
    Ollama,
    MlxBatch,
    ForeignFormat,
    Compressed,
    FarContext,
    OwnChip,
    UnlikeCards,
    Cpu,
    IntelArc,
    /// A tensor split over more Macs than any run has.
    ManyMacs,
    SglangOnMac,
    Looped,
    Ternary,

    /// The model's design could not be followed, so its sizes are unsure.
    UnknownDesign,
    /// The engine is not known to implement the model's type, or only a fork of it loads the file.
    Unsupported,
    /// Hardly any recent run has a chip of this design with this kind of engine.
    NewPair,
    /// The same for this whole way of running, on that maker's chips.
    #[strum(disabled)]
    #[serde(untagged, skip_deserializing, serialize_with = "Way::serialize_id")]
    Combination(Way),
}

impl Effect {
    pub fn touches(self, phase: Phase) -> bool {
        phase == Phase::Decode || !matches!(self, Self::Speculation | Self::Fp8Kv | Self::MlxBatch)
    }
}

impl Deployment<'_> {
    pub fn effects(&self, request: Request) -> impl Iterator<Item = Effect> {
        Effect::iter().filter(move |&effect| self.has(effect, request))
    }

    fn has(&self, effect: Effect, request: Request) -> bool {
        let (runtime, link) = (self.runtime, self.link());
        let by_tensors = self.linking.width > 1.0;
        let by_layers = self.linking.split == Split::Layer && self.setup.chips() > 1;
        let cards_in_llama_cpp = runtime == Runtime::Ggml && self.chip.is_card();
        let over = |kind| by_tensors && link.kind == kind;
        let on = |platform| self.setup.groups().any(|group| group.chip.family.platform == platform);
        match effect {
            Effect::Speculation => self.config.speculation.is_on(),
            Effect::Offload => self.is_offloaded(),
            Effect::Fp8Kv => self.config.kv == KvFormat::Fp8 && runtime == Runtime::Server,
            Effect::BlockKv => self.config.kv != KvFormat::F16 && !self.has(Effect::Fp8Kv, request),
            Effect::Fabric => over(LinkKind::Fabric),
            Effect::Pcie => over(LinkKind::Pcie),
            Effect::Ethernet => over(LinkKind::Ethernet),
            Effect::Thunderbolt => over(LinkKind::Thunderbolt) && link.rdma == Some(true),
            Effect::OldThunderbolt => over(LinkKind::Thunderbolt) && link.rdma != Some(true),
            Effect::GgmlTensor => by_tensors && runtime == Runtime::Ggml,
            Effect::Layer => by_layers && cards_in_llama_cpp,
            Effect::FarLayer => by_layers && !cards_in_llama_cpp,
            Effect::Cluster => self.setup.chips() > 8,
            Effect::Ollama => self.engine == Engine::Ollama,
            Effect::MlxBatch => runtime == Runtime::Mlx && request.users > 1,
            Effect::ForeignFormat => {
                !self.engine.backend(self.chip).is_made_for(self.config.format)
            }
            Effect::Compressed => self.shape.attention.iter().any(|group| group.ratio > 0.0),
            Effect::FarContext => request.context() > FAR_CONTEXT,
            Effect::OwnChip => self.setup.groups().any(|group| group.chip.is_own()),
            Effect::Looped => self.shape.loops > 0.0,
            Effect::Ternary => self.shape.ternary_file().is_some(),
            Effect::UnknownDesign => self.shape.unsure > 0.0,
            Effect::Unsupported => !self.is_supported(),
            // Only the calibration knows.
            Effect::NewPair | Effect::Combination(_) => false,
            Effect::UnlikeCards => self.setup.is_mixed(),
            Effect::Cpu => on(Platform::Cpu),
            Effect::IntelArc => on(Platform::Xpu),
            Effect::ManyMacs => over(LinkKind::Thunderbolt) && self.setup.chips() > 4,
            Effect::SglangOnMac => self.engine == Engine::Sglang && runtime == Runtime::Mlx,
        }
    }
}
