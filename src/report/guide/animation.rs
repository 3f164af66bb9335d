//! The frames of the prefill and decode animation.

use crate::estimate::{Request, Timing};
use crate::scenario::{Change, Scenario};
use crate::text::figure;

const CACHED: [&str; 4] = ["You", "are", "a", "poet."];
const PROMPT: [&str; 6] = ["Why", "is", "the", "sky", "blue", "?"];
const ANSWER: [&str; 4] = ["Air", "scatters", "blue", "light."];

/// One pass for the prompt, then one for each further word.
pub const FRAMES: usize = ANSWER.len();

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// In the KV cache: looked at, but not worked on again.
    Cached,
    /// Goes through the weights in this pass.
    Sharing,
    /// What this pass produces.
    New,
    Unwritten,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub tokens: Vec<(&'static str, Role)>,
    pub is_prefill: bool,
    pub caption: String,
    /// The share of the time that the memory bus, and the math units, are at their peak.
    pub bus: f64,
    pub math: f64,
    pub basis: String,
}

pub fn frame(scenario: &Scenario, index: usize) -> Frame {
    let words = CACHED.into_iter().chain(PROMPT).chain(ANSWER);
    let new = CACHED.len() + PROMPT.len() + index;
    let first_shared = if index == 0 { CACHED.len() } else { new - 1 };
    let role = |at: usize| match at {
        _ if at < first_shared => Role::Cached,
        _ if at < new => Role::Sharing,
        _ if at == new => Role::New,
        _ => Role::Unwritten,
    };
    let caption = match index {
        0 => format!(
            "Prefill: all {} new tokens share one pass over the weights. Faded tokens are cached from earlier.",
            PROMPT.len()
        ),
        _ => format!(
            "Decode, step {index}: every active weight is fetched again, for the sake of one token."
        ),
    };
    let (bus, math, basis) = gauges(scenario, index == 0)
        .or_else(|| gauges(&Scenario::default(), index == 0))
        .unwrap_or_default();
    let tokens = words.enumerate().map(|(at, word)| (word, role(at))).collect();
    Frame { tokens, is_prefill: index == 0, caption, bus, math, basis }
}

fn gauges(scenario: &Scenario, prefill: bool) -> Option<(f64, f64, String)> {
    let Request { prompt, answer, .. } = scenario.request;
    let alone =
        Scenario { request: Request::single(prompt, answer), ..scenario.with([Change::Draft(0)]) };
    let outcome = super::featured(&alone)?;
    let (timing, ceilings): (Timing, _) =
        (outcome.estimate.speed?.timing, outcome.estimate.ceilings);
    let (bus, rate) = match prefill {
        true => (timing.prefill.streaming / timing.prefill.time(), timing.prefill_rate()),
        false => (timing.decode_rate() / ceilings.decode(), timing.decode_rate()),
    };
    let (model, chip) = (&scenario.workload.model.name, outcome.setup.name());
    let basis =
        format!("Gauges: {model} on {chip}, with a {}-token prompt.", figure::whole(prompt));
    Some((bus.min(1.0), (rate / ceilings.prefill()).min(1.0), basis))
}
