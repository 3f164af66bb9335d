//! Questions that take many estimates to answer.

pub mod conversation;
pub mod cost;
pub mod crossover;
pub mod remedy;
pub mod search;
pub mod serving;

#[cfg(test)]
mod tests;
