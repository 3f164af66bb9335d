//! What others charge: for an hour of a GPU, and for a million tokens.

use super::data::shipped;
use super::{Chip, Model, Month};
use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
pub struct Rental {
    pub chip: String,
    /// For one GPU, with its share of a host.
    pub usd_per_hour: f64,
    pub provider: String,
    pub date: Month,
}

impl Rental {
    pub fn all() -> &'static [Self] {
        shipped!(Rental, "rentals.csv")
    }

    pub fn of(chip: &Chip) -> Option<&'static Self> {
        Self::all().iter().find(|rental| rental.chip == chip.id)
    }
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct ApiPrice {
    pub model: String,
    pub usd_per_million_input: f64,
    /// `None` where its provider lists no discount.
    pub usd_per_million_cached: Option<f64>,
    pub usd_per_million_output: f64,
    pub provider: String,
    /// The list that they are from gives no closer date.
    pub year: u32,
}

impl ApiPrice {
    pub fn all() -> &'static [Self] {
        shipped!(ApiPrice, "api-prices.csv")
    }

    pub fn of(model: &Model) -> Option<&'static Self> {
        Self::all().iter().find(|price| price.model == model.id)
    }
}
