//! Charts as data: what to draw, but not where.

use super::{Hue, Line};
use crate::scenario::Change;
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq)]
pub enum Drawing {
    Bars(Bars),
    Plot(Plot),
}

impl From<Bars> for Drawing {
    fn from(bars: Bars) -> Self {
        Self::Bars(bars)
    }
}

impl From<Plot> for Drawing {
    fn from(plot: Plot) -> Self {
        Self::Plot(plot)
    }
}

/// A stretch of a bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub hue: Hue,
    /// Drawn paler, so that neighbours differ by more than hue.
    pub pale: bool,
    pub length: f64,
}

impl Segment {
    pub fn solid(hue: Hue, length: f64) -> Self {
        Self { hue, pale: false, length }
    }

    pub fn pale(hue: Hue, length: f64) -> Self {
        Self { hue, pale: true, length }
    }

    pub fn kind(self) -> StripeKind {
        if self.pale { StripeKind::Pale(self.hue) } else { StripeKind::Solid(self.hue) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    pub name: String,
    /// Small print beside the name.
    pub aside: String,
    pub segments: Vec<Segment>,
    /// The 80% range of the bar's length.
    pub range: Option<(f64, f64)>,
    /// Lengths to mark for comparison.
    pub ticks: Vec<f64>,
    /// The bar's length in words.
    pub figure: String,
    pub caption: Line,
}

/// A piece of a bar as it is drawn, between two shares of the full width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stripe {
    pub kind: StripeKind,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StripeKind {
    Solid(Hue),
    Pale(Hue),
    Range,
    Tick,
}

impl Bar {
    pub fn length(&self) -> f64 {
        self.segments.iter().map(|segment| segment.length).sum()
    }

    /// `extent` is the length that fills the width.
    pub fn stripes(&self, extent: f64) -> Vec<Stripe> {
        let share = |length: f64| (length / extent).min(1.0);
        let stripe = |kind, from, to| Stripe { kind, from: share(from), to: share(to) };
        let (mut stripes, mut end) = (Vec::new(), 0.0);
        for segment in &self.segments {
            stripes.push(stripe(segment.kind(), end, end + segment.length));
            end += segment.length;
        }
        stripes.extend(self.range.map(|(low, high)| stripe(StripeKind::Range, low, high)));
        stripes.extend(self.ticks.iter().map(|&at| stripe(StripeKind::Tick, at, at)));
        stripes
    }

    /// Where the bar and its range end, which is where its figure goes.
    pub fn end(&self) -> f64 {
        self.range.map_or(0.0, |range| range.1).max(self.length())
    }
}

/// Stacked bars, linear from zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bars {
    pub bars: Vec<Bar>,
    pub legend: Vec<(Segment, String)>,
}

impl Bars {
    /// The length that fills the width. A range may run off the end rather than squash the bars.
    pub fn extent(&self) -> f64 {
        let reach = |bar: &Bar| {
            let ranged = bar.range.map_or(0.0, |range| range.1.min(bar.length() * 1.25));
            bar.ticks.iter().fold(bar.length().max(ranged), |most, &tick| most.max(tick))
        };
        self.bars.iter().map(reach).fold(f64::MIN_POSITIVE, f64::max)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub title: &'static str,
    pub hue: Hue,
    pub logarithmic: bool,
    pub from: f64,
    pub to: f64,
    /// Whether the values are seconds, to be labelled as people say times.
    pub is_time: bool,
}

impl Axis {
    /// A logarithmic axis that holds `values` with a factor of `margin` to spare at each end.
    pub fn around(title: &'static str, values: impl Iterator<Item = f64>, margin: f64) -> Self {
        let ends = values.minmax().into_option();
        let (from, to) = ends.map_or((1.0, 10.0), |(min, max)| (min / margin, max * margin));
        let to = to.max(from * 2.0);
        Self { title, hue: Hue::Muted, logarithmic: true, from, to, is_time: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Set at the line's end.
    pub label: String,
    pub hue: Hue,
    pub dashed: bool,
    pub points: Vec<(f64, f64)>,
}

/// What choosing a mark does.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Change(Change),
    /// Picks the published run with this index.
    Run(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub at: (f64, f64),
    /// In pixels, on a wide chart.
    pub radius: f64,
    pub hue: Hue,
    pub label: String,
    pub choice: Option<Choice>,
    pub selected: bool,
    /// Whether its label is left out where the chart is narrow.
    pub is_minor: bool,
}

impl Mark {
    pub fn dot(at: (f64, f64), hue: Hue, label: String) -> Self {
        Self { at, radius: 4.0, hue, label, choice: None, selected: false, is_minor: false }
    }
}

/// A labelled stretch of the horizontal axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub from: f64,
    pub to: f64,
    pub hue: Hue,
    pub label: &'static str,
    /// For a zone that is narrower than its label.
    pub short: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub marks: Vec<Mark>,
    pub zones: Vec<Zone>,
    /// Dashed lines of equal y ÷ x on logarithmic axes, numbered where they leave the chart.
    pub diagonals: Vec<(f64, String)>,
    pub diagonal_title: &'static str,
    /// In pixels, on a wide chart.
    pub height: u32,
}

impl Plot {
    pub fn new(x: Axis, y: Axis, height: u32) -> Self {
        let (series, marks, zones, diagonals) = Default::default();
        Self { x, y, series, marks, zones, diagonals, diagonal_title: "", height }
    }
}
