//! The timing lines that llama.cpp's server logs after each request.

use super::context::Context;
use super::error::Damage;
use super::fields::{after, amount, assigned, confirmed, count};
use super::paste::pattern;
use super::requests::{Request, Requests, Timed};
use super::{Bench, BenchError, Drafts, Tool};
use crate::catalog::{Engine, MAX_PROMPT};
use regex_lite::Regex;
use std::sync::LazyLock;

pub(super) const TOOL: Tool = Tool {
    name: "llama-server",
    engine: Engine::LlamaCpp,
    times_requests: true,
    states_settings: false,
    read,
};

const TIMING: &str =
    r"^=\s*(\S+) ms /\s*(\S+) (?:tokens|runs)\s*\(\s*\S+ ms per token,\s*(\S+) tokens per second";
const DRAFTS: &str = r"\(\s*(\d{1,7}) accepted /\s*(\d{1,7}) generated";
/// The server's counts of one request differ by a token or two.
const COUNTING_SLACK: u32 = 4;

/// What the log has said of the request that it is at.
#[derive(Default)]
struct Slot {
    request: Request,
    /// The whole prompt, cached or not.
    prompt_tokens: Option<u32>,
    /// The prompt and the answer.
    final_tokens: Option<u32>,
}

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let text_in_lower_case = text.to_ascii_lowercase();
    // llama.cpp's other programs print such lines too. Those that sample tokens time one request,
    // while its benchmarks sum up all their tests.
    let has = |words| text_in_lower_case.contains(words);
    let is_a_sum = has("perf_context_print") && !has("sampling time");
    if !has("eval time") || is_a_sum {
        return Ok(());
    }
    let (mut requests, mut slot, mut log) =
        (Requests::default(), Slot::default(), Context::of(text));
    let (mut running, mut is_shared) = (0u32, false);
    for ((number, line), lower) in (1..).zip(text.lines()).zip(text_in_lower_case.lines()) {
        let tokens = |names: [&str; 2]| {
            let text = names.iter().find_map(|name| assigned(lower, name))?;
            count("n_tokens", text, MAX_PROMPT).ok()
        };
        if lower.contains("processing task") {
            requests.push(slot.finish());
            is_shared = running > 0;
            running += 1;
        } else if lower.contains("new prompt") {
            slot.prompt_tokens = tokens(["task.n_tokens", "n_prompt_tokens"]);
        } else if lower.contains("stop processing") {
            if slot.final_tokens.is_some() {
                requests.push(slot.finish());
            }
            slot.final_tokens = tokens(["n_tokens", "n_past"]);
            running = running.saturating_sub(1);
        } else if lower.contains("draft acceptance") {
            slot.request.drafts = drafts(lower, &slot.request);
        } else if lower.contains("eval time") {
            // A forum may have joined the lines of one request.
            for (at, label) in lower.match_indices("eval time") {
                let is_prompt = lower[..at].ends_with("prompt ");
                let Request { prompt, answer, .. } = &slot.request;
                // Of two answers with no prompt, the first is a prompt that lost its first word.
                if let (None, Some(first), false) = (prompt, answer, is_prompt) {
                    return Err(Damage::CutOff.at_line(first.line));
                }
                if answer.is_some() || (is_prompt && prompt.is_some()) {
                    requests.push(slot.finish());
                }
                let timed = timed(&lower[at + label.len()..], number)?;
                let request = &mut slot.request;
                *if is_prompt { &mut request.prompt } else { &mut request.answer } = timed;
                (request.is_beside_others, request.context) = (is_shared, log.clone());
            }
        } else if log.follow(line) || after(lower, "all slots are idle").is_some() {
            running = 0;
        }
    }
    requests.push(slot.finish());
    requests.add_to(bench)
}

/// From what follows "eval time". `None` where that is a sentence and no timing.
fn timed(rest: &str, line: usize) -> Result<Option<Timed>, BenchError> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(TIMING));
    let rest = rest.trim_start();
    if !rest.starts_with('=') {
        return Ok(None);
    }
    let found = PATTERN.captures(rest).ok_or(Damage::CutOff.at_line(line))?;
    let tokens = count("tokens", &found[2], MAX_PROMPT).map_err(|cause| cause.at_line(line))?;
    let speed = || {
        let seconds = amount("the time", &found[1])? / 1000.0;
        confirmed(amount("the speed", &found[3])?, tokens.into(), seconds)
    };
    Ok(Some(Timed { line, tokens, speed: speed() }))
}

/// Each pass gives one token besides the drafts that it accepts.
fn drafts(line: &str, request: &Request) -> Option<Drafts> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(DRAFTS));
    let found = PATTERN.captures(line)?;
    let [accepted, drafted] = [1, 2].map(|group| found[group].parse::<u32>().unwrap_or(0));
    let passes = f64::from(request.answer.as_ref()?.tokens.saturating_sub(accepted).max(1));
    Some(Drafts { drafted: f64::from(drafted) / passes, accepted: f64::from(accepted) / passes })
}

impl Slot {
    /// The request, with what its counts show to have been cached. The slot is left empty.
    fn finish(&mut self) -> Request {
        let Self { request, prompt_tokens, final_tokens } = std::mem::take(self);
        let [fresh, written] =
            [&request.prompt, &request.answer].map(|timed| timed.as_ref().map(|it| it.tokens));
        let whole =
            prompt_tokens.or(final_tokens.zip(written).map(|(all, it)| all.saturating_sub(it)));
        let cached = whole.map(|whole| whole.saturating_sub(fresh.unwrap_or(0)));
        Request { cached: cached.map(|it| if it < COUNTING_SLACK { 0 } else { it }), ..request }
    }
}
