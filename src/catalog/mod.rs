//! What is known about chips, models, formats, engines, prices and measured runs.
//! The facts themselves are in `assets/data/`.

mod chip;
mod engine;
mod format;
mod model;
mod price;
mod run;
mod setup;
mod shape;
mod shape_text;
mod weights;

pub use chip::{Chip, Family, Kind, LinkKind, Platform};
pub use engine::{Engine, Runtime};
pub use format::{Format, FormatKind, KvFormat, Packing};
pub use model::Model;
pub use price::{Price, PriceKind};
pub use run::{Metric, Phase, Run, Source};
pub use setup::{MOST_LINKED, Setup, Split};
pub use shape::{Attention, Dense, Experts, Recurrent, Shape};
pub use weights::{KnownFile, Parts};

/// How far a fact can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Published,
    Derived,
    Unverified,
    /// Typed or imported by the user.
    Yours,
}

impl Status {
    fn read(text: &str) -> Self {
        match text {
            "published" => Self::Published,
            "derived" => Self::Derived,
            _ => Self::Unverified,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::Derived => "derived",
            Self::Unverified => "unverified",
            Self::Yours => "yours",
        }
    }
}

/// The prefix of the ids of what users bring, which no catalog id has.
pub const OWN_PREFIX: &str = "my-";

/// An id for a user's chip or model: its name's letters, and a digest of `definition` that keeps
/// two different things of one name apart.
pub fn own_id(name: &str, definition: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.flat_map(|word| word.chars().chain(['-'])).take(24).collect();
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    let digest = name.bytes().chain(definition.bytes()).fold(2_166_136_261, fnv);
    let stem = format!("{OWN_PREFIX}{}", slug.to_ascii_lowercase());
    format!("{}-{:06x}", stem.trim_end_matches('-'), digest >> 8)
}

#[cfg(test)]
mod tests;
