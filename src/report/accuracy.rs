//! Predicted against measured, each source left out in turn.

use super::runs::{Entry, Published, credit};
use super::words::class_name;
use super::{Axis, Block, Cell, Choice, Hue, Line, Mark, Plot, Table, cells, sentence};
use crate::catalog::{Phase, Source};
use crate::estimate::{Class, ErrorSummary, Ranged, Trial};
use crate::text::figure;
use itertools::Itertools;

/// A property of a run that the chart can be narrowed by.
pub struct Facet {
    pub name: &'static str,
    pub of: fn(&Entry) -> &str,
}

impl Facet {
    /// In order of first appearance.
    pub fn values<'a>(&self, published: &'a Published) -> Vec<&'a str> {
        published.entries.iter().map(self.of).unique().collect()
    }
}

pub const FACETS: [Facet; 4] = [
    Facet { name: "Kind", of: |entry| class_name(entry.replay.class()) },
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
pub fn errors(published: &Published, class: Option<Class>) -> Option<ErrorSummary> {
    let trial = |entry: &Entry| match class {
        Some(Class::Ttft) => entry.ttft_ms,
        Some(class) if class != entry.replay.class() => None,
        _ => Some(entry.rate),
    };
    ErrorSummary::of(scored(published).filter_map(trial))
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
        let rule = ErrorSummary::of(scored(published).filter_map(by_rule));
        let shares = [errors.median, errors.ninetieth, errors.coverage].map(Some);
        let shares = shares
            .into_iter()
            .chain([rule.map(|rule| rule.median), rule.map(|rule| rule.ninetieth)]);
        let names = [Cell::from(class.map_or("All speeds", class_name)), Cell::from(errors.runs)];
        Some(names.into_iter().chain(shares.map(share_cell)).collect())
    };
    let classes =
        [Some(Class::Decode), Some(Class::Prefill), Some(Class::Many), None, Some(Class::Ttft)];
    let columns = "Figure|Runs []|Median error [%]|90th percentile [%]|In the 80% range [%]|\
                   Rule of thumb, median [%]|Rule of thumb, 90th [%]";
    Table::new("Error with each source left out", columns, classes.into_iter().filter_map(row))
}

pub fn summary(published: &Published) -> Vec<Block> {
    let median = |class| {
        errors(published, Some(class))
            .map_or(String::new(), |errors| figure::percent(errors.median))
    };
    let answer = sentence!(
        "On runs that it never saw, Tokenpace typically misses one user's writing speed by {}, reading speed by {}, and many users or chips by {}.",
        Hue::Bandwidth.on(median(Class::Decode)),
        Hue::Compute.on(median(Class::Prefill)),
        Hue::Ink.on(median(Class::Many))
    );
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
        published.entries.iter().enumerate().filter(|(_, entry)| passes(entry)).collect();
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
            choice: Some(Choice::Run(index)),
            selected: chosen == Some(index),
            ..dot
        }
    };
    let rates =
        || shown.iter().flat_map(|(_, Entry { rate, .. })| [rate.measured, rate.predicted.value]);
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
        cells![
            entry.description(),
            Cell::maybe(Some(entry.rate.measured), figure::exact),
            Cell::rate(entry.rate.predicted.value),
            credit(&entry.source)
        ]
    };
    let columns = "Run|Measured [tokens/s]|Predicted [tokens/s]|Source";
    let table = Table::new("Predicted against measured", columns, shown.iter().map(row));
    let picked = shown.iter().find(|(index, _)| chosen == Some(*index));
    let known = shown.iter().filter(|(_, entry)| !entry.replay.run.lengths_unknown);
    let errors = ErrorSummary::of(known.map(|(_, entry)| entry.rate));
    vec![
        Block::chart(plot, table)
            .assuming("Each run is predicted by a fit that left out its whole source"),
        Block::Note(
            picked.map_or_else(|| overview(shown.len(), errors), |(_, entry)| trace(entry)),
        ),
        Block::fold("Sources and credits", Block::table(sources(published))),
    ]
}

fn overview(shown: usize, errors: Option<ErrorSummary>) -> Line {
    let error = errors.map_or(String::new(), |errors| {
        format!(", median error {}", figure::percent(errors.median))
    });
    sentence!(
        "{}{error}: {} and {}. Grey runs give no lengths and are not scored. Select a point to trace it to its source.",
        figure::counted(shown as u32, "run"),
        Hue::Compute.on("reading"),
        Hue::Bandwidth.on("writing")
    )
}

fn trace(entry: &Entry) -> Line {
    let Trial { measured, predicted } = entry.rate;
    let (measured, predicted) = (figure::exact(measured), figure::rough(predicted.value));
    let mut line = sentence!(
        "{}. Measured {measured} tokens/s, predicted {predicted}. Source: ",
        entry.description()
    );
    line.append(credit(&entry.source));
    line
}

fn sources(published: &Published) -> Table {
    let row = |source: &Source| {
        let runs = published.entries.iter().filter(|entry| entry.source.id == source.id).count();
        let licence = source.licence.as_deref().map_or_else(Cell::blank, Cell::from);
        let credit = Cell::from(credit(source));
        cells![&*source.id, credit, runs as u32, licence, &*source.notes]
    };
    Table::new("Sources", "Source|Credit|Runs []|Licence|Notes", published.sources.iter().map(row))
}
