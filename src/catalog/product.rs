//! The computers that people know chips by.

use super::Chip;
use super::data::{self, shipped};
use serde::Deserialize;

/// A computer that is sold with one of the catalog's chips.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Product {
    pub name: String,
    /// What people call such a machine, whoever made it: "Strix Halo".
    pub known_as: String,
    pub chip: String,
    #[serde(deserialize_with = "data::numbers")]
    pub memory_gb: Vec<f64>,
    #[serde(deserialize_with = "data::list")]
    pub aliases: Vec<String>,
}

impl Product {
    pub fn all() -> &'static [Self] {
        shipped!(Product, "products.csv")
    }

    pub fn with_chip(chip: &Chip) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(|product| product.chip == chip.id)
    }
}
