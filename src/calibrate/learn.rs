//! From a set of runs to a calibration, all but the widths of its ranges.

use super::{CalibrationError, Case, fit::fit};
use crate::estimate::{Calibration, Covered, Effect, RunRatio, Tested, quantile};
use crate::text::figure::rounded;
use itertools::Itertools;
use std::collections::HashSet;
use strum::VariantArray;

pub fn learn(cases: &[&Case]) -> Result<Calibration, CalibrationError> {
    let factors = fit(cases).map_err(CalibrationError::NoConvergence)?;
    let mut calibration = Calibration::with_factors(factors);
    let (mut effects, mut covered) = (HashSet::new(), Vec::new());
    for Case { replay, origin, .. } in cases {
        let deployment = replay.deployment(&calibration);
        effects.extend(deployment.effects(replay.request));
        if !replay.run.settings.old_build {
            covered.push(((&deployment.chip.family.design, deployment.runtime), origin));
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
    let tested = Effect::VARIANTS.iter().filter(|effect| effects.contains(effect));
    calibration.tested = tested.map(|&effect| Tested { effect }).collect();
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
