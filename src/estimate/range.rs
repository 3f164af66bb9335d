//! How sure an estimate is: its 80% range, and what in it no run has tested.

use super::deployment::Deployment;
use super::{Basis, Level, Request};
use crate::catalog::{Engine, KvFormat, LinkKind, Phase, Runtime, Split};

/// Assumed: what each untested effect adds to the range, as a logarithm, in quadrature.
const UNTESTED_WIDTH: f64 = 0.3;
/// Twice the longest context among the measured runs.
pub const FAR_CONTEXT: f64 = 262_144.0;

/// The kinds of figure whose errors are counted apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Decode,
    Prefill,
    /// Either phase, with many users or many chips.
    Many,
    /// Time to first token on a server under load.
    FirstToken,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Decode, Self::Prefill, Self::Many, Self::FirstToken];

    pub fn of(phase: Phase, users: u32, chips: u32) -> Self {
        match phase {
            _ if users > 1 || chips > 1 => Self::Many,
            Phase::Decode => Self::Decode,
            Phase::Prefill => Self::Prefill,
        }
    }

    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Decode => ("decode", "Decode, one user"),
            Self::Prefill => ("prefill", "Prefill"),
            Self::Many => ("many", "Many users or chips"),
            Self::FirstToken => ("first-token", "First token on a busy server"),
        }
    }
}

/// How much is known near a scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// Runs set the level.
    Measured,
    /// The chip family has current runs with the engine.
    Nearby,
    Thin,
}

impl Evidence {
    pub const ALL: [Self; 3] = [Self::Measured, Self::Nearby, Self::Thin];

    pub fn id(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Nearby => "nearby",
            Self::Thin => "thin",
        }
    }
}

/// Something in a scenario that needs runs of its own to be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub id: &'static str,
    pub name: &'static str,
    /// Whether it touches prefill too. All touch decode.
    prefill: bool,
}

/// An 80% range, as factors on a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub low: f64,
    pub high: f64,
}

impl Band {
    /// `width` is a logarithm. The band also holds every run that set the level.
    pub fn new(width: f64, level: Level, untested: &[Effect], phase: Phase) -> Self {
        let effects = untested.iter().filter(|it| it.prefill || phase == Phase::Decode).count();
        let factor = (width.powi(2) + effects as f64 * UNTESTED_WIDTH.powi(2)).sqrt().exp();
        let spread = if level.basis == Basis::Estimated { Level::NONE } else { level };
        Self { low: factor.recip().min(spread.slowest), high: factor.max(spread.fastest) }
    }

    /// The same band, with its top held to `most`.
    pub fn under(self, most: f64) -> Self {
        Self { high: self.high.min(most.max(1.0)), ..self }
    }
}

/// A figure with its 80% range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranged<T> {
    pub value: T,
    pub low: T,
    pub high: T,
}

impl<T: PartialOrd> Ranged<T> {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }
}

impl Deployment<'_> {
    pub fn effects(&self, request: Request) -> Vec<Effect> {
        let (server, link) = (self.engine.runtime() == Runtime::Server, self.chip.link.kind);
        let tensor = self.linking.width > 1.0;
        let layer = self.linking.split == Split::Layer && self.setup.count > 1;
        let compressed = self.shape.attention.iter().any(|group| group.ratio > 0.0);
        let fp8_cache = self.kv == KvFormat::Fp8 && server;
        let ggml = self.engine.runtime() == Runtime::Ggml;
        let thunderbolt = tensor && link == LinkKind::Thunderbolt;
        let rdma = self.chip.link.name.ends_with('5');
        #[rustfmt::skip]
        let effects = [
            (self.speculation.is_on(), "speculation", "speculative decoding", false),
            (self.spilled.sum() > 0.0, "offload", "offload to system RAM", true),
            (fp8_cache, "fp8-kv", "an FP8 KV cache", false),
            (self.kv != KvFormat::F16 && !fp8_cache, "block-kv", "this KV format", true),
            (tensor && link == LinkKind::Fabric, "fabric", "a tensor split over this link", true),
            (tensor && link == LinkKind::Pcie, "pcie", "a tensor split over PCIe", true),
            (tensor && link == LinkKind::Ethernet, "ethernet", "a tensor split over Ethernet", true),
            (thunderbolt && rdma, "thunderbolt", "a tensor split over Thunderbolt 5", true),
            (thunderbolt && !rdma, "old-thunderbolt", "a tensor split over Thunderbolt 3 or 4", true),
            (tensor && ggml, "ggml-tensor", "a tensor split in this engine", true),
            (layer && ggml && self.chip.is_card(), "layer", "a layer split", true),
            (layer && !(ggml && self.chip.is_card()), "far-layer", "a layer split of this kind", true),
            (self.setup.count > 8, "cluster", "more than eight chips", true),
            (self.engine == Engine::Ollama, "ollama", "Ollama, taken to run as fast as llama.cpp", true),
            (self.engine == Engine::Mlx && request.users > 1, "mlx-batch", "many users in MLX", false),
            (!self.engine.loads(self.format), "foreign-format", "this format in this engine", true),
            (compressed, "compressed", "compressed attention", true),
            (request.context() > FAR_CONTEXT, "far-context", "a context this long", true),
            (self.chip.is_own(), "own-chip", "a chip of your own", true),
        ];
        let effect =
            |(on, id, name, prefill): (bool, _, _, _)| on.then_some(Effect { id, name, prefill });
        effects.into_iter().filter_map(effect).collect()
    }
}
