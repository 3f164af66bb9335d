use crate::catalog::Chip;
use crate::estimate::{Ranged, Timing};
use crate::scenario::{Change, Scenario};
use crate::testing::{any_count, any_plain_scenario, any_scenario, seeded};
use proptest::prelude::*;
use std::sync::Arc;

const ROUNDING: f64 = 1.0 + 1e-9;

/// The timings before and after a change. The case is drawn again unless both fit.
fn timings(before: Scenario, change: impl Fn(&mut Scenario)) -> Result<[Timing; 2], TestCaseError> {
    let mut after = before.clone();
    change(&mut after);
    let timing = |scenario: Scenario| scenario.estimators()[0].timing(scenario.compare.request);
    timing(before).zip(timing(after)).map(Into::into).ok_or(TestCaseError::reject("no room"))
}

fn chip(scenario: &mut Scenario) -> &mut Chip {
    Arc::make_mut(&mut scenario.compare.setups[0].chip)
}

fn is_no_slower(timing: Timing, other: Timing) -> bool {
    timing.ttft() <= other.ttft() * ROUNDING && timing.per_token <= other.per_token * ROUNDING
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 10_000, ..seeded(1000) })]

    #[test]
    fn more_bandwidth_is_never_slower(plain in any_plain_scenario(), factor in 1.0..2.0) {
        let [old, new] = timings(plain, |scenario| chip(scenario).bandwidth.0 *= factor)?;
        prop_assert!(is_no_slower(new, old));
    }

    #[test]
    fn more_compute_is_never_slower(plain in any_plain_scenario(), factor in 1.0..2.0) {
        let [old, new] = timings(plain, |scenario| {
            let Chip { compute, fp8, fp4, int8, .. } = chip(scenario);
            [compute].into_iter().chain(fp8).chain(fp4).chain(int8).for_each(|rate| rate.0 *= factor);
        })?;
        prop_assert!(is_no_slower(new, old));
    }

    #[test]
    fn more_capacity_never_changes_the_speed(plain in any_plain_scenario(), factor in 1.0..2.0) {
        // The servers choose their own micro-batch by the size of the card.
        let plain = plain.with([Change::MicroBatch(Some(2048))]);
        let [old, new] = timings(plain, |scenario| scenario.compare.setups[0].memory_gib *= factor)?;
        prop_assume!(old.step.offloaded.0 == 0.0);
prop_assert_eq!((old.total(), old.per_token), (new.total(), new.per_token));
    }

    #[test]
    fn a_longer_prompt_never_finishes_sooner(plain in any_plain_scenario(), more in any_count(10_000)) {
        let [old, new] = timings(plain, |scenario| scenario.compare.request.prompt += more)?;
        prop_assert!(is_no_slower(old, new));
    }

    #[test]
    fn company_never_makes_a_user_faster(plain in any_plain_scenario(), more in any_count(64)) {
        let [old, new] = timings(plain, |scenario| scenario.compare.request.users += more)?;
        prop_assert!(is_no_slower(old, new));
    }

    /// This is the physics alone, which nothing clamps.
    #[test]
    fn the_formulas_never_beat_the_ceilings(scenario in any_scenario()) {
        for deployment in scenario.estimators().iter().map(|estimator| estimator.deployment) {
            let (timing, ceilings) = (deployment.timing(scenario.compare.request), deployment.ceilings());
            prop_assert!(timing.decode_rate() <= ceilings.decode() * timing.step.tokens, "{}", scenario.link());
            // The ceiling counts the vocabulary tables for every token, which a prompt does not need.
            let in_layers = deployment.parameters.streamed(deployment.shape.experts.active_share()) - deployment.parameters.output;
            let tables = deployment.shape.active_parameters() / in_layers;
            prop_assert!(timing.prefill_rate() <= ceilings.prefill() * tables, "{}", scenario.link());
        }
    }

    #[test]
    fn ranges_are_finite_ordered_and_clamped_to_the_ceilings(scenario in any_scenario()) {
        for estimator in scenario.estimators() {
            let estimate = estimator.estimate(scenario.compare.request);
            prop_assert!((estimate.memory.needed().0 + estimate.ceilings.decode()).is_finite());
            let Some(speed) = estimate.speed else { continue };
            let (reading, writing, timing) = (speed.prefill_rate(), speed.decode_rate(), speed.timing);
            for Ranged { low, value, high } in [reading, writing, speed.total().map(|time| time.0)] {
                prop_assert!(0.0 < low && low <= value && value <= high && high.is_finite());
            }
            prop_assert!(reading.high <= estimate.ceilings.prefill() * ROUNDING);
            prop_assert!(writing.high <= estimate.ceilings.decode() * timing.step.tokens * ROUNDING);
            prop_assert!(timing.served_rate() <= timing.total_rate());
        }
    }
}
