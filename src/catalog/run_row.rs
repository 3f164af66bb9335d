//! A row of `measurements.csv` as it was written, and the [`Run`] that it stands for. People type
//! these rows and spreadsheets save them, so the cells are kept as text and read leniently.

use super::run_settings::{MAX_MICRO_BATCH, stand_in};
use super::{
    Chip, Engine, FileSizeError, Format, FormatKind, KnownFile, KvFormat, MAX_ANSWER, MAX_PROMPT,
    MAX_USERS, Math, Metric, Model, Phase, Run, Split, digest, nearest_chips, nearest_models,
};
use crate::text::records::{self, RecordError};
use crate::text::{figure, number, quoted};
use crate::units::{Bytes, Seconds};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The lengths taken for a run that gives none: llama-bench's defaults.
const USUAL_PROMPT: u32 = 512;
const USUAL_ANSWER: u32 = 128;

macro_rules! run_row {
    ($($column:ident),*) => {
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
        #[serde(default)]
        pub struct RunRow {
            $(pub $column: String,)*
        }

        impl RunRow {
            /// Links hold the cells in this order, so a new column goes at the end.
            pub const COLUMNS: &[&str] = &[$(stringify!($column)),*];

            pub fn cells(&self) -> Vec<&str> {
                vec![$(&self.$column),*]
            }

            pub fn cells_mut(&mut self) -> Vec<&mut String> {
                vec![$(&mut self.$column),*]
            }
        }
    };
}

