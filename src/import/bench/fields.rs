//! The figures of one result, which is still text.

use super::error::Damage;
use crate::import::json;
use crate::text::number;
use serde_json::Value;

/// A result's text for a key, or nothing. Settings go by the names of llama-bench's CSV columns.
pub type Row<'a> = &'a dyn Fn(&str) -> String;

/// How far a printed speed may be from its tokens over its time, both of which are rounded.
const ROUNDING: f64 = 0.02;

/// What follows `label`, which is given in lower case, where it begins a word of `line`.
pub fn after<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let is_in_word = |at| line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let lower = line.to_ascii_lowercase();
    let (at, _) = lower.match_indices(label).find(|&(at, _)| !is_in_word(at))?;
    Some(line[at + label.len()..].trim_start())
}

/// The value in `name = value`, up to a comma.
pub fn assigned<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    after(line, name)?.strip_prefix('=')?.split(", ").next().map(str::trim)
}

pub fn in_object(object: &Value, key: &str) -> String {
    if object[key].is_null() { String::new() } else { json::shown(&object[key]) }
}

/// `first`, or `second` where that is empty.
pub fn or_else(first: String, second: impl FnOnce() -> String) -> String {
    if first.is_empty() { second() } else { first }
}

pub fn count(key: &'static str, text: &str, max: u32) -> Result<u32, Damage> {
    // Data frames save a count as `512.0` or `512.000`.
    match number::count(text.strip_suffix(".000").unwrap_or(text)) {
        Some(count) if count <= f64::from(max) => Ok(count as u32),
        _ if text.is_empty() => Err(Damage::Missing(key)),
        Some(_) => Err(Damage::TooLarge { key, text: text.into(), max }),
        None => Err(Damage::NotACount { key, text: text.into() }),
    }
}

/// `None` where the result has no such key.
pub fn optional_count(row: Row, key: &'static str, max: u32) -> Result<Option<u32>, Damage> {
    Some(row(key)).filter(|text| !text.is_empty()).map(|text| count(key, &text, max)).transpose()
}

/// A speed or a time.
pub fn amount(key: &'static str, text: &str) -> Result<f64, Damage> {
    match number::decimal(text) {
        Some(amount) if (1e-3..=1e8).contains(&amount) => Ok(amount),
        _ if text.is_empty() => Err(Damage::Missing(key)),
        _ => Err(Damage::Amount { key, text: text.into() }),
    }
}

/// The `printed` speed, if the same result's tokens and time bear it out. Some tools leave the
/// first token out of it.
pub fn confirmed(printed: f64, tokens: f64, seconds: f64) -> Result<f64, Damage> {
    let worked_out = tokens / seconds;
    let slack = worked_out * (ROUNDING + tokens.max(1.0).recip()) + 0.01;
    let agrees = worked_out.is_finite() && (printed - worked_out).abs() <= slack;
    if agrees { Ok(printed) } else { Err(Damage::Disagrees { printed, worked_out }) }
}

/// `None` for `auto`, or where nothing is said.
pub fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().trim_end_matches(".0") {
        "1" | "on" | "true" | "enabled" => Some(true),
        "0" | "off" | "false" | "disabled" => Some(false),
        _ => None,
    }
}
