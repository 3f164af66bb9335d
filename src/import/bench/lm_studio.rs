//! The figures under a reply in LM Studio. A copy may put each on a line of its own.

use super::fields::{amount, count};
use super::paste::{line_numbers, pattern};
use super::requests::{Request, Requests, Timed};
use super::{Bench, BenchError, Tool};
use crate::catalog::{Engine, MAX_ANSWER};
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

pub(super) const TOOL: Tool = Tool {
    name: "LM Studio",
    engine: Engine::LlamaCpp,
    times_requests: true,
    states_settings: false,
    read,
};

const FIGURES: &str = r"([\w.,+-]+) tok/sec\W+(\d[\d.,]*) tokens";

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(FIGURES));
    if !text.contains("tok/sec") {
        return Ok(());
    }
    // On a Mac it runs MLX too.
    bench.has_open_engine = true;
    let (mut requests, mut line_at) = (Requests::default(), line_numbers(text));
    let mut replies = PATTERN.captures_iter(text).peekable();
    let start = |found: &Captures| found.get(0).map_or(0, |all| all.start());
    while let Some(found) = replies.next() {
        let (from, to) = (start(&found), replies.peek().map_or(text.len(), start));
        let line = line_at(from);
        let tokens = count("tokens", &found[2], MAX_ANSWER).map_err(|cause| cause.at_line(line))?;
        requests.push(Request {
            answer: Some(Timed { line, tokens, speed: amount("tok/sec", &found[1]) }),
            is_drafted: text[from..to].contains("draft tokens"),
            ..Request::default()
        });
    }
    requests.add_to(bench)
}
