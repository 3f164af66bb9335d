//! Fitting the constants to the measured runs, and testing them on origins left out. Native only.

mod fit;
mod learn;
mod solver;
mod unknowns;
mod widths;

use crate::catalog::{RunError, RunRow, Source, digest};
use crate::estimate::{Calibration, Class, Confidence, LeftOut, Replay};
use crate::text::figure::rounded;
use itertools::Itertools;
use rayon::prelude::*;
use std::collections::HashMap;
use widths::{Miss, widths};

const FOLDS: u8 = 5;
/// No run is in this fold, so leaving it out leaves them all.
const NO_FOLD: u8 = 0;

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error("measurements.csv, line {line}: {cause}")]
    BadRun { line: usize, cause: RunError },
    #[error("measurements.csv, line {0}: its source has no fold from 1 to {FOLDS} in sources.csv")]
    NoFold(usize),
    #[error("the fit did not converge: {0:?}")]
    NoConvergence(levenberg_marquardt::TerminationReason),
}

/// The files under `assets/data/` that are the fit's own inputs. A change to the catalog or the
/// formulas shows in [`LeftOut::shipped`] instead.
pub const INPUTS: [&str; 3] = ["measurements.csv", "sources.csv", "constants.csv"];

/// The text of `fitted/inputs.csv`, from that of each of [`INPUTS`].
pub fn input_digests(texts: &[String]) -> String {
    let row = |(file, text): (&&str, &String)| {
        format!("{file},{:08x}\n", digest(&text.lines().join("\n")))
    };
    format!("file,digest\n{}", INPUTS.iter().zip(texts).map(row).join(""))
}

/// A run that can be predicted, and where it comes from.
pub struct Case<'a> {
    row: &'a RunRow,
    replay: Replay,
    /// The place of its origin among all origins.
    origin: u32,
    fold: u8,
}

/// The calibration from all the runs, and each run's prediction with its fold left out of both the
/// constants and the widths.
pub fn calibrate(
    rows: &[RunRow],
    sources: &[Source],
) -> Result<(Calibration, Vec<LeftOut>), CalibrationError> {
    let cases = cases(rows, sources)?;
    let fitted = || cases.iter().filter(|case| case.replay.run.exclusion.is_none());
    let learn_without = |folds: [u8; 2]| {
        let kept = fitted().filter(|case| !folds.contains(&case.fold)).collect_vec();
        learn::learn(&kept).map(|fit| (folds, fit))
    };
    let pairs = (NO_FOLD..=FOLDS).tuple_combinations().map(|(a, b)| [a, b]);
    let pairs = pairs.chain([[NO_FOLD; 2]]).collect_vec();
    let mut fits: HashMap<_, _> =
        pairs.into_par_iter().map(learn_without).collect::<Result<_, _>>()?;
    // A fold's widths come from the other folds' misses, by fits that saw neither of the two.
    let widths_without = |fold: u8| {
        let others = fitted().filter(|case| case.fold != fold);
        let misses = others
            .flat_map(|case| misses(case, &fits[&[fold.min(case.fold), fold.max(case.fold)]]));
        (fold, widths(&misses.collect_vec()))
    };
    let widths = (NO_FOLD..=FOLDS).map(widths_without).collect_vec();
    let finished = |(fold, widths)| {
        let mut fit = fits.remove(&[NO_FOLD, fold])?;
        fit.widths = widths;
        Some(fit)
    };
    let mut fits = widths.into_iter().filter_map(finished).collect_vec();
    let left_out =
        cases.iter().map(|case| left_out(case, &fits[usize::from(case.fold)], &fits[0])).collect();
    Ok((fits.swap_remove(0), left_out))
}

fn cases<'a>(rows: &'a [RunRow], sources: &[Source]) -> Result<Vec<Case<'a>>, CalibrationError> {
    let origins = sources.iter().map(|source| &source.origin).unique().collect_vec();
    let mut cases = Vec::new();
    for (line, row) in (2..).zip(rows) {
        let has_fold =
            |source: &&Source| source.id == row.source && (1..=FOLDS).contains(&source.fold);
        let source = sources.iter().find(has_fold).ok_or(CalibrationError::NoFold(line))?;
        let origin = origins.iter().take_while(|&&origin| *origin != source.origin).count() as u32;
        match row.to_measured_run(&[], &[]) {
            Ok(run) => {
                cases.push(Case { row, replay: Replay::new(run), origin, fold: source.fold })
            }
            Err(RunError::UnlistedModel) => {}
            Err(cause) => return Err(CalibrationError::BadRun { line, cause }),
        }
    }
    Ok(cases)
}

fn misses(
    Case { replay, origin, .. }: &Case,
    calibration: &Calibration,
) -> impl Iterator<Item = Miss> + use<> {
    let prediction = replay.predict(calibration);
    let (origin, platform) = (*origin, replay.run.setup.chip.family.platform);
    let miss =
        |class, evidence, log: f64| Miss { origin, class, platform, evidence, size: log.abs() };
    let Confidence { evidence, stretch, doubt, .. } = prediction.confidence;
    let unexplained = |log: f64| (log.powi(2) - doubt.powi(2)).max(0.0).sqrt();
    let rate = replay.run.tokens_per_s.map(|rate| {
        miss(replay.class, evidence, unexplained((prediction.rate.value / rate).ln()) / stretch)
    });
    let wait = prediction.loaded_ttft.map(|trial| (trial.predicted.value / trial.measured).ln());
    rate.into_iter().chain(wait.map(|log| miss(Class::Ttft, prediction.ttft_evidence, log)))
}

fn left_out(
    Case { row, replay, .. }: &Case,
    without: &Calibration,
    whole: &Calibration,
) -> LeftOut {
    let (prediction, round) = (replay.predict(without), |value| rounded(value, 4));
    let rate = prediction.rate.map(round);
    let ttft = prediction.loaded_ttft.map(|trial| trial.predicted.map(round));
    LeftOut {
        run: row.id(),
        predicted: rate.value,
        low: rate.low,
        high: rate.high,
        rule_of_thumb: replay.rule_of_thumb(without).map(round),
        ttft_ms: ttft.map(|ttft| ttft.value),
        ttft_low: ttft.map(|ttft| ttft.low),
        ttft_high: ttft.map(|ttft| ttft.high),
        shipped: round(replay.predict(whole).rate.value),
    }
}

#[cfg(test)]
mod tests;
