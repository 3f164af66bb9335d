//! How sure an estimate is: its 80% range.

use super::{Constant, Deployment, Timing};
use crate::catalog::{ChipKind, Phase, Status};
use crate::units::Seconds;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Assumed: what each untested effect adds to the range, as a logarithm, in quadrature.
pub(super) const UNTESTED_WIDTH: f64 = 0.3;

/// Assumed: how far, as a logarithm, RAM that was not named may be from the kind that is taken. A
/// card's PC may be of the generation before or after. An integrated GPU takes only one generation.
const HOST_RAM_DOUBT: f64 = 0.45;
const OWN_RAM_DOUBT: f64 = 0.2;

/// Assumed: how much wider a range is where the weights take none of the time.
const STRETCH: f64 = 1.5;

/// The kinds of figure whose errors are counted apart.
#[derive(Clone, Copy, Debug, PartialEq, VariantArray, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Class {
    Decode,
    Prefill,
    /// Either phase, with many users or many chips.
    Many,
    /// Writing with drafts.
    Speculation,
    /// Either phase, with weights in system RAM or on a CPU alone.
    Offload,
    /// Time to first token on a server under load.
    Ttft,
}

impl Deployment<'_> {
    pub fn class(&self, phase: Phase, users: u32) -> Class {
        match phase {
            _ if self.is_offloaded() || self.chip.kind == ChipKind::Cpu => Class::Offload,
            Phase::Decode if self.config.speculation.is_on() => Class::Speculation,
            _ if users > 1 || self.setup.chips() > 1 => Class::Many,
            Phase::Decode => Class::Decode,
            Phase::Prefill => Class::Prefill,
        }
    }

    /// Whether the speed rests on RAM whose kind was not named.
    pub fn assumes_its_ram(&self) -> bool {
        let is_in_use = match self.chip.is_card() {
            true => self.is_offloaded(),
            false => {
                (self.chip.is_integrated() || self.chip.kind == ChipKind::Cpu)
                    && self.chip.bandwidth_status == Status::Unverified
            }
        };
        is_in_use && self.config.offload.ram_gb_per_s.is_none()
    }

    /// What a range gains, as a logarithm, from all that the user has not said: the kind of their
    /// RAM and a laptop's power limit, each as far as it bears on the time.
    pub(super) fn doubt(&self, timing: &Timing, phase: Phase) -> f64 {
        let (prefill, step) = (timing.prefill, timing.step);
        let (in_ram, streaming, power) = match phase {
            Phase::Prefill => {
                let time = prefill.time();
                (prefill.offloaded / time, prefill.streaming / time, Constant::PowerCompute)
            }
            Phase::Decode => {
                (step.offloaded / (step.per_token() * step.tokens), 1.0, Constant::PowerBandwidth)
            }
        };
        let of_ram = match self.chip.is_card() {
            _ if !self.assumes_its_ram() => 0.0,
            true => HOST_RAM_DOUBT * in_ram,
            false => OWN_RAM_DOUBT * streaming,
        };
        let is_unstated = self.config.settings.power_share.is_none();
        let limits = self.chip.least_power_w.zip(self.chip.power_w).filter(|_| is_unstated);
        let of_power = limits.map_or(0.0, |(least, most)| (most / least).ln());
        of_ram.hypot(of_power * self.constants[power] * (1.0 - in_ram))
    }
}

impl Timing {
    /// How many times wider a range is than where the weights take all the time. Their cost follows
    /// the spec sheet closely, while attention, launches and links depend on the software.
    pub fn stretch(&self, phase: Phase) -> f64 {
        let on_weights = match phase {
            Phase::Prefill => self.prefill.weights / self.prefill.time(),
            Phase::Decode => self.step.weights.time / (self.step.per_token() * self.step.tokens),
        };
        1.0 + STRETCH * (1.0 - on_weights)
    }
}

/// How much is known near a scenario.
#[derive(Clone, Copy, Debug, PartialEq, VariantArray, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Runs of like models on like chips are worth at least one source of this very case.
    Measured,
    /// The chip's design has recent runs with that kind of engine, from several origins.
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
    /// `width` is a logarithm.
    pub fn new(width: f64) -> Self {
        let factor = width.exp();
        Self { low: factor.recip(), high: factor }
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
