//! Readers for what users bring. Each returns a value with its notes, or the cause of refusal.

pub mod bench;
pub mod by_hand;
mod config;
pub mod gguf;
pub mod hub;
mod json;

use crate::catalog::{Engine, Format, Model, Shape};
use crate::text::{encoding, label};
pub use config::read as read_config;
use std::task::{Context, Poll, Waker};

/// The longest name kept for a user's chip or model.
pub const NAME_LIMIT: usize = 60;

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
    fn new(name: &str, shape: &Shape) -> Result<Self, String> {
        let name = label(name, NAME_LIMIT);
        let model = Model::own(if name.is_empty() { "My model" } else { &name }, shape)
            .map_err(|problem| format!("This model cannot be used: {problem}."))?;
        let format = model.shape.files.first().map(|file| file.format);
        Ok(Self { model, format, engine: None, assumed: Vec::new(), warnings: Vec::new() })
    }
}

/// A file that is read in slices, on disk or in the browser.
pub trait Slices {
    fn name(&self) -> String;
    fn size(&self) -> u64;
    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, String>;
}

/// Reads a whole file of text, within the limit.
pub async fn read_text(file: &impl Slices) -> Result<String, String> {
    encoding::check_size(file.size())?;
    encoding::decode(&file.slice(0, file.size() as usize).await?)
}

/// Reads a model from a `config.json`, a GGUF file, or all the shards of one.
pub async fn read_model<File: Slices>(files: &[File]) -> Result<Imported, String> {
    let first = files.first().ok_or("No file was chosen.")?;
    let start = first.slice(0, first.size().min(16) as usize).await?;
    if start.starts_with(b"GGUF") {
        return gguf::read(files).await;
    }
    if files.len() > 1 {
        return Err("Choose one config.json, or the shards of one GGUF model.".into());
    }
    let name = first.name();
    if start.get(4..10) == Some(b"\0\0\0\0{\"") {
        return Err("This is a safetensors file. Use the config.json beside it.".into());
    }
    if name.to_ascii_lowercase().ends_with(".gguf") && first.size() > 65_536 {
        return Err("This is not a GGUF file: it does not begin with “GGUF”.".into());
    }
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let is_telling = !stem.to_ascii_lowercase().starts_with("config");
    read_config(&read_text(first).await?, Some(stem).filter(|_| is_telling))
}

/// The readers are asynchronous for the browser's sake; a disk never makes them wait.
pub fn finish<T>(reading: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    match std::pin::pin!(reading).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => Err("the file is not ready".into()),
    }
}

#[cfg(test)]
mod tests;
