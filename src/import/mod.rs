//! Readers for what users bring. Each returns a value with its notes, or the cause of refusal.

pub mod bench;
pub mod by_hand;
mod config;
mod file;
pub mod gguf;
pub mod hub;
mod json;
mod recognise;
pub mod renderer;
pub mod resize;

use crate::catalog::{Model, Origin, Shape, ShapeError};
use crate::text::{figure, label};
pub use config::read as read_config;
pub use file::{MAX_TEXT_BYTES, ReadError, Source, check_size, read_text};
pub use recognise::{Content, Input, recognise, recognise_files};

/// The longest name kept for a user's chip or model.
pub const MAX_NAME_CHARS: usize = 60;

/// What is read of a file to tell its kind.
const START_BYTES: u64 = 16;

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
    #[error("Choose one file, the shards of one GGUF model, or the results of one benchmark.")]
    SeveralFiles,
    #[error("This file of saved items is over 64 MB, which is more than a browser stores.")]
    ExportTooLarge,
    #[error("This is a safetensors file. Use the config.json beside it.")]
    Safetensors,
    #[error("This is not a GGUF file: it does not begin with “GGUF”.")]
    NotGguf,
    #[error("This model cannot be used: {0}.")]
    Shape(#[from] ShapeError),
}

impl ImportError {
    /// The type of what is a model all the same, for which the sizes on its card could stand.
    pub fn foreign_type(&self) -> Option<&str> {
        let Self::Config(config::ConfigError::ForeignLayers(kind, _)) = self else { return None };
        Some(match kind {
            config::UnknownArchitecture::Named(name) if Shape::is_architecture(name) => name,
            _ => "unknown",
        })
    }
}

/// A model that was read, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    pub model: Model,
    /// What the file left out, and the value that was taken.
    pub assumed: Vec<String>,
    /// Reasons to doubt the result.
    pub warnings: Vec<String>,
}

impl Imported {
    fn new(name: &str, shape: &Shape) -> Result<Self, ImportError> {
        let name = label(name, MAX_NAME_CHARS);
        let model = Model::own(if name.is_empty() { "My model" } else { &name }, shape)?;
        Ok(Self { model, assumed: Vec::new(), warnings: Vec::new() })
    }

    /// The same with the sizes from its card, as they were typed.
    pub fn sized(mut self, total: &str, active: &str) -> Result<Self, by_hand::FormError> {
        let shape = resize::from_its_card(&self.model.shape, total, active)?;
        if active.trim().is_empty() {
            let active = figure::parameters(shape.active_parameters());
            self.assumed.push(format!("{active} parameters are active, since that was not given"));
        }
        let resized = Self::new(&self.model.name, &shape)?.model;
        Ok(Self { model: resized.renamed(&self.model.name, self.model.origin()), ..self })
    }

    /// The same under another name, unless that is empty, and with another origin.
    pub fn renamed(self, name: &str, origin: Origin) -> Self {
        let name = Some(label(name, MAX_NAME_CHARS)).filter(|name| !name.is_empty());
        Self {
            model: self.model.renamed(name.as_ref().unwrap_or(&self.model.name), origin),
            ..self
        }
    }
}

/// Reads a model from a `config.json`, a GGUF file, or all the shards of one.
pub async fn read_model(files: &[impl Source]) -> Result<Imported, ImportError> {
    let first = files.first().ok_or(ImportError::NoFile)?;
    let start = start_of(first).await?;
    if start.starts_with(b"GGUF") {
        return gguf::read(files).await;
    }
    if files.len() > 1 {
        return Err(ImportError::SeveralFiles);
    }
    refuse_weights(first, &start)?;
    read_config(&read_text(first).await?, name_in(first).as_deref())
}

/// Names the files of weights that are no GGUF, which would else be refused as too long a text.
fn refuse_weights(file: &impl Source, start: &[u8]) -> Result<(), ImportError> {
    if start.get(4..10) == Some(b"\0\0\0\0{\"") {
        return Err(ImportError::Safetensors);
    }
    if file.name().to_ascii_lowercase().ends_with(".gguf") && file.size() > 65_536 {
        return Err(ImportError::NotGguf);
    }
    Ok(())
}

async fn start_of(file: &impl Source) -> Result<Vec<u8>, ReadError> {
    file.slice(0, file.size().min(START_BYTES) as usize).await
}

/// The model's name, where a config's file was saved under it.
fn name_in(file: &impl Source) -> Option<String> {
    let name = file.name();
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    (!stem.to_ascii_lowercase().starts_with("config")).then(|| stem.into())
}

#[cfg(test)]
mod tests;
