//! Names piece by piece, to tell one from another that is nearly the same.

use itertools::Itertools;

/// The runs of letters and the numbers, in lower case: `Qwen3.5 4B` has `qwen`, `3.5`, `4` and `b`.
pub fn pieces(text: &str) -> Vec<String> {
    let kind = |c: &char| (c.is_ascii_digit() || *c == '.', c.is_alphabetic());
    let lower = text.to_lowercase();
    let runs = lower.chars().chunk_by(kind);
    let runs = runs.into_iter().filter(|(kind, _)| *kind != (false, false));
    runs.map(|(_, run)| String::from_iter(run).trim_matches('.').to_owned())
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// The pieces of `whole` that follow `part`, if it has those of `part` in a row.
pub fn after<'a>(whole: &'a [String], part: &[String]) -> Option<&'a [String]> {
    (0..whole.len()).find_map(|start| whole[start..].strip_prefix(part))
}
