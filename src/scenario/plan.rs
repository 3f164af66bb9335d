//! What the user tells the Plan section.

use crate::catalog::Setup;
use crate::units::Seconds;
use strum::{Display, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Question {
    Conversation,
    Crossover,
    Needs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversation {
    /// Tokens of context before the first turn.
    pub start: u32,
    pub turns: u32,
    /// Tokens that the user or a tool adds in each turn.
    pub added: u32,
    /// Tokens that the model writes in each turn.
    pub written: u32,
    /// The chance that a turn misses the cache and reads everything again.
    pub miss: f64,
}

impl Conversation {
    pub const DEFAULT: Self =
        Self { start: 16_384, turns: 30, added: 1024, written: 256, miss: 0.1 };
}

#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    Cheapest,
    Smallest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Needs {
    /// The longest wait for a first token. `None` leaves it to the view.
    pub wait: Option<Seconds>,
    /// The slowest tokens a second for each user.
    pub speed: f64,
    /// In dollars.
    pub budget: Option<f64>,
    pub order: Order,
}

impl Needs {
    pub const DEFAULT: Self =
        Self { wait: None, speed: 15.0, budget: None, order: Order::Cheapest };

    /// The wait that Plan holds a machine to.
    pub fn longest_wait(self) -> Seconds {
        self.wait.unwrap_or(Seconds(10.0))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    pub years: f64,
    /// Hours of work a day.
    pub hours: f64,
    /// Dollars a kilowatt-hour.
    pub electricity: f64,
    /// Dollars for a million output tokens from an API.
    pub api: Option<f64>,
    /// Dollars for one chip of one memory size.
    pub prices: Overrides,
    /// Watts for one chip.
    pub watts: Overrides,
}

impl Default for Costs {
    fn default() -> Self {
        let (prices, watts) = Default::default();
        Self { years: 3.0, hours: 8.0, electricity: 0.17, api: None, prices, watts }
    }
}

/// The figures of a chip that the user can put in the place of the listed ones.
#[derive(Clone, Copy, Debug, PartialEq, Display)]
pub enum Cost {
    Price,
    Power,
}

impl Costs {
    pub(super) fn set(&mut self, cost: Cost, setup: &Setup, figure: Option<f64>) {
        match cost {
            Cost::Price => self.prices.set(setup, figure),
            Cost::Power => self.watts.set(setup, figure),
        }
    }
}

/// The user's figures, each for one chip of one memory size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(pub(super) Vec<(Setup, f64)>);

impl Overrides {
    pub fn get(&self, setup: &Setup) -> Option<f64> {
        self.0.iter().find(|(known, _)| *known == setup.alone()).map(|(_, figure)| *figure)
    }

    pub(super) fn set(&mut self, setup: &Setup, figure: Option<f64>) {
        self.0.retain(|(known, _)| *known != setup.alone());
        self.0.extend(figure.map(|figure| (setup.alone(), figure)));
    }
}
