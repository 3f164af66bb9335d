//! The one search behind every piece of advice. A [`Space`] yields [`Candidate`]s, a [`Job`] makes
//! an [`Assessment`] of each, and a pick is a plain function over those.
//!
//! My machine fixes the machine ([`Ranking`]), What to buy varies the machine and perhaps the model ([`BuySearch`]), and
//! remedies and speed-ups vary one thing of one candidate ([`Variation`]).

mod assessment;
mod buying;
mod candidate;
mod doubt;
mod files;
mod merit;
mod part_alone;
mod ranking;
mod remedy;
mod space;
mod speedup;
mod waits;

pub use assessment::{Assessment, Group, Job, Need, Unsuited};
pub use buying::*;
pub use candidate::{Candidate, Machine, Variation, engines};
pub use doubt::Doubt;
pub use files::ModelFile;
pub use merit::Merit;
pub use part_alone::{quick_on_the_cpu, quicker_on_one_card};
pub use ranking::{Filters, Licence, Ranked, Ranking};
pub use remedy::{chips_needed, remedies};
pub use space::Space;
pub use speedup::{Speedup, speedups};

use std::cmp::Ordering;

/// The most chips that are suggested for one model: a full server.
const MAX_SUGGESTED: u32 = 8;
/// Under this many parameters a model loses too much at 3 bits. Of the published losses, the
/// likeliest token changes 12% of the time at 8B, and 7 to 8% at 27B.
const LEAST_FOR_3_BITS: f64 = 20e9;

/// The first of those with the lowest key.
fn lowest<T, K: PartialOrd>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Option<T> {
    items.into_iter().reduce(|best, next| if key(&next) < key(&best) { next } else { best })
}

/// From the lowest key. Those with equal keys keep their order.
fn sort_by_partial_key<T, K: PartialOrd>(items: &mut [T], key: impl Fn(&T) -> K) {
    items.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
}

#[cfg(test)]
mod tests;
