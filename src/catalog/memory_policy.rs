//! How much of a chip's memory a model may use.

use super::data::table;
use crate::text::number::{self, NotANumber};
use itertools::Itertools;
use serde::Deserialize;

/// The setting that lets the GPU take all that the operating system can spare.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LimitSetting {
    /// `iogpu.wired_limit_mb` on macOS.
    Sysctl,
    /// `ttm.pages_limit` on Linux, which AMD's `amd-ttm` sets.
    Ttm,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct MemoryPolicy {
    pub id: String,
    usable_share: BySize,
    reserved_gib: BySize,
    pub raised_by: Option<LimitSetting>,
}

table!(MemoryPolicy, "memory-policies.csv");

impl MemoryPolicy {
    /// The GiB that a model may use of `gib`, as the machine comes.
    pub fn usable_gib(&self, gib: f64) -> f64 {
        (gib * self.usable_share.at(gib) - self.reserved_gib.at(gib)).max(0.0)
    }

    /// The same, once any limit is raised.
    pub fn raised_gib(&self, gib: f64) -> f64 {
        let raised = self.raised_by.map_or(0.0, |_| Self::spare_system_gib(gib));
        raised.max(self.usable_gib(gib))
    }

    /// What an operating system can spare of `gib` of RAM.
    pub fn spare_system_gib(gib: f64) -> f64 {
        Self::with_id("system").map_or(gib, |system| system.usable_gib(gib))
    }

    /// The same, with a desktop and its usual programs running.
    pub fn spare_desktop_gib(gib: f64) -> f64 {
        Self::with_id("desktop").map_or(gib, |desktop| desktop.usable_gib(gib))
    }
}

/// A figure that may depend on the memory's size: `0.98`, or points such as `24:0.74;32:0.78`.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct BySize(Vec<(f64, f64)>);

impl TryFrom<String> for BySize {
    type Error = NotANumber;
    fn try_from(cell: String) -> Result<Self, Self::Error> {
        let points = cell.split(';').map(|point| point.split_once(':').unwrap_or(("0", point)));
        points
            .map(|(gib, value)| Ok((number::plain(gib)?, number::plain(value)?)))
            .try_collect()
            .map(Self)
    }
}

impl BySize {
    /// Interpolates between the points, and stays level beyond them.
    fn at(&self, gib: f64) -> f64 {
        let rises = self.0.iter().tuple_windows().map(|((from_gib, from), (to_gib, to))| {
            (to - from) * ((gib - from_gib) / (to_gib - from_gib)).clamp(0.0, 1.0)
        });
        self.0[0].1 + rises.sum::<f64>()
    }
}
