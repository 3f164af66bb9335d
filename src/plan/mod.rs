//! Questions that take many estimates to answer.

pub mod buying;
pub mod checkup;
pub mod context;
pub mod conversation;
pub mod crossover;
pub mod models;
pub mod remedy;
pub mod serving;
pub mod speedup;

/// The most chips that are suggested for one model: a full server.
const MAX_SUGGESTED: u32 = 8;
/// Under this many parameters a model loses too much at 3 bits. Of the published losses, the
/// likeliest token changes 12% of the time at 8B, and 7 to 8% at 27B.
const LEAST_FOR_3_BITS: f64 = 20e9;

#[cfg(test)]
mod tests;
