//! Fitting the constants to the measured runs, and testing them on sources left out. Native only.

mod fit;
mod learn;
mod widths;

use crate::catalog::{Phase, Run, RunError, RunRow};
use crate::estimate::{Calibration, Class, LeftOut, Replay};
use crate::text::figure::rounded;
use crate::units::Seconds;
use itertools::Itertools;
use rayon::prelude::*;
use std::collections::BTreeMap;
use widths::{Miss, widths};

/// The share of runs that a range is meant to hold.
const COVERAGE: f64 = 0.8;

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error("measurements.csv, line {line}: {cause}")]
    BadRun { line: usize, cause: RunError },
    #[error("the fit did not converge: {0:?}")]
    NoConvergence(levenberg_marquardt::TerminationReason),
}

/// A server's time to first token, where it tells of the chips and not of a long queue.
fn loaded_ttft(run: &Run) -> Option<Seconds> {
    run.ttft.filter(|_| run.phase == Phase::Decode && !run.queued)
}

/// The calibration from all the runs, and each run's prediction with its source left out.
pub fn calibrate(rows: &[RunRow]) -> Result<(Calibration, Vec<LeftOut>), CalibrationError> {
    let read = |(line, row): (usize, &RunRow)| {
        let run = row.to_measured_run(&[], &[]);
        run.map(Replay::new).map_err(|cause| CalibrationError::BadRun { line, cause })
    };
    let replays: Vec<Replay> = (2..).zip(rows).map(read).try_collect()?;
    let usable = || replays.iter().filter(|replay| !replay.run.lengths_unknown);
    let learn_without = |source: Option<&String>| {
        learn::learn(&usable().filter(|replay| Some(&replay.run.source) != source).collect_vec())
    };
    let sources = rows.iter().map(|row| &row.source).unique().collect_vec();
    let fits = sources.into_par_iter().map(|source| Ok((source, learn_without(Some(source))?)));
    let mut without: BTreeMap<_, _> = fits.collect::<Result<_, _>>()?;
    let misses =
        usable().flat_map(|replay| misses(replay, &without[&replay.run.source])).collect_vec();
    // A source's ranges come from the other sources' misses, so that the share held is a test.
    for (source, fit) in &mut without {
        fit.widths = widths(misses.iter().filter(|miss| miss.source != *source));
    }
    let mut whole = learn_without(None)?;
    whole.widths = widths(misses.iter());
    let predict = |(row, replay)| left_out(row, replay, &without[&row.source]);
    Ok((whole, rows.iter().zip(&replays).map(predict).collect()))
}

fn misses<'a>(replay: &'a Replay, calibration: &Calibration) -> Vec<Miss<'a>> {
    let (run, prediction) = (&replay.run, replay.predict(calibration));
    let (source, speed) = (&run.source, &prediction.speed);
    let miss =
        |class, evidence, ratio: f64| Miss { source, class, evidence, size: ratio.ln().abs() };
    let rate = run.tokens_per_s.map(|rate| prediction.rate.value / rate);
    let rate = rate.map(|ratio| miss(replay.class(), prediction.evidence, ratio));
    let wait = loaded_ttft(run).map(|wait| speed.timing.ttft() / wait);
    let wait = wait.map(|ratio| miss(Class::Ttft, speed.prefill.evidence, ratio));
    rate.into_iter().chain(wait).collect()
}

fn left_out(row: &RunRow, replay: &Replay, calibration: &Calibration) -> LeftOut {
    let (prediction, round) = (replay.predict(calibration), |value| rounded(value, 4));
    let rate = prediction.rate.map(round);
    let ttft = replay.ttft_ms(&prediction).map(|trial| trial.predicted.map(round));
    LeftOut {
        run: row.id(),
        predicted: rate.value,
        low: rate.low,
        high: rate.high,
        rule_of_thumb: replay.rule_of_thumb(calibration).map(round),
        ttft_ms: ttft.map(|ttft| ttft.value),
        ttft_low: ttft.map(|ttft| ttft.low),
        ttft_high: ttft.map(|ttft| ttft.high),
    }
}
