//! The live figures of "How it works". The prose names each in a `data-slot` attribute.

pub mod animation;
mod before_after;
mod character;
mod macs;

use super::explorer::{Outcome, outcomes};
use super::{Block, Hue, Line, detail, sentence, words};
use crate::estimate::Limit;
use crate::scenario::Scenario;
use crate::text::figure;

/// The guide in one sentence.
pub fn answer() -> Line {
    sentence!(
        "Three numbers decide it: {} says whether a model fits, {} how fast it reads your prompt, and {} how fast it writes the answer.",
        Limit::Capacity,
        Limit::Compute,
        Limit::Bandwidth
    )
}

pub fn figure(name: &str, scenario: &Scenario) -> Option<Vec<Block>> {
    match name.split_once(':') {
        Some(("character", ids)) => character::figure(ids),
        Some(("modifier", name)) => before_after::figure(name, scenario),
        _ if name == "formulas" => formulas(scenario),
        _ if name == "macs" => Some(macs::figure(scenario)),
        _ => None,
    }
}

/// The open set-up, or else the first on which the model runs.
fn featured(scenario: &Scenario) -> Option<Outcome> {
    let is_open = |outcome: &Outcome| scenario.open.as_ref() == Some(&outcome.setup);
    let rank = |outcome: &Outcome| (!is_open(outcome), outcome.estimate.speed.is_none());
    outcomes(scenario).into_iter().min_by_key(rank)
}

fn formulas(scenario: &Scenario) -> Option<Vec<Block>> {
    let Outcome { setup, estimate, .. } = featured(scenario)?;
    let memory = estimate.memory;
    let [weights, caches, buffers, needed] =
        [memory.weights - memory.host_embedding, memory.caches, memory.buffers, memory.needed()]
            .map(figure::memory);
    let limit = if memory.needed() <= memory.usable { memory.usable } else { memory.raised };
    let mut blocks = vec![
        Block::note(format!(
            "Your scenario on {}: {}.",
            setup.full_name(),
            words::assumptions(scenario)
        )),
        Block::Formula(sentence!(
            "Fitting: {weights} of weights + {caches} of KV cache + {buffers} of buffers = {}{}{}",
            Hue::Ink.on(needed),
            if memory.needed() <= limit { ", within " } else { ", more than " },
            Hue::Capacity.on(format!("{} usable", figure::memory(limit)))
        )),
    ];
    blocks.extend(detail::formulas(&estimate));
    blocks.extend(estimate.speed.as_ref().map(|speed| {
        let share = |rate: f64, ceiling: f64| {
            format!(
                "{} ({} of the ceiling)",
                figure::speed(rate),
                figure::percent(figure::as_shown(rate) / figure::as_shown(ceiling))
            )
        };
        Block::Paragraph(sentence!(
            "The estimate is {} for reading and {} for writing.",
            Hue::Compute.on(share(speed.timing.prefill_rate(), estimate.ceilings.prefill())),
            Hue::Bandwidth.on(share(speed.timing.writing_rate(), estimate.ceilings.decode()))
        ))
    }));
    Some(blocks)
}
