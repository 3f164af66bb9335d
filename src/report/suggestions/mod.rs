//! Finding a model or a machine by typing any name that people know it by.

mod machines;
mod models;

use itertools::Itertools;
pub use machines::{UnstatedSize, cards_to_join, computers, machines};
pub use models::{NamedModel, any_model, models};

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion<T> {
    pub label: String,
    pub hint: String,
    /// Whether it is what was typed, and not only near it. "3090" is an RTX 3090, but "4070 ti" is
    /// no RTX 4070 Ti Super.
    pub is_exact: bool,
    pub value: T,
}

fn best_first<Rank: Ord + Copy, T>(found: impl Iterator<Item = (Rank, T)>) -> Vec<T> {
    found.sorted_by_key(|(rank, _)| *rank).map(|(_, suggestion)| suggestion).collect()
}
