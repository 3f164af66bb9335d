//! The programs that run models.

use super::data::{self, shipped};
use super::{Chip, ChipKind, Format, FormatKind, Platform, Setup};
use crate::text::squeezed;
use serde::Deserialize;
use strum::{Display, EnumString};

/// `Display` gives the id, as in links and data files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Engine {
    #[strum(to_string = "llama.cpp")]
    LlamaCpp,
    Ollama,
    Mlx,
    Vllm,
    Sglang,
    #[strum(to_string = "tensorrt-llm")]
    TensorRtLlm,
    /// The maker's own software on an SRAM chip. It cannot be chosen.
    Vendor,
}

/// Engines that are built alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Runtime {
    Ggml,
    Mlx,
    Server,
}

data::serde_as_text!(Engine, Runtime);

/// A row of `engines.csv`. An engine's [rules](super::Rule) add the exceptions.
#[derive(Deserialize)]
pub struct EngineFacts {
    engine: Engine,
    /// The release that was read.
    pub version: String,
    #[serde(deserialize_with = "data::list")]
    platforms: Vec<Platform>,
    /// The formats that are made for it, by id or by kind.
    #[serde(deserialize_with = "data::list")]
    formats: Vec<String>,
    /// Prompt tokens a pass.
    pub micro_batch: u32,
    /// The most requests that run at once.
    pub max_running: u32,
}

impl Engine {
    pub const CHOICES: [Self; 6] =
        [Self::LlamaCpp, Self::Ollama, Self::Mlx, Self::Vllm, Self::Sglang, Self::TensorRtLlm];

    /// By any spelling of its name.
    pub fn find(name: &str) -> Option<Self> {
        match squeezed(name).as_str() {
            "mlxlm" => Some(Self::Mlx),
            "trtllm" => Some(Self::TensorRtLlm),
            name => Self::CHOICES.into_iter().find(|engine| squeezed(engine.name()) == name),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::LlamaCpp => "llama.cpp",
            Self::Ollama => "Ollama",
            Self::Mlx => "MLX",
            Self::Vllm => "vLLM",
            Self::Sglang => "SGLang",
            Self::TensorRtLlm => "TensorRT-LLM",
            Self::Vendor => "the maker's software",
        }
    }

    pub fn runtime(self) -> Runtime {
        match self {
            Self::LlamaCpp | Self::Ollama => Runtime::Ggml,
            Self::Mlx => Runtime::Mlx,
            Self::Vllm | Self::Sglang | Self::TensorRtLlm | Self::Vendor => Runtime::Server,
        }
    }

    pub fn facts(self) -> &'static EngineFacts {
        let all = shipped!(EngineFacts, "engines.csv");
        all.iter().find(|facts| facts.engine == self).unwrap_or(&all[0])
    }

    /// The engine whose kernels do the work on `chip`.
    pub fn backend(self, chip: &Chip) -> Self {
        match (self, chip.family.platform) {
            (Self::Sglang, Platform::Metal) => Self::Mlx,
            _ => self,
        }
    }

    /// Ollama runs llama.cpp's code.
    pub fn kernels(self) -> Self {
        if self == Self::Ollama { Self::LlamaCpp } else { self }
    }

    /// Whether Tokenpace writes the line that starts it.
    pub fn has_command(self) -> bool {
        !matches!(self, Self::TensorRtLlm | Self::Vendor)
    }

    /// Whether it has a build for the chip's platform.
    pub fn runs_on(self, chip: &Chip) -> bool {
        self.facts().platforms.contains(&chip.family.platform)
    }

    pub fn runs_on_all_of(self, setup: &Setup) -> bool {
        setup.groups().all(|group| self.runs_on(&group.chip))
    }

    /// Whether files of `format` are made for this engine. It may load others too.
    pub fn is_made_for(self, format: &Format) -> bool {
        matches!(format.kind, FormatKind::Width | FormatKind::Float | FormatKind::Mxfp4)
            || format.is_among(&self.facts().formats)
    }

    /// Of the engines, only llama.cpp uses unlike cards to the full.
    pub fn usual_for(setup: &Setup) -> Self {
        if setup.is_mixed() { Self::LlamaCpp } else { Self::usual(&setup.chip) }
    }

    /// What most owners of the chip use.
    pub fn usual(chip: &Chip) -> Self {
        match (chip.family.platform, chip.kind) {
            (Platform::Sram, _) => Self::Vendor,
            (Platform::Metal, _) => Self::Mlx,
            (_, ChipKind::Datacenter) => Self::Vllm,
            _ => Self::LlamaCpp,
        }
    }
}
