//! From a benchmark's words to the catalog's machine, model and format, for the user to confirm.

use super::devices::Device;
use super::{Bench, Subject};
use crate::catalog::{Chip, Download, Engine, Format, FormatKind, Model, Runtime, Setup, Shape};
use crate::import::by_hand;
use crate::text::name::{self, pieces};
use crate::text::{number, squeezed};
use itertools::Itertools;
use std::sync::Arc;

/// What makes a chip another one right after its name, as in RTX 3090 Ti.
const VARIANT_WORDS: [&str; 10] =
    ["ti", "super", "pro", "ultra", "nvl", "144", "d", "s", "nano", "nx"];
/// The same anywhere after it, as in RTX PRO 5000 Blackwell Laptop.
const LATER_VARIANT_WORDS: [&str; 3] = ["laptop", "mobile", "max"];
/// The shares of its size that a card may report. Error correction and drivers take some.
const REPORTED_MEMORY: std::ops::RangeInclusive<f64> = 0.85..=1.02;
const SERVER_CPUS: [&str; 3] = ["epyc", "xeon", "threadripper"];

/// llama.cpp's names for a format's size, and their letters in its id.
const SIZE_WORDS: [(&str, &str); 3] = [("medium", "m"), ("small", "s"), ("large", "l")];

/// The longest name of a format has this many words, as UD-Q4_K_XL does.
const MOST_FORMAT_WORDS: usize = 4;

/// A parameter count that is this near to a model's is enough to name it.
const SAME_COUNT: f64 = 0.002;
/// How far a model's parameter count may be from the one that llama.cpp printed. Its count
/// includes prediction layers, which the catalog leaves out.
const SAME_SIZE: f64 = 0.04;
/// The same for the size in a name, such as the 8B of a model of 8.8 billion.
const SAME_NAMED_SIZE: f64 = 0.25;

impl Subject {
    /// The chips that the devices are. A processor stands as a typical one of its kind.
    pub fn machine(&self) -> Option<Setup> {
        if let Some(name) = self.cpu.as_deref().map(squeezed) {
            let is_server = SERVER_CPUS.iter().any(|word| name.contains(word));
            let id = if is_server { "cpu-ddr5-12ch" } else { "cpu-ddr5-2ch" };
            return Chip::find(id, &[]).map(Setup::single);
        }
        let mut cards = self.devices.iter().map(Device::setup);
        let first = cards.next()??;
        cards.try_fold(first, |setup, card| setup.joined(&card?))
    }

    /// The user's own chip, if every device has its name.
    pub fn own_machine(&self, own: &[Arc<Chip>]) -> Option<Setup> {
        let is_it = |chip: &&Arc<Chip>| {
            squeezed(&chip.name).len() > 3 && self.devices.iter().all(|it| it.is_named(&chip.name))
        };
        let chip = own.iter().find(is_it).filter(|_| !self.devices.is_empty())?;
        Some(Setup { count: self.devices.len() as u32, ..Setup::single(chip.clone()) })
    }

    /// The first device that has a name and is not in the catalog, with the memory that it reports.
    pub fn unlisted_device(&self) -> Option<String> {
        let is_unlisted = |device: &&Device| !device.name.is_empty() && device.setup().is_none();
        let Device { name, memory_gib, .. } = self.devices.iter().find(is_unlisted)?;
        Some(memory_gib.map_or(name.clone(), |gib| format!("{name}, {} GB", gib.ceil())))
    }

