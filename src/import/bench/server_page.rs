//! The figures that llama-server's own web page shows for a reply.

use super::context::Context;
use super::error::Damage;
use super::fields::{amount, confirmed, count};
use super::paste::{line_numbers, pattern};
use super::requests::{Request, Requests, Timed};
use super::{Bench, BenchError, Tool};
use crate::catalog::{Engine, MAX_PROMPT};
use regex_lite::Regex;
use std::sync::LazyLock;

pub(super) const TOOL: Tool = Tool {
    name: "llama-server's web page",
    engine: Engine::LlamaCpp,
    times_requests: true,
    states_settings: false,
    read,
};

const PHASE: &str = r"\W+Tokens:\s*(\S+)\W+Time:\s*(\S+) ms\W+Speed:\s*(\S+) t/s";
/// What shows that a text has the figures of a phase, whole or not.
const PART: &str = r"Tokens:\s*\S+\W+Time:\s*\S+ ms";
/// A speed is printed to a tenth, which is coarse for a slow one.
const ROUNDING: f64 = 0.051;

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"Prompt{PHASE}\W+Generation{PHASE}|{PART}")));
    if !text.contains("Tokens:") || !text.contains("Time:") {
        return Ok(());
    }
    let (mut requests, mut line_at) = (Requests::default(), line_numbers(text));
    let (mut log, mut followed) = (Context::of(text), 0);
    for found in PATTERN.captures_iter(text) {
        let Some(all) = found.get(0) else { continue };
        let line = line_at(all.start());
        for words in text[followed..all.start()].lines() {
            log.follow(words);
        }
        followed = all.end();
        let [prompt, answer] = [1, 4].map(|first| {
            let [tokens, time, speed] = [0, 1, 2].map(|place| found.get(first + place));
            let ((tokens, time), speed) = tokens.zip(time).zip(speed).ok_or(Damage::CutOff)?;
            let tokens = count("Tokens", tokens.as_str(), MAX_PROMPT)?;
            Ok(Timed { line, tokens, speed: checked(speed.as_str(), tokens, time.as_str()) })
        });
        let placed = |timed: Result<Timed, Damage>| timed.map(Some).map_err(|it| it.at_line(line));
        let (prompt, answer, context) = (placed(prompt)?, placed(answer)?, log.clone());
        requests.push(Request { prompt, answer, context, ..Request::default() });
    }
    requests.add_to(bench)
}

fn checked(speed: &str, tokens: u32, milliseconds: &str) -> Result<f64, Damage> {
    let (speed, seconds) = (amount("Speed", speed)?, amount("Time", milliseconds)? / 1000.0);
    let is_rounded = (speed - f64::from(tokens) / seconds).abs() < ROUNDING;
    if is_rounded { Ok(speed) } else { confirmed(speed, tokens.into(), seconds) }
}
