//! What a set-up costs to buy and to run.

use crate::catalog::{Price, Setup, Status};
use crate::scenario::Costs;

/// The price of one chip.
#[derive(Clone, Copy, Debug)]
pub enum ChipPrice {
    Yours(f64),
    Listed(&'static Price),
}

impl ChipPrice {
    pub fn dollars(self) -> f64 {
        match self {
            Self::Yours(dollars) => dollars,
            Self::Listed(price) => price.usd,
        }
    }
}

impl Costs {
    pub fn price(&self, setup: &Setup) -> Option<ChipPrice> {
        let listed = || Price::of(setup).map(ChipPrice::Listed);
        self.prices.get(setup).map(ChipPrice::Yours).or_else(listed)
    }

    /// One chip's power.
    pub fn watts(&self, setup: &Setup) -> Option<(f64, Status)> {
        let listed = setup.chip.power_w.map(|watts| (watts, setup.chip.power_status));
        self.watts.get(setup).map(|watts| (watts, Status::Yours)).or(listed)
    }

    /// The price of all the chips.
    pub fn dollars(&self, setup: &Setup) -> Option<f64> {
        self.price(setup).map(|price| price.dollars() * f64::from(setup.count))
    }

    /// Dollars for a million output tokens, if the set-up works flat out for all its hours.
    pub fn per_million_tokens(&self, setup: &Setup, tokens_per_s: f64) -> Option<f64> {
        let wear = self.dollars(setup)? / (self.years * 365.0 * self.hours);
        let power = self.watts(setup)?.0 * f64::from(setup.count) / 1000.0 * self.electricity;
        Some((wear + power) / (tokens_per_s * 3600.0) * 1e6)
    }
}
