//! The programs that run models.

use super::{Chip, ChipKind, Format, FormatKind, Platform};
use crate::text::squeezed;
use strum::{Display, EnumString};

/// `Display` gives the id, as in links and data files.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Runtime {
    Ggml,
    Mlx,
    Server,
}

super::data::serde_as_text!(Engine, Runtime);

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

    pub fn runs_on(self, chip: &Chip) -> bool {
        let platform = chip.family.platform;
        match self {
            Self::LlamaCpp | Self::Ollama => platform != Platform::Sram,
            Self::Mlx => platform == Platform::Metal,
            Self::Vllm | Self::Sglang => matches!(platform, Platform::Cuda | Platform::Rocm),
            Self::TensorRtLlm => platform == Platform::Cuda,
            Self::Vendor => platform == Platform::Sram,
        }
    }

    /// Whether files of `format` are made for this engine.
    pub fn loads(self, format: &Format) -> bool {
        match format.kind {
            FormatKind::Width | FormatKind::Float | FormatKind::Mxfp4 => true,
            FormatKind::Gguf => self.runtime() == Runtime::Ggml,
            FormatKind::Mlx => self.runtime() == Runtime::Mlx,
            FormatKind::Server => self.runtime() == Runtime::Server,
        }
    }

    /// The engine in use: the `wanted` one if it runs on the chip, else the chip's usual one,
    /// unless only another loads the format.
    pub fn choose(wanted: Option<Self>, chip: &Chip, format: &Format) -> Self {
        let usual = match (chip.family.platform, chip.kind) {
            (Platform::Sram, _) => Self::Vendor,
            (Platform::Metal, _) => Self::Mlx,
            (_, ChipKind::Datacenter) => Self::Vllm,
            _ => Self::LlamaCpp,
        };
        let suits = |engine: &Self| engine.runs_on(chip) && engine.loads(format);
        wanted
            .filter(|engine| engine.runs_on(chip))
            .or_else(|| [usual, Self::LlamaCpp, Self::Vllm].into_iter().find(suits))
            .unwrap_or(usual)
    }
}
