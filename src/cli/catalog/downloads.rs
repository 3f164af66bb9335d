//! A repository's files as rows of `downloads.csv` and `files.csv`.

use super::sheets::Sheets;
use crate::catalog::{Format, HUB, Runtime, Shape};
use crate::import::gguf;
use crate::import::hub::{Choice, Listing};
use crate::text::{figure, quoted};
use crate::units::Bytes;
use itertools::Itertools;

/// What keeps a format from being downloaded by its tag.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it has no single file in {0}")]
    NoFile(String),
    #[error("the tag {tag} picks {}", quoted(.picked))]
    WrongPick { tag: String, picked: String },
    #[error("it has no safetensors weights")]
    NoWeights,
    #[error("some of the shards of its {0} file are missing")]
    MissingShards(String),
    #[error("its {format} weights take {}, where this model's should take about {}", figure::file_size(*found), figure::file_size(*usual))]
    WrongSize { format: String, found: Bytes, usual: Bytes },
}

/// A file may be this many times the usual size for its format. Some hold towers and draft heads.
const BELIEVABLE: std::ops::Range<f64> = 0.6..1.9;

/// Whether `file` can be all of a model of `shape` in `format`.
pub fn verify(shape: &Shape, format: &str, file: &Choice) -> Result<(), Fault> {
    let shards = file.address.file().and_then(gguf::shard_names);
    if shards.is_some_and(|all| all.len() != file.shards as usize) {
        return Err(Fault::MissingShards(file.label.clone()));
    }
    let usual =
        shape.size(shape.bits(Format::with_id(format).unwrap_or(Format::usual(4)), Runtime::Ggml));
    let wrong = Fault::WrongSize { format: format.into(), found: file.size, usual };
    if BELIEVABLE.contains(&(file.size / usual)) { Ok(()) } else { Err(wrong) }
}

pub fn weights(listing: &Listing) -> Result<&Choice, Fault> {
    listing
        .choices
        .iter()
        .find(|choice| choice.address.file().is_none() && choice.shards > 0)
        .ok_or(Fault::NoWeights)
}

/// The GGUF file in `format`, if `tag` picks it. llama.cpp takes the first whose path has the tag before a
/// dot or a dash, so Q4_K_M can give UD-Q4_K_M.
pub fn gguf<'a>(listing: &'a Listing, format: &Format, tag: &str) -> Result<&'a Choice, Fault> {
    let path = |choice: &Choice| choice.address.file().unwrap_or_default().to_ascii_lowercase();
    let has_tag = |choice: &&Choice| {
        ['.', '-']
            .iter()
            .any(|mark| path(choice).contains(&format!("{}{mark}", tag.to_ascii_lowercase())))
    };
    let is_meant = |choice: &Choice| {
        Format::find(&choice.label) == Some(format) || choice.label.eq_ignore_ascii_case(tag)
    };
    match listing.choices.iter().filter(has_tag).min_by_key(|choice| choice.address.file()) {
        Some(picked) if is_meant(picked) => Ok(picked),
        Some(picked) if listing.choices.iter().any(is_meant) => Err(Fault::WrongPick {
            tag: tag.into(),
            picked: picked.address.file().unwrap_or_default().into(),
        }),
        _ => Err(Fault::NoFile(format.name.clone())),
    }
}

/// The catalog's formats that a repository of GGUF files has, each picked by its own label.
pub fn gguf_formats(listing: &Listing) -> Vec<(&'static Format, &Choice)> {
    let labels = listing
        .choices
        .iter()
        .filter(|choice| choice.address.file().is_some())
        .map(|choice| &choice.label);
    let file = |label: &String| {
        Format::find(label).and_then(|format| Some((format, gguf(listing, format, label).ok()?)))
    };
    labels.filter_map(file).unique_by(|(format, _)| &format.id).collect()
}

impl Sheets {
    pub fn record_file(&mut self, model: &str, format: &str, choice: &Choice) {
        let (repository, gb) = (choice.address.repository(), format!("{:.2}", choice.size.0 / 1e9));
        let key = [("model", model), ("download", repository), ("format", format)];
        let source = format!("{HUB}/{repository}");
        self.files
            .set(&key, &[("gb", &gb), ("status", "published"), ("source", &source), ("notes", "")]);
        if choice.address.file().is_some() {
            let is_usual = Format::with_id(format)
                .is_none_or(|it| it.name.eq_ignore_ascii_case(&choice.label));
            let fetched_as =
                if is_usual { String::new() } else { format!("{repository}:{}", choice.label) };
            self.files.set(
                &key,
                &[
                    ("fetched_as", &fetched_as),
                    ("sharded", if choice.shards > 1 { "true" } else { "" }),
                ],
            );
        }
    }

    /// Its row, and one for each of its files.
    pub fn record_download(&mut self, model: &str, kind: &str, files: &[(&str, &Choice)]) {
        let Some(repository) = files.first().map(|(_, choice)| choice.address.repository()) else {
            return;
        };
        let (formats, source) =
            (files.iter().map(|(format, _)| format).join(";"), format!("{HUB}/{repository}"));
        let cells = [("formats", formats.as_str()), ("status", "published"), ("source", &source)];
        self.downloads.set(&[("model", model), ("kind", kind), ("id", repository)], &cells);
        files.iter().for_each(|(format, choice)| self.record_file(model, format, choice));
    }
}
