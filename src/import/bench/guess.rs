//! From a benchmark's words to the catalog's chip, model and format, for the user to confirm.

use super::{Bench, BenchError, Test};
use crate::catalog::{Chip, Format, FormatKind, Model, Phase, RunRow};
use crate::import::by_hand;
use crate::text::{figure, number, squeezed};
use crate::units::Bits;
use itertools::Itertools;
use std::sync::Arc;

/// Words after a chip's name that make it another chip, as in RTX 3090 Ti.
const VARIANT_WORDS: [&str; 4] = ["ti", "super", "laptop", "0"];

/// llama.cpp's names for a format's size, and their letters in its id.
const SIZE_WORDS: [(&str, &str); 3] = [("medium", "m"), ("small", "s"), ("large", "l")];

/// How far a model's parameter count may be from the one that llama-bench printed. Its count
/// includes prediction layers, which the catalog leaves out.
const SAME_SIZE: f64 = 0.04;

impl Bench {
    /// The chip with the longest of the device names that the output has.
    pub fn chip(&self) -> Option<Arc<Chip>> {
        let device = squeezed(&self.details.device);
        let matched_length = |name: &String| {
            let (_, rest) = device.split_once(&squeezed(name))?;
            (!VARIANT_WORDS.iter().any(|word| rest.starts_with(word))).then_some(name.len())
        };
        let longest = |chip: &Chip| chip.device_names.iter().filter_map(matched_length).max();
        let named = Chip::all().iter().filter(|chip| longest(chip).is_some());
        named.max_by_key(|chip| longest(chip)).cloned()
    }

    /// The known model of the printed size, or else a typical one of that size.
    pub fn model(&self, own: &[Arc<Model>]) -> Option<Arc<Model>> {
        let test = self.tests.first()?;
        let total = test.parameters?;
        let words = test.model.to_ascii_lowercase();
        let routed = ["moe", ".a", "x7b", "x22b"].iter().any(|mark| words.contains(mark));
        let distance = |model: &Model| (model.shape.total_parameters() / total - 1.0).abs();
        let alike = |model: &&Arc<Model>| {
            distance(model) < 0.002
                || (distance(model) < SAME_SIZE && routed && model.shape.has_experts())
        };
        let known = Model::all().iter().chain(own).filter(alike);
        let nearest = known.min_by(|a, b| distance(a).total_cmp(&distance(b))).cloned();
        nearest.or_else(|| {
            let label = words.split_once(".a").and_then(|(_, rest)| rest.split(' ').next());
            let active = label.and_then(number::parameters).filter(|&active| active < total);
            let name = test.model.split(' ').take(2).join(" ");
            let active = if routed { active? } else { total };
            let typical = by_hand::of_size(&format!("{name} (typical shape)"), total, active, None);
            Some(Arc::new(typical.ok()?.model))
        })
    }

    /// The format that the output states, or has in the file's name or the description, or else the
    /// nearest by size.
    pub fn format(&self) -> &'static Format {
        let Some(test) = self.tests.first() else { return Format::usual(4) };
        let mut described = test.model.to_ascii_lowercase();
        for (word, letter) in SIZE_WORDS {
            described = described.replace(word, letter);
        }
        let file = self.details.file_name.rsplit(['/', '\\']).next().unwrap_or("");
        // Whole words only: "20B F16" is not BF16.
        let words = |text: &str| {
            let mut parts =
                text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
            format!(" {} ", parts.join(" ").to_ascii_lowercase())
        };
        let named_in = |text: &str| {
            let stored = |format: &&Format| {
                matches!(format.kind, FormatKind::Gguf | FormatKind::Float | FormatKind::Mxfp4)
            };
            let (formats, text) = (Format::all().iter().filter(stored), words(text));
            formats
                .filter(|format| text.contains(&words(&format.id)))
                .max_by_key(|format| format.id.len())
        };
        let bits = test.size.zip(test.parameters).map(|(size, count)| size.per_weight(count));
        let mix = named_in(file).filter(|format| format.id.starts_with("ud-"));
        let stated = self.details.format.or(mix).or(named_in(&described));
        stated.unwrap_or(Format::nearest(FormatKind::Gguf, bits.unwrap_or(Bits(4.5))))
    }

    /// The tests as rows of the measurements file, on the chip and model that the user confirmed.
    pub fn rows(&self, chip: &Chip, model: &Model) -> Result<Vec<RunRow>, BenchError> {
        let chosen = model.shape.total_parameters();
        let mut printed = self.tests.iter().filter_map(|test| test.parameters);
        if let Some(printed) = printed.find(|count| (count / chosen - 1.0).abs() > 0.1) {
            return Err(BenchError::WrongModel { printed, model: model.name.clone(), chosen });
        }
        let row = |test: &Test| {
            let tokens = |phase| if test.phase == phase { test.tokens } else { 0 }.to_string();
            let gb = test.size.map(|size| figure::rounded(size.gb(), 4).to_string());
            RunRow {
                source: "yours".into(),
                chip: chip.id.clone(),
                chips: "1".into(),
                model: model.id.clone(),
                model_as_run: test.model.clone(),
                quant: self.format().id.clone(),
                weights_gb: gb.unwrap_or_default(),
                kv: test.kv.to_string(),
                engine: self.engine.to_string(),
                engine_version: self.details.engine_version.clone(),
                date: self.details.date.clone(),
                phase: test.phase.to_string(),
                metric: "direct".into(),
                prompt: tokens(Phase::Prefill),
                answer: tokens(Phase::Decode),
                depth: test.depth.to_string(),
                users: "1".into(),
                tokens_per_s: figure::rounded(test.tokens_per_s, 7).to_string(),
                backend: test.backend.clone(),
                ..RunRow::default()
            }
        };
        Ok(self.tests.iter().map(row).collect())
    }
}
