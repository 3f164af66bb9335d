//! Every run as a point, and the way from a point to its source and its set-up.

use super::exclusion_words;
use super::published::{Entry, Published, credit};
use crate::catalog::{Arrival, Phase};
use crate::estimate::{Class, ErrorSummary, Trial};
use crate::report::{
    Axis, Block, Cell, Choice, Hue, Line, Mark, Plot, Span, Table, cells, sentence,
};
use crate::scenario::{Change, RunFilter};
use crate::text::{figure, squeezed};
use itertools::Itertools;

/// A property of a run that the chart can be narrowed by.
pub struct Facet {
    pub name: &'static str,
    of: fn(&Entry) -> &str,
    /// The value that a filter wants.
    pub wanted: fn(&RunFilter) -> &String,
    pub change: fn(String) -> Change,
}

impl Facet {
    pub fn values<'a>(&self, published: &'a Published) -> Vec<&'a str> {
        published.entries.iter().map(self.of).sorted().dedup().collect()
    }
}

pub const FACETS: [Facet; 3] = [
    Facet {
        name: "Chip",
        of: |entry| &entry.replay.run.setup.chip.short_name,
        wanted: |it| &it.chip,
        change: Change::RunChip,
    },
    Facet {
        name: "Engine",
        of: |entry| entry.replay.run.engine.name(),
        wanted: |it| &it.engine,
        change: Change::RunEngine,
    },
    Facet {
        name: "Source",
        of: |entry| &entry.source.id,
        wanted: |it| &it.source,
        change: Change::RunSource,
    },
];

/// A run that the filter lets through.
struct Point<'a> {
    index: usize,
    entry: &'a Entry,
    trial: Trial,
}

impl RunFilter {
    fn points<'a>(&self, published: &'a Published) -> Vec<Point<'a>> {
        let point = |(index, entry): (usize, &'a Entry)| {
            let mut wanted = FACETS.iter().map(|facet| (facet, (facet.wanted)(self)));
            let passes = wanted
                .all(|(facet, value)| value.is_empty() || squeezed((facet.of)(entry)) == *value);
            Some(Point { index, entry, trial: entry.trial(self.kind).filter(|_| passes)? })
        };
        published.entries.iter().enumerate().filter_map(point).collect()
    }

    fn is_of_waits(&self) -> bool {
        self.kind == Some(Class::Ttft)
    }
}

pub fn scatter(published: &Published, filter: &RunFilter) -> Vec<Block> {
    let chosen = filter.picked.map(|index| index as usize);
    let points = filter.points(published);
    if points.is_empty() {
        return vec![Block::note("No measured run matches all of these.")];
    }
    let columns = match filter.is_of_waits() {
        true => "Run|Measured [ms]|Predicted [ms]|Source|Set-up",
        false => "Run|Measured [tokens/s]|Predicted [tokens/s]|Source|Set-up",
    };
    let row = |Point { entry, trial, .. }: &Point| {
        let (measured, predicted) =
            (Cell::maybe(Some(trial.measured), figure::exact), Cell::rate(trial.predicted.value));
        let set_up =
            entry.link().map_or_else(Cell::blank, |link| Span::link("Try it", link).into());
        cells![entry.description(), measured, predicted, credit(&entry.source), set_up]
    };
    let table = Table::new("Predicted against measured", columns, points.iter().map(row));
    let picked = points.iter().find(|point| chosen == Some(point.index));
    vec![
        Block::chart(plot(&points, filter, chosen), table)
            .assuming("Each run is predicted by a fit that left out its origin"),
        Block::Note(picked.map_or_else(|| overview(&points, filter), |point| trace(point, filter))),
    ]
}

fn plot(points: &[Point], filter: &RunFilter, chosen: Option<usize>) -> Plot {
    let mark = |&Point { index, entry, trial }: &Point| {
        let hue = match entry.replay.run.phase {
            _ if entry.replay.run.exclusion.is_some() => Hue::Muted,
            Phase::Decode if !filter.is_of_waits() => Hue::Bandwidth,
            _ => Hue::Compute,
        };
        let dot = Mark::dot((trial.measured, trial.predicted.value), hue, String::new());
        Mark {
            radius: 3.0,
            choice: Some(Choice::Run(index)),
            selected: chosen == Some(index),
            ..dot
        }
    };
    let figures =
        || points.iter().flat_map(|Point { trial, .. }| [trial.measured, trial.predicted.value]);
    let (across, up) = match filter.is_of_waits() {
        true => ("Measured, ms", "Predicted, ms"),
        false => ("Measured, tokens/s", "Predicted, tokens/s"),
    };
    Plot {
        marks: points.iter().map(mark).collect(),
        diagonals: vec![(0.5, "half".into()), (1.0, "exact".into()), (2.0, "double".into())],
        ..Plot::new(Axis::around(across, figures(), 1.4), Axis::around(up, figures(), 3.0), 480)
    }
}

fn overview(points: &[Point], filter: &RunFilter) -> Line {
    let scored = points.iter().filter(|point| point.entry.replay.run.exclusion.is_none());
    let count = scored.clone().count();
    let errors = ErrorSummary::of(scored.map(|point| point.trial));
    let mut line = Line::from(figure::counted(count as u32, "scored run"));
    if !filter.is_of_waits() {
        line.append(sentence!(
            " of {} or {}",
            Hue::Compute.on("reading"),
            Hue::Bandwidth.on("writing")
        ));
    }
    if let Some(ErrorSummary { median, coverage, .. }) = errors {
        let [median, coverage] = [median, coverage].map(figure::percent);
        line.push(format!(": median error {median}, and {coverage} in their range"));
    }
    line.push(if count < points.len() { ". Grey runs are not scored." } else { "." });
    line.push(" Select a point for its source and its set-up.");
    line
}

fn trace(Point { entry, trial, .. }: &Point, filter: &RunFilter) -> Line {
    let run = &entry.replay.run;
    let [predicted, low, high] =
        [trial.predicted.value, trial.predicted.low, trial.predicted.high].map(figure::rough);
    let unit = match filter.is_of_waits() {
        true if run.median_ttft.is_some() => "ms to the median first token",
        true => "ms to the mean first token",
        false if run.users > 1 => "tokens/s in all",
        false => "tokens/s",
    };
    let mut line = sentence!(
        "{}. Measured {} {unit}, predicted {predicted} ({low} to {high}). Source: ",
        entry.description(),
        figure::exact(trial.measured)
    );
    line.append(credit(&entry.source));
    line.push(". ");
    if let Some(rule) = run.exclusion {
        let notes =
            if entry.notes().is_empty() { String::new() } else { format!(" ({})", entry.notes()) };
        line.push(format!("It is not scored, as a run {}{notes}. ", exclusion_words(rule)));
    }
    let Some(link) = entry.link() else {
        line.push("Try it does not offer this processor.");
        return line;
    };
    line.append(sentence!(
        "{}, whose figure differs: it learns from every run, and assumes today's software with usual settings.",
        Span::link("Open this set-up in Try it", link)
    ));
    if run.users > 1 && run.settings.arrival != Arrival::Spread {
        line.push(" It also has users send at different moments, so its first word is far sooner than in this benchmark.");
    }
    line
}
