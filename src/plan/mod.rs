//! Questions that take many estimates to answer.

pub mod conversation;
pub mod cost;
pub mod crossover;
pub mod remedy;
pub mod search;
pub mod serving;
pub mod speedup;

/// The most chips that are suggested for one model: a full server.
const MAX_SUGGESTED: u32 = 8;

/// The largest number up to `max` for which `holds` is true, where it is true up to a point.
fn largest(max: u32, holds: impl Fn(u32) -> bool) -> u32 {
    let (mut good, mut bad) = (0, max + 1);
    while bad - good > 1 {
        let middle = good + (bad - good) / 2;
        *(if holds(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}

#[cfg(test)]
mod tests;
