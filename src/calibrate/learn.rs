//! From a set of runs to a calibration, all but the widths of its ranges.

use super::{COVERAGE, CalibrationError, fit::fit};
use crate::estimate::{Calibration, Effect, Replay, Scatter, Tested, quantile};
use crate::text::figure::rounded;
use std::collections::{BTreeMap, HashSet};
use strum::VariantArray;

pub fn learn(replays: &[&Replay]) -> Result<Calibration, CalibrationError> {
    let factors = fit(replays).map_err(CalibrationError::NoConvergence)?;
    let mut calibration = Calibration::with_factors(factors);
    let (mut effects, mut errors) = (HashSet::new(), BTreeMap::<_, Vec<f64>>::new());
    for replay in replays {
        effects.extend(replay.deployment(&calibration).effects(replay.request));
        let Some(mut run) = replay.ratio(&calibration) else { continue };
        let key = (&replay.run.setup.chip.family.design, run.engine.runtime(), run.phase);
        errors.entry(key).or_default().push(run.ratio.ln().abs());
        run.ratio = rounded(run.ratio, 4);
        calibration.ratios.push(run);
    }
    calibration.ratios.sort_by(|a, b| a.chip.cmp(&b.chip));
    for ((design, runtime, phase), errors) in errors {
        let width = rounded(quantile(&errors, COVERAGE).unwrap_or(0.0), 3);
        calibration.scatter.push(Scatter { design: design.clone(), runtime, phase, width });
    }
    let tested = Effect::VARIANTS.iter().filter(|effect| effects.contains(effect));
    calibration.tested = tested.map(|&effect| Tested { effect }).collect();
    Ok(calibration)
}
