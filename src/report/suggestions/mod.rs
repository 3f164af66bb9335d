//! Finding a model or a machine by typing any name that people know it by.

mod machines;
mod models;

use itertools::Itertools;
pub use machines::{UnstatedSize, cards_to_join, machines};
pub use models::{NamedModel, models};

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion<T> {
    pub label: String,
    pub hint: String,
    pub value: T,
}

fn best_first<Rank: Ord + Copy, T>(found: impl Iterator<Item = (Rank, T)>) -> Vec<T> {
    found.sorted_by_key(|(rank, _)| *rank).map(|(_, suggestion)| suggestion).collect()
}
