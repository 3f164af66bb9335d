//! What the user tells the Plan section.

use crate::catalog::Setup;

#[derive(Clone, Copy, Debug, PartialEq)]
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Cheapest,
    Smallest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Needs {
    /// The longest wait for a first token, in seconds.
    pub wait: f64,
    /// The slowest tokens a second for each user.
    pub speed: f64,
    /// In dollars.
    pub budget: Option<f64>,
    pub order: Order,
}

impl Needs {
    pub const DEFAULT: Self =
        Self { wait: 10.0, speed: 15.0, budget: None, order: Order::Cheapest };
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
    pub prices: Vec<(Setup, f64)>,
    /// Watts for one chip.
    pub watts: Vec<(Setup, f64)>,
}

impl Default for Costs {
    fn default() -> Self {
        let (prices, watts) = (Vec::new(), Vec::new());
        Self { years: 3.0, hours: 8.0, electricity: 0.17, api: None, prices, watts }
    }
}
