//! Where a model's files can be had. The addresses were matched by name, and not tried.

use super::Model;
use super::data::{self, shipped};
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