run_row! {
    source, chip, chips, split, model, model_as_run, quant, weights_gb, kv, engine, engine_version,
    date, phase, metric, prompt, answer, depth, users, tokens_per_s, ttft_ms, backend, flags, notes,
    draft, drafter, accept, accept_kind, baseline_tokens_per_s, offload_layers, offload_kind, ram_gb,
    ram_gbs, link, parallel, micro_batch, power_cap_w, arrival, median_ttft_ms, max_seqs,
    flash_attention, requests, lengths_vary
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("{0} is empty")]
    Empty(&'static str),
    #[error("{column} {} is not known{}", quoted(text), nearest(column, text))]
    Unknown { column: &'static str, text: String },
    #[error("its model is not in the catalog, as its flags say")]
    UnlistedModel,
    #[error("{column} is {}, which is not a number", quoted(text))]
    NotANumber { column: &'static str, text: String },
    #[error("{column} is {}, which is not a whole number", quoted(text))]
    NotACount { column: &'static str, text: String },
    #[error("{column} is {}, but must be from {} to {}", quoted(text), figure::exact(*min), figure::exact(*max))]
    OutOfRange { column: &'static str, text: String, min: f64, max: f64 },
    #[error("{0} is empty or 0, and flags lacks lengths-unknown")]
    NoLength(&'static str),
    #[error("it has no speed")]
    NoSpeed,
    #[error("metric {} does not measure {phase}", quoted(metric))]
    WrongMetric { metric: String, phase: Phase },
    #[error("{} does not run on {chip}", engine.name())]
    WrongEngine { engine: Engine, chip: String },
    #[error("weights_gb is {}: {cause}", quoted(text))]
    FileSize { text: String, cause: FileSizeError },
}

fn nearest(column: &str, text: &str) -> String {
    match column {
        "chip" => nearest_chips(text),
        "model" => nearest_models(text),
        _ => String::new(),
    }
}

impl RunRow {
    /// The columns that every link's runs have. The rest are written only where they are used.
    pub const FIRST_COLUMNS: usize = 23;

    pub fn cells_in_use(&self) -> Vec<&str> {
        let mut cells = self.cells();
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        cells.truncate(used.max(Self::FIRST_COLUMNS));
        cells
    }

    /// A digest of the cells, which ties a prediction to its row.
    pub fn id(&self) -> String {
        format!("{:08x}", digest(&self.cells().join("\n")))
    }

    /// `chips` and `models` are the user's own, which the row may name.
    pub fn to_run(&self, chips: &[Arc<Chip>], models: &[Arc<Model>]) -> Result<Run, RunError> {
        let setup = self.setup(chips)?;
        let chip = &setup.chip;
        let model = required("model", &self.model, |id| Model::find(id, models));
        let is_unlisted = self.has_flag("unlisted-model");
        let model =
            model.map_err(|cause| if is_unlisted { RunError::UnlistedModel } else { cause })?;
        let size = decimal("weights_gb", &self.weights_gb)?.map(Bytes::from_gb);
        let format = required("quant", &self.quant, |name| format_as_run(name, &model, size))?;
        let engine =
            required("engine", &self.engine, |name| Engine::find(name).or(stand_in(name)))?;
        if !engine.runs_on(chip) {
            return Err(RunError::WrongEngine { engine, chip: chip.short_name.clone() });
        }
        let phase = required("phase", &self.phase, |name| name.parse().ok())?;
        let (prompt, answer) = self.lengths(phase)?;
        let (drafts, in_ram) = (self.drafts()?, self.in_ram()?);
        let tokens_per_s = within("tokens_per_s", &self.tokens_per_s, 1e-4, 1e9)?;
        let file = size.map(|size| KnownFile::of_size(&model.shape, format, size)).transpose();
        let split = optional("split", &self.split, |name| name.parse().ok())?;
        let usual_depth = if phase == Phase::Decode { prompt } else { 0 };
        Ok(Run {
            source: self.source.clone(),
            split: split.unwrap_or(Split::usual(engine)),
            file: file
                .map_err(|cause| RunError::FileSize { text: self.weights_gb.clone(), cause })?,
            model,
            format,
            kv: self.kv_format(format)?,
            engine,
            phase,
            metric: self.metric_of(phase)?,
            prompt,
            answer,
            depth: count("depth", &self.depth, 0, MAX_PROMPT)?.unwrap_or(usual_depth),
            users: count("users", &self.users, 1, MAX_USERS)?.unwrap_or(1),
            tokens_per_s,
            ttft: milliseconds("ttft_ms", &self.ttft_ms)?,
            median_ttft: milliseconds("median_ttft_ms", &self.median_ttft_ms)?,
            requests: count("requests", &self.requests, 1, u32::MAX)?,
            max_running: count("max_seqs", &self.max_seqs, 1, MAX_PROMPT)?,
            micro_batch: count("micro_batch", &self.micro_batch, 1, MAX_MICRO_BATCH)?,
            settings: self.settings(chip, drafts)?,
            exclusion: self.exclusion(drafts),
            ram_gb_per_s: self.ram_speed()?,
            drafts,
            in_ram,
            setup,
        })
    }

    /// The same, for a row that has to give its speed.
    pub fn to_measured_run(
        &self,
        chips: &[Arc<Chip>],
        models: &[Arc<Model>],
    ) -> Result<Run, RunError> {
        let run = self.to_run(chips, models)?;
        run.tokens_per_s.and(Some(run)).ok_or(RunError::NoSpeed)
    }

    pub(super) fn has_flag(&self, flag: &str) -> bool {
        self.flags.to_ascii_lowercase().contains(flag)
    }

    /// The prompt and the answer. Only the length of the phase that was measured must be given.
    fn lengths(&self, phase: Phase) -> Result<(u32, u32), RunError> {
        let prompt = count("prompt", &self.prompt, 0, MAX_PROMPT)?;
        let answer = count("answer", &self.answer, 0, MAX_ANSWER)?.filter(|&tokens| tokens > 0);
        let unknown = self.has_flag("lengths-unknown");
        let prompt = prompt.unwrap_or(if unknown { USUAL_PROMPT } else { 0 });
        match phase {
            Phase::Prefill if prompt == 0 && !unknown => Err(RunError::NoLength("prompt")),
            Phase::Decode if answer.is_none() && !unknown => Err(RunError::NoLength("answer")),
            Phase::Prefill => Ok((prompt.max(1), answer.unwrap_or(USUAL_ANSWER))),
            Phase::Decode => Ok((prompt, answer.unwrap_or(USUAL_ANSWER))),
        }
    }

    fn metric_of(&self, phase: Phase) -> Result<Metric, RunError> {
        match (self.metric.to_ascii_lowercase().as_str(), phase) {
            ("direct" | "", _) => Ok(Metric::Direct),
            ("ttft", Phase::Prefill) => Ok(Metric::Ttft),
            ("tpot", Phase::Decode) => Ok(Metric::Tpot),
            ("e2e", Phase::Decode) => Ok(Metric::EndToEnd),
            (other, _) => Err(RunError::WrongMetric { metric: other.into(), phase }),
        }
    }

    /// Where a source does not state the KV format of NVFP4 weights, it is taken as FP8, which such
    /// checkpoints ask for.
    fn kv_format(&self, weights: &Format) -> Result<KvFormat, RunError> {
        if weights.kind == FormatKind::Server
            && weights.server_math == Math::Fp4
            && self.has_flag("kv-assumed")
        {
            return Ok(KvFormat::Fp8);
        }
        Ok(optional("kv", &self.kv, KvFormat::find)?.unwrap_or(KvFormat::F16))
    }
}

/// An unlisted GGUF mix stands as the format that it is built on, or the nearest of its size.
fn format_as_run(name: &str, model: &Model, size: Option<Bytes>) -> Option<&'static Format> {
    let name = name.to_ascii_lowercase();
    // Of a mix such as `iq2_xxs+q8_0`, the first holds most of the weights.
    let name = name.split('+').next().unwrap_or(&name).replace("mxfp8", "fp8");
    let base = name.trim_start_matches("ud-").trim_end_matches("_xl");
    let is_gguf = base.trim_start_matches(['i', 't']).starts_with('q');
    let bits = size.filter(|_| is_gguf).map(|size| size.per_weight(model.shape.total_parameters()));
    let listed = [&name, base, &format!("{base}_m")].into_iter().find_map(Format::find);
    listed.or(bits.map(|bits| Format::nearest(FormatKind::Gguf, bits)))
}

/// `None` for a blank cell.
pub(super) type Cell<T> = Result<Option<T>, RunError>;

pub(super) fn optional<T>(
    column: &'static str,
    text: &str,
    find: impl Fn(&str) -> Option<T>,
) -> Cell<T> {
    let unknown = || RunError::Unknown { column, text: text.into() };
    records::unless_blank(text).map(|text| find(text).ok_or_else(unknown)).transpose()
}

pub(super) fn required<T>(
    column: &'static str,
    text: &str,
    find: impl Fn(&str) -> Option<T>,
) -> Result<T, RunError> {
    optional(column, text, find)?.ok_or(RunError::Empty(column))
}

fn decimal(column: &'static str, text: &str) -> Cell<f64> {
    optional(column, text, number::decimal)
        .map_err(|_| RunError::NotANumber { column, text: text.into() })
}

pub(super) fn within(column: &'static str, text: &str, min: f64, max: f64) -> Cell<f64> {
    match decimal(column, text)? {
        Some(figure) if !(min..=max).contains(&figure) => {
            Err(RunError::OutOfRange { column, text: text.into(), min, max })
        }
        figure => Ok(figure),
    }
}

fn milliseconds(column: &'static str, text: &str) -> Cell<Seconds> {
    Ok(decimal(column, text)?.filter(|&ms| ms > 0.0).map(Seconds::from_millis))
}

pub(super) fn count(column: &'static str, text: &str, min: u32, max: u32) -> Cell<u32> {
    // Data frames save a column of counts as `512.000`, which is not 512,000.
    match optional(column, text.strip_suffix(".000").unwrap_or(text), number::count) {
        Err(_) => Err(RunError::NotACount { column, text: text.into() }),
        Ok(Some(count)) if count < min.into() || count > max.into() => Err(RunError::OutOfRange {
            column,
            text: text.into(),
            min: min.into(),
            max: max.into(),
        }),
        Ok(count) => Ok(count.map(|count| count as u32)),
    }
}
