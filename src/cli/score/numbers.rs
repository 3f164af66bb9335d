//! A cell's number, in a file that may have either mark before its decimals.

use crate::text::number;

/// A unit in lower case, and what it is in the column's own.
pub type Unit = (&'static str, f64);

const GIB: f64 = 1.073_741_824;
pub const FILE_SIZE: &[Unit] =
    &[("gb", 1.0), ("g", 1.0), ("gib", GIB), ("mb", 1e-3), ("mib", GIB / 1024.0), ("tb", 1e3)];
pub const MEMORY: &[Unit] = &[("gb", 1.0), ("g", 1.0), ("gib", 1.0)];
pub const SPEED: &[Unit] = &[("t/s", 1.0), ("tok/s", 1.0), ("tokens/s", 1.0), ("tps", 1.0)];
pub const TIME: &[Unit] = &[("ms", 1.0), ("s", 1e3)];

/// The figure and what follows it. The spread that llama-bench adds is no part of either.
pub fn figure_and_unit(text: &str) -> (&str, &str) {
    let text = text.split_once('±').map_or(text, |(mean, _)| mean).trim();
    let figure = text.trim_end_matches(|c: char| c.is_alphabetic() || matches!(c, '/' | '%'));
    (figure.trim(), &text[figure.len()..])
}

/// Whether a space stands where no thousands begin, as between two numbers.
pub fn has_a_gap(figure: &str) -> bool {
    let digits = |group: &str| group.chars().take_while(|c| c.is_numeric()).count();
    figure.split_whitespace().skip(1).any(|group| digits(group) != 3)
}

/// The one mark of a figure such as `1,234`, which may stand before decimals or between thousands.
pub fn doubtful_mark(figure: &str) -> Option<char> {
    let (head, tail) = figure.trim_start_matches(['+', '\'']).split_once(['.', ','])?;
    let are_digits = head.chars().chain(tail.chars()).all(|c| c.is_ascii_digit());
    let may_group = (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3;
    figure.chars().find(|c| matches!(c, '.' | ',')).filter(|_| are_digits && may_group)
}

/// The mark before a figure's decimals, where it leaves no doubt.
pub fn decimal_mark(figure: &str) -> Option<char> {
    let mark = figure.chars().rfind(|c| matches!(c, '.' | ','))?;
    let is_clear = doubtful_mark(figure).is_none() && figure.matches(mark).count() == 1;
    (is_clear && number::decimal(figure).is_some()).then_some(mark)
}
