//! A figure with one control: a picture, a few bars and a sentence for each place that it stops at.

use super::case::Case;
use super::diagram::Diagram;
use crate::report::{Bar, Hue, Line, Segment, Stripe};
use crate::text::figure;
use crate::units::{Bytes, Seconds};
use std::sync::Arc;

#[derive(Clone)]
pub struct Figure {
    /// What stays the same as the control moves.
    pub title: String,
    pub control: Control,
    pub stops: Vec<Stop>,
    /// The index of the stop that it opens on.
    pub start: usize,
    /// Whether it draws the chip that the reader has chosen.
    pub has_chip: bool,
    pub is_animated: bool,
    /// The least value that fills a bar, where bars have to be held against those of other chips.
    pub least_extent: f64,
}

/// Each holds the name of what it sets.
#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    None,
    Slider(&'static str),
    Buttons(&'static str),
}

#[derive(Clone)]
pub struct Stop {
    pub label: String,
    /// Two stand side by side.
    pub panels: Vec<Panel>,
    pub caption: Line,
    /// The same case in Try it.
    pub link: String,
}

#[derive(Clone)]
pub struct Panel {
    /// Empty where it is alone.
    pub title: Line,
    /// Its diagram at a time, which is counted in passes.
    pub picture: Arc<dyn Fn(f64) -> Diagram + Send + Sync>,
    pub meters: Vec<Meter>,
}

/// What a bar measures. In one figure, bars of one measure share a scale at every stop, so that a
/// bar grows as its figure does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Memory,
    Writing,
    Reading,
    Time,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meter {
    pub name: &'static str,
    pub measure: Measure,
    pub segment: Segment,
    /// As Try it writes it.
    pub figure: String,
    /// Whether it is there for comparison, and is not of the case that the stop's link opens.
    pub is_for_comparison: bool,
}

impl Figure {
    /// `None` if any stop is missing.
    pub(super) fn new(
        title: impl Into<String>,
        control: Control,
        start: usize,
        stops: impl IntoIterator<Item = Option<Stop>>,
    ) -> Option<Self> {
        let stops = stops.into_iter().collect::<Option<_>>()?;
        Some(Self {
            title: title.into(),
            control,
            start,
            stops,
            has_chip: false,
            is_animated: false,
            least_extent: f64::MIN_POSITIVE,
        })
    }

    /// A meter of the stop at `place`. Panels that stand side by side are held against each other alone.
    pub fn stripes(&self, place: usize, meter: &Meter) -> Vec<Stripe> {
        let stops = if self.stops[place].panels.len() > 1 {
            &self.stops[place..=place]
        } else {
            &self.stops
        };
        let all = stops.iter().flat_map(|stop| &stop.panels).flat_map(|panel| &panel.meters);
        let alike = all.filter(|other| other.measure == meter.measure);
        let longest = alike.map(|it| it.segment.length).fold(self.least_extent, f64::max);
        Bar { segments: vec![meter.segment], ..Bar::default() }.stripes(longest)
    }
}

impl Panel {
    /// The one panel of a figure that does not move.
    pub(super) fn still(diagram: Diagram, meters: impl Into<Vec<Meter>>) -> Vec<Self> {
        vec![Self::moving(Line::default(), move |_| diagram.clone(), meters)]
    }

    pub(super) fn moving(
        title: impl Into<Line>,
        picture: impl Fn(f64) -> Diagram + Send + Sync + 'static,
        meters: impl Into<Vec<Meter>>,
    ) -> Self {
        Self { title: title.into(), picture: Arc::new(picture), meters: meters.into() }
    }
}

impl Meter {
    fn new(name: &'static str, measure: Measure, hue: Hue, value: f64, figure: String) -> Self {
        Self {
            name,
            measure,
            segment: Segment::solid(hue, value),
            figure,
            is_for_comparison: false,
        }
    }

    pub(super) fn speed(name: &'static str, tokens_per_s: f64) -> Self {
        Self::new(name, Measure::Writing, Hue::Bandwidth, tokens_per_s, figure::speed(tokens_per_s))
    }

    pub(super) fn writing(case: &Case) -> Option<Self> {
        Some(Self::speed("Writing", case.timing()?.writing_rate()))
    }

    pub(super) fn reading(case: &Case) -> Option<Self> {
        let rate = case.timing()?.prefill_rate();
        Some(Self::new("Reading", Measure::Reading, Hue::Compute, rate, figure::speed(rate)))
    }

    pub(super) fn first_word(case: &Case) -> Option<Self> {
        Some(Self::time("First word", Hue::Compute, case.timing()?.ttft()))
    }

    pub(super) fn time(name: &'static str, hue: Hue, time: Seconds) -> Self {
        Self::new(name, Measure::Time, hue, time.0, figure::time(time))
    }

    pub(super) fn fetched(case: &Case) -> Self {
        let bytes = case.estimate.ceilings.streamed;
        let meter = Self::new(
            "A token fetches",
            Measure::Memory,
            Hue::Bandwidth,
            bytes.0,
            figure::file_size(bytes),
        );
        Self { segment: Segment::pale(Hue::Bandwidth, bytes.0), ..meter }
    }

    pub(super) fn memory(name: &'static str, bytes: Bytes) -> Self {
        Self::new(name, Measure::Memory, Hue::Capacity, bytes.0, figure::memory(bytes))
    }

    pub(super) fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(super) fn for_comparison(self) -> Self {
        Self { is_for_comparison: true, ..self }
    }
}
