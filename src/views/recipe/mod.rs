//! The recipe that three views show, and "Check my speed" under it.

#[cfg(feature = "web")]
pub mod ui;

use super::own::checkup::{Answers, Checkup, Draft};
use super::own::is_it_slow;
use crate::catalog::{Os, Split};
use crate::command::Command;
use crate::estimate::{EngineConfig, Estimator, Fit, Request, Speculation};
use crate::import::bench::{self, Bench, BenchError};
use crate::report::{Block, Hue, sentence, words};
use crate::scenario::{OwnItems, Scenario};
use crate::search::Candidate;
use crate::text::{figure, number, quoted};

/// A typed speed is taken to be of a first question.
const FIRST_QUESTION: Request = Request::single(256, 256);
const UNITS: [&str; 9] = [
    "tokens per second",
    "tokens a second",
    "tokens/sec",
    "tokens/s",
    "token/s",
    "tok/sec",
    "tok/s",
    "tps",
    "t/s",
];

/// `text` is a benchmark's output or a typed speed, for the set-up that `command` starts.
pub fn check_speed(command: &Command, text: &str) -> Result<Vec<Block>, String> {
    // LM Studio's line begins with the speed, and Ollama's has a label before it.
    let speed = text.split('•').next().map(|it| it.trim().trim_start_matches("eval rate:").trim());
    let typed = speed.and_then(|speed| number::measure(speed, &UNITS));
    match (typed.filter(|rate| (0.01..100_000.0).contains(rate)), bench::read(text)) {
        (Some(rate), _) => Ok(Vec::from_iter(against_the_estimate(command, rate))),
        (None, Ok(bench)) => of_output(&command.candidate, bench),
        (None, Err(cause)) if matches!(cause, BenchError::NoRuns) || text.trim().is_empty() => {
            Err(format!(
                "{} is neither a speed such as “7 tokens/s” nor the output of a benchmark that we know.",
                quoted(text.trim())
            ))
        }
        (None, Err(cause)) => Err(cause.to_string()),
    }
}

/// What the output does not say is taken from the recipe.
fn of_output(Candidate { setup, config }: &Candidate, bench: Bench) -> Result<Vec<Block>, String> {
    let mut draft = Draft::new(bench, &OwnItems::default(), &Scenario::default());
    let is_the_same = draft.bench.subject.machine().is_none_or(|named| {
        named.chip.family == setup.chip.family && named.chip.device_names == setup.chip.device_names
    });
    let model = draft
        .answers
        .model
        .filter(|named| named.shape != config.model.shape)
        .unwrap_or(config.model.clone());
    draft.answers = Answers {
        machine: if is_the_same { Some(setup.clone()) } else { draft.answers.machine },
        model: Some(model),
        format: draft.bench.format().unwrap_or(config.format),
        kv: config.kv,
        split: config.split.unwrap_or(Split::Layer),
        ram_gb_per_s: config.offload.ram_gb_per_s,
        ..draft.answers
    };
    let runs = draft.runs().map_err(|cause| cause.to_string())?.runs;
    Ok(is_it_slow(&runs.iter().filter_map(Checkup::of).collect::<Vec<_>>()))
}

fn against_the_estimate(command: &Command, rate: f64) -> Option<Block> {
    let Candidate { setup, config } = &command.candidate;
    let of = |config| Estimator::new(config, setup, FIRST_QUESTION, &[]).estimate(FIRST_QUESTION);
    // A benchmark and LM Studio leave the drafts out, and a typed speed does not say where it is from.
    let without_drafts = EngineConfig { speculation: Speculation::OFF, ..config.clone() };
    let (estimate, plain) = (of(config), of(&without_drafts).speed?.writing_rate());
    let mut expected = estimate.speed?.writing_rate();
    (expected.low, expected.high) = (expected.low.min(plain.low), expected.high.max(plain.high));
    let drafts = if config.speculation.is_on() { ", with or without drafts" } else { "" };
    let (verdict, place) = match rate {
        _ if rate < expected.low => ("That is slow.", "below"),
        _ if rate > expected.high => ("That is fast.", "above"),
        _ => ("That is as it should be.", "within"),
    };
    let mut line = sentence!(
        "{} {} tokens/s is {place} the {} that we expect for one person early in a chat{drafts}.",
        Hue::Ink.on(verdict),
        figure::precise(rate),
        words::rate_range(expected)
    );
    if rate < expected.low {
        line.push(match estimate.memory.fit {
            Fit::Offload { .. } => " Part of the model is in system RAM, so check the kind of RAM that you gave, and that its rated speed is switched on in the BIOS.",
            _ if setup.chip.is_card() && command.os == Os::Windows => " Windows moves what does not fit in VRAM to RAM without an error. Close other programs that use the card, or shorten the context.",
            _ if setup.chip.is_card() => " Check that the server's log names your card, and puts every layer on it.",
            _ => " Close other programs that use much memory, and check that no power saving is on.",
        });
        line.push(" The benchmark's whole output would tell us more.");
    }
    Some(Block::Paragraph(line))
}
