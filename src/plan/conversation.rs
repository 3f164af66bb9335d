//! A whole conversation, turn by turn.

use crate::catalog::{Engine, Setup, Split};
use crate::estimate::{Deployment, Estimator, Fit, Ranged, Request, Speed};
use crate::scenario::Scenario;
use crate::units::Seconds;

/// The turns that one set-up gets through. Cache misses count by their chance.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    /// For each turn that fits: the wait for the first token when the cache holds.
    pub waits: Vec<Seconds>,
    pub reading: Seconds,
    pub writing: Seconds,
    pub tokens_read: f64,
    /// What a miss adds to the last turn that fits.
    pub miss: Option<Seconds>,
    /// The first turn, from 1, that does not fit.
    pub out_of_memory: Option<u32>,
    /// Whether the engine's rules keep it from starting at all.
    pub is_refused: bool,
    /// Of the last turn that fits. An SRAM chip has none.
    pub last: Option<(Speed, Fit)>,
}

impl Turns {
    /// `None` unless every turn fits and is timed.
    pub fn total(&self) -> Option<Ranged<Seconds>> {
        let (last, _) = self.last.as_ref().filter(|_| self.out_of_memory.is_none())?;
        let (ttft, writing) = (last.ttft(), last.decode.band.around_time(self.writing));
        Some(Ranged {
            value: self.reading + self.writing,
            low: self.reading * (ttft.low / ttft.value) + writing.low,
            high: self.reading * (ttft.high / ttft.value) + writing.high,
        })
    }
}

/// The request of a turn, from 0. What the model wrote is in the cache already; the first turn
/// has what the scenario says is cached.
pub fn turn(Scenario { conversation, request, .. }: &Scenario, index: u32) -> Request {
    let before = conversation.start + index * (conversation.added + conversation.written);
    let cached = if index == 0 { request.cached } else { before };
    Request {
        prompt: before + conversation.added,
        answer: conversation.written,
        cached,
        ..*request
    }
}

pub struct ConversationOn<'a> {
    pub setup: &'a Setup,
    pub engine: Engine,
    pub split: Option<Split>,
    pub turns: Turns,
}

/// The scenario's conversation on each of its set-ups.
pub fn conversations(scenario: &Scenario) -> Vec<ConversationOn<'_>> {
    let mut all = Vec::new();
    for estimator in scenario.estimators_for(turn(scenario, scenario.conversation.turns - 1)) {
        let Deployment { setup, engine, .. } = estimator.deployment;
        all.push(ConversationOn {
            setup,
            engine,
            split: estimator.deployment.split(),
            turns: take_turns(scenario, &estimator),
        });
    }
    all
}

fn take_turns(scenario: &Scenario, estimator: &Estimator) -> Turns {
    let mut turns = Turns { is_refused: !estimator.deployment.is_allowed(), ..Turns::default() };
    for index in 0..scenario.conversation.turns {
        let request = turn(scenario, index);
        let afresh = Request { cached: 0, ..request };
        let Some((hit, missed)) = estimator.timing(request).zip(estimator.timing(afresh)) else {
            // Without times, as on an SRAM chip, the memory still ends.
            if estimator.deployment.holds(request) {
                continue;
            }
            turns.out_of_memory = Some(index + 1);
            break;
        };
        let chance = if index == 0 { 0.0 } else { scenario.conversation.miss };
        let mixed = |hit: Seconds, missed: Seconds| hit + (missed - hit) * chance;
        turns.waits.push(hit.ttft());
        turns.reading += mixed(hit.ttft(), missed.ttft());
        turns.writing += mixed(hit.writing(), missed.writing());
        turns.tokens_read += request.fresh() + (afresh.fresh() - request.fresh()) * chance;
        turns.miss = Some(missed.ttft() - hit.ttft());
    }
    let last = (turns.waits.len() as u32).checked_sub(1);
    let last = last.map(|index| estimator.estimate(turn(scenario, index)));
    turns.last = last.and_then(|estimate| Some((estimate.speed?, estimate.memory.fit)));
    turns
}
