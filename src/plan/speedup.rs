//! Changes that would make a set-up read or write clearly faster.

use crate::catalog::{Engine, Format, Phase, Setup};
use crate::estimate::{Evidence, Fit, Speed};
use crate::scenario::{Change, Scenario};

/// A smaller gain is within the estimates' own error.
const WORTHWHILE: f64 = 1.25;
/// The most of its time that the whole request may keep.
const TOTAL_KEPT: f64 = 0.9;

pub struct Speedup {
    pub change: Change,
    /// The phase's tokens a second after the change.
    pub rate: f64,
}

/// The micro-batches that are tried for reading with offload.
const LONG_PASSES: [u32; 2] = [2048, 4096];

/// Offloaded weights are copied to the card once for each micro-batch, so a longer one reads
/// faster. The gain is the arithmetic of that copy, and is offered though no run backs it.
fn longer_pass(scenario: &Scenario, now: &Speed) -> Option<Speedup> {
    let tried = |tokens| {
        let change = Change::MicroBatch(Some(tokens));
        let changed = scenario.with([change.clone()]);
        let after = changed.estimator(changed.open.as_ref()?).timing(changed.request)?;
        let helps = after.prefill_rate() >= now.timing.prefill_rate() * WORTHWHILE
            && after.total() < now.timing.total();
        helps.then(|| Speedup { change, rate: after.prefill_rate() })
    };
    LONG_PASSES.into_iter().filter_map(tried).max_by(|a, b| a.rate.total_cmp(&b.rate))
}

/// The best of unlike cards alone, other engine and other precision, where each helps the open
/// set-up in this phase and over the whole request. None rests on thin or untested evidence.
pub fn speedups(scenario: &Scenario, now: &Speed, phase: Phase) -> Vec<Speedup> {
    let Some(setup) = &scenario.open else { return Vec::new() };
    if phase == Phase::Prefill && now.timing.prefill.offloaded.0 > 0.0 {
        return Vec::from_iter(longer_pass(scenario, now));
    }
    let rate = |speed: &Speed| match phase {
        Phase::Prefill => speed.timing.prefill_rate(),
        Phase::Decode => speed.timing.writing_rate(),
    };
    let tried = |change: Change| {
        let after = dependable_speed(&scenario.with([change.clone()]))?;
        let helps = rate(&after) >= rate(now) * WORTHWHILE;
        let is_faster_in_all = after.timing.total() <= now.timing.total() * TOTAL_KEPT;
        (helps && is_faster_in_all).then(|| Speedup { change, rate: rate(&after) })
    };
    let engines = Engine::CHOICES.into_iter().filter(|engine| engine.runs_on(&setup.chip));
    let alone = setup.groups().filter(|_| setup.is_mixed()).map(Setup::alone);
    let alone = alone.filter(|card| !scenario.setups.contains(card));
    let kinds: [Vec<Change>; 3] = [
        alone.map(|new| Change::Replace { old: setup.clone(), new }).collect(),
        engines.map(|engine| Change::Engine(Some(engine))).collect(),
        [8, 4].map(|bits| Change::Precision(Format::usual(bits))).into(),
    ];
    let best = |changes: Vec<Change>| {
        changes.into_iter().filter_map(tried).max_by(|a, b| a.rate.total_cmp(&b.rate))
    };
    kinds.into_iter().filter_map(best).collect()
}

/// The open set-up's speed, if it runs as it comes and measured runs stand behind the estimate.
fn dependable_speed(scenario: &Scenario) -> Option<Speed> {
    let setup = scenario.open.as_ref()?;
    let estimator = scenario.estimator(setup);
    let estimate = estimator.estimate(scenario.request);
    let runs = estimate.memory.fit == Fit::Yes;
    let is_backed = |speed: &Speed| {
        let evidence = [speed.prefill.evidence, speed.decode.evidence];
        speed.untested.is_empty() && !evidence.contains(&Evidence::Thin)
    };
    estimate.speed.filter(|speed| runs && is_backed(speed))
}
