//! US prices, each for one chip of one memory size.

use super::data::shipped;
use super::{Setup, Status};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PriceKind {
    Current,
    /// The price at launch, which is not what a buyer pays today.
    Launch,
    Estimate,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Price {
    pub chip: String,
    pub memory_gb: f64,
    pub usd: f64,
    /// What the money buys, such as "Mac Studio".
    pub buys: String,
    /// Whether a computer has to be bought as well.
    pub needs_host: bool,
    pub kind: PriceKind,
    pub date: String,
    pub status: Status,
}

impl Price {
    pub fn all() -> &'static [Self] {
        shipped!(Price, "prices.csv")
    }

    pub fn of(setup: &Setup) -> Option<&'static Self> {
        let mut of_size = Self::all().iter().filter(|price| price.memory_gb == setup.memory_gib);
        of_size.find(|price| price.chip == setup.chip.id)
    }
}
