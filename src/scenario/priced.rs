//! Prices as the user types them.

use super::{Change, Scenario, Typed, ValueError};
use crate::search::{Cost, Item};

impl Item {
    /// Reads its price as it is typed.
    pub fn price_in(&self, text: &str, scenario: &Scenario) -> Result<f64, ValueError> {
        let typed = Typed { text: text.trim(), scenario };
        if matches!(self, Self::Chip(_)) { typed.price() } else { typed.part_price() }
    }

    /// The change that a typed price makes. Empty text goes back to the listed price.
    pub fn reprice(&self, text: &str, scenario: &Scenario) -> Result<Change, ValueError> {
        let usd = (!text.trim().is_empty()).then(|| self.price_in(text, scenario));
        Ok(self.priced_at(usd.transpose()?, scenario))
    }

    pub fn priced_at(&self, usd: Option<f64>, scenario: &Scenario) -> Change {
        match self {
            Self::Chip(chip) => Change::Override(Cost::Price, chip.clone(), usd),
            Self::Part(part) => {
                let others = scenario.buy.costs.parts.iter().filter(|(other, _)| other != part);
                Change::Parts(others.copied().chain(usd.map(|usd| (*part, usd))).collect())
            }
        }
    }

    /// The user's price that is in force.
    pub fn own_price(&self, scenario: &Scenario) -> Option<f64> {
        let costs = &scenario.buy.costs;
        match self {
            Self::Chip(chip) => costs.prices.get(chip),
            Self::Part(part) => costs.parts.iter().find(|(other, _)| other == part).map(|it| it.1),
        }
    }
}
