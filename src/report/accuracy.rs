//! Predicted against measured, each source left out in turn.

use super::block::spans;
use super::runs::{Entry, Published, credit};
use super::words::{count_cell, rate_cell};
use super::{Axis, Block, Cell, Hue, Line, Mark, Plot, Table};
use crate::catalog::{Phase, Source};
use crate::estimate::{Class, Errors, Ranged, Trial};
use crate::text::figure;
use std::sync::Arc;

/// A property of a run that the chart can be narrowed by.
pub struct Facet {
    pub name: &'static str,
    pub of: fn(&Entry) -> &str,
}

impl Facet {
    /// In order of first appearance.
    pub fn values<'a>(&self, published: &'a Published) -> Vec<&'a str> {
        let mut values = Vec::new();
        for value in published.entries.iter().map(self.of) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }
}

pub const FACETS: [Facet; 4] = [
    Facet { name: "Kind", of: |entry| entry.replay.class().name() },
    Facet { name: "Chip family", of: |entry| &entry.replay.run.setup.chip.family.name },
    Facet { name: "Engine", of: |entry| entry.replay.run.engine.name() },
    Facet { name: "Source", of: |entry| &entry.source.id },
];

/// One value for each of [`FACETS`]; an empty one lets all through.
pub type Filter = [String; 4];

fn scored(published: &Published) -> impl Iterator<Item = &Entry> {
    published.entries.iter().filter(|entry| !entry.replay.run.lengths_unknown)
}

/// Over all rows with known lengths.
pub fn errors(published: &Published, class: Option<Class>) -> Option<Errors> {
    let trial = |entry: &Entry| match class {
        Some(Class::FirstToken) => entry.first_token,
        Some(class) if class != entry.replay.class() => None,
        _ => Some(entry.rate),
    };
    Errors::of(&scored(published).filter_map(trial).collect::<Vec<_>>())
}

fn share_cell(share: Option<f64>) -> Cell {
    let shown = |percent: f64| {
        format!("{}%", figure::exact(figure::rounded(percent, if percent < 10.0 { 2 } else { 3 })))
    };
    Cell::maybe(share.map(|share| share * 100.0), shown)
}

pub fn error_table(published: &Published) -> Table {
    let row = |class: Option<Class>| {
        let errors = errors(published, class)?;
        let by_rule = |entry: &Entry| {
            let value = entry.rule_of_thumb.filter(|_| class == Some(entry.replay.class()))?;
            Some(Trial { predicted: Ranged { value, low: value, high: value }, ..entry.rate })
        };
        let rule = Errors::of(&scored(published).filter_map(by_rule).collect::<Vec<_>>());
        let shares = [errors.median, errors.ninetieth, errors.held].map(Some);
        let shares =
            shares.into_iter().chain([rule.map(|it| it.median), rule.map(|it| it.ninetieth)]);
        let names =
            [Cell::text(class.map_or("All speeds", Class::name)), count_cell(errors.runs as u32)];
        Some(names.into_iter().chain(shares.map(share_cell)).collect())
    };
    let classes = [
        Some(Class::Decode),
        Some(Class::Prefill),
        Some(Class::Many),
        None,
        Some(Class::FirstToken),
    ];
    let columns = "Figure|Runs []|Median error [%]|90th percentile [%]|In the 80% range [%]|\
                   Rule of thumb, median [%]|Rule of thumb, 90th [%]";
    Table::new(
        "Error with each source left out",
        columns,
        classes.into_iter().filter_map(row).collect(),
    )
}

pub fn summary(published: &Published) -> Vec<Block> {
    let median = |class| {
        errors(published, Some(class)).map_or(String::new(), |it| figure::percent(it.median))
    };
    let answer = spans![
        "On runs that it never saw, Tokenpace typically misses one user's writing speed by ",
        Hue::Bandwidth.on(median(Class::Decode)),
        ", reading speed by ",
        Hue::Compute.on(median(Class::Prefill)),
        ", and many users or chips by ",
        Hue::Ink.on(median(Class::Many)),
        ".",
    ];
    vec![
        Block::Answer(answer),
        Block::table(error_table(published)),
        Block::note(
            "The rule of thumb takes 65% of bandwidth and 50% of compute. The formulas and their \
             starting values were chosen with all these sources in view, so expect a new source to \
             do somewhat worse.",
        ),
    ]
}

