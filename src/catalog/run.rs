//! Measured runs, in the form of `assets/data/measurements.csv`, and whom they are credited to.

use super::{
    Chip, Engine, Format, FormatKind, KnownFile, KvFormat, MOST_LINKED, Model, Setup, Split,
};
use crate::text::records::{Record, Records, is_blank};
use crate::text::{figure, quoted};
use crate::units::{Bytes, Seconds};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Prefill,
    Decode,
}

impl Phase {
    pub fn id(self) -> &'static str {
        match self {
            Self::Prefill => "prefill",
            Self::Decode => "decode",
        }
    }

    pub fn find(name: &str) -> Option<Self> {
        [Self::Prefill, Self::Decode].into_iter().find(|it| it.id().eq_ignore_ascii_case(name))
    }
}

/// What a run's rate was worked out from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    /// The phase's own time.
    Direct,
    /// Time to first token.
    FirstToken,
    /// A server's time per output token, with the stalls for other users' prefill.
    PerToken,
    /// Wall time, prefill included.
    EndToEnd,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub source: String,
    pub setup: Setup,
    pub split: Split,
    pub model: Arc<Model>,
    pub format: &'static Format,
    pub file: Option<KnownFile>,
    pub kv: KvFormat,
    pub engine: Engine,
    pub phase: Phase,
    pub metric: Metric,
    pub prompt: u32,
    pub answer: u32,
    /// Tokens already cached when the phase began.
    pub depth: u32,
    pub users: u32,
    /// Summed over the users. A row that only asks for a prediction has none.
    pub tokens_per_s: Option<f64>,
    pub first_token: Option<Seconds>,
    pub old_build: bool,
    pub lengths_unknown: bool,
    /// Requests waited in a queue, so the time to first token says little of the chip.
    pub queued: bool,
    /// The run was told to use 16-bit math where the chip has narrower.
    pub weight_only: bool,
}

/// The lengths taken for a run that gives none: llama-bench's defaults.
const USUAL_PROMPT: u32 = 512;
const USUAL_ANSWER: u32 = 128;

impl Run {
    pub const MOST_PROMPT: u32 = 10_485_760;
    pub const MOST_ANSWER: u32 = 1_048_576;
    pub const MOST_USERS: u32 = 4096;

    /// The columns of the measurements file.
    pub const COLUMNS: &str = "source,chip,chips,split,model,model_as_run,quant,weights_gb,kv,\
        engine,engine_version,date,phase,metric,prompt,answer,depth,users,tokens_per_s,ttft_ms,\
        backend,flags,notes";

    pub fn read(row: Record, chips: &[Arc<Chip>], models: &[Arc<Model>]) -> Result<Self, String> {
        if row.overflows() {
            return Err("it has more cells than the header; is a separator not quoted?".into());
        }
        let chip = named(row, "chip", |id| Chip::find(id, chips))?;
        let model = named(row, "model", |id| Model::find(id, models))?;
        let size = row.decimal("weights_gb")?.map(Bytes::from_gb);
        let format = named(row, "quant", |name| format_as_run(name, &model, size))?;
        let engine = named(row, "engine", Engine::find)?;
        if !engine.runs_on(&chip) {
            return Err(format!("{} does not run on {}", engine.name(), chip.short_name));
        }
        let phase = named(row, "phase", Phase::find)?;
        let flags = row.text("flags").to_ascii_lowercase();
        let prompt = bounded(row, "prompt", 0, Self::MOST_PROMPT)?;
        let answer = bounded(row, "answer", 0, Self::MOST_ANSWER)?;
        let lengths_unknown = flags.contains("lengths-unknown");
        let (column, own_length) =
            if phase == Phase::Prefill { ("prompt", prompt) } else { ("answer", answer) };
        if own_length.unwrap_or(0) == 0 && !lengths_unknown {
            return Err(format!("{column} is empty or 0, and flags lacks lengths-unknown"));
        }
        let prompt = prompt.unwrap_or(if lengths_unknown { USUAL_PROMPT } else { 0 });
        let count = bounded(row, "chips", 1, MOST_LINKED)?.unwrap_or(1);
        let tokens_per_s = row.decimal("tokens_per_s")?;
        if tokens_per_s.is_some_and(|rate| !(1e-4..=1e9).contains(&rate)) {
            return Err("tokens_per_s must be above 0 and under a billion".into());
        }
        Ok(Self {
            source: row.text("source").into(),
            setup: Setup { count, ..Setup::single(chip) },
            split: optional(row, "split", Split::find)?.unwrap_or(Split::usual(engine)),
            file: size.map(|size| KnownFile::of_size(&model.shape, format, size)).transpose()?,
            model,
            format,
            kv: kv_as_run(row, format, &flags)?,
            engine,
            phase,
            metric: metric(row, phase)?,
            prompt: if phase == Phase::Prefill { prompt.max(1) } else { prompt },
            answer: answer.filter(|&tokens| tokens > 0).unwrap_or(USUAL_ANSWER),
            depth: bounded(row, "depth", 0, Self::MOST_PROMPT)?
                .unwrap_or(if phase == Phase::Decode { prompt } else { 0 }),
            users: bounded(row, "users", 1, Self::MOST_USERS)?.unwrap_or(1),
            tokens_per_s,
            first_token: row.decimal("ttft_ms")?.filter(|&ms| ms > 0.0).map(Seconds::from_millis),
            old_build: flags.contains("old-build"),
            lengths_unknown,
            queued: flags.contains("long-ttft"),
            weight_only: row.text("notes").contains("marlin"),
        })
    }