    /// The model of that name and size, or else a typical one of that size.
    fn model(&self, own: &[Arc<Model>]) -> Option<Arc<Model>> {
        let named = self.named_model(own);
        let Some(total) = self.parameters else { return named };
        let words = self.description.to_ascii_lowercase();
        let routed = ["moe", ".a", "x7b", "x22b"].iter().any(|mark| words.contains(mark));
        let distance = |model: &Model| (model.shape.total_parameters() / total - 1.0).abs();
        let architecture = squeezed(words.split(' ').next().unwrap_or_default());
        let has_draft_layer = |model: &Model| {
            squeezed(&model.shape.architecture) == architecture
                && (with_draft_layer(&model.shape) / total - 1.0).abs() < SAME_COUNT
        };
        let alike = |model: &&Arc<Model>| {
            distance(model) < SAME_COUNT
                || has_draft_layer(model)
                || (distance(model) < SAME_SIZE && routed && model.shape.has_experts())
        };
        let known = Model::all().iter().chain(own).filter(alike);
        let nearest = known.min_by(|a, b| distance(a).total_cmp(&distance(b))).cloned();
        named.filter(|model| distance(model) < SAME_SIZE).or(nearest).or_else(|| {
            let label = words.split_once(".a").and_then(|(_, rest)| rest.split(' ').next());
            let active = label.and_then(number::parameters).filter(|&active| active < total);
            let name = self.description.split(' ').take(2).join(" ");
            let active = if routed { active? } else { total };
            let typical = by_hand::of_size(&format!("{name} (typical shape)"), total, active, None);
            Some(Arc::new(typical.ok()?.model))
        })
    }

    /// The model whose name is the longest part of this one, and whose size agrees with it. That
    /// keeps `deepseek-r1:8b` from being taken for DeepSeek R1.
    fn named_model(&self, own: &[Arc<Model>]) -> Option<Arc<Model>> {
        let (name, lower) = (squeezed(&self.name), self.name.to_ascii_lowercase());
        let size = size_in(&lower);
        let is_of_that_size = |model: &&Arc<Model>| {
            let is_near =
                |count: f64| size.is_none_or(|it| (count / it - 1.0).abs() < SAME_NAMED_SIZE);
            is_near(model.shape.total_parameters()) || is_near(model.shape.active_parameters())
        };
        let matched = |model: &Model| {
            let downloads = Download::all().iter().filter(|download| download.model == model.id);
            let mut names = downloads.filter_map(|download| download.id.rsplit('/').next());
            // Ollama's short tags begin its long ones.
            let is_download = |id: &str| {
                let id = id.to_ascii_lowercase();
                id == lower || (lower.contains(':') && id.starts_with(&format!("{lower}-")))
            };
            let own_name = squeezed(&model.name);
            match names.any(is_download) {
                true => Some(usize::MAX),
                false => (own_name.len() > 3 && name.contains(&own_name)).then_some(own_name.len()),
            }
        };
        let candidates = own.iter().chain(Model::all()).rev().filter(is_of_that_size);
        let matches = candidates.filter_map(|model| Some((matched(model)?, model)));
        matches.max_by_key(|(length, _)| *length).map(|(_, model)| model.clone())
    }
}

/// The parameters of a file that also holds a layer for drafts: one more block, and the matrix that
/// joins a token's embedding to the hidden state.
fn with_draft_layer(shape: &Shape) -> f64 {
    let total = shape.total_parameters();
    total + (total - shape.input - shape.output) / shape.blocks + 2.0 * shape.hidden.powi(2)
}

/// The parameters that a name such as `qwen3:8b` gives.
fn size_in(name: &str) -> Option<f64> {
    let mut words = name.split(['-', '_', ':', ' ']).filter(|word| word.ends_with(['b', 'B']));
    words.find_map(number::parameters)
}

impl Device {
    /// Whether it has that name, and is no variant of it.
    fn is_named(&self, name: &str) -> bool {
        name::after(&pieces(&self.name), &pieces(name)).is_some_and(|rest| {
            !rest.first().is_some_and(|next| VARIANT_WORDS.contains(&next.as_str()))
                && !rest.iter().any(|later| LATER_VARIANT_WORDS.contains(&later.as_str()))
        })
    }

    /// The chip with the longest of the names that this has, in the memory size that it reports. Of
    /// namesakes it is the first that has that size. A card of a size that is not listed is another.
    fn setup(&self) -> Option<Setup> {
        let matched_length = |name: &String| self.is_named(name).then(|| squeezed(name).len());
        let longest = |chip: &&Arc<Chip>| chip.device_names.iter().filter_map(matched_length).max();
        let named = Chip::all().iter().filter(|chip| longest(chip).is_some());
        named.max_set_by_key(longest).into_iter().find_map(|chip| {
            let mut sizes = chip.memory_options.iter().copied();
            let memory_gib = match self.memory_gib.filter(|_| chip.is_card()) {
                Some(gib) => sizes.find(|size| REPORTED_MEMORY.contains(&(gib / size)))?,
                None => chip.default_memory,
            };
            Some(Setup { memory_gib, ..Setup::single(chip.clone()) })
        })
    }
}

