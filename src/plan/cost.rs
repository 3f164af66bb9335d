//! What a set-up costs to buy and to run.

use crate::catalog::{Price, PriceKind, Setup, Status};
use crate::scenario::Costs;

fn typed(figures: &[(Setup, f64)], setup: &Setup) -> Option<f64> {
    let same = |known: &&(Setup, f64)| {
        known.0.chip.id == setup.chip.id && known.0.memory_gib == setup.memory_gib
    };
    figures.iter().find(same).map(|known| known.1)
}

impl Costs {
    /// One chip's price: the user's, or else the listed one.
    pub fn price(&self, setup: &Setup) -> Option<Price> {
        let yours = |dollars| Price {
            dollars,
            buys: String::new(),
            kind: PriceKind::Yours,
            date: String::new(),
            status: Status::Yours,
        };
        typed(&self.prices, setup).map(yours).or_else(|| Price::listed(setup).cloned())
    }

    /// One chip's power.
    pub fn watts(&self, setup: &Setup) -> Option<(f64, Status)> {
        let listed = setup.chip.watts.map(|watts| (watts, setup.chip.status.power));
        typed(&self.watts, setup).map(|watts| (watts, Status::Yours)).or(listed)
    }

    pub fn dollars(&self, setup: &Setup) -> Option<f64> {
        self.price(setup).map(|price| price.dollars * f64::from(setup.count))
    }

    /// Dollars for a million output tokens, if the set-up works flat out for all its hours.
    pub fn per_million_tokens(&self, setup: &Setup, tokens_per_s: f64) -> Option<f64> {
        let wear = self.dollars(setup)? / (self.years * 365.0 * self.hours);
        let power = self.watts(setup)?.0 * f64::from(setup.count) / 1000.0 * self.electricity;
        Some((wear + power) / (tokens_per_s * 3600.0) * 1e6)
    }
}
