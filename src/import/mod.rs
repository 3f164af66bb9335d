//! Readers for what users bring. Each returns a value with its notes, or the cause of refusal.

pub mod bench;
pub mod by_hand;
mod config;
mod file;
pub mod gguf;
pub mod hub;
mod json;
pub mod renderer;

use crate::catalog::{Engine, Format, Model, Shape, ShapeError};
use crate::text::label;
pub use config::read as read_config;
pub use file::{MAX_TEXT_BYTES, ReadError, Source, check_size, read_text};

/// The longest name kept for a user's chip or model.
pub const MAX_NAME_CHARS: usize = 60;

/// Why a file or text gave no model.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Config(#[from] config::ConfigError),
    #[error(transparent)]
    Gguf(#[from] gguf::GgufError),
    #[error("No file was chosen.")]
    NoFile,
    #[error("Choose one config.json, or the shards of one GGUF model.")]
    SeveralFiles,
    #[error("This is a safetensors file. Use the config.json beside it.")]
    Safetensors,
    #[error("This is not a GGUF file: it does not begin with “GGUF”.")]
    NotGguf,
    #[error("This model cannot be used: {0}.")]
    Shape(#[from] ShapeError),
}

/// A model that was read, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    pub model: Model,
    /// The format that the file's weights are stored in, if it says.
    pub format: Option<&'static Format>,
    /// The engine that the file is for, where its format does not say.
    pub engine: Option<Engine>,
    /// What the file left out, and the value that was taken.
    pub assumed: Vec<String>,
    /// Reasons to doubt the result.
    pub warnings: Vec<String>,
}

impl Imported {
    fn new(name: &str, shape: &Shape) -> Result<Self, ImportError> {
        let name = label(name, MAX_NAME_CHARS);
        let model = Model::own(if name.is_empty() { "My model" } else { &name }, shape)?;
        let format = model.shape.files.first().map(|file| file.format);
        Ok(Self { model, format, engine: None, assumed: Vec::new(), warnings: Vec::new() })
    }
}

/// Reads a model from a `config.json`, a GGUF file, or all the shards of one.
pub async fn read_model(files: &[impl Source]) -> Result<Imported, ImportError> {
    let first = files.first().ok_or(ImportError::NoFile)?;
    let start = first.slice(0, first.size().min(16) as usize).await?;
    if start.starts_with(b"GGUF") {
        return gguf::read(files).await;
    }
    if files.len() > 1 {
        return Err(ImportError::SeveralFiles);
    }
    let name = first.name();
    if start.get(4..10) == Some(b"\0\0\0\0{\"") {
        return Err(ImportError::Safetensors);
    }
    if name.to_ascii_lowercase().ends_with(".gguf") && first.size() > 65_536 {
        return Err(ImportError::NotGguf);
    }
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let names_the_model = !stem.to_ascii_lowercase().starts_with("config");
    read_config(&read_text(first).await?, Some(stem).filter(|_| names_the_model))
}

#[cfg(test)]
mod tests;
