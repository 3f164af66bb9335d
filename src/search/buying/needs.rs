//! What a buyer asks of a machine beside its speed, and the prices that they go by.

use super::Setup;
use crate::catalog::{Model, Part, Product};
use std::sync::Arc;
use strum::{Display, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    Cheapest,
    Smallest,
    /// By the whole task's time.
    Fastest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Needs {
    /// In dollars.
    pub budget: Option<f64>,
    pub order: Order,
    /// `None` leaves it to the kind of machine.
    pub max_chips: Option<u32>,
    /// Whether the prices of used parts count.
    pub used: bool,
}

impl Needs {
    pub const DEFAULT: Self =
        Self { budget: None, order: Order::Cheapest, max_chips: None, used: true };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    pub years: f64,
    /// Hours a day for which a machine is rented, or is asked without a break.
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
    pub fn set(&mut self, cost: Cost, setup: &Setup, figure: Option<f64>) {
        match cost {
            Cost::Price => self.prices.set(setup, figure),
            Cost::Power => self.watts.set(setup, figure),
        }
    }
}

/// The user's figures, each for one chip of one memory size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(pub Vec<(Setup, f64)>);

impl Overrides {
    pub fn get(&self, setup: &Setup) -> Option<f64> {
        self.0.iter().find(|(known, _)| *known == setup.alone()).map(|(_, figure)| *figure)
    }

    pub fn set(&mut self, setup: &Setup, figure: Option<f64>) {
        self.0.retain(|(known, _)| *known != setup.alone());
        self.0.extend(figure.map(|figure| (setup.alone(), figure)));
    }
}

/// A machine that the buyer asks about.
#[derive(Clone, Debug, PartialEq)]
pub struct Asked {
    pub setup: Setup,
    /// Of the computers with its chip, the one that they mean.
    pub product: Option<&'static Product>,
    /// Where the model is open, the one on this machine. `None` is the pick's.
    pub model: Option<Arc<Model>>,
}

impl From<Setup> for Asked {
    fn from(setup: Setup) -> Self {
        Self { setup, product: None, model: None }
    }
}

/// A thing whose price the user can set.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// One card, or one whole machine.
    Chip(Setup),
    Part(Part),
}
