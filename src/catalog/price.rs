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
    /// More than 1 for a whole server with that many, of which `usd` is then the price.
    pub count: u32,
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

    /// For one of the set-up's first chips, at most one of each kind.
    pub fn of(setup: &Setup) -> impl Iterator<Item = &'static Self> {
        Self::of_any_count(setup).filter(|price| price.count == 1)
    }

    /// That of each whole server that the set-up is made of.
    pub fn of_server(setup: &Setup) -> Option<&'static Self> {
        let each = setup.count / setup.machines();
        Self::of_any_count(setup).find(|price| price.count == each && each > 1 && !setup.is_mixed())
    }

    fn of_any_count(setup: &Setup) -> impl Iterator<Item = &'static Self> {
        let of_size = Self::all().iter().filter(|price| price.memory_gb == setup.memory_gib);
        of_size.filter(|price| price.chip == setup.chip.id)
    }
}
