//! What is known about chips, models, formats, engines, prices and measured runs.
//! The facts themselves are in `assets/data/`.

mod address;
mod chip;
pub mod data;
mod download;
mod engine;
mod engine_rule;
mod fallback;
mod family;
mod file_layers;
mod format;
mod format_loss;
mod interconnect;
mod memory_policy;
mod model;
mod month;
mod nearest;
mod parsers;
mod part;
mod price;
mod product;
mod projector;
mod ram;
mod rating;
mod run;
mod run_migration;
mod run_row;
mod run_settings;
mod sampling;
mod setup;
mod shape;
mod shape_text;
mod support;
mod system;
mod tariff;
mod thinking;
mod traits;
mod weights;

pub use address::{Address, HUB, NotAnAddress};
pub use chip::{Chip, ChipKind, Form};
pub use download::{Download, DownloadFile, DownloadKind};
pub use engine::{Engine, Runtime};
pub use engine_rule::{Condition, Consequence, Rule, Subject};
pub use family::{Family, Market, Platform};
pub use format::{Advice, Format, FormatKind, KvFormat, Math, Packing};
pub use format_loss::{FormatLoss, LossMetric};
pub use interconnect::{Interconnect, LinkKind};
pub use memory_policy::{LimitSetting, MemoryPolicy};
pub use model::{Model, Origin, same_layers};
pub use month::Month;
pub use nearest::{nearest_chips, nearest_models};
pub use parsers::Parsers;
pub use part::Part;
pub use price::{Price, PriceKind};
pub use product::Product;
pub use projector::Projector;
pub use ram::RamKind;
pub use rating::{Rating, RatingScale, ScaleKind};
pub use run::{
    Arrival, Exclusion, InRam, MAX_ANSWER, MAX_PROMPT, MAX_USERS, Metric, Phase, Run, RunSettings,
    Source,
};
pub use run_row::{RunError, RunRow};
pub use sampling::{Sampling, SamplingMode};
pub use setup::{MAX_CARDS, MAX_CHIPS, Setup, Split};
pub use shape::{Attention, Dense, Experts, Shape};
pub use shape_text::ShapeError;
pub use system::{Install, Os};
pub use tariff::{ApiPrice, Rental};
pub use thinking::{History, Thinking};
pub use traits::{Traits, Use};
pub use weights::{FileSizeError, KnownFile, Parts};

/// What a link means where it names no model, which never changes.
pub const DEFAULT_MODEL: &str = "llama-3.3-70b";

/// How far a fact can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Published,
    Derived,
    Unverified,
    /// Typed or imported by the user.
    #[serde(skip)]
    Yours,
}

/// The prefix of the ids of what users bring, which no catalog id has.
pub const OWN_PREFIX: &str = "my-";

/// An id for a user's chip or model: its name's letters, and a digest of `definition` that keeps
/// two different things of one name apart.
pub fn own_id(name: &str, definition: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.flat_map(|word| word.chars().chain(['-'])).take(24).collect();
    let stem = format!("{OWN_PREFIX}{}", slug.to_ascii_lowercase());
    format!("{}-{:06x}", stem.trim_end_matches('-'), digest(&format!("{name}{definition}")) >> 8)
}

/// The 32-bit FNV-1a hash. Saved ids are made with it, so it never changes.
pub fn digest(text: &str) -> u32 {
    text.bytes().fold(2_166_136_261, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619))
}

#[cfg(test)]
mod tests;
