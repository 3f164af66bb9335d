//! What to offer in the place of a name that is not known.

use super::{label, listed, squeezed};
use itertools::Itertools;

const MAX_OFFERED: usize = 3;
/// The least share of their pairs of letters that two names have in common, to be near.
const NEAR: f64 = 0.25;

/// " (did you mean a, b or c?)" with the ids whose names are most like `typed`, or nothing if none
/// is. `known` has a pair of an id and a name for each name that a thing goes by.
pub fn did_you_mean<'a>(typed: &str, known: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let typed = squeezed(&label(typed, 64));
    let likeness = |(id, name)| {
        let name = squeezed(name);
        let holds_it = typed.len() > 1 && name.contains(&typed);
        (id, strsim::sorensen_dice(&typed, &name) + if holds_it { NEAR } else { 0.0 })
    };
    let near = known.map(likeness).filter(|(_, likeness)| *likeness >= NEAR);
    let ids = near.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(id, _)| id).unique();
    match listed(ids.take(MAX_OFFERED), "or").as_str() {
        "" => String::new(),
        ids => format!(" (did you mean {ids}?)"),
    }
}
