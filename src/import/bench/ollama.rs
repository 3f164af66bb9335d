//! The figures that `ollama run --verbose` prints after each reply.

use super::context::Context;
use super::error::Damage;
use super::fields::{amount, confirmed, count};
use super::paste::pattern;
use super::requests::{Request, Requests, Timed};
use super::{Bench, BenchError, Tool};
use crate::catalog::{Engine, MAX_PROMPT};
use crate::text::number;
use regex_lite::Regex;
use std::sync::LazyLock;

pub(super) const TOOL: Tool = Tool {
    name: "ollama run --verbose",
    engine: Engine::Ollama,
    times_requests: true,
    states_settings: false,
    read,
};

const FIGURE: &str = r"(?i)(prompt )?eval (count|cached|duration|rate):\s*(\S*)(\s+tokens/s)?";
/// The units of Go's durations, in seconds. Consoles mangle the "µ".
const UNITS: [(&str, f64); 5] =
    [("h", 3600.0), ("m", 60.0), ("s", 1.0), ("ms", 1e-3), ("ns", 1e-9)];

/// The lines of one phase, which end with its rate.
#[derive(Default)]
struct Figures {
    is_prompt: bool,
    count: Option<u32>,
    cached: Option<u32>,
    duration: String,
}

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(FIGURE));
    let lower = text.to_ascii_lowercase();
    if !lower.contains("eval rate:") && !lower.contains("eval count:") {
        return Ok(());
    }
    let (mut requests, mut chat) = (Requests::default(), Context::default());
    let (mut request, mut figures) = (Request::default(), Figures::default());
    // An Ollama that does not print the cached tokens counts them as if it had read them.
    let (counts_cached, mut is_first_turn) = (lower.contains("eval cached:"), true);
    for ((line, words), lower) in (1..).zip(text.lines()).zip(lower.lines()) {
        if !lower.contains("eval ") {
            is_first_turn |= chat.follow(words);
            continue;
        }
        for found in PATTERN.captures_iter(lower) {
            let (is_prompt, value) = (found.get(1).is_some(), &found[3]);
            let tokens = || count("the count", value, MAX_PROMPT).map_err(|it| it.at_line(line));
            if figures.is_prompt != is_prompt {
                figures = Figures { is_prompt, ..Figures::default() };
            }
            match &found[2] {
                "count" => figures.count = Some(tokens()?),
                "cached" => figures.cached = Some(tokens()?),
                "duration" => figures.duration = value.into(),
                _ if found.get(4).is_none() => return Err(Damage::CutOff.at_line(line)),
                _ => {
                    let timed = Some(figures.timed(value, line)?);
                    request.context = chat.clone();
                    if is_prompt {
                        request.may_be_cached = !counts_cached && !is_first_turn;
                        (request.prompt, request.cached) = (timed, figures.cached.or(Some(0)));
                    } else {
                        requests.push(Request { answer: timed, ..std::mem::take(&mut request) });
                        is_first_turn = false;
                    }
                    figures = Figures::default();
                }
            }
        }
    }
    requests.push(request);
    requests.add_to(bench)
}

impl Figures {
    fn timed(&self, rate: &str, line: usize) -> Result<Timed, BenchError> {
        let count = self.count.ok_or(Damage::Missing("eval count").at_line(line))?;
        let tokens = count.saturating_sub(self.cached.unwrap_or(0));
        let speed = || {
            let seconds = seconds(&self.duration).ok_or(Damage::Missing("a readable duration"))?;
            confirmed(amount("the rate", rate)?, tokens.into(), seconds)
        };
        Ok(Timed { line, tokens, speed: speed() })
    }
}

/// From `1m3.5s`, `119.797ms` or `850µs`.
fn seconds(duration: &str) -> Option<f64> {
    let is_in_number = |c: char| c.is_ascii_digit() || c == '.';
    let figures = duration.split(|c| !is_in_number(c)).filter(|it| !it.is_empty());
    let units = duration.split(is_in_number).filter(|it| !it.is_empty());
    let part = |(figure, unit): (&str, &str)| {
        let known = UNITS.iter().find(|(name, _)| *name == unit).map(|(_, seconds)| *seconds);
        let micro = (unit == "us" || !unit.is_ascii()).then_some(1e-6);
        Some(number::plain(figure).ok()? * known.or(micro)?)
    };
    figures.zip(units).map(part).sum::<Option<f64>>().filter(|&seconds| seconds > 0.0)
}