/// `chosen` is the index of the run whose point was picked.
pub fn scatter(published: &Published, filter: &Filter, chosen: Option<usize>) -> Vec<Block> {
    let passes = |entry: &Entry| {
        FACETS
            .iter()
            .zip(filter)
            .all(|(facet, wanted)| wanted.is_empty() || (facet.of)(entry) == wanted)
    };
    let shown: Vec<(usize, &Entry)> =
        published.entries.iter().enumerate().filter(|it| passes(it.1)).collect();
    if shown.is_empty() {
        return vec![Block::note("No measured run matches all of these.")];
    }
    let mark = |&(index, entry): &(usize, &Entry)| {
        let run = &entry.replay.run;
        let hue = match run.phase {
            _ if run.lengths_unknown => Hue::Muted,
            Phase::Prefill => Hue::Compute,
            Phase::Decode => Hue::Bandwidth,
        };
        let dot = Mark::dot((entry.rate.measured, entry.rate.predicted.value), hue, String::new());
        Mark {
            radius: 3.0,
            choice: Some(index.to_string()),
            selected: chosen == Some(index),
            ..dot
        }
    };
    let rates = || shown.iter().flat_map(|(_, it)| [it.rate.measured, it.rate.predicted.value]);
    let plot = Plot {
        marks: shown.iter().map(mark).collect(),
        diagonals: vec![(0.5, "half".into()), (1.0, "exact".into()), (2.0, "double".into())],
        ..Plot::new(
            Axis::around("Measured, tokens/s", rates(), 1.4),
            Axis::around("Predicted, tokens/s", rates(), 3.0),
            480,
        )
    };
    let row = |(_, entry): &(usize, &Entry)| {
        vec![
            Cell::text(entry.description()),
            Cell::maybe(Some(entry.rate.measured), figure::exact),
            rate_cell(entry.rate.predicted.value),
            Cell { line: credit(&entry.source), value: None },
        ]
    };
    let columns = "Run|Measured [tokens/s]|Predicted [tokens/s]|Source";
    let table = Table::new("Predicted against measured", columns, shown.iter().map(row).collect());
    let picked = shown.iter().find(|(index, _)| chosen == Some(*index));
    let known = shown.iter().filter(|(_, it)| !it.replay.run.lengths_unknown);
    let trials: Vec<Trial> = known.map(|(_, entry)| entry.rate).collect();
    vec![
        Block::chart(plot, table)
            .assuming("Each run is predicted by a fit that left out its whole source"),
        Block::Note(
            picked.map_or_else(|| overview(shown.len(), &trials), |(_, entry)| trace(entry)),
        ),
        Block::Fold("Sources and credits".into(), Arc::new(vec![Block::table(sources(published))])),
    ]
}

fn overview(shown: usize, trials: &[Trial]) -> Line {
    let error = Errors::of(trials)
        .map_or(String::new(), |it| format!(", median error {}", figure::percent(it.median)));
    spans![
        format!("{}{error}: ", figure::counted(shown as u32, "run")),
        Hue::Compute.on("reading"),
        " and ",
        Hue::Bandwidth.on("writing"),
        ". Grey runs give no lengths and are not scored. Select a point to trace it to its source.",
    ]
}

fn trace(entry: &Entry) -> Line {
    let Trial { measured, predicted } = entry.rate;
    let (measured, predicted) = (figure::exact(measured), figure::rough(predicted.value));
    let mut line = spans![format!(
        "{}. Measured {measured} tokens/s, predicted {predicted}. Source: ",
        entry.description()
    )];
    line.append(credit(&entry.source));
    line
}

fn sources(published: &Published) -> Table {
    let row = |source: &Source| {
        let runs = published.entries.iter().filter(|entry| entry.source.id == source.id).count();
        let licence =
            if source.licence.is_empty() { Cell::blank() } else { Cell::text(&*source.licence) };
        let credit = Cell { line: credit(source), value: None };
        vec![
            Cell::text(&*source.id),
            credit,
            count_cell(runs as u32),
            licence,
            Cell::text(&*source.notes),
        ]
    };
    Table::new(
        "Sources",
        "Source|Credit|Runs []|Licence|Notes",
        published.sources.iter().map(row).collect(),
    )
}