    /// Whether the run can set a level: today's software, at known lengths.
    pub fn is_current(&self) -> bool {
        !self.old_build && !self.lengths_unknown
    }
}

fn optional<T>(
    row: Record,
    column: &str,
    find: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    match row.text(column) {
        text if is_blank(text) => Ok(None),
        text => find(text).map(Some).ok_or(format!("{column} {} is not known", quoted(text))),
    }
}

fn named<T>(row: Record, column: &str, find: impl Fn(&str) -> Option<T>) -> Result<T, String> {
    optional(row, column, find)?.ok_or(format!("{column} is empty"))
}

fn bounded(row: Record, column: &str, least: u32, most: u32) -> Result<Option<u32>, String> {
    match row.count(column)? {
        Some(value) if value < f64::from(least) || value > f64::from(most) => {
            Err(format!("{column} must be from {least} to {}", figure::whole(most.into())))
        }
        value => Ok(value.map(|value| value as u32)),
    }
}

fn metric(row: Record, phase: Phase) -> Result<Metric, String> {
    match (row.text("metric").to_ascii_lowercase().as_str(), phase) {
        ("direct" | "", _) => Ok(Metric::Direct),
        ("ttft", Phase::Prefill) => Ok(Metric::FirstToken),
        ("tpot", Phase::Decode) => Ok(Metric::PerToken),
        ("e2e", Phase::Decode) => Ok(Metric::EndToEnd),
        (other, _) => Err(format!("metric {} does not measure {}", quoted(other), phase.id())),
    }
}

/// An unlisted GGUF mix stands as the format that it is built on, or the nearest of its size.
fn format_as_run(name: &str, model: &Model, size: Option<Bytes>) -> Option<&'static Format> {
    let name = name.to_ascii_lowercase();
    let base = name.trim_start_matches("ud-").trim_end_matches("_xl");
    let is_gguf = base.trim_start_matches(['i', 't']).starts_with('q');
    let bits = size.filter(|_| is_gguf).map(|size| size.0 * 8.0 / model.shape.total_parameters());
    [&name, base, &format!("{base}_m")]
        .into_iter()
        .find_map(Format::find)
        .or(bits.map(|bits| Format::nearest(FormatKind::Gguf, bits)))
}

/// Where a source does not state the KV format of FP8 or NVFP4 weights, it is taken as FP8:
/// some of those runs fit in memory no other way, and the rest are of the same series.
fn kv_as_run(row: Record, format: &Format, flags: &str) -> Result<KvFormat, String> {
    if flags.contains("kv-assumed") && matches!(format.id.as_str(), "fp8" | "nvfp4") {
        return Ok(KvFormat::Fp8);
    }
    Ok(optional(row, "kv", KvFormat::find)?.unwrap_or(KvFormat::F16))
}

/// Who published some runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub id: String,
    pub credit: String,
    pub url: String,
    pub licence: String,
    /// False where the figures were read from a copy of the table.
    pub first_hand: bool,
    pub notes: String,
}

impl Source {
    /// Reads `assets/data/sources.csv`.
    pub fn read_all(text: &str) -> Vec<Self> {
        let read = |row: Record| Self {
            id: row.text("source").into(),
            credit: row.text("credit").into(),
            url: row.text("url").into(),
            licence: row.text("licence_if_known").into(),
            first_hand: row.text("first_hand") != "no",
            notes: row.text("notes").into(),
        };
        Records::shipped(text).iter().map(read).collect()
    }
}
