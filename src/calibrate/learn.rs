//! From a set of runs to a calibration, all but the widths of its ranges.

use super::{CalibrationError, Case, fit::fit};
use crate::estimate::{Calibration, Covered, Effect, FEWEST_RUNS, RunRatio, Tested, Way, quantile};
use crate::text::figure::rounded;
use itertools::{Itertools, iproduct};
use std::collections::HashSet;
use strum::IntoEnumIterator;

pub fn learn(cases: &[&Case]) -> Result<Calibration, CalibrationError> {
    let factors = fit(cases).map_err(CalibrationError::NoConvergence)?;
    let mut calibration = Calibration::with_factors(factors);
    let (mut effects, mut covered, mut ways) = (HashSet::new(), Vec::new(), Vec::new());
    for Case { replay, origin, .. } in cases {
        let deployment = replay.deployment(&calibration);
        effects.extend(deployment.effects(replay.request));
        if !replay.run.settings.old_build {
            covered.push(((&deployment.chip.family.design, deployment.runtime), origin));
            // A run does all that the same does for one user, or on one chip.
            let way = deployment.way(replay.request);
            let simpler = iproduct!([way.split, None], [way.many_users, false]).unique();
            ways.extend(
                simpler.map(|(split, many_users)| (Way { split, many_users, ..way }, origin)),
            );
        }
    }
    let pairs = covered.into_iter().into_group_map().into_iter().sorted();
    calibration.covered = pairs
        .map(|((design, runtime), origins)| Covered {
            design: design.clone(),
            runtime,
            runs: origins.len() as u32,
            origins: origins.iter().unique().count() as u32,
        })
        .collect();
    let tested = Effect::iter().filter(|effect| effects.contains(effect));
    calibration.tested = tested.map(|effect| Tested { effect }).collect();
    // One origin alone may have a method or a fault of its own.
    let is_backed =
        |origins: &[&u32]| origins.len() as u32 >= FEWEST_RUNS && !origins.iter().all_equal();
    let backed = ways.into_iter().into_group_map().into_iter().filter(|(_, it)| is_backed(it));
    calibration.ways = backed.map(|(way, _)| way).sorted_by_key(Way::id).collect();
    calibration.ratios = ratios(cases, &calibration);
    Ok(calibration)
}

/// One for each origin and case: the median of its runs.
fn ratios(cases: &[&Case], calibration: &Calibration) -> Vec<RunRatio> {
    let runs = cases.iter().filter_map(|case| {
        Some(RunRatio { origin: case.origin, ..case.replay.ratio(calibration)? })
    });
    let case = |run: &RunRatio| {
        let RunRatio { model, chip, chips, split, engine, phase, many_users, bits, .. } = run;
        (
            run.architecture.clone(),
            run.origin,
            format!("{model} {chip} {chips} {split:?} {engine} {phase} {many_users} {bits:?}"),
        )
    };
    let median = |(_, runs): (_, Vec<RunRatio>)| {
        let ratio = quantile(&runs.iter().map(|run| run.ratio).collect_vec(), 0.5)?;
        Some(RunRatio {
            runs: runs.len() as u32,
            ratio: rounded(ratio, 3),
            ..runs.into_iter().next()?
        })
    };
    runs.into_group_map_by(case)
        .into_iter()
        .sorted_by(|a, b| a.0.cmp(&b.0))
        .filter_map(median)
        .collect()
}
