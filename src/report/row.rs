//! The one kind of row: a machine's or a model's name, its bar, and its figures in columns.

use super::{Stripe, bars, problems};
use crate::estimate::{Basis, Fit, Speed};
use crate::scenario::Change;
use crate::search::Assessment;
use crate::text::figure;

#[derive(Clone, PartialEq)]
pub struct Row {
    /// It stays the same while the row's figures change.
    pub id: String,
    pub name: String,
    /// What sets it apart, such as "Cheapest". It may be empty.
    pub tag: String,
    /// "Mac Studio · 512 GB · MLX".
    pub about: String,
    pub result: RowResult,
    pub extras: Vec<(Extra, Figure)>,
    /// Whether it is open, or chosen.
    pub is_selected: bool,
    /// What pressing it does.
    pub press: Change,
}

/// A column that only some views have.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
pub enum Extra {
    Context,
    Rating,
    Quality,
    Price,
}

#[derive(Clone, PartialEq)]
pub enum RowResult {
    Timed(Times),
    /// It fits, but only its ceilings are known.
    Untimed,
    /// A few words, and the engine's reason if it is not only the memory.
    Stopped {
        label: String,
        reason: String,
    },
}

#[derive(Clone, PartialEq)]
pub struct Times {
    pub bar: Vec<Stripe>,
    pub first_word: Figure,
    pub rate: Figure,
    pub total: Figure,
}

#[derive(Clone, PartialEq)]
pub struct Figure {
    pub value: String,
    /// One short caveat, or nothing.
    pub caveat: String,
}

impl Figure {
    pub fn plain(value: String) -> Self {
        Self { value, caveat: String::new() }
    }
}

impl RowResult {
    pub fn stopped(label: impl Into<String>) -> Self {
        Self::Stopped { label: label.into(), reason: String::new() }
    }

    pub fn refused(way: &Assessment) -> Self {
        Self::Stopped { label: bars::wont_start(way), reason: problems::refusal_of(way) }
    }
}

impl Times {
    /// A typical turn's wait and speed, and the whole task's time. The line under the row's name has
    /// to say where the model sits.
    pub fn of_task(way: &Assessment, speed: &Speed, extent: f64) -> Self {
        let mut times = Self::of(speed, Fit::Yes, bars::shape(way).stripes(extent));
        times.total.value = figure::time(way.time());
        times
    }

    pub fn of(speed: &Speed, fit: Fit, bar: Vec<Stripe>) -> Times {
        let (timing, reading, writing) = (speed.timing, speed.prefill.basis, speed.decode.basis);
        let caveat = if reading == writing { String::new() } else { basis(reading) };
        let first_word = Figure { value: figure::time(timing.ttft()), caveat };
        let each = if timing.users() > 1 { "each, " } else { "" };
        let grounds = if speed.untested.is_empty() { basis(writing) } else { "untested".into() };
        let rate = Figure {
            value: figure::rough(timing.writing_rate()),
            caveat: [each, &grounds].concat(),
        };
        let caveat = match fit {
            _ if timing.queued > 0 => format!("{} in a queue", figure::whole(timing.queued)),
            Fit::RaiseLimit => "raise GPU limit".into(),
            Fit::Offload { in_ram, .. } => format!("{} in RAM", figure::memory(in_ram)),
            Fit::Yes | Fit::No { .. } => String::new(),
        };
        Times {
            bar,
            first_word,
            rate,
            total: Figure { value: figure::time(timing.total()), caveat },
        }
    }
}

/// Shorter than [`words::basis`], for a narrow column.
fn basis(basis: Basis) -> String {
    match basis {
        Basis::Estimated => "est.".into(),
        Basis::Measured(runs) => format!("from {}", figure::counted(runs, "run")),
        Basis::Yours(runs) => format!("your {}", figure::counted(runs, "run")),
        Basis::YourChip(_) => "est., your runs".into(),
    }
}
