//! Measured runs, and whom they are credited to.

use super::{Engine, Format, KnownFile, KvFormat, Model, Setup, Split};
use crate::units::Seconds;
use serde::Deserialize;
use std::sync::Arc;
use strum::{Display, EnumString};

/// The limits of a request, in a run or in a link.
pub const MAX_PROMPT: u32 = 10_485_760;
pub const MAX_ANSWER: u32 = 1_048_576;
pub const MAX_USERS: u32 = 4096;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, enum_map::Enum,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Phase {
    Prefill,
    Decode,
}

super::data::serde_as_text!(Phase);

/// What a run's rate was worked out from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    /// The phase's own time.
    Direct,
    /// Time to first token.
    Ttft,
    /// A server's time per output token, with the stalls for other users' prefill.
    Tpot,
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
    pub ttft: Option<Seconds>,
    /// Software of 2023 and 2024.
    pub old_build: bool,
    pub lengths_unknown: bool,
    /// Requests waited in a queue, so the time to first token says little of the chip.
    pub queued: bool,
    /// The run was told to use 16-bit math where the chip has narrower.
    pub weight_only: bool,
}

impl Run {
    /// Whether the run can correct an estimate: today's software, at known lengths.
    pub fn is_current(&self) -> bool {
        !self.old_build && !self.lengths_unknown
    }
}

/// Who published some runs: a row of `sources.csv`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Source {
    #[serde(rename = "source")]
    pub id: String,
    pub credit: String,
    pub url: String,
    #[serde(rename = "licence_if_known")]
    pub licence: Option<String>,
    /// False where the figures were read from a copy of the table.
    pub first_hand: bool,
    pub notes: String,
}
