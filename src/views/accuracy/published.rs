//! The published runs, as published, beside their predictions with their origin left out.

use crate::catalog::data::{self, DataError};
use crate::catalog::{Chip, Exclusion, Metric, Phase, Run, RunError, RunRow, Source};
use crate::estimate::{
    Calibration, Class, Deployment, EngineConfig, LeftOut, Offload, Ranged, Replay, Request,
    RunRatio, Trial,
};
use crate::report::{Cell, Line, Span, Table, cells, sentence};
use crate::scenario::{Compare, Scenario};
use crate::text::{figure, number, squeezed};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The files under `assets/data/` that [`Published::read`] takes, in order.
pub const FILES: [&str; 3] = ["measurements.csv", "sources.csv", "fitted/left-out.csv"];

/// The system RAM that a link gives an offloaded run which does not state its own.
const UNSTATED_RAM_GIB: f64 = 512.0;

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
    /// One for each row that is not scored.
    pub exclusions: Vec<Exclusion>,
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
        let (mut entries, mut exclusions) = (Vec::new(), Vec::new());
        for (line, row) in (2..).zip(rows) {
            let run = match row.to_run(&[], &[]) {
                Err(RunError::UnlistedModel) => {
                    exclusions.push(Exclusion::NotInCatalog);
                    continue;
                }
                run => run.map_err(|cause| PublishedError::BadRun(line, cause))?,
            };
            exclusions.extend(run.exclusion);
            let source = sources.iter().find(|source| source.id == run.source).cloned();
            let fit = left_out.get(&row.id()).ok_or(PublishedError::NoPrediction(line))?;
            let rate = trial(run.tokens_per_s, [fit.predicted, fit.low, fit.high].map(Some));
            entries.push(Entry {
                source: source.ok_or(PublishedError::NoSource(line))?,
                rate: rate.ok_or(PublishedError::BadRun(line, RunError::NoSpeed))?,
                rule_of_thumb: fit.rule_of_thumb,
                ttft_ms: trial(
                    run.median_ttft.or(run.ttft).map(|ttft| ttft.millis()),
                    [fit.ttft_ms, fit.ttft_low, fit.ttft_high],
                ),
                replay: Replay::new(run),
                row,
            });
        }
        (!entries.is_empty())
            .then_some(Self { entries, sources, exclusions })
            .ok_or(PublishedError::Empty)
    }

    /// The runs that correct a deployment's speed in some phases.
    pub fn matching(&self, deployment: &Deployment, many_users: bool, phases: &[Phase]) -> Table {
        let is_alike = |run: RunRatio| run.matches(deployment);
        let matches = |entry: &&Entry| {
            let run = &entry.replay.run;
            run.setup.chip.id == deployment.chip.id
                && phases.contains(&run.phase)
                && (run.users > 1) == many_users
                && entry.replay.ratio(Calibration::shipped()).is_some_and(is_alike)
        };
        table(self.entries.iter().filter(matches))
    }

    /// The scored runs of one user on one such chip, from the newest.
    pub fn on(&self, chip: &Chip) -> Vec<&Entry> {
        let is_on_it = |entry: &&Entry| {
            let Run { setup, users, exclusion, .. } = &entry.replay.run;
            setup.chip.id == chip.id && (setup.chips(), *users) == (1, 1) && exclusion.is_none()
        };
        self.entries
            .iter()
            .filter(is_on_it)
            .sorted_by_key(|entry| Reverse(&entry.row.date))
            .collect()
    }
}

pub fn table<'a>(entries: impl Iterator<Item = &'a Entry>) -> Table {
    let row = |entry: &Entry| {
        let RunRow { model_as_run: model, quant: format, date, .. } = &entry.row;
        cells![
            test_words(&entry.replay.run),
            Cell::maybe(Some(entry.rate.measured), figure::exact),
            if squeezed(model).contains(&squeezed(format)) {
                model.clone()
            } else {
                format!("{model} {format}")
            },
            entry.engine(),
            if date.is_empty() { "not given" } else { date },
            credit(&entry.source)
        ]
    };
    Table::new("Measured runs", "Test|Tokens/s []|Model|Engine|Date []|Source", entries.map(row))
}

impl Entry {
    /// Its figure of one kind, or its speed of any.
    pub fn trial(&self, kind: Option<Class>) -> Option<Trial> {
        match kind {
            Some(Class::Ttft) => self.ttft_ms,
            Some(class) if class != self.replay.class => None,
            _ => Some(self.rate),
        }
    }

    /// Its set-up in Try it. `None` where only runs have its chip.
    pub fn link(&self) -> Option<String> {
        let Replay { run, config, request, .. } = &self.replay;
        run.setup.groups().try_for_each(|group| Chip::find(&group.chip.id, &[]).map(drop))?;
        let ram_gib = run
            .in_ram
            .map_or(0.0, |_| number::decimal(&self.row.ram_gb).unwrap_or(UNSTATED_RAM_GIB));
        let config = EngineConfig {
            engine: Some(run.engine),
            split: (run.setup.chips() > 1).then_some(run.split),
            offload: Offload { ram_gib, ..config.offload },
            gpu_share: None,
            micro_batch: run.micro_batch.filter(|tokens| (32..=65_536).contains(tokens)),
            ..config.clone()
        };
        let usual = Scenario::default();
        let (request, setups) = (Request { users: run.users, ..*request }, vec![run.setup.clone()]);
        Some(
            Scenario {
                compare: Compare {
                    config,
                    request,
                    setups,
                    open: Some(run.setup.clone()),
                    ..usual.compare
                },
                ..usual
            }
            .link(),
        )
    }

    /// What its source, or whoever copied the run, remarked on it.
    pub fn notes(&self) -> &str {
        &self.row.notes
    }

    fn engine(&self) -> String {
        let words = [self.replay.run.engine.name(), &self.row.engine_version, &self.row.backend];
        words.into_iter().filter(|word| !word.is_empty()).join(" ")
    }

    pub fn description(&self) -> String {
        let (RunRow { model_as_run: model, quant: format, date, .. }, run) =
            (&self.row, &self.replay.run);
        let date = if date.is_empty() { String::new() } else { format!(", {date}") };
        let old = if run.settings.old_build { " (old software)" } else { "" };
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

/// "reading 2,048 tokens after 8,192, 4 users together".
pub fn test_words(run: &Run) -> String {
    let (verb, tokens) =
        if run.phase == Phase::Prefill { ("reading", run.prompt) } else { ("writing", run.answer) };
    let lengths_unknown = run.exclusion == Some(Exclusion::LengthsUnknown);
    let mut text = match lengths_unknown {
        true => format!("{verb}, lengths not given"),
        false => format!("{verb} {}", figure::counted(tokens, "token")),
    };
    if run.depth > 0 && !lengths_unknown {
        text += &format!(" after {}", figure::whole(run.depth));
    }
    if run.users > 1 {
        text += &format!(", {} users together", run.users);
    }
    if let Some(drafts) = run.drafts {
        text += &format!(", {}", figure::counted(drafts.count, "draft"));
    }
    if let Some(ram) = run.in_ram {
        text += &format!(
            ", {} in RAM",
            figure::counted(ram.layers, if ram.experts_only { "expert layer" } else { "layer" })
        );
    }
    text + if run.metric == Metric::EndToEnd { ", prompt included" } else { "" }
}
