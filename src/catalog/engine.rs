//! The programs that run models.

use super::{Chip, Format, FormatKind, Kind, Platform};
use crate::text::squeezed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    LlamaCpp,
    Ollama,
    Mlx,
    Vllm,
    Sglang,
    TensorRtLlm,
    /// The maker's own software on an SRAM chip. It cannot be chosen.
    Vendor,
}

/// Engines that are built alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runtime {
    Ggml,
    Mlx,
    Server,
}

impl Runtime {
    pub fn id(self) -> &'static str {
        match self {
            Self::Ggml => "ggml",
            Self::Mlx => "mlx",
            Self::Server => "server",
        }
    }
}

impl Engine {
    pub const CHOICES: [Self; 6] =
        [Self::LlamaCpp, Self::Ollama, Self::Mlx, Self::Vllm, Self::Sglang, Self::TensorRtLlm];

    pub fn find(name: &str) -> Option<Self> {
        match squeezed(name).as_str() {
            "mlxlm" => Some(Self::Mlx),
            "trtllm" => Some(Self::TensorRtLlm),
            name => Self::CHOICES.into_iter().find(|engine| squeezed(engine.id()) == name),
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
            Self::LlamaCpp => ("llama.cpp", "llama.cpp"),
            Self::Ollama => ("ollama", "Ollama"),
            Self::Mlx => ("mlx", "MLX"),
            Self::Vllm => ("vllm", "vLLM"),
            Self::Sglang => ("sglang", "SGLang"),
            Self::TensorRtLlm => ("tensorrt-llm", "TensorRT-LLM"),
            Self::Vendor => ("vendor", "the maker's software"),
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
            (_, Kind::Datacenter) => Self::Vllm,
            _ => Self::LlamaCpp,
        };
        let suits = |engine: &Self| engine.runs_on(chip) && engine.loads(format);
        wanted
            .filter(|engine| engine.runs_on(chip))
            .or_else(|| [usual, Self::LlamaCpp, Self::Vllm].into_iter().find(suits))
            .unwrap_or(usual)
    }
}
