//! Questions that take many estimates to answer.

pub mod buying;
pub mod context;
pub mod conversation;
pub mod crossover;
pub mod models;
pub mod remedy;
pub mod serving;
pub mod speedup;

/// The most chips that are suggested for one model: a full server.
const MAX_SUGGESTED: u32 = 8;

#[cfg(test)]
mod tests;
