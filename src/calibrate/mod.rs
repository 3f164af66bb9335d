//! Fitting the constants to the measured runs, and testing them on sources left out. Native only.

mod fit;
mod learn;
mod widths;

use crate::catalog::{Phase, Run};
use crate::estimate::{Calibration, Class, Replay};
use crate::text::figure::rounded;
use crate::text::records::Records;
use crate::units::Seconds;
use std::collections::BTreeSet;
use widths::{Miss, widths};

/// The share of runs that a range is meant to hold.
const HELD: f64 = 0.8;

/// The text of the two fitted files.
pub struct Fitted {
    pub calibration: String,
    /// For each run in order: its prediction with its source left out.
    pub left_out: String,
}

/// A server's time to first token, where it tells of the chips and not of a long queue.
fn loaded_first_token(run: &Run) -> Option<Seconds> {
    run.first_token.filter(|_| run.phase == Phase::Decode && !run.queued)
}

pub fn calibrate(measurements: &str) -> Result<Fitted, String> {
    let table = Records::read(measurements, "tokens_per_s")?;
    let read = |row| match Run::read(row, &[], &[]) {
        Ok(run) if run.tokens_per_s.is_some() => Ok(Replay::new(run)),
        Ok(_) => Err(format!("line {}: tokens_per_s is empty", row.line)),
        Err(problem) => Err(format!("line {}: {problem}", row.line)),
    };
    let replays = table.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let sources: BTreeSet<&str> = replays.iter().map(|it| it.run.source.as_str()).collect();
    let left_out: Vec<Option<&str>> = sources.iter().copied().map(Some).chain([None]).collect();
    let mut fits = learn_without_each(&replays, &left_out)?;
    let without =
        |replay: &Replay| sources.iter().take_while(|&&it| it != replay.run.source).count();
    let known = replays.iter().filter(|replay| !replay.run.lengths_unknown);
    let misses: Vec<Miss> = known.flat_map(|it| misses(it, &fits[without(it)])).collect();
    // A source's ranges come from the other sources' misses, so that the share held is a test.
    for (fit, source) in fits.iter_mut().zip(&left_out) {
        let others: Vec<&Miss> = misses.iter().filter(|it| Some(it.source) != *source).collect();
        fit.widths = widths(&others);
    }
    let lines = replays.iter().map(|replay| left_out_line(replay, &fits[without(replay)]));
    Ok(Fitted {
        calibration: fits.last().map(Calibration::to_text).unwrap_or_default(),
        left_out: format!("{LEFT_OUT_COLUMNS}\n{}", lines.collect::<String>()),
    })
}

/// One calibration for each entry of `left_out`, in its order.
fn learn_without_each(
    replays: &[Replay],
    left_out: &[Option<&str>],
) -> Result<Vec<Calibration>, String> {
    let learn_without = |source: &Option<&str>| {
        let kept =
            |it: &&Replay| !it.run.lengths_unknown && Some(it.run.source.as_str()) != *source;
        learn::learn(&replays.iter().filter(kept).collect::<Vec<_>>())
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let batches = left_out.chunks(left_out.len().div_ceil(threads));
        let spawn =
            |batch: &'_ [Option<&'_ str>]| batch.iter().map(learn_without).collect::<Vec<_>>();
        let workers: Vec<_> = batches.map(|batch| scope.spawn(move || spawn(batch))).collect();
        let failed = |_| vec![Err("a fit stopped unexpectedly".to_owned())];
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or_else(failed)).collect()
    })
}

fn misses<'a>(
    replay: &'a Replay,
    calibration: &Calibration,
) -> impl Iterator<Item = Miss<'a>> + use<'a> {
    let (run, prediction) = (&replay.run, replay.predict(calibration));
    let miss = |class, evidence, ratio: f64| Miss {
        source: &run.source,
        class,
        evidence,
        size: ratio.ln().abs(),
    };
    let speed = &prediction.speed;
    let rate = run
        .tokens_per_s
        .map(|rate| miss(replay.class(), prediction.evidence, prediction.rate.value / rate));
    let wait = loaded_first_token(run).map(|wait| {
        miss(Class::FirstToken, speed.prefill.evidence, speed.timing.first_token() / wait)
    });
    rate.into_iter().chain(wait)
}

const LEFT_OUT_COLUMNS: &str = "predicted,low,high,rule_of_thumb,ttft_ms,ttft_low,ttft_high";

fn left_out_line(replay: &Replay, calibration: &Calibration) -> String {
    let prediction = replay.predict(calibration);
    let (rate, wait) = (prediction.rate, replay.first_token(&prediction).map(|it| it.predicted));
    let waits = [wait.map(|it| it.value), wait.map(|it| it.low), wait.map(|it| it.high)];
    let rates =
        [Some(rate.value), Some(rate.low), Some(rate.high), replay.rule_of_thumb(calibration)];
    let cell = |value: Option<f64>| value.map_or(String::new(), |it| rounded(it, 4).to_string());
    rates.into_iter().chain(waits).map(cell).collect::<Vec<_>>().join(",") + "\n"
}
