//! From a set of runs to a calibration, all but the widths of its ranges.

use super::fit::fit;
use crate::estimate::{Calibration, Ratios, Replay, quantile, sorted};
use std::collections::{BTreeMap, BTreeSet};

pub fn learn(replays: &[&Replay]) -> Result<Calibration, String> {
    // Levels are ratios to the estimate that ships, so the factors are rounded first.
    let fitted = Calibration::with_factors(fit(replays)?);
    let mut calibration = Calibration::from_text(&fitted.to_text());
    let (mut levels, mut tested) = (Vec::<Ratios>::new(), BTreeSet::new());
    let mut errors = BTreeMap::<String, Vec<f64>>::new();
    for replay in replays {
        let deployment = replay.deployment(&calibration);
        tested.extend(deployment.effects(replay.request).iter().map(|effect| effect.id));
        let Some(run) = replay.ratios(&calibration) else { continue };
        let key = Calibration::neighbourhood(&deployment, run.phase);
        errors.entry(key).or_default().extend(run.ratios.iter().map(|ratio| ratio.ln().abs()));
        let kind = |it: &Ratios| (it.signature.clone(), it.many_users, it.phase, it.bits);
        match levels.iter_mut().find(|group| kind(group) == kind(&run)) {
            Some(group) => group.ratios.extend(run.ratios),
            None => levels.push(run),
        }
    }
    levels.sort_by_key(|group| group.signature.clone());
    let scatter = |(key, errors)| Some((key, quantile(&sorted(errors), super::HELD)?));
    calibration.scatter = errors.into_iter().filter_map(scatter).collect();
    calibration.tested = tested.into_iter().map(String::from).collect();
    calibration.levels = levels;
    Ok(calibration)
}
