//! The line that KoboldCpp logs after each request. Its engine is llama.cpp's.

use super::context::Context;
use super::error::Damage;
use super::fields::{amount, confirmed, count};
use super::paste::pattern;
use super::requests::{Request, Requests, Timed};
use super::{Bench, BenchError, Tool};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT};
use crate::text::number;
use regex_lite::Regex;
use std::sync::LazyLock;

pub(super) const TOOL: Tool = Tool {
    name: "KoboldCpp",
    engine: Engine::LlamaCpp,
    times_requests: true,
    states_settings: false,
    read,
};

const OPENING: &str = "CtxLimit:";
/// The figures that follow it, in the later form and in the earlier one.
const FORMS: [&str; 2] = [
    concat!(
        r"^\s*(?<context>\d+)/\d+,(?: Init:\s*\S+,)?",
        r" Processed:\s*(?<read>\d+) in (?<reading_time>\S+)s \((?<reading>\S+)T/s\),",
        r" Generated:\s*(?<written>\d+)/\d+ in (?<writing_time>\S+)s \((?<writing>\S+)T/s\)",
    ),
    concat!(
        r"^\s*(?<context>\d+)/\d+, Amt:\s*(?<written>\d+)/\d+,(?: Init:\s*\S+,)?",
        r" Process:\s*(?<reading_time>\S+)s \((?:\S+ = )?(?<reading>\S+)T/s\),",
        r" Generate:\s*(?<writing_time>\S+)s \((?:\S+ = )?(?<writing>\S+)T/s\)",
    ),
];
/// Times and speeds are printed to a hundredth.
const ROUNDING: f64 = 0.005;
/// Its counts of one request differ by a token or two.
const COUNTING_SLACK: f64 = 2.0;

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    if !text.contains(OPENING) {
        return Ok(());
    }
    let (mut requests, mut log) = (Requests::default(), Context::default());
    for (line, words) in (1..).zip(text.lines()) {
        log.follow(words);
        for rest in words.split(OPENING).skip(1) {
            let request = request(rest, line).map_err(|cause| cause.at_line(line))?;
            requests.push(Request { context: log.clone(), ..request });
        }
    }
    requests.add_to(bench)
}

fn request(figures: &str, line: usize) -> Result<Request, Damage> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| FORMS.map(pattern));
    let found = PATTERNS.iter().find_map(|form| form.captures(figures)).ok_or(Damage::CutOff)?;
    let written = count("the answer", &found["written"], MAX_ANSWER)?;
    let whole = count("CtxLimit", &found["context"], MAX_PROMPT)?.saturating_sub(written);
    let fresh = match found.name("read") {
        Some(read) => count("Processed", read.as_str(), MAX_PROMPT)?,
        None => tokens_read(whole, &found["reading_time"], &found["reading"]),
    };
    let timed = |tokens, time: &str, speed: &str| {
        Some(Timed { line, tokens, speed: checked(&found[speed], tokens, &found[time]) })
    };
    Ok(Request {
        prompt: timed(fresh, "reading_time", "reading"),
        answer: timed(written, "writing_time", "writing"),
        cached: Some(whole.saturating_sub(fresh)),
        ..Request::default()
    })
}

/// The earlier form does not count the part of the `whole` prompt that was read, but its time and
/// speed do. A prompt that was all cached has no time, and an infinite speed.
fn tokens_read(whole: u32, seconds: &str, speed: &str) -> u32 {
    let [seconds, speed] = [seconds, speed].map(|text| number::decimal(text).unwrap_or(0.0));
    let slack = ROUNDING * (seconds + speed) + COUNTING_SLACK;
    let is_all_read = seconds > 0.0 && seconds * speed + slack >= f64::from(whole);
    if is_all_read { whole } else { (seconds * speed).round() as u32 }
}

fn checked(speed: &str, tokens: u32, seconds: &str) -> Result<f64, Damage> {
    let (speed, seconds) = (amount("the speed", speed)?, amount("the time", seconds)?);
    let is_rounded = (f64::from(tokens) / speed - seconds).abs() <= ROUNDING;
    if is_rounded { Ok(speed) } else { confirmed(speed, tokens.into(), seconds) }
}
