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
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, EnumString, enum_map::Enum,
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
    /// The median request's first token. `ttft` is usually a mean.
    pub median_ttft: Option<Seconds>,
    /// Requests sent in all, where that is known.
    pub requests: Option<u32>,
    /// The server's limit on running requests.
    pub max_running: Option<u32>,
    pub micro_batch: Option<u32>,
    pub drafts: Option<Drafts>,
    pub in_ram: Option<InRam>,
    /// The bandwidth of the system RAM, where it is stated.
    pub ram_gb_per_s: Option<f64>,
    pub settings: RunSettings,
    /// Why it is neither fitted nor scored, if it is not.
    pub exclusion: Option<Exclusion>,
}

/// The stated rules by which a run stays out of the fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Exclusion {
    NotInCatalog,
    OtherEngine,
    /// Attention is copied for groups of users, not split.
    DataParallel,
    LengthsUnknown,
    /// By n-grams, or with an unknown number of drafts.
    DraftsUnknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drafts {
    pub count: u32,
    pub by_head: bool,
    /// The mean tokens that a pass gained, where the source gives a way to tell.
    pub tokens_per_pass: Option<f64>,
}

/// The layers that a run kept in system RAM.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InRam {
    pub layers: u32,
    pub experts_only: bool,
}

/// How requests reach a server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    /// Each user sends again once answered, and their lengths differ, so they drift apart.
    Spread,
    /// The same with equal lengths, which keeps them partly in step.
    InStep,
    /// All at once.
    Burst,
}

/// What a run says of its software and its card, which the page has no controls for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunSettings {
    /// Whether llama.cpp used Vulkan and not the maker's own backend. `None` is the usual one.
    pub vulkan: Option<bool>,
    pub flash_attention: bool,
    /// Years before the end of the month in `today.csv`.
    pub age: f64,
    /// Software of 2023 and 2024.
    pub old_build: bool,
    /// It was told to use 16-bit math where the chip has narrower.
    pub weight_only: bool,
    /// A stated power limit over the chip's highest.
    pub power_share: Option<f64>,

    pub arrival: Arrival,
    /// It drafted, but does not say how many drafts were accepted.
    pub acceptance_unknown: bool,
}

impl RunSettings {
    /// What the page predicts: a current build with sensible settings.
    pub const TODAY: Self = Self {
        vulkan: None,
        flash_attention: true,
        age: 0.0,
        old_build: false,
        weight_only: false,
        power_share: None,
        arrival: Arrival::Spread,
        acceptance_unknown: false,
    };
}

impl Run {
    /// Whether its speed depends on the kind of RAM in its PC.
    pub fn uses_system_ram(&self) -> bool {
        let chip = &self.setup.chip;
        chip.uses_system_ram() && (chip.is_integrated() || self.in_ram.is_some())
    }

    /// Whether the run can correct everyone's estimates: recent software, with no drafts and no offload.
    pub fn is_plain(&self) -> bool {
        !self.settings.old_build
            && self.exclusion.is_none()
            && self.drafts.is_none()
            && self.in_ram.is_none()
    }
}

/// Who published some runs: a row of `sources.csv`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Source {
    #[serde(rename = "source")]
    pub id: String,
    /// Sources with one author or one script share this, and are left out of a fit together.
    pub origin: String,
    /// From 1 to 5.
    pub fold: u8,
    pub credit: String,
    pub url: String,
    #[serde(rename = "licence_if_known")]
    pub licence: Option<String>,
    /// False where the figures were read from a copy of the table.
    pub first_hand: bool,
    pub notes: String,
}
