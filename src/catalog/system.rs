//! The operating systems, and how each engine is installed on them.

use super::data::{self, shipped};
use super::{Engine, Platform};
use serde::Deserialize;

/// `Display` gives the id, as in links.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Os {
    #[default]
    Linux,
    Windows,
    Macos,
}

impl Os {
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::Windows => "Windows",
            Self::Macos => "macOS",
        }
    }
}

/// A row of `installs.csv`.
#[derive(Deserialize)]
pub struct Install {
    engine: Engine,
    #[serde(deserialize_with = "data::list")]
    systems: Vec<Os>,
    /// `None` for any.
    platform: Option<Platform>,
    pub instruction: String,
    /// Empty where there is nothing to type.
    pub line: String,
}

impl Install {
    /// The first row that applies.
    pub fn of(engine: Engine, os: Os, platform: Platform) -> Option<&'static Self> {
        shipped!(Install, "installs.csv").iter().find(|it| {
            it.engine == engine
                && it.systems.contains(&os)
                && it.platform.is_none_or(|own| own == platform)
        })
    }
}
