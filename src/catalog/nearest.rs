//! The listed chips and models that a message offers for an id that is not known.

use super::{Chip, Model, Product};
use crate::text::nearest::did_you_mean;

/// A chip is also found by the computers that have it.
pub fn nearest_chips(typed: &str) -> String {
    let names = Chip::all().iter().flat_map(|chip| {
        let products = Product::with_chip(chip).flat_map(|it| [&it.name, &it.known_as]);
        let names = [&chip.id, &chip.name].into_iter().chain(products);
        names.map(|name| (chip.id.as_str(), name.as_str()))
    });
    did_you_mean(typed, names)
}

pub fn nearest_models(typed: &str) -> String {
    did_you_mean(typed, Model::all().iter().map(|model| (model.id.as_str(), model.id.as_str())))
}
