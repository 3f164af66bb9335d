//! The published runs, as published, beside their predictions with their source left out.

use super::{Cell, Line, Span, Table, cells, sentence};
use crate::catalog::data::{self, DataError};
use crate::catalog::{Metric, Phase, Run, RunError, RunRow, Source};
use crate::estimate::{Calibration, Deployment, LeftOut, Ranged, Replay, RunRatio, Trial};
use crate::text::figure;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The files under `assets/data/` that [`Published::read`] takes, in order.
pub const FILES: [&str; 3] = ["measurements.csv", "sources.csv", "fitted/left-out.csv"];

#[derive(Debug, thiserror::Error)]
pub enum PublishedError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error("measurements.csv, line {0}: {1}")]
    BadRun(usize, RunError),
    #[error("measurements.csv, line {0}: its source is not in sources.csv")]
    NoSource(usize),
    #[error("measurements.csv, line {0}: it has no prediction. Run tokenpace calibrate.")]
    NoPrediction(usize),
    #[error("measurements.csv has no rows")]
    Empty,
}

pub struct Entry {
    /// In the source's own words.
    row: RunRow,
    pub replay: Replay,
    pub source: Source,
    pub rate: Trial,
    pub rule_of_thumb: Option<f64>,
    pub ttft_ms: Option<Trial>,
}

pub struct Published {
    pub entries: Vec<Entry>,
    pub sources: Vec<Source>,
}

fn trial(measured: Option<f64>, [value, low, high]: [Option<f64>; 3]) -> Option<Trial> {
    Some(Trial { measured: measured?, predicted: Ranged { value: value?, low: low?, high: high? } })
}

impl Published {
    pub fn read(texts: [&str; 3]) -> Result<Self, PublishedError> {
        let rows: Vec<RunRow> = data::read(FILES[0], texts[0])?;
        let sources: Vec<Source> = data::read(FILES[1], texts[1])?;
        let left_out: Vec<LeftOut> = data::read(FILES[2], texts[2])?;
        let left_out: BTreeMap<_, _> = left_out.iter().map(|row| (&row.run, row)).collect();
        let mut entries = Vec::new();
        for (line, row) in (2..).zip(rows) {
            let run = row.to_run(&[], &[]).map_err(|cause| PublishedError::BadRun(line, cause))?;
            let source = sources.iter().find(|source| source.id == run.source).cloned();
            let fit = left_out.get(&row.id()).ok_or(PublishedError::NoPrediction(line))?;
            let rate = trial(run.tokens_per_s, [fit.predicted, fit.low, fit.high].map(Some));
            entries.push(Entry {
                source: source.ok_or(PublishedError::NoSource(line))?,
                rate: rate.ok_or(PublishedError::BadRun(line, RunError::NoSpeed))?,
                rule_of_thumb: fit.rule_of_thumb,
                ttft_ms: trial(
                    run.ttft.map(|ttft| ttft.millis()),
                    [fit.ttft_ms, fit.ttft_low, fit.ttft_high],
                ),
                replay: Replay::new(run),
                row,
            });
        }
        (!entries.is_empty()).then_some(Self { entries, sources }).ok_or(PublishedError::Empty)
    }

    /// The runs that correct a deployment's speed in some phases.
    pub fn matching(&self, deployment: &Deployment, many_users: bool, phases: &[Phase]) -> Table {
        let is_alike = |run: RunRatio| run.matches(deployment.run_key(), deployment.layer_bits());
        let matches = |entry: &&Entry| {
            let run = &entry.replay.run;
            run.setup.chip.id == deployment.chip.id
                && phases.contains(&run.phase)
                && (run.users > 1) == many_users
                && entry.replay.ratio(Calibration::shipped()).is_some_and(is_alike)
        };
        let row = |entry: &Entry| {
            let RunRow { model_as_run: model, quant: format, date, .. } = &entry.row;
            cells![
                test_words(&entry.replay.run),
                Cell::maybe(Some(entry.rate.measured), figure::exact),
                format!("{model} {format}"),
                entry.engine(),
                if date.is_empty() { "not given" } else { date },
                credit(&entry.source)
            ]
        };
        let rows = self.entries.iter().filter(matches).map(row);
        Table::new("Measured runs", "Test|Tokens/s []|Model|Engine|Date|Source", rows)
    }
}

impl Entry {
    fn engine(&self) -> String {
        let words = [self.replay.run.engine.name(), &self.row.engine_version, &self.row.backend];
        words.into_iter().filter(|word| !word.is_empty()).join(" ")
    }

    pub fn description(&self) -> String {
        let (RunRow { model_as_run: model, quant: format, date, .. }, run) =
            (&self.row, &self.replay.run);
        let date = if date.is_empty() { String::new() } else { format!(", {date}") };
        let old = if run.old_build { " (old software)" } else { "" };
        format!(
            "{}, {model} {format}, {}{date}{old}: {}",
            run.setup.name(),
            self.engine(),
            test_words(run)
        )
    }
}

pub fn credit(source: &Source) -> Line {
    let copy = if source.first_hand { "" } else { " (read from a copy)" };
    sentence!("{}{copy}", Span::link(&source.credit, &source.url))
}

/// "Reading 2,048 after 8,192, 4 users".
pub fn test_words(run: &Run) -> String {
    let (verb, tokens) =
        if run.phase == Phase::Prefill { ("reading", run.prompt) } else { ("writing", run.answer) };
    let mut text = match run.lengths_unknown {
        true => format!("{verb}, lengths not given"),
        false => format!("{verb} {}", figure::whole(tokens)),
    };
    if run.depth > 0 && !run.lengths_unknown {
        text += &format!(" after {}", figure::whole(run.depth));
    }
    if run.users > 1 {
        text += &format!(", {} users in all", run.users);
    }
    text + if run.metric == Metric::EndToEnd { ", prompt included" } else { "" }
}
