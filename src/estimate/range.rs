//! How sure an estimate is: its 80% range.

use super::{Basis, Correction};
use crate::catalog::Phase;
use crate::units::Seconds;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Assumed: what each untested effect adds to the range, as a logarithm, in quadrature.
const UNTESTED_WIDTH: f64 = 0.3;

/// The kinds of figure whose errors are counted apart.
#[derive(Clone, Copy, Debug, PartialEq, VariantArray, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Decode,
    Prefill,
    /// Either phase, with many users or many chips.
    Many,
    /// Time to first token on a server under load.
    Ttft,
}

impl Class {
    pub fn of(phase: Phase, users: u32, chips: u32) -> Self {
        match phase {
            _ if users > 1 || chips > 1 => Self::Many,
            Phase::Decode => Self::Decode,
            Phase::Prefill => Self::Prefill,
        }
    }
}

/// How much is known near a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Runs of this very case correct the estimate.
    Measured,
    /// The chip family has current runs with the engine.
    Nearby,
    Thin,
}

/// An 80% range, as factors on a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub low: f64,
    pub high: f64,
}

impl Band {
    /// `width` is a logarithm. The band also holds every run behind the correction.
    pub fn new(width: f64, correction: Correction, untested_effects: usize) -> Self {
        let factor =
            (width.powi(2) + untested_effects as f64 * UNTESTED_WIDTH.powi(2)).sqrt().exp();
        let runs = if correction.basis == Basis::Estimated { Correction::NONE } else { correction };
        Self { low: factor.recip().min(runs.slowest), high: factor.max(runs.fastest) }
    }

    /// The same band, with its top held to `max`.
    pub fn under(self, max: f64) -> Self {
        Self { high: self.high.min(max.max(1.0)), ..self }
    }

    pub fn around_speed(self, value: f64) -> Ranged<f64> {
        Ranged { value, low: value * self.low, high: value * self.high }
    }

    pub fn around_time(self, value: Seconds) -> Ranged<Seconds> {
        Ranged { value, low: value / self.high, high: value / self.low }
    }
}

/// A figure with its 80% range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranged<T> {
    pub value: T,
    pub low: T,
    pub high: T,
}

impl<T: Copy> Ranged<T> {
    pub fn ends(self) -> [T; 2] {
        [self.low, self.high]
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Ranged<U> {
        Ranged { value: change(self.value), low: change(self.low), high: change(self.high) }
    }
}

/// How far one time is ahead of a longer one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Margin {
    /// The other takes at most 25% longer.
    Close,
    /// The other takes longer than that, but their ranges overlap.
    Uncertain,
    Clear,
}

impl Ranged<Seconds> {
    pub fn margin_over(self, slower: Self) -> Margin {
        if slower.value <= self.value * 1.25 {
            Margin::Close
        } else if slower.low <= self.high {
            Margin::Uncertain
        } else {
            Margin::Clear
        }
    }
}