impl Bench {
    /// Among the catalog's models and the user's `own`. An Ollama name without a size in its tag
    /// stands for whichever size Ollama chose: `deepseek-r1` is a small distillation.
    pub fn model(&self, own: &[Arc<Model>]) -> Option<Arc<Model>> {
        let name = &self.subject.name;
        let is_sizeless = !name.contains(':') || name.ends_with(":latest");
        let is_open = self.engine == Engine::Ollama && is_sizeless && size_in(name).is_none();
        self.subject.model(own).filter(|_| !is_open)
    }

    /// Whether the output names no listed model, or gives only a size that several of them have.
    pub fn has_open_model(&self) -> bool {
        let Some(model) = self.model(&[]) else { return true };
        let is_twin = |other: &Arc<Model>| {
            let ratio = other.shape.total_parameters() / model.shape.total_parameters();
            other.id != model.id
                && other.shape.architecture == model.shape.architecture
                && (ratio - 1.0).abs() < SAME_COUNT
        };
        self.subject.named_model(&[]).as_ref() != Some(&model) && Model::all().iter().any(is_twin)
    }

    /// The format that the model's name or description has, or else the nearest by its size.
    pub fn format(&self) -> Option<&'static Format> {
        let Subject { description, name, size, parameters, .. } = &self.subject;
        let mut described = description.to_ascii_lowercase();
        for (word, letter) in SIZE_WORDS {
            described = described.replace(word, letter);
        }
        let named = format_named_in(name, self.engine);
        // A mix describes itself as the format that it is built on.
        let mix = named.filter(|format| format.id.starts_with("ud-"));
        let bits = size.zip(*parameters).map(|(size, count)| size.per_weight(count));
        let nearest = bits.map(|bits| Format::nearest(FormatKind::Gguf, bits));
        mix.or(format_named_in(&described, self.engine)).or(named).or(nearest)
    }
}

/// The format for `engine` that a name has. Marks within it do not count, so `IQ2XXS` is IQ2_XXS,
/// but it has to be made of whole words: "20B F16" is not BF16.
fn format_named_in(name: &str, engine: Engine) -> Option<&'static Format> {
    let lower = name.to_ascii_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.collect_vec();
    let phrases = (1..=MOST_FORMAT_WORDS).flat_map(|count| words.windows(count));
    let phrases = phrases.map(|phrase| phrase.concat()).collect_vec();
    // Ollama's own tags are all that it runs in formats that are not GGUF's.
    let is_tag = engine == Engine::Ollama && !lower.contains("gguf");
    let spellings = |format: &'static Format| -> Vec<&str> {
        let id = format.id.as_str();
        match (format.kind, engine.runtime()) {
            (FormatKind::Width, _) => Vec::new(),
            (FormatKind::Mlx, Runtime::Mlx) => id.strip_prefix("mlx-").into_iter().collect(),
            (FormatKind::Server, _) if engine.is_made_for(format) => {
                id.split('-').take(1).collect()
            }
            (FormatKind::Server, _) if is_tag && id == "nvfp4" => vec![id],
            (FormatKind::Server, _) if is_tag && id == "fp8" => vec![id, "mxfp8"],
            _ if !engine.is_made_for(format) || (is_tag && id.starts_with("gguf-")) => Vec::new(),
            _ => {
                // Only Unsloth's mixes end in XL, so their prefix is often left out.
                let short = id.strip_prefix("ud-").filter(|id| id.ends_with("_xl"));
                let others = short.into_iter().chain((id == "f16").then_some("fp16"));
                others.chain([id.trim_start_matches("gguf-")]).collect()
            }
        }
    };
    let spelled = Format::all().iter().flat_map(|format| {
        spellings(format).into_iter().map(move |spelling| (squeezed(spelling), format))
    });
    let named = spelled.filter(|(spelling, _)| phrases.contains(spelling));
    named.max_by_key(|(spelling, _)| spelling.len()).map(|(_, format)| format)
}
