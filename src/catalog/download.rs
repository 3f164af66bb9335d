//! Where a model's files can be had. `tokenpace catalog check` confirms them.

use super::data::{self, read_shipped};
use super::{Engine, Model, Status};
use crate::units::Bytes;
use itertools::Itertools;
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DownloadKind {
    /// A Hugging Face repository of GGUF files.
    Gguf,
    /// A tag in Ollama's library.
    Ollama,
    /// A tag there that Ollama runs in MLX, on a Mac. No estimate is of it.
    #[serde(rename = "ollama-mlx")]
    OllamaMlx,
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

#[derive(Debug, PartialEq, Deserialize)]
pub struct Download {
    pub model: String,
    pub kind: DownloadKind,
    /// Ids of formats, or [`Download::AS_RELEASED`]. Empty where they are not recorded.
    #[serde(deserialize_with = "data::list")]
    pub formats: Vec<String>,
    pub id: String,
    /// Whether its owner has to grant access first.
    pub gated: Option<bool>,
    /// Whether its files are known to include the model's draft head.
    pub draft_head: Option<bool>,
    pub status: Status,
    #[serde(skip)]
    pub files: Vec<DownloadFile>,
}

/// What is known of a download's file in one format.
#[derive(Debug, PartialEq, Deserialize)]
pub struct DownloadFile {
    model: String,
    download: String,
    /// One of its download's `formats`.
    pub format: String,
    gb: Option<f64>,
    /// Its repository and tag, where the format's name is not that tag.
    pub fetched_as: Option<String>,
    sharded: Option<bool>,
}

impl DownloadFile {
    pub fn size(&self) -> Option<Bytes> {
        self.gb.map(Bytes::from_gb)
    }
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

    pub fn file(&self, format: &str) -> Option<&DownloadFile> {
        self.files.iter().find(|file| file.format == format)
    }

    /// Ollama cannot pull a file that comes in shards.
    pub fn can_be_fetched(&self, format: &str, engine: Engine) -> bool {
        engine != Engine::Ollama || self.file(format).is_none_or(|file| file.sharded != Some(true))
    }

    /// In the order of their models' ids.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Download>> = LazyLock::new(Download::read_all);
        &ALL
    }

    /// Those of this very checkpoint: another of its shape has other weights.
    pub fn of(model: &Model, kind: DownloadKind) -> impl Iterator<Item = &'static Self> {
        let first = Self::all().partition_point(|download| download.model < model.id);
        let own = Self::all()[first..].iter().take_while(|download| download.model == model.id);
        own.filter(move |download| download.kind == kind)
    }

    fn read_all() -> Vec<Self> {
        let mut files = read_shipped!(DownloadFile, "files.csv")
            .into_iter()
            .into_group_map_by(|file| (file.model.clone(), file.download.clone()));
        let mut all = read_shipped!(Self, "downloads.csv");
        for download in &mut all {
            let key = (download.model.clone(), download.id.clone());
            download.files = files.remove(&key).unwrap_or_default();
        }
        all.sort_by(|a, b| a.model.cmp(&b.model));
        all
    }
}
