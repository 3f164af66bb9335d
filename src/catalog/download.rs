//! Where a model's files can be had. The addresses were matched by name, and not tried.

use super::data::{self, shipped};
use super::{Engine, Model};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DownloadKind {
    /// A Hugging Face repository of GGUF files.
    Gguf,
    /// A tag in Ollama's library.
    Ollama,
    /// A Hugging Face repository that was converted for MLX.
    Mlx,
    /// Any other Hugging Face repository.
    Hub,
}

impl DownloadKind {
    /// Those that an engine loads, with its own kind first.
    pub fn loaded_by(engine: Engine) -> &'static [Self] {
        match engine {
            Engine::LlamaCpp => &[Self::Gguf],
            Engine::Ollama => &[Self::Ollama, Self::Gguf],
            Engine::Mlx => &[Self::Mlx, Self::Hub],
            Engine::Vllm | Engine::Sglang | Engine::TensorRtLlm | Engine::Vendor => &[Self::Hub],
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct Download {
    pub model: String,
    pub kind: DownloadKind,
    /// Ids of formats, or [`Download::AS_RELEASED`]. Empty where they are not recorded.
    #[serde(deserialize_with = "data::list")]
    pub formats: Vec<String>,
    pub id: String,
}

impl Download {
    /// Stands for the files of a model that was released with quantized experts.
    pub const AS_RELEASED: &str = "native";

    /// The formats that nearly every repository of GGUF files has.
    const COMMON_GGUF: [&str; 3] = ["q4_0", "q4_k_m", "q8_0"];

    pub fn lists(&self, format: &str) -> bool {
        self.formats.iter().any(|own| own == format)
    }

    /// Whether its formats are not recorded, but nearly every such repository has this one.
    pub fn is_likely_to_have(&self, format: &str) -> bool {
        self.formats.is_empty() && Self::COMMON_GGUF.contains(&format)
    }

    pub fn all() -> &'static [Self] {
        shipped!(Download, "downloads.csv")
    }

    /// Those of this very checkpoint: another of its shape has other weights.
    pub fn of(model: &Model, kind: DownloadKind) -> impl Iterator<Item = &'static Self> {
        Self::all()
            .iter()
            .filter(move |download| download.kind == kind && download.model == model.id)
    }
}
