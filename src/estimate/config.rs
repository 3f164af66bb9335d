//! What is asked of the chips.

use super::fetch::Fetch;
use super::{Offload, Speculation};
use crate::catalog::{
    DownloadKind, Engine, Format, FormatKind, KnownFile, KvFormat, Model, Os, Parts, Projector,
    RunSettings, Runtime, Split,
};
use crate::units::{Bits, Bytes};
use std::sync::Arc;

/// The model and how it is run: all that stays the same from one request to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct EngineConfig {
    pub model: Arc<Model>,
    pub format: &'static Format,
    /// The very file of a measured run.
    pub file: Option<KnownFile>,
    pub kv: KvFormat,
    /// `None` leaves the choice to the chip.
    pub engine: Option<Engine>,
    /// `None` leaves the choice to the engine.
    pub split: Option<Split>,
    pub speculation: Speculation,
    pub offload: Offload,
    /// The share of a card that a server engine may take. `None` is the engine's own.
    pub gpu_share: Option<f64>,
    /// Prompt tokens a pass. `None` is the engine's own.
    pub micro_batch: Option<u32>,
    /// The tokens that are set aside for each user, where that is more than a request needs.
    pub context: Option<u32>,
    /// Whether requests may hold images.
    pub images: bool,
    /// That of a PC. Other machines have their own.
    pub os: Os,
    /// Only a measured run has others than today's.
    pub settings: RunSettings,
}

impl EngineConfig {
    pub fn plain(model: Arc<Model>, format: &'static Format) -> Self {
        Self {
            model,
            format,
            file: None,
            kv: KvFormat::F16,
            engine: None,
            split: None,
            speculation: Speculation::OFF,
            offload: Offload::OFF,
            gpu_share: None,
            micro_batch: None,
            context: None,
            images: false,
            os: Os::Linux,
            settings: RunSettings::TODAY,
        }
    }

    /// Whether images are asked for, and the model is known to take them.
    pub fn takes_images(&self) -> bool {
        self.images && Projector::size_of(&self.model).is_some()
    }

    pub fn bits(&self, runtime: Runtime) -> Parts<Bits> {
        self.file.map_or_else(|| self.model.shape.bits(self.format, runtime), |file| file.bits)
    }

    /// The size of the weights, whatever the chip: in its engine, or in one that suits the format.
    pub fn weights(&self) -> Bytes {
        self.weights_in(self.engine.unwrap_or(match self.format.kind {
            FormatKind::Mlx => Engine::Mlx,
            FormatKind::Server => Engine::Vllm,
            _ => Engine::LlamaCpp,
        }))
    }

    /// That of the download where it is known. 16, 8 and 4-bit name no file until there is a chip.
    pub fn weights_in(&self, engine: Engine) -> Bytes {
        let names_a_file = self.file.is_none() && self.format.kind != FormatKind::Width;
        let fetch = self.fetch(self.format, engine, DownloadKind::loaded_by(engine));
        let real = fetch.filter(|_| names_a_file).and_then(Fetch::size);
        real.unwrap_or_else(|| self.model.shape.size(self.bits(engine.runtime())))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub prompt: u32,
    pub answer: u32,
    /// Prompt tokens that are already in the KV cache.
    pub cached: u32,
    pub users: u32,
}

impl Request {
    pub const fn single(prompt: u32, answer: u32) -> Self {
        Self { prompt, answer, cached: 0, users: 1 }
    }

    /// The prompt tokens that have to be read: always at least one.
    pub fn fresh(self) -> f64 {
        self.prompt.saturating_sub(self.cached).max(1).into()
    }

    /// The tokens in one user's cache when the answer ends.
    pub fn context(self) -> f64 {
        f64::from(self.prompt) + f64::from(self.answer)
    }
}
