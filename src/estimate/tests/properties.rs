use crate::catalog::Chip;
use crate::estimate::Timing;
use crate::scenario::Scenario;
use crate::testing::{any_count, any_plain_scenario, any_scenario};
use fastrand::Rng;
use std::sync::Arc;

const ROUNDING: f64 = 1.0 + 1e-9;

fn timing(scenario: &Scenario) -> Option<Timing> {
    scenario.estimators()[0].timing(scenario.request)
}

/// Compares 1,000 scenarios that fit with a changed copy of each.
fn compare(seed: u64, change: fn(&mut Scenario, &mut Rng), holds: fn(Timing, Timing) -> bool) {
    let mut rng = Rng::with_seed(seed);
    let mut compared = 0;
    while compared < 1000 {
        let before = any_plain_scenario(&mut rng);
        let mut after = before.clone();
        change(&mut after, &mut rng);
        if let Some((old, new)) = timing(&before).zip(timing(&after)) {
            assert!(holds(old, new), "{}\n{old:?}\n{new:?}", before.link());
            compared += 1;
        }
    }
}

fn chip(scenario: &mut Scenario) -> &mut Chip {
    Arc::make_mut(&mut scenario.setups[0].chip)
}

fn no_slower(old: Timing, new: Timing) -> bool {
    new.first_token() <= old.first_token() * ROUNDING && new.per_token <= old.per_token * ROUNDING
}

#[test]
fn more_bandwidth_is_never_slower() {
    compare(1, |scenario, rng| chip(scenario).bandwidth.0 *= 1.0 + rng.f64(), no_slower);
}

#[test]
fn more_compute_is_never_slower() {
    let faster = |scenario: &mut Scenario, rng: &mut Rng| {
        let (Chip { compute, fp8, fp4, int8, .. }, factor) = (chip(scenario), 1.0 + rng.f64());
        [compute].into_iter().chain(fp8).chain(fp4).chain(int8).for_each(|rate| rate.0 *= factor);
    };
    compare(2, faster, no_slower);
}

#[test]
fn more_capacity_never_changes_the_speed() {
    let larger =
        |scenario: &mut Scenario, rng: &mut Rng| scenario.setups[0].memory_gib *= 1.0 + rng.f64();
    compare(3, larger, |old, new| old.total() == new.total() && old.per_token == new.per_token);
}

#[test]
fn a_longer_prompt_never_finishes_sooner() {
    let longer =
        |scenario: &mut Scenario, rng: &mut Rng| scenario.request.prompt += any_count(rng, 10_000);
    compare(4, longer, |old, new| no_slower(new, old));
}

#[test]
fn company_never_makes_a_user_faster() {
    let busier =
        |scenario: &mut Scenario, rng: &mut Rng| scenario.request.users += any_count(rng, 64);
    compare(5, busier, |old, new| no_slower(new, old));
}

#[test]
fn every_figure_is_finite_within_its_range_and_under_its_ceiling() {
    let (mut rng, mut checked) = (Rng::with_seed(6), 0);
    for _ in 0..4000 {
        let scenario = any_scenario(&mut rng);
        for estimate in scenario.estimators().iter().map(|it| it.estimate(scenario.request)) {
            let link = scenario.link();
            assert!(
                estimate.memory.needed().0.is_finite() && estimate.ceilings.decode().is_finite(),
                "{link}"
            );
            let Some(speed) = estimate.speed else { continue };
            let (reading, writing, total) =
                (speed.prefill_rate(), speed.decode_rate(), speed.total());
            for [low, value, high] in [
                [reading.low, reading.value, reading.high],
                [writing.low, writing.value, writing.high],
                [total.low.0, total.value.0, total.high.0],
            ] {
                assert!(0.0 < low && low <= value && value <= high && high.is_finite(), "{link}");
            }
            let (timing, ceilings) = (speed.timing, estimate.ceilings);
            assert!(reading.high <= ceilings.prefill() * ROUNDING, "{link}");
            assert!(writing.high <= ceilings.decode() * timing.step.tokens * ROUNDING, "{link}");
            assert!(timing.served_rate() <= timing.total_rate(), "{link}");
            checked += 1;
        }
    }
    assert!(checked > 4000);
}
