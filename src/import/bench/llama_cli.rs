//! The line of two speeds that llama-cli prints after each reply.

use super::context::Context;
use super::error::Damage;
use super::fields::amount;
use super::paste::pattern;
use super::requests::{Request, Requests, Timed};
use super::{Bench, BenchError, Tool};
use crate::catalog::Engine;
use regex_lite::Regex;
use std::sync::LazyLock;

pub(super) const TOOL: Tool = Tool {
    name: "llama-cli",
    engine: Engine::LlamaCpp,
    times_requests: true,
    states_settings: false,
    read,
};

const OPENING: &str = "[ Prompt:";
const SUMMARY: &str = r"^\s*(\S+) t/s\s*\|\s*Generation:\s*(\S+) t/s";

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(SUMMARY));
    // A verbose log has the same requests with their lengths, and the server's reader takes those.
    if !text.contains(OPENING) || text.contains("eval time =") {
        return Ok(());
    }
    let (mut requests, mut log) = (Requests::default(), Context::of(text));
    for (line, words) in (1..).zip(text.lines()) {
        log.follow(words);
        for rest in words.split(OPENING).skip(1) {
            let found = PATTERN.captures(rest).ok_or(Damage::CutOff.at_line(line))?;
            let [prompt, answer] = [1, 2].map(|group| {
                Some(Timed { line, tokens: 0, speed: amount("the speed", &found[group]) })
            });
            let context = log.clone();
            requests.push(Request {
                prompt,
                answer,
                has_open_lengths: true,
                context,
                ..Request::default()
            });
        }
    }
    requests.add_to(bench)
}
