//! The published runs, as published, beside their predictions with their source left out.

use super::block::spans;
use super::{Cell, Line, Span, Table};
use crate::catalog::{Metric, Phase, Run, Source};
use crate::estimate::{Calibration, Deployment, Ranged, Replay, Trial};
use crate::text::figure;
use crate::text::records::{Record, Records};

/// The files under `assets/data/` that [`Published::read`] takes, in order.
pub const FILES: [&str; 3] = ["measurements.csv", "sources.csv", "fitted/left-out.csv"];

pub struct Entry {
    pub replay: Replay,
    /// The model, format, engine version, backend and date, in the source's words.
    as_run: [String; 5],
    pub source: Source,
    pub rate: Trial,
    pub rule_of_thumb: Option<f64>,
    /// A server's time to first token, in milliseconds.
    pub first_token: Option<Trial>,
}

pub struct Published {
    pub entries: Vec<Entry>,
    pub sources: Vec<Source>,
}

impl Published {
    pub fn read([measurements, sources, left_out]: [&str; 3]) -> Result<Self, String> {
        let (runs, predictions) = (Records::shipped(measurements), Records::shipped(left_out));
        let sources = Source::read_all(sources);
        let entry = |(row, predicted): (Record, Record)| {
            let run = Run::read(row, &[], &[]).ok()?;
            let trial = |measured: Option<f64>, [value, low, high]: [&str; 3]| {
                let [value, low, high] = [value, low, high].map(|name| predicted.number(name));
                Some(Trial {
                    measured: measured?,
                    predicted: Ranged { value: value?, low: low?, high: high? },
                })
            };
            Some(Entry {
                as_run: ["model_as_run", "quant", "engine_version", "backend", "date"]
                    .map(|it| row.text(it).into()),
                source: sources.iter().find(|source| source.id == run.source)?.clone(),
                rate: trial(run.tokens_per_s, ["predicted", "low", "high"])?,
                rule_of_thumb: predicted.number("rule_of_thumb"),
                first_token: trial(row.number("ttft_ms"), ["ttft_ms", "ttft_low", "ttft_high"]),
                replay: Replay::new(run),
            })
        };
        let entries: Vec<Entry> = runs.iter().zip(predictions.iter()).filter_map(entry).collect();
        if entries.is_empty()
            || [&runs, &predictions].iter().any(|it| it.iter().count() != entries.len())
        {
            return Err(
                "the measured runs, their sources and their predictions do not match".into()
            );
        }
        Ok(Self { entries, sources })
    }

    /// The runs that set a deployment's level in some phases.
    pub fn matching(&self, deployment: &Deployment, many_users: bool, phases: &[Phase]) -> Table {
        let (signature, bits) = (deployment.signature(), deployment.layer_bits());
        let matches = |entry: &&Entry| {
            let run = &entry.replay.run;
            run.setup.chip.id == deployment.chip.id
                && phases.contains(&run.phase)
                && (run.users > 1) == many_users
                && entry
                    .replay
                    .ratios(Calibration::shipped())
                    .is_some_and(|it| it.matches(&signature, bits))
        };
        let row = |entry: &Entry| {
            let [model, format, .., date] = &entry.as_run;
            vec![
                Cell::text(test_words(&entry.replay.run)),
                Cell::maybe(Some(entry.rate.measured), figure::exact),
                Cell::text(format!("{model} {format}")),
                Cell::text(entry.engine()),
                Cell::text(if date.is_empty() { "not given" } else { date }),
                Cell { line: credit(&entry.source), value: None },
            ]
        };
        let rows = self.entries.iter().filter(matches).map(row).collect();
        Table::new("Measured runs", "Test|Tokens/s []|Model|Engine|Date|Source", rows)
    }
}

impl Entry {
    fn engine(&self) -> String {
        let [_, _, version, backend, _] = &self.as_run;
        let words = [self.replay.run.engine.name(), version, backend];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn description(&self) -> String {
        let ([model, format, .., date], run) = (&self.as_run, &self.replay.run);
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
    spans![Span::link(&source.credit, &source.url), copy]
}

/// "Reading 2,048 after 8,192, 4 users".
pub fn test_words(run: &Run) -> String {
    let (verb, tokens) =
        if run.phase == Phase::Prefill { ("reading", run.prompt) } else { ("writing", run.answer) };
    let mut text = match run.lengths_unknown {
        true => format!("{verb}, lengths not given"),
        false => format!("{verb} {}", figure::whole(tokens.into())),
    };
    if run.depth > 0 && !run.lengths_unknown {
        text += &format!(" after {}", figure::whole(run.depth.into()));
    }
    if run.users > 1 {
        text += &format!(", {} users in all", run.users);
    }
    text + if run.metric == Metric::EndToEnd { ", prompt included" } else { "" }
}
