//! Text in and out, as people type, save and read it. Knows nothing of chips or models.

pub mod figure;
pub mod name;
pub mod nearest;
pub mod number;
pub mod query;
pub mod records;

use itertools::Itertools;
use std::fmt::Display;

/// A value as a message repeats it: in quotes, on one line, and cut short if long.
pub fn quoted(value: &str) -> String {
    format!("“{}”", label(value, 48))
}

/// Free text made fit for a label: one line of at most `limit` characters.
pub fn label(text: &str, limit: usize) -> String {
    let reorders = |c: &char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut characters = text
        .trim()
        .chars()
        .filter(|c| !reorders(c) && !matches!(c, '\u{fffe}' | '\u{ffff}'))
        .map(|c| if c.is_control() { ' ' } else { c });
    let mut line: String = characters.by_ref().take(limit).collect();
    if characters.next().is_some() {
        line.pop();
        line.push('…');
    }
    line.trim().to_owned()
}

/// Lower-case letters and digits only, so that `Q4_K_M` and `q4-k-m` compare equal.
pub fn squeezed(text: &str) -> String {
    let kept = text.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|c| c.to_ascii_lowercase()).collect()
}

/// A chip's name after "a" or "an", as it is spoken: "an RTX 3060", but "a Radeon 780M".
pub fn with_article(name: &str) -> String {
    let is_spelt_out = !name.chars().nth(1).is_some_and(char::is_lowercase);
    let vowel_sounds = if is_spelt_out { "AEFHILMNORSX" } else { "AEIO" };
    let article = if name.starts_with(|first| vowel_sounds.contains(first)) { "an" } else { "a" };
    format!("{article} {name}")
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    match items.into_iter().collect_vec().split_last() {
        None => String::new(),
        Some((last, [])) => last.to_string(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.iter().format(", ")),
    }
}

#[cfg(test)]
mod tests;
