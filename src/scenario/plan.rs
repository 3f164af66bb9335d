//! What the user tells the Plan section.

use super::Change;
use crate::catalog::{Part, Setup};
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
    /// The chance that a turn misses the cache and has to read again.
    pub miss: f64,
    pub reread: Reread,
}

/// What a turn that misses the cache has to read.
#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Reread {
    All,
    /// The starting context is a stable prefix, which the engine keeps.
    AfterStart,
}

impl Conversation {
    pub const DEFAULT: Self = Self {
        start: 16_384,
        turns: 30,
        added: 1024,
        written: 256,
        miss: 0.1,
        reread: Reread::All,
    };

    /// The changes that give a scenario its lengths and its chance of a miss.
    pub fn changes(self) -> [Change; 5] {
        use Change::{Added, Miss, Start, Turns, Written};
        [
            Start(self.start),
            Turns(self.turns),
            Added(self.added),
            Written(self.written),
            Miss(self.miss),
        ]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    Cheapest,
    Smallest,
    /// By the whole conversation's time.
    Fastest,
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
    /// `None` leaves it to the kind of machine.
    pub max_chips: Option<u32>,
    /// Between the end of one person's request and their next.
    pub pause: Seconds,
    /// Whether the prices of used parts count.
    pub used: bool,
}

impl Needs {
    pub const DEFAULT: Self = Self {
        wait: None,
        speed: 15.0,
        budget: None,
        order: Order::Cheapest,
        max_chips: None,
        pause: Seconds(0.0),
        used: true,
    };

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
    /// The same for input tokens.
    pub api_input: Option<f64>,
    /// Dollars an hour for a whole rented machine.
    pub rent: Option<f64>,
    /// Dollars for one host or one kit of RAM.
    pub parts: Vec<(Part, f64)>,
    /// Dollars for one chip of one memory size.
    pub prices: Overrides,
    /// Watts for one chip.
    pub watts: Overrides,
}

impl Default for Costs {
    fn default() -> Self {
        let (api, api_input, rent, parts, prices, watts) = Default::default();
        Self {
            years: 3.0,
            hours: 8.0,
            electricity: 0.17,
            api,
            api_input,
            rent,
            parts,
            prices,
            watts,
        }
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
