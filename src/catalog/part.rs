//! What a graphics card needs around it: a host, and RAM.

use super::data::shipped;
use super::{Month, Status};
use serde::Deserialize;

/// `Display` gives the id, as in links and in `parts.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Part {
    Desktop,
    TwoCardDesktop,
    Frame,
    Server,
    Ram32,
    Ram64,
    Ram128,
    /// More or faster RAM than the kits have.
    OtherRam,
    /// For a PC that the buyer has.
    Supply,
}

#[derive(Deserialize)]
pub struct PartFacts {
    pub id: Part,
    pub name: String,
    /// How many cards a host takes.
    pub cards: u32,
    pub supply_w: Option<f64>,
    /// The RAM that it is, or that comes with it.
    pub ram_gb: Option<f64>,
    pub usd: Option<f64>,
    pub date: Option<Month>,
    pub status: Status,
}

impl Part {
    /// The hosts that people build themselves, from the smallest.
    pub const PCS: [Self; 3] = [Self::Desktop, Self::TwoCardDesktop, Self::Frame];
    /// From the smallest.
    pub const RAM_KITS: [Self; 3] = [Self::Ram32, Self::Ram64, Self::Ram128];
    /// The kits' peak, which is that of DDR5-6000 in two channels.
    pub const RAM_GB_PER_S: f64 = 96.0;

    pub fn facts(self) -> &'static PartFacts {
        let all = shipped!(PartFacts, "parts.csv");
        all.iter().find(|facts| facts.id == self).unwrap_or(&all[0])
    }
}
