//! Works out what a text or some files are.

use super::bench::{self, Bench, BenchError};
use super::hub::{HubError, Wanted};
use super::{ImportError, Imported, MAX_TEXT_BYTES, ReadError, Source};
use super::{check_size, name_in, read_config, read_model, read_text, refuse_weights, start_of};
use crate::text::listed;
use crate::text::records::Records;

/// A browser stores about 5 million characters, which are under 32 MB once they are exported.
const MAX_EXPORT_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub enum Input {
    Model(Box<Imported>),
    Runs(Box<Bench>),
    /// A model that has still to be fetched.
    Address(Wanted),
}

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Model(#[from] ImportError),
    #[error(transparent)]
    Runs(#[from] BenchError),
    #[error(transparent)]
    Address(#[from] HubError),
    #[error(
        "This was not recognised. It can be a Hugging Face address such as Qwen/Qwen3-8B, a \
         config.json, a GGUF file, a file of saved items, or the output of {}. A table needs its \
         header row.",
        listed(bench::tool_names(), "or")
    )]
    Unknown,
    #[error(
        "These are rows for “tokenpace score”, which the page does not read. Paste the benchmark's own \
         output, or move saved runs with “Export all to a file”."
    )]
    Rows,
}

/// `name` is for a model that has none of its own.
pub fn recognise(text: &str, name: Option<&str>) -> Result<Input, InputError> {
    match bench::read(text) {
        Err(BenchError::NoRuns) => {}
        // An address may be copied in angle brackets.
        Err(BenchError::Read(ReadError::Html)) if Wanted::read(text).is_ok() => {}
        runs => return Ok(Input::Runs(Box::new(runs?))),
    }
    if text.contains('{') {
        // A config that parses as it is may have strings that look like a forum's marks.
        let is_quoted = text.lines().any(|line| line.trim_start().starts_with('>'));
        let text = if is_quoted { bench::unwrapped(text) } else { text.into() };
        Ok(Input::Model(Box::new(read_config(&text, name)?)))
    } else if Wanted::is_meant_by(text) {
        Ok(Input::Address(Wanted::read(text)?))
    } else if Records::read(text, "tokens_per_s").is_ok() {
        Err(InputError::Rows)
    } else {
        Err(InputError::Unknown)
    }
}

/// A GGUF model from its shards, or else the files' text, one after another, for [`recognise`].
pub async fn recognise_files(files: &[impl Source]) -> Result<Content, ImportError> {
    let first = files.first().ok_or(ImportError::NoFile)?;
    let start = start_of(first).await?;
    if start.starts_with(b"GGUF") {
        return Ok(Content::Model(Box::new(read_model(files).await?)));
    }
    refuse_weights(first, &start)?;
    let is_export = String::from_utf8_lossy(&start).contains("\"tokenpace\"");
    if is_export && files.len() == 1 {
        if first.size() > MAX_EXPORT_BYTES {
            return Err(ImportError::ExportTooLarge);
        }
        return Ok(Content::Text { text: first.decode().await?, name: None });
    }
    check_size(files.iter().map(|file| file.size().min(MAX_TEXT_BYTES + 1)).sum())?;
    let mut texts = Vec::new();
    for file in files {
        texts.push(read_text(file).await?);
    }
    // Only a benchmark's results may come in several files.
    let is_no_benchmark = |text: &String| matches!(bench::read(text), Err(BenchError::NoRuns));
    if texts.len() > 1 && texts.iter().any(is_no_benchmark) {
        return Err(ImportError::SeveralFiles);
    }
    Ok(Content::Text { text: texts.join("\n"), name: name_in(first) })
}

pub enum Content {
    Model(Box<Imported>),
    Text { text: String, name: Option<String> },
}
