//! A figure with one slider: a few bars and a sentence for each place that the slider stops at.

use crate::report::{Bar, Hue, Line, Segment, Stripe};
use crate::text::figure;
use crate::units::{Bytes, Seconds};

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// What stays the same as the slider moves.
    pub title: String,
    /// What the slider sets.
    pub knob: &'static str,
    pub stops: Vec<Stop>,
    /// The index of the stop that it opens on.
    pub start: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub label: String,
    /// Two stand side by side.
    pub panels: Vec<Panel>,
    pub caption: Line,
    /// The same case in Try it.
    pub link: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// Empty where it is alone.
    pub title: String,
    pub meters: Vec<Meter>,
}

/// What a bar measures. In one figure, bars of one measure share a scale at every stop, so that a
/// bar grows as its figure does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Memory,
    Bandwidth,
    Compute,
    Writing,
    Reading,
    Time,
    /// From 0 to 1.
    Share,
    /// Each stop has its own scale, for figures that are too far apart to share one.
    Relative,
    Count,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meter {
    pub measure: Measure,
    pub bar: Bar,
}

impl Figure {
    /// `None` if any stop is missing.
    pub(super) fn new(
        title: impl Into<String>,
        knob: &'static str,
        start: usize,
        stops: impl IntoIterator<Item = Option<Stop>>,
    ) -> Option<Self> {
        Some(Self {
            title: title.into(),
            knob,
            start,
            stops: stops.into_iter().collect::<Option<_>>()?,
        })
    }

    pub fn stripes(&self, meter: &Meter) -> Vec<Stripe> {
        let all = self.stops.iter().flat_map(|stop| &stop.panels).flat_map(|panel| &panel.meters);
        let alike = all.filter(|other| other.measure == meter.measure);
        let reaches = alike.flat_map(|it| it.bar.ticks.iter().copied().chain([it.bar.length()]));
        let least = if meter.measure == Measure::Share { 1.0 } else { f64::MIN_POSITIVE };
        meter.bar.stripes(reaches.fold(least, f64::max))
    }
}

impl Panel {
    pub(super) fn alone(meters: impl Into<Vec<Meter>>) -> Vec<Self> {
        vec![Self::titled("", meters)]
    }

    pub(super) fn titled(title: impl Into<String>, meters: impl Into<Vec<Meter>>) -> Self {
        Self { title: title.into(), meters: meters.into() }
    }
}

impl Meter {
    pub(super) fn new(
        name: &str,
        measure: Measure,
        segments: Vec<Segment>,
        figure: String,
    ) -> Self {
        Self { measure, bar: Bar { name: name.into(), segments, figure, ..Bar::default() } }
    }

    pub(super) fn plain(
        name: &str,
        measure: Measure,
        hue: Hue,
        value: f64,
        figure: String,
    ) -> Self {
        Self::new(name, measure, vec![Segment::solid(hue, value)], figure)
    }

    pub(super) fn writing(name: &str, tokens_per_s: f64) -> Self {
        Self::plain(
            name,
            Measure::Writing,
            Hue::Bandwidth,
            tokens_per_s,
            figure::speed(tokens_per_s),
        )
    }

    pub(super) fn reading(tokens_per_s: f64) -> Self {
        Self::plain(
            "Reading",
            Measure::Reading,
            Hue::Compute,
            tokens_per_s,
            figure::speed(tokens_per_s),
        )
    }

    pub(super) fn memory(name: &str, hue: Hue, bytes: Bytes) -> Self {
        Self::plain(name, Measure::Memory, hue, bytes.0, gigabytes(bytes))
    }

    pub(super) fn fetched(name: &str, bytes: Bytes) -> Self {
        let segments = vec![Segment::pale(Hue::Capacity, bytes.0)];
        Self::new(name, Measure::Memory, segments, gigabytes(bytes))
    }

    pub(super) fn time(name: &str, hue: Hue, time: Seconds) -> Self {
        Self::plain(name, Measure::Time, hue, time.0, figure::time(time))
    }

    /// How much of the time the memory and the math units are at work.
    pub(super) fn busy(memory: f64, math: f64) -> [Self; 2] {
        [("Memory busy", Hue::Bandwidth, memory), ("Math busy", Hue::Compute, math)].map(
            |(name, hue, share)| {
                let share = share.min(1.0);
                Self::plain(name, Measure::Share, hue, share, figure::percent(share))
            },
        )
    }

    /// With a mark at `value`, which the caption explains.
    pub(super) fn marked(mut self, value: f64) -> Self {
        self.bar.ticks.push(value);
        self
    }
}

/// The guide keeps to the unit of spec sheets and downloads.
pub(super) fn gigabytes(bytes: Bytes) -> String {
    format!("{} GB", figure::rough(bytes.gb()))
}
