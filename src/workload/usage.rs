//! How much each person asks.

use super::Work;
use crate::units::Seconds;

/// The share of a day's requests that come in its busiest hour, as in the RAGPulse trace.
const BUSIEST_HOUR: f64 = 0.14;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Usage {
    Light,
    Typical,
    Heavy,
    /// Everyone asks again as soon as they are answered.
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    /// So many requests a day, however long each takes.
    Daily(f64),
    /// One request after another, with this pause after each answer.
    Steady(Seconds),
}

impl Demand {
    pub fn of(usage: Usage, work: Work) -> Self {
        let a_day = work.preset().requests_a_day.get(usage as usize);
        a_day.map_or(Self::Steady(Seconds(0.0)), |&requests| Self::Daily(requests))
    }

    /// Between one person's requests, in the busiest hour.
    pub fn pause(self) -> Seconds {
        match self {
            Self::Daily(requests) => Seconds(3600.0 / (requests * BUSIEST_HOUR)),
            Self::Steady(pause) => pause,
        }
    }
}
