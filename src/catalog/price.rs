//! US prices, each for one chip of one memory size.

use super::data::shipped;
use super::{Month, Setup, Status};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PriceKind {
    New,
    Used,
    Launch,
    /// A round list price, or one for which no shop is named.
    Estimate,
    #[serde(skip)]
    Yours,
}

impl PriceKind {
    /// Whether a buyer can expect to pay it today.
    pub fn is_current(self) -> bool {
        matches!(self, Self::New | Self::Used | Self::Yours)
    }
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Price {
    pub chip: String,
    pub memory_gb: f64,
    pub kind: PriceKind,
    pub usd: f64,
    /// The computer that the price is of, such as "Mac Studio". Empty where it is the chip's own.
    pub product: String,

    pub date: Option<Month>,
    pub status: Status,
}

impl Price {
    pub fn all() -> &'static [Self] {
        shipped!(Price, "prices.csv")
    }

    /// At most one of each kind, for the set-up's first chip. Current ones come first.
    pub fn of(setup: &Setup) -> impl Iterator<Item = &'static Self> {
        let of_size = Self::all().iter().filter(|price| price.memory_gb == setup.memory_gib);
        of_size.filter(|price| price.chip == setup.chip.id)
    }
}
