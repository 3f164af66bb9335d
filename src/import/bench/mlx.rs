//! What mlx-lm prints: `mlx_lm.generate` after an answer, and `mlx_lm.benchmark` after its trials.

use super::context::Context;
use super::error::{Damage, Place, Reading};
use super::fields::{after, amount, assigned, count, or_else};
use super::paste::pattern;
use super::requests::{Request, Requests, Timed};
use super::{Bench, BenchError, LeftOut, Test, Tool};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT, MAX_USERS, Phase};
use regex_lite::Regex;
use std::sync::LazyLock;

pub(super) const TOOL: Tool = Tool {
    name: "mlx-lm",
    engine: Engine::Mlx,
    times_requests: true,
    states_settings: false,
    read,
};

const TIMING: &str = r"(prompt|generation):\s*(?:(\S+) tokens,\s*)?(\S+) tokens-per-sec";

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(TIMING));
    let lower = text.to_ascii_lowercase();
    if !lower.contains("tokens-per-sec") && !lower.contains("generation_tps") {
        return Ok(());
    }
    let (mut requests, mut request) = (Requests::default(), Request::default());
    // The line that gives the lengths of a benchmark, until its averages have been read.
    let (mut context, mut lengths) = (Context::default(), None);
    for ((line, words), lower) in (1..).zip(text.lines()).zip(lower.lines()) {
        let row = |key: &str| context.value(key);
        if lower.contains("[batch_generate]") {
            bench.add(Place::Line(line), &row, Err(LeftOut::UnknownBatch.into()))?;
        } else if lower.contains("timing with") {
            lengths = Some((line, lower));
        } else if let Some(averages) = after(lower, "averages:") {
            let lengths =
                lengths.take().map_or_else(|| commanded(&context), |(_, it)| String::from(it));
            for phase in [Phase::Prefill, Phase::Decode] {
                bench.add(Place::Line(line), &row, average(&lengths, averages, phase))?;
            }
        } else if lower.contains("tokens-per-sec") {
            for found in PATTERN.captures_iter(lower) {
                let tokens = found.get(2).map_or("", |tokens| tokens.as_str());
                let tokens = count("the number of tokens", tokens, MAX_PROMPT);
                let tokens = tokens.map_err(|cause| cause.at_line(line))?;
                let timed = Some(Timed { line, tokens, speed: amount("the speed", &found[3]) });
                request.context = context.clone();
                match &found[1] {
                    "prompt" => (request.prompt, request.cached) = (timed, Some(0)),
                    _ => requests.push(Request { answer: timed, ..std::mem::take(&mut request) }),
                }
            }
        } else {
            context.follow(words);
        }
    }
    if let Some((line, _)) = lengths {
        return Err(Damage::Missing("the line of averages").at_line(line));
    }
    requests.push(request);
    requests.add_to(bench)
}

/// The line of lengths that a command would have printed.
fn commanded(context: &Context) -> String {
    let [prompt, answer] = ["prompt_tokens", "generation_tokens"].map(|key| context.value(key));
    let users = or_else(context.value("batch_size"), || "1".into());
    format!("prompt_tokens={prompt}, generation_tokens={answer}, batch_size={users}.")
}

/// The speeds of a batch are summed over its users.
fn average(lengths: &str, averages: &str, phase: Phase) -> Reading<Test> {
    let length = |key, max| {
        count(key, assigned(lengths, key).unwrap_or_default().trim_end_matches('.'), max)
    };
    let speed = |key| amount(key, assigned(averages, key).unwrap_or_default());
    let (prompt, users) = (length("prompt_tokens", MAX_PROMPT)?, length("batch_size", MAX_USERS)?);
    let answer = length("generation_tokens", MAX_ANSWER)?;
    if !averages.contains("peak_memory") || !lengths.ends_with('.') || users == 0 || answer == 0 {
        return Err(Damage::CutOff.into());
    }
    let test = match phase {
        Phase::Prefill => Test::new(phase, prompt, 0, speed("prompt_tps")?),
        Phase::Decode => Test::new(phase, answer, prompt, speed("generation_tps")?),
    };
    Ok(Test { prompt, users, ..test })
}
